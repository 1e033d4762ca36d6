"""Model files."""

from os import PathLike
from pathlib import Path

import numpy as np

from geomodels.errors import InputError
from geomodels.models.base import StrengthRegressor
from geomodels.serialization import pack, unpack
from geomodels.serialization.registry import UnknownClassError, form_of


def save(model: StrengthRegressor, path: str | PathLike[str]) -> None:
    """Write a fitted model, with its column roles, training table and held-out errors.

    The errors are measured first if they have not been. A file that is already there is replaced
    only once the new one is whole.
    """
    content, target = to_bytes(model), Path(path)
    partial = target.with_name(f"{target.name}.partial")
    try:
        partial.write_bytes(content)
        partial.replace(target)
    except OSError as error:
        partial.unlink(missing_ok=True)
        raise InputError(f"{target} cannot be written: {error.strerror}.") from error


def load(path: str | PathLike[str]) -> StrengthRegressor:
    """Read a model that `save` wrote. No code in the file is run."""
    try:
        content = Path(path).read_bytes()
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}.") from error
    return from_bytes(content, Path(path).name)


def to_bytes(model: StrengthRegressor) -> bytes:
    if not isinstance(model, StrengthRegressor) or not hasattr(model, "data_"):
        raise InputError("Only a fitted geomodels estimator, such as StrengthModel, can be saved.")
    model.validate()
    saved = form_of(type(model)).fields
    if lost := [name for name in vars(model) if name[0] != "_" and name not in saved]:
        raise InputError(f"{model.LABEL} would be saved without {lost[0]}. Name it in LEARNED.")
    try:
        return pack(model)
    except UnknownClassError as error:
        raise InputError(
            f"{model.LABEL} holds a {error}. A model file holds only numbers, text, arrays and "
            "tables, so that opening it runs no code."
        ) from error


def from_bytes(content: bytes, name: str) -> StrengthRegressor:
    model = unpack(content, name)
    if not isinstance(model, StrengthRegressor):
        raise InputError(f"{name} holds no model.")
    try:
        with np.errstate(all="ignore"):
            works = _works(model)
    except Exception as error:  # any of its fields may be missing or of the wrong kind
        raise InputError(f"{name} is damaged: its model does not run.") from error
    if not works:
        raise InputError(f"{name} is damaged: its parts do not fit together.")
    return model


def _works(model: StrengthRegressor) -> bool:
    data, validation = model.data_, model.validation_
    if validation is None:
        return False
    lengths = {len(part) for part in (data.X, data.y, data.mix, validation.predictions)}
    band = np.array(model.predict_band(data.X.head(5)))
    return (
        len(lengths) == 1
        and band.shape == (3, min(5, len(data)))
        and bool(np.isfinite(band).all() and np.isfinite(validation.metrics["rmse"]))
        and len(data.columns) == model.n_features_in_
    )
