"""Model files."""

from functools import cached_property
from os import PathLike
from pathlib import Path

import joblib
import numpy as np

from geomodels.errors import InputError, LibraryError
from geomodels.models.base import Regressor
from geomodels.serialization import pack, unpack
from geomodels.serialization.codec import bulk
from geomodels.serialization.registry import UnknownClassError, form_of

PROBE_ROWS = 50  # on which a file is tried before it is written
# What scikit-learn's meta-estimators leave on a model. It plays no part in a prediction.
_SCIKIT_LEARNS_OWN = ("_skl", "_metadata_request", "_parent_callback")


def save(model: Regressor, path: str | PathLike[str]) -> None:
    """Write a fitted model, with its column meanings, training table and held-out errors.

    The errors are measured first if they have not been. A file that is already there is replaced
    only once the new one is whole.

    Parameters
    ----------
    model : Regressor
        Fitted; a built-in estimator or one of your own. A RandomState among its settings is
        recorded as None.
    path : str or path
        By custom it ends in ``.geomodel``.

    Raises
    ------
    InputError
        If the file cannot be written, or could not hold all that the model has learned.

    See Also
    --------
    load : Reads it back.

    Examples
    --------
    >>> import geomodels as gm
    >>> model = gm.StrengthModel().fit_dataset(gm.example("mortar").at_age(28))
    >>> gm.save(model, "mortar.geomodel")
    """
    content, target = to_bytes(model), Path(path)
    partial = target.with_name(f"{target.name}.partial")
    try:
        partial.write_bytes(content)
        partial.replace(target)
    except OSError as error:
        partial.unlink(missing_ok=True)
        raise InputError(f"{target} cannot be written: {error.strerror}.") from error


def load(path: str | PathLike[str]) -> Regressor:
    """Read a model that `save` wrote, in this version or an earlier one. No code in it is run.

    Parameters
    ----------
    path : str or path

    Returns
    -------
    Regressor
        Of the class that was saved, with the same predictions and bands. A class of your own must
        have been defined or imported, under the module and name that it had when it was saved.

    Raises
    ------
    InputError
        If the file is missing, damaged or from a newer version, or its class is not defined.

    Examples
    --------
    >>> import geomodels as gm
    >>> data = gm.example("mortar").at_age(28)
    >>> gm.save(gm.StrengthModel().fit_dataset(data), "mortar.geomodel")
    >>> model = gm.load("mortar.geomodel")
    >>> model.LABEL, len(model.data_), model.data_.target.unit
    ('StrengthModel', 26, 'MPa')
    """
    try:
        content = Path(path).read_bytes()
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}.") from error
    return from_bytes(content, Path(path).name)


def to_bytes(model: Regressor) -> bytes:
    """The content of a model's file, which is known to open and to predict as the model does."""
    if not isinstance(model, Regressor) or not hasattr(model, "data_"):
        raise InputError("Only a fitted geomodels estimator, such as StrengthModel, can be saved.")
    model.validate()
    _refuse_unsaved_attributes(model)
    try:
        content = pack(model)
    except UnknownClassError as error:
        raise InputError(
            f"{model.LABEL} holds a {error}. A model file holds only numbers, text, arrays and "
            "tables, so that opening it runs no code."
        ) from error
    if bulk(content, "") > 1:
        raise InputError(
            f"{model.LABEL} has more parts than a model file holds. Leave out columns of text, or "
            "keep what it learns in arrays."
        )
    if not _comes_back_the_same(model, content):
        raise InputError(
            f"{model.LABEL} would not predict the same once loaded. Keep what it learns as plain "
            "numbers, text, arrays and tables, and in lists, tuples and dicts of them."
        )
    return content


def from_bytes(content: bytes, name: str) -> Regressor:
    return tried(unpack(content, name), name)


def tried(model: object, name: str) -> Regressor:
    """What the file ``name`` held, once it has proved to be a model that predicts."""
    if not isinstance(model, Regressor):
        raise InputError(f"{name} holds no model.")
    try:
        with np.errstate(all="ignore"):
            works = _works(model)
    except LibraryError:
        raise
    except Exception as error:  # any of its fields may be missing or of the wrong kind
        raise InputError(f"{name} is damaged: its model does not run.") from error
    if not works:
        raise InputError(f"{name} is damaged: its parts do not fit together.")
    return model


def _refuse_unsaved_attributes(model: Regressor) -> None:
    """Each attribute must be saved, or be as ``__init__`` makes it, or be computed on demand."""
    saved = form_of(type(model)).fields
    unfitted = vars(type(model)(**model.get_params(deep=False)))
    for name, value in vars(model).items():
        is_cached = isinstance(getattr(type(model), name, None), cached_property)
        if name in saved or is_cached or name.startswith(_SCIKIT_LEARNS_OWN):
            continue
        if name not in unfitted or not _are_equal(value, unfitted[name]):
            raise InputError(
                f"{model.LABEL} would be saved without {name}. What it learns needs a name that "
                "ends in '_', listed in LEARNED; a setting must be an argument of __init__."
            )


def _are_equal(one: object, other: object) -> bool:
    try:
        return one is other or joblib.hash(one) == joblib.hash(other)
    except Exception:  # what cannot be pickled cannot be compared, and fails in its own way
        return False


def _comes_back_the_same(model: Regressor, content: bytes) -> bool:
    mixes = model.data_.X.iloc[:: 1 + len(model.data_) // PROBE_ROWS]
    try:
        return np.allclose(from_bytes(content, "").predict_band(mixes), model.predict_band(mixes))
    except Exception:  # a user's _predict can fail in any way on what has changed its type
        return False


def _works(model: Regressor) -> bool:
    data, validation = model.data_, model.validation_
    if validation is None:
        return False
    lengths = {len(part) for part in (data.X, data.y, data.mix, validation.predictions)}
    if len(lengths) != 1:
        return False
    band = np.array(model.predict_band(data.X.head(5)))
    return (
        band.shape == (3, min(5, len(data)))
        and bool(np.isfinite(band).all() and np.isfinite(validation.metrics["rmse"]))
        and len(data.columns) == model.n_features_in_
    )
