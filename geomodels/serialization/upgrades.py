"""What a stored object's fields lacked in each earlier format.

The figures here are what those releases used. They must never follow today's defaults.
"""

import json
from dataclasses import replace
from typing import Any

import numpy as np

from geomodels.errors import InputError
from geomodels.serialization.registry import form_named

Fields = dict[str, Any]


def upgraded(name: str, fields: Fields, stored_format: int) -> Fields:
    """The fields of the class ``name``, as today's format has them."""
    if stored_format == 1 and name in _FROM_FORMAT_1:
        return _FROM_FORMAT_1[name](fields)
    return fields


def _dataset(fields: Fields) -> Fields:
    """Column meanings were a string in the ``attrs`` of the inputs."""
    meanings = json.loads(fields["X"].attrs.get("geomodels", "{}"))
    fields["X"].attrs, fields["untested"].attrs = {}, {}
    column = form_named("column").cls
    return fields | {"columns": {name: column(name, *rest) for name, rest in meanings.items()}}


def _strength_model(fields: Fields) -> Fields:
    """It ignored what was stated, and took solutions to be of one usual strength."""
    if "process_" not in fields:
        return fields
    process, columns = fields["process_"], fields["data_"].columns
    given = {column.quantity for column in columns.values()}
    chemistry: dict[str, float] = {}
    if "silicate_solution" in given and "silicate_sio2_mass" not in given:
        chemistry |= {"silicate_na2o": 12.0, "silicate_sio2": 29.0}
    if "naoh_solution" in given and "naoh_solids" not in given:
        chemistry["molarity"] = 10.0
    features = replace(process.features, columns=columns, chemistry=chemistry)
    # A Dataset that was built by hand recorded no meanings, so its headers were recognised afresh.
    if not features.were_fitted_to(fields["data_"].X):
        raise InputError(
            "This model's file does not say what its columns hold, and they are now read "
            "otherwise than when it was saved. Fit it again."
        )
    return fields | {"process_": replace(process, features=features)}


def _gasvr(fields: Fields) -> Fields:
    """Its default search never ended on convergence, and was tuned on up to 1,500 rows."""
    if fields.get("preset") == "paper":
        return fields
    return fields | {"convergence": 0.0, "max_rows": fields.get("max_rows") or 1500}


def _cnn_scaling(fields: Fields) -> Fields:
    """It multiplied each input by a gain, which was 0 for one that never varied."""
    with np.errstate(divide="ignore"):
        spread = 1 / fields["gain"]
    return {
        "inputs": form_named("svr-scaler").cls(fields["encoder"], fields["origin"], spread),
        "y_origin": fields["strength_origin"],
        "y_spread": fields["strength_unit"],
    }


def _materials(fields: Fields) -> Fields:
    """A price for silicate was for a dry kg, unless its user said otherwise."""
    edits = fields["edits"]
    if "price" in edits.get("silicate", {}):
        edits = edits | {"silicate": {"price_basis": "dry"} | edits["silicate"]}
    return fields | {"edits": edits}


_FROM_FORMAT_1 = {
    "dataset": _dataset,
    "strength-model": _strength_model,
    "gasvr": _gasvr,
    "cnn.scaling": _cnn_scaling,
    "materials": _materials,
}
