"""What is worked out once for a table, before any slider moves."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from pandas.api.types import is_numeric_dtype

from geomodels.chemistry.dependent_columns.links import Links
from geomodels.chemistry.dependent_columns.slider_rules import CureMoves, slider_links
from geomodels.chemistry.mass_balance import SHARE_UNITS
from geomodels.chemistry.materials import Materials
from geomodels.chemistry.recipe import Recipe
from geomodels.columns.material_kinds import binders
from geomodels.columns.quantities import is_amount
from geomodels.columns.schema import Column, Columns, find
from geomodels.datasets.dataset import Dataset
from geomodels.design.lot_columns import last_tested
from geomodels.design.lot_inputs import LotInputs
from geomodels.design.material_menus import described_together
from geomodels.design.term_view import View
from geomodels.design.term_views import TERM, Terms, Views
from geomodels.design.tested_sets import MaterialSet, links_of
from geomodels.models.tested_region import Support

USUAL_AGE_DAYS = 28
WHOLE = {"%": 100.0, "mol %": 100.0, "fraction": 1.0}
_NAMES: dict[Terms, str] = {
    "ratios": "Ratios",
    "chemistry": "Chemistry",
    "masses": "Masses",
    "table": "As in the table",
}
_SAME_RATIO = {
    "binder_activator": "activator_binder",
    "naoh_silicate": "silicate_naoh",
    "water_cement": "water_binder",
    **dict.fromkeys(("sand_binder", "binder_sand", "coarse_binder"), "aggregate_binder"),
}


@dataclass(frozen=True, eq=False)
class Survey:
    """A table's links, tested region and sets of terms.

    Attributes
    ----------
    typical : dict
        The tested mix nearest to the middle of the table, at 28 days if the ages reach it.
    holds_lots : bool
        Whether the columns that describe the ``materials`` are theirs, and cannot be set.
    """

    data: Dataset
    links: Links
    support: Support
    typical: dict[str, Any]
    materials: Materials | None = None
    holds_lots: bool = False

    def weighed_with(self, materials: Materials, holds_lots: bool = False) -> "Survey":
        return replace(self, materials=materials, holds_lots=holds_lots)

    @cached_property
    def lots(self) -> LotInputs:
        return LotInputs(self.data, Materials.of(self.materials if self.holds_lots else None))

    @cached_property
    def menus(self) -> list[MaterialSet]:
        """The sets that are chosen from a menu. Those that the lots have a part in are not."""
        settled = set(self.lots.headers)
        return [one for one in described_together(self.data) if not settled & one.columns.keys()]

    @cached_property
    def recipe(self) -> Recipe:
        return self.data.recipe(self.materials)

    @cached_property
    def rules(self) -> Links:
        kept = [link for link in self.links.links if link.target not in self.in_sets]
        rules = slider_links(self.data.X, self.recipe, Links.of(kept, self.links.columns))
        return self.lots.among(rules.links)

    @cached_property
    def in_sets(self) -> set[str]:
        """The columns that come together, as the properties of one material."""
        together = described_together(self.data)
        return {*self.lots.names, *(name for material in together for name in material.columns)}

    @cached_property
    def of_lots(self) -> set[str]:
        """The columns that the lots settle, and the rest of their sets."""
        return {*self.lots.headers, *self.in_sets} - {n for one in self.menus for n in one.columns}

    @cached_property
    def cures(self) -> CureMoves:
        return CureMoves(self.data.X, self.recipe)

    @cached_property
    def views(self) -> Views:
        return Views(self.data.X, self.recipe, self.rules)

    @cached_property
    def start(self) -> dict[str, Any]:
        """The typical mix or the nearest that can be weighed, with its own materials.

        Those are like the user's lots if they can be, and else the last that the lab tested.
        """
        every = np.ones(len(self.data), bool)
        wanted = self.lots.nearest(every) if self.lots else last_tested(self.data)
        rows = self.support.nearest(
            pd.DataFrame([self.typical]), 50 if wanted is None else len(self.data)
        )[0]
        if wanted is not None and wanted[rows].any():
            rows = rows[wanted[rows]]
        if self.views.tested:
            rows = np.append(rows[np.isfinite(self.views.tested["binder"][rows])], rows[0])
        age = find(self.data.columns, "age")
        return (
            self.typical
            | {
                name: value
                for name, value in self.data.X.iloc[rows[0]].items()
                if name != age and (pd.notna(value) or name in self.in_sets)
            }
            | self.lots.names
        )

    @cached_property
    def own_terms(self) -> Terms:
        """What the table's own columns are: "masses" unless some share or ratio settles one."""
        is_relative = any(
            column.family == "ratio" or (column.family == "binder" and _is_share(column))
            for column in self._free_columns
        )
        return "masses" if self.views.tested and not is_relative else "table"

    @cached_property
    def offered(self) -> dict[Terms, str]:
        """Each set of terms that works, and has a slider that the table's own columns do not."""
        own = {_meaning(column) for column in self._free_columns}
        kinds: list[Terms] = [self.own_terms]
        for kind in _NAMES:
            view = None if kind in ("table", self.own_terms) else self.view(kind)
            sliders = [key for key in view.keys if self.views.varies(key)] if view else []
            if kind == "chemistry":
                sliders = [key for key in sliders if self.views.columns[key].family == "ratio"]
            if {_meaning(self.views.columns[key]) for key in sliders} - own:
                kinds.append(kind)
        has_masses = any(c.quantity in binders() and not _is_share(c) for c in self._free_columns)
        if "ratios" in kinds and has_masses:
            kinds.sort(key=list(_NAMES).index)
        return {kind: _NAMES[kind] for kind in kinds}

    @cached_property
    def limitable(self) -> Columns:
        """Each input but the age, and each term on offer that no column gives already."""
        columns = {name: c for name, c in self.data.columns.items() if c.family != "age"}
        given = {(column.quantity, _is_share(column)) for column in columns.values()}
        keys = (key for view in map(self.view, self.offered) if view for key in view.keys)
        terms = (self.views.columns[key] for key in keys if key in self.views.columns)
        return {c.name: c for c in terms if (c.quantity, _is_share(c)) not in given} | columns

    def tested_values(self, name: str) -> pd.Series:
        """Of a column or a term, for every result."""
        if name in self.data.columns:
            return self.data.X[name]
        return pd.Series(self.views.tested[name.removeprefix(TERM)])

    def view(self, terms: Terms) -> View | None:
        return self.views.view("table" if terms == self.own_terms else terms)

    def takes(self, name: str, value: Any) -> bool:
        """Whether a stored value is one that a slider, in any terms, could have given a column."""
        if name not in self.data.columns or name in self.of_lots:
            return False
        if name in self.in_sets and isinstance(value, float) and np.isnan(value):
            return bool(self.data.X[name].isna().any())
        if name not in self._ranges:
            return isinstance(value, str) and bool((self.data.X[name] == value).any())
        low, high = self._ranges[name]
        return isinstance(value, int | float) and low <= value <= high

    @cached_property
    def _ranges(self) -> dict[str, tuple[float, float]]:
        views = filter(None, map(self.view, self.offered))
        worked_out = {name for view in views for name in view.follows}
        ranges = {}
        for name, values in self.data.X.select_dtypes("number").items():
            least, most = values.min(), values.max()
            low, high = typed_limits(self.data.columns[name], least, most)
            if name in worked_out:
                whole = WHOLE.get(self.data.columns[name].unit, np.inf)
                low, high = 0.0, max(high, min(whole, 10 * most))
            slack = 1e-6 * (high - low)
            ranges[name] = (low - slack, high + slack)
        return ranges

    @cached_property
    def _free_columns(self) -> list[Column]:
        return [
            column
            for name, column in self.data.columns.items()
            if name not in self.rules.dependent or column.quantity in binders()
        ]


def survey_of(data: Dataset) -> Survey:
    X, support = data.X, Support(data.X, data.columns, data.stated)
    middle = {
        name: values.median() if is_numeric_dtype(values) else values.mode().get(0, "")
        for name, values in X.items()
    }
    row = support.nearest(pd.DataFrame([middle]), 1)[0, 0]
    typical = middle | X.iloc[row].dropna().to_dict()
    if (age := find(data.columns, "age")) and is_numeric_dtype(X[age]) and X[age].nunique() > 1:
        typical[age] = float(np.clip(USUAL_AGE_DAYS, X[age].min(), X[age].max()))
    return Survey(data, links_of(data), support, typical)


def typed_limits(column: Column, low: float, high: float) -> tuple[float, float]:
    """How far a typed value may go: a range beyond the tested one, short of the impossible."""
    floor = 0.0 if low >= 0 else -np.inf
    whole = WHOLE.get(column.unit, np.inf)
    return max(floor, 2 * low - high), max(high, min(whole, 2 * high - low))


def _is_share(column: Column) -> bool:
    return is_amount(column.quantity) and column.unit in SHARE_UNITS


def _meaning(column: Column) -> tuple[str | None, bool]:
    """Alike for two columns that an engineer would take for the same slider."""
    if _is_share(column) and column.family in ("binder", "aggregate"):
        return ("aggregate_binder", False) if column.family == "aggregate" else ("binder", True)
    return _SAME_RATIO.get(str(column.quantity), column.quantity), _is_share(column)
