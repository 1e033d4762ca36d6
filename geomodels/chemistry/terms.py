"""Masses as ratios, and ratios as masses: the terms in which the field speaks of a mix.

A term is "binder", a molarity, one of `RATIOS`, or a line of the batch sheet with an ending:
"slag_share" is its % of the binder, "sand_share" of the aggregate, "water_dosage" its % of the
binder's mass, and "slag_mass" its kg.
"""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from typing import Literal, NamedTuple

import numpy as np

from geomodels.chemistry.activators import HYDROXIDES, MOLAR_MASS
from geomodels.chemistry.ingredient import Ingredient
from geomodels.chemistry.mass_balance import Values
from geomodels.chemistry.mix import Mixes

RATIOS = (
    "activator_binder",
    "silicate_naoh",
    "na2o_dosage",
    "silica_modulus",
    "water_solids",
    "water_binder",
    "aggregate_binder",
)
Group = Literal["binder", "hydroxide", "silicate", "water", "aggregate"]
Lines = dict[str, Ingredient]
Faults = dict[str, np.ndarray]
"""Which mixes cannot be made, under the reason."""

ROUNDING = 0.03  # of a ratio: what masses that are written in whole kg leave of a constant one
_STRONGEST = 0.5  # share of solids in a hydroxide solution; a stronger one crystallises in a room
_TOO_STRONG = "The hydroxide would not dissolve in so little water."
_TRACE = 2e-5  # of the binder's mass: what rounding leaves of nothing


class Filling(NamedTuple):
    """Which lines grow or shrink so that a cubic metre stays full, and what full means.

    The lines ``on_top`` are not counted.
    """

    lines: Collection[str]
    by: Literal["volume", "mass"]
    on_top: Collection[str] = ()

    def total(self, lines: Lines) -> np.ndarray:
        counted = (line for key, line in lines.items() if key not in self.on_top)
        return sum((getattr(line, self.by) for line in counted), np.zeros(1))


def lines_of(ingredients: Sequence[Ingredient]) -> Lines:
    """Each ingredient under its kind, or under its name where two are of one kind."""
    count = Counter(ingredient.key for ingredient in ingredients)
    return {i.key if count[i.key] == 1 else i.material.name: i for i in ingredients}


def group_of(line: Ingredient) -> Group | None:
    """What it has a share of. An admixture or a dry activator is dosed by itself."""
    if line.is_hydroxide:
        return "hydroxide"
    if line.is_silicate:
        return "silicate"
    groups: dict[str, Group] = {"binder": "binder", "water": "water", "aggregate": "aggregate"}
    return groups.get(line.family)


def members(lines: Lines, group: Group | None) -> Lines:
    return {key: line for key, line in lines.items() if group_of(line) == group}


def balanced(lines: Lines) -> Mixes:
    ingredients = list(lines.values())
    return Mixes.weighed(ingredients, len(ingredients[0].mass))


def measure(lines: Lines) -> Values:
    """Every term of these mixes. One that a mix does not have is NaN."""
    known = balanced(lines).known
    terms = {key: known[key] for key in ("binder", *RATIOS) if key in known}
    with np.errstate(all="ignore"):
        for key, line in lines.items():
            terms[f"{key}_mass"] = line.mass
            terms[f"{key}_dosage"] = 100 * line.mass / known["binder"]
            if group := group_of(line):
                terms[f"{key}_share"] = 100 * line.mass / _mass(members(lines, group))
    return {key: np.where(np.isfinite(values), values, np.nan) for key, values in terms.items()}


def proportion(
    lines: Lines, asked: Mapping[str, np.ndarray], *, dilute: bool = False
) -> tuple[Lines, Faults]:
    """The same materials, weighed to meet the ``asked`` terms. Others keep their masses.

    Water/solids is met with added water; or, to ``dilute``, with the hydroxide's own.
    """
    with np.errstate(all="ignore"):
        weighing = _Weighing(lines, asked)
        weighing.make_up_solutions()
        weighing.weigh_as_asked()
        if "activator_binder" in asked:
            weighing.weigh_solutions_by_ratio()
        if "na2o_dosage" in asked:
            weighing.weigh_solutions_by_chemistry(dilute)
        if "water_solids" in asked or "water_binder" in asked:
            weighing.weigh_water(dilute)
    return weighing.lines, weighing.faults


def filled(lines: Lines, filling: Filling, full: np.ndarray) -> tuple[Lines, Faults]:
    """The mixes brought to the volume or mass that is ``full``, as in proportioning by hand."""
    moving = {key: lines[key] for key in filling.lines}
    with np.errstate(all="ignore"):
        scale = 1 + (full - filling.total(lines)) / filling.total(moving)
    scale = np.where(np.isfinite(scale), scale, 1.0)  # a paste among concretes has nothing to move
    moved = {key: line.scaled(scale) for key, line in moving.items()}
    return lines | moved, {"The paste alone would overfill the cubic metre.": scale < 0}


class _Weighing:
    """The steps of `proportion`, each of which settles some of the lines."""

    def __init__(self, lines: Lines, asked: Mapping[str, np.ndarray]) -> None:
        self.lines, self.asked = dict(lines), dict(asked)
        self.faults: Faults = {}
        self.binder = asked.get("binder", self._total("binder"))

    def make_up_solutions(self) -> None:
        for key, line in members(self.lines, "hydroxide").items():
            hydroxide = HYDROXIDES[line.material.kind]
            if hydroxide.molarity in self.asked:
                fraction = hydroxide.fraction_at(self.asked[hydroxide.molarity])
                self.faults[_TOO_STRONG] = np.isnan(fraction) & (line.mass > 0)
                self.lines[key] = replace(line, makeup={hydroxide.formula: fraction})

    def weigh_as_asked(self) -> None:
        for key in members(self.lines, "binder"):
            if "binder" in self.asked and f"{key}_mass" in self.asked:  # the total is kept
                self.asked[f"{key}_share"] = 100 * self.asked[f"{key}_mass"] / self.binder
        self._share_out("binder", self.binder)
        aggregate = self._total("aggregate")
        if "aggregate_binder" in self.asked:
            aggregate = self.asked["aggregate_binder"] * self.binder
        self._share_out("aggregate", aggregate)
        for key in self.lines:
            if f"{key}_dosage" in self.asked:
                self._set(key, self.asked[f"{key}_dosage"] / 100 * self.binder)
            if f"{key}_mass" in self.asked:
                self._set(key, self.asked[f"{key}_mass"])

    def weigh_solutions_by_ratio(self) -> None:
        activator = self.asked["activator_binder"] * self.binder
        own_ratio = self._total("silicate") / self._total("hydroxide")
        ratio = self.asked.get("silicate_naoh", own_ratio)
        ratio = np.where(np.isnan(ratio), own_ratio, ratio)
        hydroxide = np.where(activator == 0, 0.0, activator / (1 + ratio))
        self._share_out("hydroxide", hydroxide)
        self._share_out("silicate", activator - hydroxide)

    def weigh_solutions_by_chemistry(self, dilute: bool) -> None:
        """The silicate brings all the silica, and the hydroxide the rest of the alkali."""
        alkali = self.asked["na2o_dosage"] / 100 * self.binder
        modulus = np.nan_to_num(self.asked.get("silica_modulus", 0.0))
        silica = modulus * alkali * MOLAR_MASS["sio2"] / MOLAR_MASS["na2o"]
        silicate = np.where(silica == 0, 0.0, silica / self._content("silicate", "silica"))
        self._share_out("silicate", silicate)
        brought = np.where(silicate == 0, 0.0, silicate * self._content("silicate", "alkali"))
        rest = self._without_traces(alkali - brought)
        self.faults["Hydroxide only lowers the modulus, and this is the silicate's own."] = rest < 0
        is_water = self._content("hydroxide", "alkali") == 0  # a solution of 0 mol/L
        if dilute:
            self._start_from_solids(is_water & (rest > 0))
        plain_water = np.where(is_water, self._total("hydroxide"), 0.0)
        hydroxide = np.where(rest == 0, plain_water, rest / self._content("hydroxide", "alkali"))
        self._share_out("hydroxide", hydroxide)

    def _start_from_solids(self, where: np.ndarray) -> None:
        """Plain water brings no alkali, so the hydroxide is weighed dry and then dissolved."""
        for key, line in members(self.lines, "hydroxide").items():
            makeup = {part: np.where(where, 1.0, share) for part, share in line.makeup.items()}
            self.lines[key] = replace(line, makeup=makeup)

    def weigh_water(self, dilute: bool) -> None:
        solutions = members(self.lines, "hydroxide") | members(self.lines, "silicate")
        dissolved = sum(line.dry_mass for line in solutions.values())
        if "water_solids" in self.asked:
            wanted = self.asked["water_solids"] * (self.binder + dissolved)
        else:
            wanted = self.asked["water_binder"] * self.binder
        added = self._without_traces(wanted - (_mass(solutions) - dissolved))
        if dilute:
            self._dilute(added - self._total("water"))
            return
        self.faults["The solutions alone hold more water than this mix may have."] = added < 0
        self._share_out("water", added)

    def _dilute(self, water: np.ndarray) -> None:
        total = self._total("hydroxide")
        growth = np.where(self._without_traces(water) == 0, 1.0, (total + water) / total)
        is_too_strong = growth <= 0
        for key, line in members(self.lines, "hydroxide").items():
            makeup = {part: share / growth for part, share in line.makeup.items()}
            self.lines[key] = new = replace(line, mass=line.mass * growth, makeup=makeup)
            is_too_strong |= (new.mass > 0) & (new.solids > np.fmax(_STRONGEST, line.solids))
        self.faults[_TOO_STRONG] = is_too_strong

    def _shares(self, group: Group) -> Values:
        """Each line's part of its group. Those whose share is not asked for take the rest."""
        lines = members(self.lines, group)
        shares = {
            key: np.nan_to_num(self.asked[f"{key}_share"]) / 100
            for key in lines
            if f"{key}_share" in self.asked
        }
        others = {key: line for key, line in lines.items() if key not in shares}
        rest = 1 - sum(shares.values(), np.zeros(len(self.binder)))
        self.faults[f"The shares of the {group} would add up to over 100%."] = rest < -_TRACE
        rest, total = np.where(rest < _TRACE, 0.0, rest), _mass(others)
        for key, line in others.items():
            shares[key] = rest * np.where(total > 0, line.mass / total, 1 / len(others))
        return shares

    def _share_out(self, group: Group, total: np.ndarray) -> None:
        for key, share in self._shares(group).items():
            self._set(key, share * total)

    def _content(self, group: Group, part: Literal["alkali", "silica"]) -> np.ndarray:
        """Kg of ``part`` in a kg of the group, blended by its shares."""
        parts = (
            np.where(share == 0, 0.0, share * getattr(self.lines[key], part))
            for key, share in self._shares(group).items()
        )
        return sum(parts, np.zeros(1))

    def _total(self, group: Group) -> np.ndarray:
        return _mass(members(self.lines, group))

    def _set(self, key: str, mass: np.ndarray) -> None:
        self.lines[key] = replace(self.lines[key], mass=mass)

    def _without_traces(self, mass: np.ndarray) -> np.ndarray:
        return np.where(np.abs(mass) < _TRACE * self.binder, 0.0, mass)


def _mass(lines: Lines) -> np.ndarray:
    return sum((line.mass for line in lines.values()), np.zeros(1))
