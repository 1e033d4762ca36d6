"""A Portland concrete of similar strength, to set a mix's CO₂ and cost against."""

from dataclasses import dataclass
from functools import cache

import numpy as np

from geomodels.chemistry.materials import Materials
from geomodels.columns.schema import find
from geomodels.datasets.dataset import Dataset
from geomodels.datasets.examples import example

NEAREST = 5
LEAST_RESULTS = 20  # at one age, for it to span the strengths


@dataclass(frozen=True)
class Portland:
    """One tested mix: MPa at ``age`` days, with kg/m³ of cement and of CO₂, and cost per m³."""

    strength: float
    age: float
    cement: float
    co2: float
    cost: float


def similar_portland(strength: float, age: float | None, materials: Materials) -> Portland:
    """Of the five plain Portland mixes nearest in strength, the one with the middle CO₂."""
    plain = _plain()
    days = min(plain, key=lambda tested: abs(np.log(tested / max(age or 28, 0.1))))
    data = plain[days]
    near = data.take(np.argsort(np.abs(data.y.to_numpy() - strength), kind="stable")[:NEAREST])
    weighed = near.recipe(materials).mixes(near.X)
    co2 = weighed.co2.total
    row = np.argsort(co2)[len(co2) // 2]
    cost = weighed.cost.total[row]
    return Portland(near.y[row], days, weighed.known["cement"][row], co2[row], cost)


@cache
def _plain() -> dict[float, Dataset]:
    """The bundled results that have no slag or fly ash, by age."""
    data = example("concrete")
    blended = data.X[[find(data.columns, "slag"), find(data.columns, "fly_ash")]].any(axis=1)
    data = data.take(~blended.to_numpy())
    by_age = {age: data.take(np.asarray(data.age == age)) for age in data.ages}
    return {age: part for age, part in by_age.items() if len(part) >= LEAST_RESULTS}
