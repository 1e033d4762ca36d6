"""Mixes as a table's columns would write them, and whether the columns have said it all."""

from collections.abc import Collection

import numpy as np
import pandas as pd

from geomodels.chemistry.dependent_columns.links import Links
from geomodels.chemistry.mass_balance import SHARE_UNITS, Values, column_values, mass_factor
from geomodels.chemistry.mix import Mixes
from geomodels.chemistry.naoh_solution import K2O_IN_KOH, MOLAR_MASS
from geomodels.columns.material_kinds import KINDS, UNFAMILIAR, binders
from geomodels.columns.quantities import is_amount
from geomodels.columns.schema import Columns, find

ALIKE = 0.005  # of the binder's mass
_PARTS = {
    "naoh_solids": "NaOH",
    "silicate_na2o_mass": "silicate",
    "silicate_sio2_mass": "silicate",
}


def written_columns(
    mixes: Mixes, columns: Columns, own_lines: Collection[str], size: np.ndarray | float
) -> Values:
    """The values of each column that the masses settle. ``size`` scales kg/m³ to a batch."""
    known = {key: value * size if is_amount(key) else value for key, value in mixes.known.items()}
    written, none = {}, np.zeros(len(mixes))
    with np.errstate(all="ignore"):
        known |= _other_ways_up(known)
        if find(columns, "solution_h2o") and "alkali" in known:
            known |= _as_one_solution(mixes.known)
        for name, column in columns.items():
            if name in own_lines:
                title = column.title or name
                mass = sum((i.mass for i in mixes.ingredients if i.material.name == title), none)
                whole = known["binder"] if column.unit in SHARE_UNITS else 1.0
                written[name] = size * mass / whole / mass_factor(column)
            elif (values := column_values(known, column)) is not None:
                written[name] = np.where(np.isfinite(values), values, np.nan)
            elif is_amount(column.quantity):
                written[name] = none
    return written


def first_difference(given: Mixes, read_back: Mixes) -> str | None:
    """In words, what came back otherwise than it was given. Masses are shares of the binder."""
    if not read_back.possible.all():
        return "amounts"
    # One binder that is lost shifts the shares of all, so name what is furthest out.
    misses = {}
    for material in (i.material for i in (*given.ingredients, *read_back.ingredients)):
        one, other = _share(given, material.kind), _share(read_back, material.kind)
        # A kg of fibre or plasticizer is a small share, and still matters.
        is_dosed = KINDS.get(material.kind, UNFAMILIAR).family == "admixture"
        if not np.allclose(one, other, atol=ALIKE / 100 if is_dosed else ALIKE):
            misses[material] = np.max(np.abs(one - other) / np.fmax(one + other, ALIKE))
    if misses:
        return max(misses, key=misses.__getitem__).name
    for key, words in _PARTS.items():
        one, other = (
            mixes.known.get(key, 0) / mixes.known["binder"] for mixes in (given, read_back)
        )
        if not np.allclose(one, other, atol=ALIKE / 5):
            return f"strength of {words}"
    if given.cures is None:
        return None
    if read_back.cures is None:
        return "cure" if given.cures.in_oven.any() else None
    differs = given.cures.differ_from(read_back.cures)
    if not differs.any():
        return None
    theirs = read_back.cures.one(int(differs.argmax()))
    return f"cure; the nearest is “{theirs}”" if theirs else "cure"


def with_followers(
    rows: pd.DataFrame, like: pd.DataFrame, links: Links, written: Collection[str]
) -> pd.DataFrame:
    """Move each column that no mix gives, such as a total, as its sources moved from ``like``."""
    names = [
        name
        for name in links.dependent
        if name not in written and links.columns[name].family in (None, "oxide", "property")
    ]
    change = (links.apply(rows)[names] - links.apply(like)[names]).fillna(0)
    return rows.assign(**(like[names] + change).clip(lower=0))


def _share(mixes: Mixes, kind: str) -> np.ndarray:
    def mass(kinds: Collection[str]) -> np.ndarray:
        return sum(
            (i.mass for i in mixes.ingredients if i.material.kind in kinds), np.zeros(len(mixes))
        )

    return mass([kind]) / mass(binders())


def _as_one_solution(known: Values) -> Values:
    """The activator and the water together, in mol % and over the binder."""
    koh = known.get("koh_solids", 0 * known["alkali"])
    liquid = known["activator"] + koh + known["water"]
    masses = {"sio2": known["silicate_sio2_mass"], "na2o": known["alkali"], "k2o": koh * K2O_IN_KOH}
    masses["h2o"] = liquid - sum(masses.values())
    moles = {oxide: mass / MOLAR_MASS[oxide] for oxide, mass in masses.items()}
    shares = {f"solution_{oxide}": 100 * n / sum(moles.values()) for oxide, n in moles.items()}
    return shares | {"activator_binder": liquid / known.get("binder", np.nan)}


def _other_ways_up(known: Values) -> Values:
    """Ratios that the balance only ever reads."""
    pairs = {
        "naoh_silicate": ("naoh_solution", "silicate_solution"),
        "binder_activator": ("binder", "activator"),
        "binder_sand": ("binder", "fine_aggregate"),
        "water_cement": ("total_water", "cement"),
    }
    return {
        key: known[above] / known[below]
        for key, (above, below) in pairs.items()
        if above in known and below in known
    }
