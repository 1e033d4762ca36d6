"""What every strength estimator shares: its inputs, its training table and its band."""

from collections.abc import Sequence
from typing import Any, ClassVar, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from pandas.api.types import is_numeric_dtype
from sklearn.base import BaseEstimator, RegressorMixin, clone
from sklearn.utils import Tags, check_array, column_or_1d
from sklearn.utils.validation import check_is_fitted

from geomodels.columns.schema import describe, find, header_for
from geomodels.columns.tags import CATEGORY, split_tag
from geomodels.datasets.dataset import Dataset, recipe_ids
from geomodels.errors import InputError
from geomodels.models.conformal import conformal_band, conformal_quantile  # noqa: F401
from geomodels.models.validation import Validation, cross_validate
from geomodels.serialization.registry import declare_estimator


class StrengthRegressor(RegressorMixin, BaseEstimator):
    """Subclasses learn from ``data_`` in ``_fit``, and predict from a checked table.

    Attributes
    ----------
    LABEL : str
        Its name in tables and charts; by default, that of its class.
    LEARNED : tuple of str
        The attributes that a subclass's ``_fit`` sets, each ending in "_". They are saved.
    data_ : Dataset
        The training table.
    validation_ : Validation or None
        Held-out errors, once they have been measured.
    """

    LABEL: ClassVar[str]
    LEARNED: ClassVar[tuple[str, ...]] = ()
    validation_: Validation | None

    def __init_subclass__(cls, **options: Any) -> None:
        super().__init_subclass__(**options)
        cls.LABEL = vars(cls).get("LABEL", cls.__name__)
        declare_estimator(cls, [*cls._get_param_names(), *cls.LEARNED])

    def fit(self, X: Any, y: ArrayLike, groups: ArrayLike | None = None) -> Self:
        """Learn strength ``y``, in MPa, from the inputs ``X``.

        ``groups`` marks the rows of one mix; by default, rows that differ only in age or specimen.
        """
        return self.fit_dataset(_training_table(X, y, groups))

    def fit_dataset(self, data: Dataset) -> Self:
        """As `fit`, keeping the dataset's mix names, studies and ages with the model."""
        self._adopt(data)._fit()
        return self

    def fit_each(self, parts: Sequence[Dataset]) -> list[Self]:
        """A fitted copy for each dataset. Subclasses that can train many at once override it."""
        return [clone(self).fit_dataset(part) for part in parts]

    def predict(self, X: Any) -> np.ndarray:
        """Strength in MPa, never negative."""
        return np.maximum(self._predict(self._inputs(X)), 0.0)

    def predict_interval(self, X: Any, level: float = 0.9) -> tuple[np.ndarray, np.ndarray]:
        """The band, in MPa, that should hold a share ``level`` of new results."""
        return self.predict_band(X, level)[1:]

    def predict_band(self, X: Any, level: float = 0.9) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Strength and the two ends of its band, in one pass."""
        if not 0 < level < 1:
            raise InputError(f"level must lie between 0 and 1, not {level!r}.")
        strength, low, high = np.maximum(self._band(self._inputs(X), level), 0.0)
        return strength, low, high

    def validate(self) -> Validation:
        """The held-out errors, measured on first need by cross-validating the whole fit."""
        check_is_fitted(self)
        if self.validation_ is None:
            folds = max(2, min(5, self.data_.mix.nunique()))
            self.validation_ = cross_validate(self, self.data_, folds)
        return self.validation_

    def _fit(self) -> None:
        raise NotImplementedError

    def _predict(self, X: pd.DataFrame) -> np.ndarray:
        raise NotImplementedError

    def _band(self, X: pd.DataFrame, level: float) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        return conformal_band(self._predict(X), self.validate().errors, level)

    def _adopt(self, data: Dataset) -> Self:
        """Take ``data`` as the training table, before anything is learned from it."""
        self.data_ = data
        self.validation_ = None
        self.n_features_in_ = data.X.shape[1]
        self.feature_names_in_ = data.X.columns.to_numpy(object)
        return self

    def _inputs(self, X: Any) -> pd.DataFrame:
        """``X`` with the training table's columns, order and types."""
        check_is_fitted(self)
        known = self.data_.X
        table = _table(X)
        if not isinstance(X, pd.DataFrame):
            if table.shape[1] != self.n_features_in_:
                raise InputError(
                    f"X has {table.shape[1]} features, but {type(self).__name__} is expecting "
                    f"{self.n_features_in_} features as input."
                )
            table.columns = known.columns
        absent = [name for name in known if name not in table]
        table = table.rename(columns={header_for(table, name): name for name in absent})
        if missing := [name for name in absent if name not in table]:
            raise InputError(f"The model needs these inputs too: {', '.join(missing)}.")
        if not table.dtypes.equals(known.dtypes):
            table = _typed(table, known.dtypes.map(is_numeric_dtype).to_dict())
        _refuse_infinite(table)
        return table

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        tags.target_tags.positive_only = True
        return tags


def _table(X: Any) -> pd.DataFrame:
    if not isinstance(X, pd.DataFrame):
        X = pd.DataFrame(check_array(X, dtype=float, ensure_all_finite="allow-nan"))
    table = X.set_axis(X.columns.astype("str"), axis=1)
    if table.columns.has_duplicates:
        raise InputError(f"Two inputs are called {table.columns[table.columns.duplicated()][0]}.")
    return table


def _typed(table: pd.DataFrame, numeric: dict[str, bool]) -> pd.DataFrame:
    columns = {}
    for name, is_number in numeric.items():
        try:
            columns[name] = _numbers(table[name]) if is_number else table[name].astype("str")
        except (TypeError, ValueError) as error:
            raise InputError(f"{name} must hold numbers: {error}.") from error
    return pd.DataFrame(columns)


def _numbers(column: pd.Series) -> pd.Series:
    if column.dtype.kind in "mM":
        raise ValueError("give dates and durations as days")
    return pd.to_numeric(column if is_numeric_dtype(column) else column.astype(object)).astype(
        float
    )


def _holds_numbers(column: pd.Series) -> bool:
    """Numbers kept as text or objects are still numbers, and not a category each."""
    if split_tag(str(column.name)).role == CATEGORY:
        return False
    if is_numeric_dtype(column) or column.dtype.kind in "mM":
        return True
    return pd.to_numeric(column.dropna().astype(object), errors="coerce").notna().all()


def _refuse_infinite(table: pd.DataFrame) -> None:
    if np.isinf(table.select_dtypes("number").to_numpy()).any():
        raise InputError("An input is infinite.")


def _training_table(X: Any, y: ArrayLike, groups: ArrayLike | None) -> Dataset:
    given = _table(X).reset_index(drop=True)
    table = _typed(given, {name: _holds_numbers(column) for name, column in given.items()})
    strength = column_or_1d(y, dtype=float, warn=True)
    if table.empty:
        raise InputError("There are no results, or no inputs, to learn from.")
    if len(strength) != len(table) or (groups is not None and np.size(groups) != len(table)):
        raise InputError("X, y and groups must have one entry for each result.")
    if not (np.isfinite(strength) & (strength >= 0)).all():
        raise InputError("Every strength must be a number, 0 or more: no NaN or inf.")
    _refuse_infinite(table)
    columns = describe(table)
    age = find(columns, "age")
    mix = recipe_ids(table, columns) if groups is None else np.asarray(groups)
    return Dataset(
        table, pd.Series(strength), pd.Series(mix), age=table[age] if age else None, columns=columns
    )
