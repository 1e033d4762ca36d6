"""The strength of solutions that a table does not give. Models and batch sheets assume alike."""

import numpy as np

from geomodels.chemistry.mass_balance import Stated, Values, balance
from geomodels.chemistry.materials import Materials
from geomodels.columns.schema import Columns

ASSUMED_MOLARITY = 10.0


def assumed_solutions(
    tested: Values, columns: Columns, stated: Stated, materials: Materials
) -> dict[str, float]:
    """The silicate's oxides and the molarity, where the mixes need them and nothing gives them."""
    known, assumed = balance(tested, columns, stated), {}
    if any(occurs(known.get(key, 0)) for key in ("silicate_solution", "silicate_sio2_mass")):
        for oxide in ("na2o", "sio2"):
            if (key := f"silicate_{oxide}") not in known:
                assumed[key] = materials.get("silicate", oxide)
    known = balance(tested, columns, assumed | dict(stated))
    if occurs(known.get("naoh_solution", 0)) and "naoh_solids" not in known:
        assumed["molarity"] = ASSUMED_MOLARITY
    return assumed


def occurs(values: np.ndarray | float) -> bool:
    """Whether any mix has some."""
    return bool(np.any(np.asarray(values) > 1e-9))
