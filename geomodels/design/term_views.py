"""One table's mixes in each set of terms that its columns can write down."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import replace
from functools import cached_property
from typing import Literal

import numpy as np
import pandas as pd

from geomodels.chemistry import terms
from geomodels.chemistry.activators import HYDROXIDES
from geomodels.chemistry.assumptions import occurs
from geomodels.chemistry.dependent_columns.links import Links
from geomodels.chemistry.mass_balance import Values
from geomodels.chemistry.proportions import DERIVED
from geomodels.chemistry.recipe import Recipe
from geomodels.chemistry.terms import ROUNDING, Filling, members
from geomodels.columns.material_kinds import KINDS
from geomodels.columns.quantities import QUANTITIES, is_amount
from geomodels.columns.schema import Column, Columns
from geomodels.design.fillings import aggregates_refill, what_was_kept
from geomodels.design.term_view import View, in_batch, mass_unit, weighed_lines

Terms = Literal["table", "masses", "ratios", "chemistry"]
TERM = "term:"  # before a term's key, so that it is never taken for a header

_PROBES = 12
_FOLLOWING = (*DERIVED, "molarity", "koh_molarity")
_ENDINGS = {"share": "share", "dosage": "on binder", "mass": ""}


class Views:
    """The terms of a table's tested mixes, and the views that work for it.

    A view works if each of its terms can be moved, written into the columns and read back.

    Attributes
    ----------
    tested : dict
        Each term that the mixes have, for every result. Empty if they cannot be weighed.
    """

    def __init__(self, X: pd.DataFrame, recipe: Recipe, links: Links) -> None:
        self.recipe, self._X, self._links = recipe, X, links
        self._lines = {} if recipe.missing else weighed_lines(recipe, X)
        self._used = {key: line for key, line in self._lines.items() if occurs(line.mass)}
        measured = self.read(X)
        self.tested = {key: values for key, values in measured.items() if occurs(values)}
        self._found: dict[Terms, View | None] = {}

    def view(self, kind: Terms) -> View | None:
        """The view in these terms, if one works. That of "table" only refills the cubic metre."""
        if kind not in self._found:
            proven = map(self._proven, self._candidates(kind) if self.tested else ())
            self._found[kind] = next(filter(None, proven), None)
        return self._found[kind]

    def read(self, rows: pd.DataFrame) -> Values:
        """Every term of these rows, and what else their mass balance gives."""
        if not self._used:
            return {}
        mixes = self.recipe.mixes(rows)
        others = {
            key: np.where(mixes.possible & np.isfinite(values), values, np.nan)
            for key, values in mixes.known.items()
            if key in _FOLLOWING and (self.recipe.as_written or not is_amount(key))
        }
        return others | terms.measure(in_batch(self.recipe, mixes))

    def chosen(self, header: str) -> pd.Series:
        """A column's tested values. The molarity of 0 in a mix with no hydroxide is not one."""
        values = self._X[header]
        for kind, hydroxide in HYDROXIDES.items():
            if self.recipe.columns[header].quantity in hydroxide.strengths:
                has_none = self.tested.get(f"{kind}_mass", np.nan) == 0
                values = values.mask(has_none & (values == 0))
        return values.dropna()

    def varies(self, key: str) -> bool:
        """Whether the tested mixes differ in a term by more than rounding."""
        values = self.tested.get(key)
        return values is not None and bool(_spread(values) > self.noise(key))

    def noise(self, key: str) -> float:
        return 1.0 if key.endswith("_share") else ROUNDING * float(np.nanmedian(self.tested[key]))

    @cached_property
    def columns(self) -> Columns:
        """The title and unit of each term that the mixes have, under its key."""
        mass = mass_unit(self.recipe) or ""
        columns = {"binder": Column(f"{TERM}binder", "binder", mass, "Binder content")}
        for key in (*terms.RATIOS, *_FOLLOWING):
            quantity = QUANTITIES[key]
            columns[key] = Column(TERM + key, key, quantity.unit, self._title(quantity.label))
        for key, line in self._used.items():
            kind = KINDS.get(line.material.kind)
            quantity_key = kind.quantity if kind and kind.quantity in QUANTITIES else None
            for ending, words in _ENDINGS.items():
                title = f"{line.material.name} {words}".strip()
                unit = mass if ending == "mass" else "%"
                name = f"{key}_{ending}"
                columns[name] = Column(TERM + name, quantity_key, unit, title)
        if not mass:
            masses = ["binder", *(f"{key}_mass" for key in self._used)]
            columns = {key: column for key, column in columns.items() if key not in masses}
        return {key: column for key, column in columns.items() if key in self.tested}

    def _title(self, label: str) -> str:
        """A ratio's name, which never says NaOH of another hydroxide, nor of pellets alone."""
        hydroxides = members(self._used, "hydroxide").values()
        if label.endswith("/NaOH") and not any(line.makeup for line in hydroxides):
            label += " solids"
        kinds = {line.material.kind for line in hydroxides}
        if "koh" not in kinds:
            return label
        hydroxide = "KOH" if len(kinds) == 1 else "hydroxide"
        return label.replace("NaOH", hydroxide).replace("Na₂O", "Na₂O-equivalent")

    def _candidates(self, kind: Terms) -> Iterator[View]:
        """Ways of giving these terms, the most natural first."""
        for filling in self._fillings(may_move_binder=kind in ("ratios", "chemistry")):
            aggregates = self._shares("aggregate")
            if kind == "table":
                yield View(self.recipe, aggregates if filling else [], filling)
                continue
            if kind == "masses":
                if filling:
                    yield View(self.recipe, self._masses(filling.lines) + aggregates, filling)
                elif self.recipe.as_written:
                    yield View(self.recipe, self._masses(()))
                continue
            binder = self._shares("binder")
            is_filler = filling and members(self._used, "binder").keys() & {*filling.lines}
            if "binder" in self.columns and not is_filler:
                binder.insert(0, "binder")
            is_refilled = filling and "binder" in binder
            if members(self._used, "aggregate") and not is_refilled and self._aggregate_is_dosed:
                aggregates.insert(0, "aggregate_binder")
            blend = self._shares("hydroxide")
            for liquids, dilutes in self._liquids(kind):
                keys = [*binder, *liquids, *self._dosages(None), *aggregates]
                yield View(self.recipe, keys, filling, dilutes)
                if blend:  # no column can blend them where one names each mix's hydroxide
                    keys = [key for key in keys if key not in blend]
                    yield View(self.recipe, keys, filling, dilutes)

    def _masses(self, refilled: Collection[str]) -> list[str]:
        """Of all that is not refilled. Where the binder's total was constant, one is the rest."""
        left_out, total = {*refilled}, []
        if len(members(self._used, "binder")) > 1 and not self.varies("binder"):
            left_out, total = left_out | {self._rest("binder")}, ["binder"]
        weighed = [key for key, line in self._used.items() if not line.is_by_volume]
        return total + [f"{key}_mass" for key in weighed if key not in left_out]

    def _liquids(self, kind: Terms) -> Iterator[tuple[list[str], bool]]:
        """The terms for the activator and the water, and whether the hydroxide is diluted."""
        hydroxides, silicates = (members(self._used, g) for g in ("hydroxide", "silicate"))
        blends = [*self._shares("hydroxide"), *self._shares("silicate")]
        water = [*self._dosages("water")]
        if not hydroxides and not silicates:
            if kind == "ratios":
                yield ["water_binder", *self._shares("water")], False
        elif kind == "ratios":
            ratio = ["silicate_naoh"] if hydroxides and silicates else []
            yield ["activator_binder", *ratio, *self._molarities, *blends, *water], False
        else:
            alkali = ["na2o_dosage", *(["silica_modulus"] if silicates else []), *blends]
            if any(self.varies(f"{key}_mass") for key in members(self._used, "water")):
                yield [*alkali, "water_solids", *self._shares("water")], False
            if any(_spread(line.solids) > 0.001 for line in hydroxides.values()):
                yield [*alkali, "water_solids", *water], True
            yield [*alkali, *water], False

    @property
    def _molarities(self) -> list[str]:
        """Those that the table gives only by its pellets and their water."""
        given = self.recipe.given
        return [
            hydroxide.molarity
            for hydroxide in HYDROXIDES.values()
            if hydroxide.key("water") in given and not given & set(hydroxide.strengths)
        ]

    def _shares(self, group: terms.Group) -> list[str]:
        return [f"{key}_share" for key in members(self._lines, group) if key != self._rest(group)]

    def _rest(self, group: terms.Group) -> str:
        """The line that takes what the others leave: the table's own, or the largest."""
        lines = members(self._lines, group)
        rest = (self.recipe.assumed | self.recipe.stated).get("rest_of_binder")
        if rest in lines and rest in self._used:
            return str(rest)
        return max(lines, key=lambda key: np.nansum(lines[key].mass))

    def _dosages(self, group: terms.Group | None) -> list[str]:
        """Of the lines that go with the binder. A fibre, or a mass that never varied, stays put."""
        return [
            f"{key}_dosage"
            for key, line in members(self._used, group).items()
            if line.family in ("water", "activator") or line.material.kind == "superplasticizer"
            if self.varies(f"{key}_mass") or not self.varies(f"{key}_dosage")
        ]

    @cached_property
    def _aggregate_is_dosed(self) -> bool:
        masses = sum(line.mass for line in members(self._used, "aggregate").values())
        return bool(_spread(masses) > 0) or not self.varies("aggregate_binder")

    def _fillings(self, may_move_binder: bool) -> Iterator[Filling | None]:
        """How the tested mixes were kept at a cubic metre; last, not at all."""
        if self.recipe.as_written and not self.recipe.is_partial:
            aggregates, habit = members(self._used, "aggregate"), what_was_kept(self._used)
            is_in_proportion = not aggregates or not self.varies("aggregate_binder")
            if may_move_binder and is_in_proportion and self.varies("binder"):
                dosed = [key.removesuffix("_dosage") for key in self._dosages(None)]
                grouped = [key for key, line in self._used.items() if terms.group_of(line)]
                yield habit._replace(lines=[*grouped, *dosed])
            if aggregates_refill(self._used):
                yield habit._replace(lines=list(aggregates))
        yield None

    def _proven(self, view: View) -> View | None:
        """``view`` with the columns that follow it, or None if the table cannot write it down."""
        if not all(key in self._probed for key in view.keys):
            return None
        nudges = [*filter(self.varies, view.keys), *([None] if view.filling else [])]
        if not nudges:
            return replace(view, follows=set())
        # A copy of the probes for each nudge, all weighed at once. That of None is made fuller.
        nudge, probe = np.divmod(np.arange(len(nudges) * len(self._probes)), len(self._probes))
        rows = self._probes.iloc[probe].reset_index(drop=True)
        is_nudged = {key: nudge == number for number, key in enumerate(nudges)}
        asked = {key: self._probed[key][probe] for key in view.keys}
        for key in filter(None, nudges):
            spread = _spread(self.tested[key])
            step = np.where(asked[key] < np.nanmin(self.tested[key]) + spread / 2, 0.1, -0.1)
            asked[key] = np.where(is_nudged[key], asked[key] + step * spread, asked[key])
        fuller = np.where(is_nudged.get(None, False), 1.02, 1.0)
        written, faults = replace(view, follows=list(rows)).write(rows, rows, asked, fuller)
        moved = self._links.apply(rows.assign(**written))
        is_made = ~np.any(list(faults.values()), axis=0)
        is_right = self._agrees(self.read(moved), asked, is_nudged) & is_made
        if view.filling:
            full, now = (view.filling.total(weighed_lines(self.recipe, r)) for r in (rows, moved))
            is_right &= np.abs(now / (fuller * full) - 1) < 0.005
        if (np.bincount(nudge, is_right) <= np.bincount(nudge, is_made) / 2).any():
            return None
        before = rows[is_made]
        follows = {
            name
            for name, values in written.items()
            if not np.allclose(values[is_made], before[name].to_numpy(), 1e-4, equal_nan=True)
        }
        return replace(view, follows=follows)

    def _agrees(
        self, read: Values, asked: Values, is_nudged: Mapping[str | None, np.ndarray]
    ) -> np.ndarray:
        """Which rows came back as asked: the moved term to a third of its step, others as well."""
        is_right = np.ones(len(next(iter(is_nudged.values()))), bool)
        for name, values in asked.items():
            slack = _spread(self.tested[name]) / 30 if name in self.tested else 0.0
            allowed = np.where(is_nudged.get(name, False), slack, np.fmax(slack, 0.01 * values))
            is_right &= ~(np.abs(read[name] - values) > allowed + 1e-9)
        return is_right

    @cached_property
    def _probed(self) -> Values:
        return self.read(self._probes)

    @cached_property
    def _probes(self) -> pd.DataFrame:
        """A few tested mixes, among them the richest in each ingredient."""
        whole = np.flatnonzero(np.isfinite(self.tested["binder"]))
        spaced = whole[np.linspace(0, len(whole) - 1, _PROBES).astype(int)]
        richest = [np.nanargmax(line.mass) for line in self._used.values()]
        rows = self._X.iloc[np.unique([*spaced, *richest])].reset_index(drop=True)
        return self._links.apply(rows)


def _spread(values: np.ndarray | float) -> float:
    finite = np.atleast_1d(values)[np.isfinite(np.atleast_1d(values))]
    return float(np.ptp(finite)) if len(finite) else 0.0
