"""The mixes that sliders and curves may visit, for one training table."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import Any

import numpy as np
import pandas as pd
from pandas.api.types import is_numeric_dtype

from geomodels.chemistry.dependent_columns.links import Links
from geomodels.columns.schema import Column
from geomodels.datasets.dataset import Dataset
from geomodels.models.encoding import MAX_LEVELS
from geomodels.models.tested_region import Support

MAX_STEPS = 45
USUAL_AGE_DAYS = 28
_DAYS = [0.25, 0.5, 1, 2, 3, 4, 5, 6, 7, 10, 14, 21, 28, 42, 56, 70, 90, 120, 180, 270, 365, 730]


class MixSpace:
    """Which inputs can be set, to what, and how the others follow.

    Attributes
    ----------
    stops : dict
        For each input that can be set, round values across its tested range, or its categories.
        Inputs that never varied, and those that follow from others, have none.
    """

    def __init__(self, data: Dataset) -> None:
        self.data, self.columns = data, data.columns
        self.links, self.support = Links.find(data.X, data.columns), Support(data.X, data.columns)
        self.stops = {
            name: self._stops(name)
            for name, values in data.X.items()
            if values.nunique() > 1 and name not in self.links.dependent
        }
        self.numeric = [name for name in self.stops if is_numeric_dtype(data.X[name])]
        self.age = next((n for n in self.numeric if self.columns[n].family == "age"), None)
        self.typical = self._typical()

    def mix(self, values: Mapping[str, Any]) -> pd.DataFrame:
        """One consistent mix: the typical one, with those of ``values`` that it can take."""
        row = self.typical | {name: v for name, v in values.items() if self._takes(name, v)}
        return self._frame({n: [float(v) if n in self.numeric else v] for n, v in row.items()})

    def vary(
        self, mix: pd.DataFrame, changes: Sequence[Mapping[str, Sequence[Any]]]
    ) -> pd.DataFrame:
        """Copies of ``mix``: a block of rows for each change, which maps inputs to their values."""
        sizes = [len(next(iter(change.values()))) for change in changes]
        ends = np.cumsum(sizes)
        columns = {name: np.repeat(column.to_numpy(), sum(sizes)) for name, column in mix.items()}
        for change, size, end in zip(changes, sizes, ends, strict=True):
            for name, values in change.items():
                columns[name][end - size : end] = values
        return self._frame(columns)

    def levels(self, name: str, most: int = 6) -> list[Any]:
        """A few values at which to draw separate curves: the tested ones, if they are few."""
        if name not in self.numeric:
            return list(self.stops[name][:most])
        tested = np.unique(self.data.X[name].dropna())
        if len(tested) <= most:
            return tested.tolist()
        stops = self.stops[name]
        return np.unique(stops[np.linspace(0, len(stops) - 1, 5).round().astype(int)]).tolist()

    def matching(self, mix: pd.DataFrame, ignoring: Sequence[str]) -> np.ndarray:
        """Which results were measured on ``mix``, to 1% of each range, ignoring some inputs."""
        same = np.ones(len(self.data), bool)
        for name in self.stops.keys() - set(ignoring):
            same &= self.at_level(name, mix[name].iloc[0])
        return same

    def at_level(self, name: str, value: Any) -> np.ndarray:
        tested = self.data.X[name].to_numpy()
        if name not in self.numeric:
            return tested == value
        scale = value if name == self.age else np.ptp(self.stops[name])
        return np.abs(tested - value) <= 0.01 * scale

    def phrase(self, name: str, value: Any) -> str:
        return in_words(self.columns[name], value)

    def _frame(self, columns: dict[str, Any]) -> pd.DataFrame:
        return self.links.apply(pd.DataFrame(columns))

    def _takes(self, name: str, value: Any) -> bool:
        if name not in self.numeric:
            return name in self.stops and isinstance(value, str) and value in self.stops[name]
        low, high = self.limits(name)
        return isinstance(value, int | float) and low <= value <= high

    def limits(self, name: str) -> tuple[float, float]:
        """How far a typed value may go: a range beyond the tested one, short of the impossible."""
        low, high = float(self.stops[name][0]), float(self.stops[name][-1])
        whole = {"%": 100.0, "mol %": 100.0, "fraction": 1.0}.get(self.columns[name].unit, np.inf)
        floor = 0.0 if low >= 0 else -np.inf
        return max(floor, 2 * low - high), max(high, min(whole, 2 * high - low))

    def _stops(self, name: str) -> np.ndarray:
        values = self.data.X[name].dropna()
        if not is_numeric_dtype(values):
            return values.value_counts().index[:MAX_LEVELS].to_numpy(object)
        low, high = values.min(), values.max()
        if self.columns[name].family == "age":
            inner = np.array(_DAYS)
        else:
            steps = 10 ** np.floor(np.log10((high - low) / MAX_STEPS)) * np.array([1, 2.5, 5, 10])
            step = steps[steps >= (high - low) / MAX_STEPS][0]
            inner = np.round(np.arange(np.ceil(low / step), high / step) * step, 12)
        tested = values.unique() if values.nunique() <= 10 else []
        return np.unique([low, *inner[(inner > low) & (inner < high)], *tested, high])

    def _typical(self) -> dict[str, Any]:
        """The tested mix nearest to the middle of the table, at 28 days if the ages reach it."""
        X = self.data.X
        middle = {
            name: values.median() if is_numeric_dtype(values) else values.mode().get(0, "")
            for name, values in X.items()
        }
        row = self.support.nearest(pd.DataFrame([middle]), 1)[0, 0]
        typical = middle | X.iloc[row].dropna().to_dict()
        if self.age:
            typical[self.age] = float(np.clip(USUAL_AGE_DAYS, *self.stops[self.age][[0, -1]]))
        return typical


def in_words(column: Column, value: Any) -> str:
    """An input's value in words, such as "NaOH molarity 10 mol/L"."""
    unit = "" if column.unit == "fraction" or pd.isna(value) else column.unit
    return f"{column.title or column.name} {as_text(value)} {unit}".strip()


def as_text(value: Any) -> str:
    return "blank" if pd.isna(value) else value if isinstance(value, str) else f"{value:.5g}"


@lru_cache(maxsize=32)
def space_of(data: Dataset) -> MixSpace:
    return MixSpace(data)
