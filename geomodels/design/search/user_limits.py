"""A user's locks, bounds and fixed levels, on inputs and on whatever follows from them."""

import math
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd
from pandas.api.types import is_numeric_dtype

from geomodels.chemistry.activators import HYDROXIDES
from geomodels.chemistry.cure import COLDEST_ROOM_C, WARMEST_ROOM_C
from geomodels.chemistry.mass_balance import column_values
from geomodels.chemistry.solver import solve
from geomodels.columns import display_units
from geomodels.columns.counts import say_days
from geomodels.columns.schema import Column, find, header_for
from geomodels.datasets.dataset import Dataset
from geomodels.design.search.rounding import nearest_stops
from geomodels.design.survey import USUAL_AGE_DAYS, Survey
from geomodels.design.term_views import TERM
from geomodels.errors import InputError

Limit = float | str | tuple[float | None, float | None]  # a lock, a category, or (least, most)
Levels = Mapping[str, Iterable[float]]
ROOM = "room_temperature"
NEAR = 0.002  # how close rounded masses must come to a ratio that is locked, as a share of it


@dataclass(frozen=True, eq=False)
class Limits:
    """What a user allows, by header; or for what is in no column, by `TERM` and its key.

    Attributes
    ----------
    ranges : dict
        The least and the most. For an input with `levels`, they are the outer two.
    levels : dict
        The only values that a number may take.
    categories : dict
    room : float or None
        The temperature of the lab's own room, in °C.
    """

    survey: Survey
    ranges: dict[str, tuple[float, float]] = field(default_factory=dict)
    levels: dict[str, np.ndarray] = field(default_factory=dict)
    categories: dict[str, str] = field(default_factory=dict)
    room: float | None = None

    @classmethod
    def read(
        cls, survey: Survey, given: Mapping[str, Any] | None, levels: Levels | None = None
    ) -> "Limits":
        """From the ``limits`` and the ``levels`` of `design_mix`."""
        if not all(isinstance(part or {}, Mapping) for part in (given, levels)):
            raise InputError("limits and levels must each be a dict, as {'molarity': …}.")
        given, X = dict(given or {}), survey.data.X
        limits = cls(survey, room=_room(given.pop(ROOM)) if ROOM in given else None)
        for key, limit in given.items():
            column = _column(survey, key)
            if column.name not in X or is_numeric_dtype(X[column.name]):
                column, ends = _as_tabled(survey, column, np.array(_range(column, limit)))
                limits._narrow(column, *ends.tolist())
            elif isinstance(limit, str) and (X[column.name] == limit).any():
                limits.categories[column.name] = limit
            else:
                raise InputError(f"No tested mix has {limit!r} as its {_title(column)}.")
        for key, values in (levels or {}).items():
            column = _column(survey, key)
            if column.name in X and not is_numeric_dtype(X[column.name]):
                raise InputError(f"{_title(column)} is held at one value: give it as a limit.")
            limits._fix(*_as_tabled(survey, column, _levels(column, values)))
        return limits

    def __bool__(self) -> bool:
        return bool(self.ranges or self.categories or self.room)

    @property
    def locks(self) -> dict[str, Any]:
        """The columns that may take only one value."""
        locked = {name: low for name, (low, high) in self.ranges.items() if low == high}
        return {n: v for n, v in locked.items() if n in self.survey.data.X} | self.categories

    def as_given(self) -> dict[str, Any]:
        """The ``limits`` and ``levels`` that `read` would make these from."""
        room = {} if self.room is None else {ROOM: self.room}
        return {"limits": self.ranges | self.categories | room, "levels": dict(self.levels)}

    def values(self, mixes: pd.DataFrame) -> dict[str, np.ndarray]:
        """Each limited number, for these mixes."""
        has_terms = any(name not in mixes for name in self.ranges)
        terms = self.survey.views.read(mixes) if has_terms else {}
        return {
            name: mixes[name].to_numpy(float) if name in mixes else terms[name.removeprefix(TERM)]
            for name in self.ranges
        }

    def nearest(self, name: str, values: np.ndarray) -> np.ndarray:
        """The allowed value that is nearest to each of ``values``."""
        if name in self.levels:
            return np.where(np.isnan(values), np.nan, nearest_stops(self.levels[name], values))
        return values.clip(*self.ranges[name])

    def is_exact(self, name: str) -> bool:
        """Whether it must be at a value, and not within a range."""
        low, high = self.ranges[name]
        return name in self.levels or high - low <= 4 * NEAR * abs(high) < math.inf

    def within(self, table: pd.DataFrame) -> np.ndarray:
        """Which rows meet the limits on those numeric inputs that ``table`` has."""
        values = {name: table[name].to_numpy(float) for name in self.ranges if name in table}
        checks = [np.isclose(self.nearest(name, v), v) for name, v in values.items()]
        return np.all([np.ones(len(table), bool), *checks], axis=0)

    def misfit(
        self, mixes: pd.DataFrame, spans: Mapping[str, float], apart_from: Collection[str] = ()
    ) -> np.ndarray:
        """How far each mix lies outside the limits, in ``spans``; 0 if it meets them all."""
        misfit = np.zeros(len(mixes))
        for name, values in self.values(mixes).items():
            if name in apart_from:
                continue
            beyond = np.abs(values - self.nearest(name, values))
            if name not in mixes:
                beyond[beyond <= (NEAR if self.is_exact(name) else 1e-9) * np.abs(values)] = 0
            span = spans[name] if name in mixes else self._span(name)
            misfit += np.nan_to_num(beyond / span, nan=1.0)
        for name, level in self.categories.items():
            misfit += (mixes[name] != level).to_numpy()
        return misfit

    def _span(self, name: str) -> float:
        tested = self.survey.views.tested[name.removeprefix(TERM)]
        return float(max(np.nanmax(tested) - np.nanmin(tested), 0.1 * np.nanmax(tested)))

    def _narrow(self, column: Column, low: float, high: float) -> None:
        least, most = self.ranges.get(column.name, (low, high))
        if max(low, least) > min(high, most):
            raise InputError(f"{_title(column)}: no value meets both of its limits.")
        self.ranges[column.name] = (max(low, least), min(high, most))

    def _fix(self, column: Column, levels: np.ndarray) -> None:
        low, high = self.ranges.get(column.name, (-math.inf, math.inf))
        if not len(levels := levels[(levels >= low) & (levels <= high)]):
            raise InputError(f"{_title(column)}: none of its levels lies within its limits.")
        self.levels[column.name] = levels
        self.ranges[column.name] = (float(levels[0]), float(levels[-1]))


def design_age(ages: list[float], age: float | None) -> float | None:
    """``age``, if results span it. By default, the nearest to 28 days that they do."""
    if age is not None and not (isinstance(age, Real) and 0 < float(age) < math.inf):
        raise InputError(f"The age must be a number of days above 0, not {age!r}.")
    if not ages:
        return age
    if age is None:
        return float(np.clip(USUAL_AGE_DAYS, ages[0], ages[-1]))
    if not ages[0] <= age <= ages[-1]:
        span = say_days(ages[0]) if len(ages) == 1 else f"{ages[0]:g} to {ages[-1]:g} days"
        raise InputError(f"The results are {span} old, and say nothing of {say_days(age)}.")
    return float(age)


def nearest_age(data: Dataset, age: float | None) -> Dataset:
    """The results of the tested age that is nearest to ``age``, or to 28 days."""
    if not data.ages:
        return data
    days = min(data.ages, key=lambda tested: abs(tested - (age or USUAL_AGE_DAYS)))
    return data.take(np.asarray(data.age == days))


def _column(survey: Survey, key: str) -> Column:
    """What a header, a quantity's key or a term's key names."""
    data = survey.data
    for wanted in ("molarity", "koh_molarity") if key == "molarity" else (key,):
        if name := header_for(data.X, wanted) or find(data.columns, wanted):
            return data.columns[name]
        if column := survey.views.columns.get(str(wanted).removeprefix(TERM)):
            return column
    measured = (words for p in data.properties.values() for words in (p.key, p.label, p.header))
    if str(key).casefold() in map(str.casefold, measured):
        raise InputError(
            f"{key!r} is measured, not chosen, so it cannot be limited. Ask for it with require=."
        )
    derived = [key for key in survey.views.columns if not key.endswith("_mass")]
    also = f" These follow from them: {', '.join(derived)}." if derived else ""
    raise InputError(f"No input is called {key!r}. There are: {', '.join(data.X)}.{also}")


def _as_tabled(survey: Survey, column: Column, values: np.ndarray) -> tuple[Column, np.ndarray]:
    """Molarities as the table's own column has them, where that is in % or g/L."""
    columns = survey.data.columns
    for hydroxide in HYDROXIDES.values():
        name = next(filter(None, (find(columns, key) for key in hydroxide.strengths)), None)
        if name and column.name == TERM + hydroxide.molarity:
            strongest = hydroxide.molarity_at(hydroxide.strongest)
            known = solve({hydroxide.molarity: values.clip(0, strongest)}, {})
            return columns[name], np.asarray(column_values(known, columns[name]))
    return column, values


def _title(column: Column) -> str:
    return column.title or column.name


def _is_number(value: Any) -> bool:
    return isinstance(value, Real) and not math.isnan(value)


def _range(column: Column, limit: Any) -> tuple[float, float]:
    pair = tuple(limit) if isinstance(limit, tuple | list) else (limit, limit)
    if len(pair) != 2 or not all(end is None or _is_number(end) for end in pair):
        raise InputError(
            f"{_title(column)}: give a number, or (least, most) with None for no limit."
        )
    low = -math.inf if pair[0] is None else float(pair[0])
    high = math.inf if pair[1] is None else float(pair[1])
    if low > high or low == math.inf or high == -math.inf:
        least, most = (display_units.say(end, column.unit) for end in (low, high))
        raise InputError(f"{_title(column)}: no value is at least {least} and at most {most}.")
    return low, high


def _levels(column: Column, values: Any) -> np.ndarray:
    values = list(values) if isinstance(values, Iterable) else [values]
    if not values or not all(_is_number(value) and math.isfinite(value) for value in values):
        raise InputError(f"{_title(column)}: give its levels as numbers, such as [8, 10, 12].")
    return np.unique(np.array(values, float))


def _room(celsius: Any) -> float:
    if not _is_number(celsius) or not COLDEST_ROOM_C <= celsius <= WARMEST_ROOM_C:
        low, high = (display_units.say(end, "°C") for end in (COLDEST_ROOM_C, WARMEST_ROOM_C))
        raise InputError(f"The room's temperature must be one number, from {low} to {high}.")
    return float(celsius)
