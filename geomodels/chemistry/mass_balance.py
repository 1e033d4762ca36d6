"""The mass balance of a table's rows: its columns read as quantities, and written back."""

import numpy as np
import pandas as pd
from pandas.api.types import is_numeric_dtype

from geomodels.chemistry.activators import HYDROXIDES, Hydroxide
from geomodels.chemistry.relations import KOH_SHARE
from geomodels.chemistry.solver import Stated, Values, binder_masses, solve
from geomodels.columns.activator_names import AS_KOH, named_in_ratio, names
from geomodels.columns.arrays import as_matrix
from geomodels.columns.material_kinds import binders, weighed_as_given
from geomodels.columns.quantities import ACTIVATOR_SIGNS, QUANTITIES, is_amount
from geomodels.columns.schema import Column, Columns
from geomodels.columns.units import UNITS, VOLUME_UNITS, WHOLE_MIX_UNITS, convert, same_kind

SHARE_UNITS = {"%": 0.01, "fraction": 1.0}
_OTHER_ALKALI = frozenset(
    {*AS_KOH, *AS_KOH.values(), "silicate_solution", "potassium_silicate_solution"}
)


def numbers(X: pd.DataFrame) -> Values:
    """The numeric columns of ``X``, by header."""
    dtypes = X.dtypes.to_numpy()
    is_number = {dtype: is_numeric_dtype(dtype) for dtype in set(dtypes)}
    kept = [
        name for name, dtype in zip(X.columns.tolist(), dtypes, strict=True) if is_number[dtype]
    ]
    return dict(zip(kept, as_matrix(X, kept).T, strict=True))


def per_cubic_metre(columns: Columns) -> bool:
    """Whether the table's masses are contents of a cubic metre, and not mere proportions."""
    return any(is_amount(c.quantity) and same_kind(c.unit, "kg/m³") for c in columns.values())


def restates_a_mass(column: Column, columns: Columns) -> bool:
    """Whether it is a share of the binder, for a material whose mass the table gives too."""
    shares = (*SHARE_UNITS, *VOLUME_UNITS)
    masses = (other.quantity for other in columns.values() if other.unit not in shares)
    return column.unit in SHARE_UNITS and is_amount(column.quantity) and column.quantity in masses


def is_dosed_on_the_whole(column: Column, columns: Columns) -> bool:
    """Whether it is a share of the finished mix, so that its mass follows from all the others."""
    if column.unit not in WHOLE_MIX_UNITS:
        return column.unit in VOLUME_UNITS
    others = (c for c in columns.values() if c.unit not in (*WHOLE_MIX_UNITS, *VOLUME_UNITS))
    return any(other.family == "binder" for other in others)


def serves_both_hydroxides(column: Column, columns: Columns) -> bool:
    """Whether it gives a strength for KOH too: a plain "Molarity" beside both solutions."""
    if column.family != "molarity" or column.quantity not in AS_KOH or names(column.name, "sodium"):
        return False
    given = {other.quantity for other in columns.values()}
    return "koh_solution" in given and not given & set(HYDROXIDES["koh"].strengths)


def mass_factor(column: Column) -> float:
    """What turns an amount column's values into kg, or into a fraction of the binder."""
    if same_kind(column.unit, "kg") or same_kind(column.unit, "kg/m³"):
        return UNITS[column.unit].factor
    if column.unit in WHOLE_MIX_UNITS | VOLUME_UNITS:  # the parts in a batch of 100
        return UNITS[column.unit].factor
    return {**SHARE_UNITS, "mL": 0.001}.get(column.unit, 1.0)


def balance_unit(column: Column) -> str:
    """The unit in which the balance holds a recognised column that is not an amount."""
    usual = QUANTITIES[str(column.quantity)].unit or "fraction"
    return usual if same_kind(column.unit, usual) else column.unit


def balance(values: Values, columns: Columns, stated: Stated | None = None) -> Values:
    """Every quantity that follows from these columns, under its key.

    Masses are on the table's own basis, or for one kg of binder where it has only ratios.
    ``stated`` holds what is true of every row but in no column; its amounts are % of the binder,
    except for the binder's own mass. A quantity that cannot be worked out is absent. Values may
    be infinite or NaN. Beside the columns, ``values`` may hold `KOH_SHARE`: the hydroxide's columns
    are then of KOH in the rows where that is 1.
    """
    return solve(*_read(values, columns), stated)


def binder_shares(values: Values, columns: Columns) -> np.ndarray:
    """A column for each named binder's share of the whole, and a last one for the unnamed rest."""
    known = binder_masses(*_read(values, columns))
    shares = [known[key] / known["binder"] for key in binders() if key in known]
    rest = 1 - np.sum(shares, axis=0)
    return np.column_stack([*shares, np.where(rest < 1e-9, 0.0, rest)])


def column_values(known: Values, column: Column) -> np.ndarray | None:
    """The way back: a balance as one recognised column writes it; None if it does not say."""
    key = str(column.quantity)
    if column.unit in VOLUME_UNITS:
        return None
    is_share = is_amount(key) and column.unit in SHARE_UNITS
    if key not in known or (is_share and "binder" not in known):
        return None
    if is_amount(key):
        return known[key] / (known["binder"] if is_share else 1.0) / mass_factor(column)
    return convert(known[key], balance_unit(column), column.unit)


def _read(values: Values, columns: Columns) -> tuple[Values, Values]:
    known: Values = {}
    shares: Values = {}
    for name, value in values.items():
        key = columns[name].quantity if name in columns else None
        if key is None or is_dosed_on_the_whole(columns[name], columns):
            continue
        home = shares if is_amount(key) and columns[name].unit in SHARE_UNITS else known
        if is_amount(key):
            value = value * mass_factor(columns[name])
        else:
            value = convert(value, columns[name].unit, balance_unit(columns[name]))
        if key not in home:
            home[key] = value
        elif key in weighed_as_given():
            home[key] = home[key] + value
        if serves_both_hydroxides(columns[name], columns):
            known[AS_KOH[key]] = value
        if columns[name].family == "ratio":
            known |= {f"{kind}_is_named": value for kind in named_in_ratio(name)}
    if KOH_SHARE in values:
        _split_hydroxide(known, shares, values[KOH_SHARE])
    for hydroxide in HYDROXIDES.values():
        if hydroxide.key("solution") in known and known.keys() & set(hydroxide.strengths):
            # Tabulated solids often take a litre for a kilogram.
            known.pop(hydroxide.key("solids"), None)
            known.pop(hydroxide.key("water"), None)
        _dissolve(hydroxide, known, shares)
    if "silicate_solution" in known:  # its water follows from its composition
        known.pop("silicate_water_mass", None)
    if "dry_activator" in known | shares and not _OTHER_ALKALI & {*known, *shares}:
        # These then describe the powder, and call for no solution.
        known = {key: value for key, value in known.items() if key not in ACTIVATOR_SIGNS}
    return known, shares


def _dissolve(hydroxide: Hydroxide, known: Values, shares: Values) -> None:
    """Solids and their water are what was weighed, whatever strength the lab calls that."""
    solids, water, solution = map(hydroxide.key, ("solids", "water", "solution"))
    for home in (known, shares):
        if solids in home and water in home:
            home[solution] = home[solids] + home[water]
            with np.errstate(all="ignore"):
                known[hydroxide.key("fraction")] = home[solids] / home[solution]


def _split_hydroxide(known: Values, shares: Values, koh_share: np.ndarray) -> None:
    """Give KOH its part of the columns that hold either hydroxide."""
    for home in (known, shares):
        for sodium in home.keys() & AS_KOH.keys():
            if is_amount(sodium):
                home[AS_KOH[sodium]] = home[sodium] * koh_share
                home[sodium] = home[sodium] * (1 - koh_share)
            else:
                home[AS_KOH[sodium]] = home[sodium]
    known[KOH_SHARE] = koh_share
