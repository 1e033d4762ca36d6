"""The mixes that sliders and curves may visit, for one training table and one set of terms."""

import contextlib
import threading
from collections.abc import Mapping, Sequence
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from pandas.api.types import is_numeric_dtype

from geomodels.chemistry.materials import Materials
from geomodels.columns import display_units
from geomodels.columns.display_units import System
from geomodels.columns.schema import Columns
from geomodels.columns.widening import with_columns
from geomodels.datasets.dataset import Dataset
from geomodels.design.input_words import in_words
from geomodels.design.lot_columns import described
from geomodels.design.material_menus import Menu
from geomodels.design.stops import intended_levels, slider_stops, to_figures
from geomodels.design.survey import Survey, survey_of, typed_limits
from geomodels.design.term_view import View
from geomodels.design.term_views import TERM, Terms
from geomodels.models.encoding import MAX_LEVELS
from geomodels.serialization import pack, unpack

FAULT = f"{TERM}fault"
"""In the mixes that `MixSpace.vary` gives, the column that says why one cannot be made, or ""."""
Change = Mapping[str, Sequence[Any] | np.ndarray]


class Reach(NamedTuple):
    """How far an input can go from one mix, and at each end what stops it, if a mix cannot."""

    low: float
    high: float
    why_low: str = ""
    why_high: str = ""


class MixSpace:
    """Which inputs can be set, to what, and how the others follow.

    A mix is a row with the table's columns, which a model reads and which alone are stored, and
    with those of the terms.

    Attributes
    ----------
    terms : {"table", "masses", "ratios", "chemistry"}
    links, support, typical
        Those of the table's `Survey`.
    """

    def __init__(self, survey: Survey, terms: Terms | None, system: System) -> None:
        self.data, self.survey = survey.data, survey
        self._asked_terms, self._system = terms, system
        self.links, self.support, self.typical = survey.links, survey.support, survey.typical
        self._last_mix = "", pd.DataFrame()

    @property
    def offered(self) -> dict[Terms, str]:
        """The sets of terms that the columns allow, with their names. Sliders open on the first."""
        return self.survey.offered

    @cached_property
    def terms(self) -> Terms:
        if self._asked_terms is None:
            return self.survey.own_terms
        return self._asked_terms if self._asked_terms in self.offered else next(iter(self.offered))

    @cached_property
    def columns(self) -> Columns:
        known = self.survey.views.columns
        terms = {TERM + key: known[key] for key in self._keys}
        return self.data.columns | terms | {name: m.column for name, m in self._menus.items()}

    @cached_property
    def table(self) -> pd.DataFrame:
        """The tested mixes, with all `columns`."""
        return self.with_terms(self.data.X)

    @cached_property
    def stops(self) -> dict[str, np.ndarray]:
        """For each input that can be set, round values across its tested range, or its categories.

        Inputs that never varied, and those that follow from others, have none.
        """
        terms = [TERM + key for key in self._keys if self.survey.views.varies(key)]
        plain = [
            name
            for name in self.data.X
            if self.survey.views.chosen(name).nunique() > 1
            and name not in {*self._followers, *self.survey.in_sets}
        ]
        names = plain + terms
        if self.terms != self.survey.own_terms:
            names.sort(key=self._place)
        with display_units.shown_in(self._system):
            stops = {name: self._stops(name) for name in names}
        start = pd.DataFrame([self.survey.start])
        return stops | {name: menu.choices(start) for name, menu in self._menus.items()}

    @cached_property
    def numeric(self) -> list[str]:
        return [name for name in self.stops if is_numeric_dtype(self.table[name])]

    @cached_property
    def age(self) -> str | None:
        return next((name for name in self.numeric if self.columns[name].family == "age"), None)

    @cached_property
    def following(self) -> list[str]:
        """What is worth showing but is not set: terms that never varied, and worked-out columns."""
        terms = [TERM + key for key in self._keys]
        said = {(self.columns[name].quantity, self.columns[name].unit) for name in terms}
        return [name for name in terms if name not in self.stops] + [
            name
            for name, column in self.data.columns.items()
            if name in self._followers
            and not (column.quantity and (column.quantity, column.unit) in said)
        ]

    def mix(self, values: Mapping[str, Any]) -> pd.DataFrame:
        """One consistent mix: the typical one, with those stored ``values`` that it can take."""
        row = self.survey.start | {n: v for n, v in values.items() if self.survey.takes(n, v)}
        row = {name: [v if isinstance(v, str) else float(v)] for name, v in row.items()}
        key, mix = self._last_mix  # a page asks for the same one several times
        if key != (asked := repr(row)):
            mix = self.with_terms(self.survey.rules.apply(pd.DataFrame(row)))
            self._last_mix = asked, mix
        return mix.copy(deep=False)

    def with_terms(self, rows: pd.DataFrame) -> pd.DataFrame:
        """Rows of the table, such as proposals, with the columns of the terms."""
        read = self.survey.views.read(rows) if self._keys else {}
        terms = {TERM + key: to_figures(read[key], 6) for key in self._keys}
        menus = {name: menu.read(rows) for name, menu in self._menus.items()}
        return with_columns(rows, terms | menus)

    def stored(self, mix: pd.DataFrame) -> dict[str, Any]:
        """What `mix` needs to give this one again, in any terms."""
        row = mix.iloc[0].to_dict()
        return {name: row[name] for name in self.data.columns}

    def moved(self, mix: pd.DataFrame, changes: Mapping[str, Any]) -> pd.DataFrame:
        """``mix`` with these inputs set in turn, each as far as it can go. Others are ignored."""
        for name, value in changes.items():
            if not self._is_settable(name, value):
                continue
            moved = self.vary(mix, [{name: [value]}])
            if moved[FAULT].item() and name in self.numeric:
                low, high, *_ = self.reach(mix, name)
                moved = self.vary(mix, [{name: [np.clip(value, low, high)]}])
            if not moved[FAULT].item():
                mix = moved.drop(columns=FAULT)
        return mix

    def vary(self, mix: pd.DataFrame, changes: Sequence[Change]) -> pd.DataFrame:
        """Copies of ``mix``: a block of rows for each change, which maps inputs to their values.

        A copy that cannot be made has the reason under `FAULT`, and its amounts mean nothing.
        """
        sizes = [len(next(iter(change.values()))) for change in changes]
        count = sum(sizes)
        asked = {name: np.repeat(mix[name].to_numpy(), count) for name in self.columns}
        was_set = {name: np.zeros(count, bool) for change in changes for name in change}
        for change, size, end in zip(changes, sizes, np.cumsum(sizes), strict=True):
            for name, values in change.items():
                asked[name][end - size : end] = values
                was_set[name][end - size : end] = True
        for menu in self._menus.values():
            asked |= menu.write(asked, was_set)
        rules, before = self.survey.rules, mix[list(self.data.X)]
        rows = pd.DataFrame({name: asked[name] for name in self.data.X})
        rows, faults = self.survey.cures.settled(rows, was_set)
        rows = rules.apply(rows)
        faults["The other shares would be less than nothing."] = np.any(
            [np.zeros(count, bool)]
            + [was_set[n] & (rows[n].to_numpy() != asked[n]) for n in was_set if n in rows],
            axis=0,
        )
        terms = {name: asked[name] for name in self.columns if name not in self.data.columns}
        if self._view:
            absent = np.zeros(count)
            wanted = {key: terms.get(TERM + key, absent) for key in self._view.keys}
            written, unmade = self._view.write(before, rows, wanted)
            rows, faults = (
                rules.apply(with_columns(rows, written)) if written else rows,
                faults | unmade,
            )
        reasons = np.select([np.broadcast_to(f, count) for f in faults.values()], list(faults), "")
        return with_columns(rows, terms | {FAULT: pd.Series(reasons, dtype=object)})

    def reach(self, mix: pd.DataFrame, name: str) -> Reach:
        return self.reaches(mix, [name])[name]

    def reaches(self, mix: pd.DataFrame, names: Sequence[str] | None = None) -> dict[str, Reach]:
        """For numeric inputs, the part of their `limits` in which ``mix`` can still be made."""
        grids = {name: self._whole_grid(name, mix[name].item()) for name in names or self.numeric}
        if not grids:
            return {}
        reasons = self.vary(mix, [{name: grid} for name, grid in grids.items()])[FAULT].to_numpy()
        blocks = np.split(reasons, np.cumsum([len(grid) for grid in grids.values()])[:-1])
        return {
            name: _reach(grid, block, mix[name].item())
            for (name, grid), block in zip(grids.items(), blocks, strict=True)
        }

    def limits(self, name: str) -> tuple[float, float]:
        """How far a typed value may go."""
        return typed_limits(self.columns[name], *self.stops[name][[0, -1]].tolist())

    def levels(self, name: str, most: int = 6) -> list[Any]:
        """A few values at which to draw separate curves: the tested ones, if they are few."""
        if name not in self.numeric:
            return list(self.stops[name][:most])
        if len(tested := self._tested_levels(name)) <= most:
            return tested.tolist()
        stops = self.stops[name]
        return np.unique(stops[np.linspace(0, len(stops) - 1, 5).round().astype(int)]).tolist()

    def matching(self, mix: pd.DataFrame, ignoring: Sequence[str]) -> np.ndarray:
        """Which results were measured on ``mix``, to within rounding, ignoring some inputs."""
        same = self.survey.lots.were_tested()
        for name in self.stops.keys() - set(ignoring):
            same &= self.at_level(name, mix[name].iloc[0])
        return same

    def at_level(self, name: str, value: Any) -> np.ndarray:
        if name not in self.numeric:
            return (self.table[name] == value).to_numpy(bool, copy=True)
        tested = self.table[name].to_numpy()
        slack = 0.01 * (value if name == self.age else np.ptp(self.stops[name]))
        if name not in self.data.columns:
            slack = max(slack, self.survey.views.noise(name.removeprefix(TERM)) / 2)
        return np.abs(tested - value) <= slack

    def phrase(self, name: str, value: Any) -> str:
        return in_words(self.columns[name], value)

    @cached_property
    def _view(self) -> View | None:
        return self.survey.view(self.terms)

    @cached_property
    def _menus(self) -> dict[str, Menu]:
        with display_units.shown_in(self._system):
            menus = [Menu(self.data, material) for material in self.survey.menus]
        return {menu.name: menu for menu in menus}

    @cached_property
    def _keys(self) -> list[str]:
        keys = self._view.keys if self._view else []
        return [key for key in keys if key in self.survey.views.columns]

    @cached_property
    def _followers(self) -> set[str]:
        return {*self.survey.rules.dependent, *(self._view.follows if self._view else ())}

    def _place(self, name: str) -> tuple[int, bool]:
        """In the order in which a mix is proportioned."""
        order = ["binder", "ratio", "molarity", "activator", "water", "admixture", "aggregate"]
        family = self.columns[name].family
        family = "aggregate" if self.columns[name].quantity == "aggregate_binder" else family
        return order.index(family) if family in order else len(order), name in self.data.columns

    def _is_settable(self, name: str, value: Any) -> bool:
        if name not in self.numeric:
            return name in self.stops and isinstance(value, str) and value in self.stops[name]
        low, high = self.limits(name)
        slack = 1e-6 * (high - low)  # a limit that was shown in other units comes back rounded
        return isinstance(value, int | float) and low - slack <= value <= high + slack

    def _tested_levels(self, name: str) -> np.ndarray:
        if name in self.data.columns:
            return np.unique(self.survey.views.chosen(name))
        values = self.table[name].dropna().to_numpy()
        return intended_levels(values, self.survey.views.noise(name.removeprefix(TERM)))

    def _stops(self, name: str) -> np.ndarray:
        if not is_numeric_dtype(self.table[name]):
            return self.table[name].value_counts().index[:MAX_LEVELS].to_numpy(object)
        return slider_stops(self.columns[name], self._tested_levels(name))

    def _whole_grid(self, name: str, value: float) -> np.ndarray:
        (low, high), stops = self.limits(name), self.stops[name]
        beyond = [*np.linspace(low, stops[0], 9), *np.linspace(stops[-1], high, 9)]
        inner = to_figures(np.array(beyond[1:8] + beyond[10:-1]), 3).clip(low, high)
        return np.unique([low, *inner, *stops, high, *([] if np.isnan(value) else [value])])


def _reach(grid: np.ndarray, reasons: np.ndarray, value: float) -> Reach:
    """The unbroken run of mixes that can be made, around ``value`` or else nearest to it."""
    made, unmade = np.flatnonzero(reasons == ""), np.flatnonzero(reasons != "")
    if not len(made):
        return Reach(value, value, reasons[0], reasons[-1])
    here = made[np.nan_to_num(np.abs(grid[made] - value)).argmin()]
    first, last = (
        unmade[unmade < here].max(initial=-1),
        unmade[unmade > here].min(initial=len(grid)),
    )
    why_low = reasons[first] if first >= 0 else ""
    why_high = reasons[last] if last < len(grid) else ""
    return Reach(float(grid[first + 1]), float(grid[last - 1]), why_low, why_high)


def space_of(
    data: Dataset,
    terms: Terms | None = None,
    materials: Materials | None = None,
    *,
    holds_lots: bool = False,
) -> MixSpace:
    """The space in these ``terms``: by default the table's own, and if not on offer the first.

    If it ``holds_lots``, the columns that describe the ``materials`` are theirs in every mix.
    """
    edited = pack(materials) if materials and materials != Materials() else b""
    return _space(data, terms, edited, holds_lots, display_units.system())


@lru_cache(maxsize=128)
def _space(
    data: Dataset, terms: Terms | None, materials: bytes, holds_lots: bool, system: System
) -> MixSpace:
    holds_lots = holds_lots and bool(materials) and bool(described(data))
    return MixSpace(_survey(data, materials, holds_lots), terms, system)


# Surveying a huge table takes six times its memory for a moment.
_HUGE_CELLS, _ONE_AT_A_TIME = 1_000_000, threading.Lock()


@lru_cache(maxsize=48)
def _survey(data: Dataset, materials: bytes, holds_lots: bool) -> Survey:
    if not materials:
        with _ONE_AT_A_TIME if data.X.size > _HUGE_CELLS else contextlib.nullcontext():
            return survey_of(data)
    return _survey(data, b"", False).weighed_with(unpack(materials), holds_lots)
