"""The mass balance of a mix: from whichever masses and ratios are known to all that follow."""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
import pandas as pd
from pandas.api.types import is_numeric_dtype

from geomodels.chemistry.naoh_solution import (
    K2O_IN_KOH,
    MOLAR_MASS,
    NA2O_IN_NAOH,
    naoh_fraction,
    naoh_molarity,
)
from geomodels.columns.material_kinds import binders, weighed_as_given
from geomodels.columns.quantities import ACTIVATOR_SIGNS, QUANTITIES, is_amount
from geomodels.columns.schema import Column, Columns
from geomodels.columns.units import UNITS, convert, same_kind

Values = dict[str, np.ndarray]
Stated = Mapping[str, Any]

SHARE_UNITS = {"%": 0.01, "fraction": 1.0}
_SOLUTION_OXIDES = ("sio2", "na2o", "k2o", "h2o")
_RECIPROCALS = {
    "naoh_silicate": "silicate_naoh",
    "binder_activator": "activator_binder",
    "binder_sand": "sand_binder",
}
# Unknown for a mix with a dry activator, whose composition no table gives.
_OF_THE_WHOLE_ACTIVATOR = (
    "activator_binder", "na2o_dosage", "silica_modulus", "h2o_na2o", "si_al", "water_solids",
    "solids_aggregate",
)  # fmt: skip

# whole = factor × first × second; any two give the third.
_PRODUCTS = (
    ("naoh_solids", "naoh_fraction", "naoh_solution", 1.0),
    ("activator", "activator_binder", "binder", 1.0),
    ("silicate_solution", "silicate_naoh", "naoh_solution", 1.0),
    ("fine_aggregate", "sand_binder", "binder", 1.0),
    ("coarse_aggregate", "coarse_binder", "binder", 1.0),
    ("aggregate", "aggregate_binder", "binder", 1.0),
    ("silicate_na2o_mass", "silicate_na2o", "silicate_solution", 0.01),
    ("silicate_sio2_mass", "silicate_sio2", "silicate_solution", 0.01),
    ("alkali", "na2o_dosage", "binder", 0.01),
    ("silicate_sio2_mass", "silica_modulus", "alkali", MOLAR_MASS["sio2"] / MOLAR_MASS["na2o"]),
    ("total_water", "water_binder", "binder", 1.0),
    ("total_water", "water_solids", "solids", 1.0),
    ("total_water", "h2o_na2o", "alkali", MOLAR_MASS["h2o"] / MOLAR_MASS["na2o"]),
    ("solids", "solids_aggregate", "aggregate", 1.0),
)
# whole = Σ weight × part; all but one give the last.
_SUMS: tuple[tuple[str, dict[str, float]], ...] = (
    ("activator", {"naoh_solution": 1, "silicate_solution": 1}),
    ("aggregate", {"fine_aggregate": 1, "coarse_aggregate": 1}),
    ("naoh_solution", {"naoh_solids": 1, "naoh_water": 1}),
    ("silicate_solids", {"silicate_na2o_mass": 1, "silicate_sio2_mass": 1}),
    ("silicate_solution", {"silicate_solids": 1, "silicate_water_mass": 1}),
    ("alkali", {"silicate_na2o_mass": 1, "naoh_solids": NA2O_IN_NAOH}),
    ("solids", {"binder": 1, "naoh_solids": 1, "silicate_solids": 1}),
    ("total_water", {"water": 1, "naoh_water": 1, "silicate_water_mass": 1}),
    ("hundred", {"silicate_na2o": 1, "silicate_sio2": 1, "silicate_water": 1}),
)
_OTHER_ALKALI = frozenset({"naoh_solution", "naoh_solids", "silicate_solution", "molarity"})
_NO_SILICATE = ("silicate_solution", "silicate_na2o_mass", "silicate_sio2_mass")


def numbers(X: pd.DataFrame) -> Values:
    """The numeric columns of ``X``, by header."""
    dtypes = X.dtypes.to_numpy()
    is_number = {dtype: is_numeric_dtype(dtype) for dtype in set(dtypes)}
    names = [
        name for name, dtype in zip(X.columns.tolist(), dtypes, strict=True) if is_number[dtype]
    ]
    table = X if len(names) == X.shape[1] else X[names]
    return dict(zip(names, table.to_numpy(float, na_value=np.nan).T, strict=True))


def per_cubic_metre(columns: Columns) -> bool:
    """Whether the table's masses are contents of a cubic metre, and not mere proportions."""
    return any(is_amount(c.quantity) and same_kind(c.unit, "kg/m³") for c in columns.values())


def restates_a_mass(column: Column, columns: Columns) -> bool:
    """Whether it is a share of the binder, for a material whose mass the table gives too."""
    masses = (other.quantity for other in columns.values() if other.unit not in SHARE_UNITS)
    return column.unit in SHARE_UNITS and is_amount(column.quantity) and column.quantity in masses


def mass_factor(column: Column) -> float:
    """What turns an amount column's values into kg, or into a fraction of the binder."""
    if same_kind(column.unit, "kg") or same_kind(column.unit, "kg/m³"):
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
    be infinite or NaN.
    """
    return solve(*_read(values, columns), stated)


def column_values(known: Values, column: Column) -> np.ndarray | None:
    """The way back: a balance as one recognised column writes it; None if it does not say."""
    key = str(column.quantity)
    is_share = is_amount(key) and column.unit in SHARE_UNITS
    if key not in known or (is_share and "binder" not in known):
        return None
    if is_amount(key):
        return known[key] / (known["binder"] if is_share else 1.0) / mass_factor(column)
    return convert(known[key], balance_unit(column), column.unit)


def solve(known: Values, shares: Values, stated: Stated | None = None) -> Values:
    """As `balance`, from quantities by key, and from amounts that are ``shares`` of the binder."""
    if not known and not shares:
        return {}
    one = np.ones(len(next(iter((known | shares).values()))))
    for key, value in (stated or {}).items():
        if key in known or key in shares or isinstance(value, str):
            continue
        if is_amount(key) and key != "binder":
            shares[key] = one * value / 100
        else:
            known[key] = one * value
    given = set(known)
    with np.errstate(all="ignore"):
        known = {_RECIPROCALS[k]: 1 / v for k, v in known.items() if k in _RECIPROCALS} | known
        _find_binder(known, shares, one)
        _find_water(known, shares)
        _split_solution(known)
        known["hundred"] = 100 * one
        _propagate(known, shares)
        for absent in _left_out(known):
            known |= {key: 0 * one for key in absent if key not in known}
            _propagate(known, shares)
        _count_koh(known, given)
        _finish(known)
    if "dry_activator" in known:
        for key in (known.keys() - given) & set(_OF_THE_WHOLE_ACTIVATOR):
            known[key] = np.where(known["dry_activator"] > 0, np.nan, known[key])
    return known


def _read(values: Values, columns: Columns) -> tuple[Values, Values]:
    known: Values = {}
    shares: Values = {}
    for name, value in values.items():
        key = columns[name].quantity
        if key is None:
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
    if "naoh_solution" in known and "molarity" in known:
        known.pop("naoh_solids", None)  # tabulated solids often take a litre for a kilogram
    if "dry_activator" in known | shares and not _OTHER_ALKALI & {*known, *shares}:
        # These then describe the powder, and call for no solution.
        known = {key: value for key, value in known.items() if key not in ACTIVATOR_SIGNS}
    return known, shares


def _find_binder(known: Values, shares: Values, one: np.ndarray) -> None:
    masses = [known[key] for key in binders() if key in known]
    if "binder" in known:
        return
    if masses:
        rest = 1 - sum(shares[key] for key in binders() if key in shares and key not in known)
        known["binder"] = sum(masses) / rest * one
    elif not any(map(is_amount, known)):
        known["binder"] = one


def _find_water(known: Values, shares: Values) -> None:
    """From water/cement, but only as a last resort: labs also write that for water/binder."""
    others = {"water", "total_water", "water_binder"} & {*known, *shares}
    if {"water_cement", "cement"} <= known.keys() and not others:
        known["total_water"] = known["water_cement"] * known["cement"]


def _split_solution(known: Values) -> None:
    """The masses in an activator that is given by its molar composition."""
    if not {"solution_na2o", "solution_h2o", "activator_binder", "binder"} <= known.keys():
        return
    mass = {k: known.get(f"solution_{k}", 0.0) * MOLAR_MASS[k] for k in _SOLUTION_OXIDES}
    scale = known["activator_binder"] * known["binder"] / sum(mass.values())
    known["alkali"], known["silicate_sio2_mass"] = mass["na2o"] * scale, mass["sio2"] * scale
    known["koh_solids"] = mass["k2o"] * scale / K2O_IN_KOH
    # Not "activator": this liquid holds the mixing water too.
    known["solution"] = known.pop("activator_binder") * known["binder"]
    if "silicate_sio2" not in known:
        known["total_water"] = mass["h2o"] * scale


def _propagate(known: Values, shares: Values) -> None:
    count = -1
    while count != len(known):
        count = len(known)
        if "binder" in known:
            known |= {k: v * known["binder"] for k, v in shares.items() if k not in known}
        if "molarity" in known and "naoh_fraction" not in known:
            known["naoh_fraction"] = naoh_fraction(known["molarity"])
        if "naoh_solution" not in known and {"activator", "silicate_naoh"} <= known.keys():
            known["naoh_solution"] = known["activator"] / (1 + known["silicate_naoh"])
        for relation in _PRODUCTS:
            _solve_product(known, *relation)
        for whole, parts in _SUMS:
            _solve_sum(known, whole, parts)


def _solve_product(known: Values, whole: str, first: str, second: str, factor: float) -> None:
    if whole not in known:
        if first in known and second in known:
            # None of a solution holds no solids, whether or not its strength was written down.
            product = factor * known[first] * known[second]
            known[whole] = np.where(known[second] == 0, 0.0, product)
    elif (first in known) != (second in known):
        given, wanted = (first, second) if first in known else (second, first)
        known[wanted] = known[whole] / (factor * known[given])


def _solve_sum(known: Values, whole: str, parts: dict[str, float]) -> None:
    unknown = [key for key in (whole, *parts) if key not in known]
    if len(unknown) == 1:
        rest: Any = sum(weight * known[key] for key, weight in parts.items() if key in known)
        key = unknown[0]
        known[key] = rest if key == whole else (known[whole] - rest) / parts[key]


def _left_out(known: Values) -> Iterator[tuple[str, ...]]:
    """In turn, each group of masses that is zero since the table speaks of it nowhere."""
    if "aggregate" not in known and {"fine_aggregate", "coarse_aggregate"} & known.keys():
        yield ("fine_aggregate", "coarse_aggregate")
    has_naoh = bool({"naoh_solution", "naoh_solids"} & known.keys())
    has_silicate = bool({*_NO_SILICATE, "silicate_naoh", "silica_modulus"} & known.keys())
    if not ACTIVATOR_SIGNS & known.keys():
        if {"water", "total_water"} & known.keys():
            yield (*_NO_SILICATE, "naoh_solution", "naoh_solids")
        return
    if has_naoh and not has_silicate:
        yield _NO_SILICATE
    if "silicate_solution" in known and not has_naoh and "molarity" not in known:
        yield ("naoh_solution", "naoh_solids")
    if "naoh_solids" in known and "naoh_solution" not in known:
        if "solution" in known:
            others = known["naoh_solids"] + known["koh_solids"] + known.get("silicate_solution", 0)
            known["water"] = known.get("water", 0) + known["solution"] - others
        yield ("naoh_water",)  # the solids are dissolved in the mixing water
    if {"naoh_solution", "silicate_solution"} & known.keys() and "total_water" not in known:
        yield ("water",)


def _count_koh(known: Values, given: set[str]) -> None:
    """KOH is part of the activator and of the solids, though it brings no Na₂O."""
    if "koh_solids" not in known:
        return
    for key, whole in (("activator_binder", "binder"), ("solids_aggregate", "aggregate")):
        if key in known and key not in given:
            known[key] = known[key] + known["koh_solids"] / known[whole]
    if {"water_solids", "solids"} <= known.keys() and "water_solids" not in given:
        known["water_solids"] = known["total_water"] / (known["solids"] + known["koh_solids"])


def _finish(known: Values) -> None:
    if "solution" in known:
        known["activator_binder"] = known["solution"] / known["binder"]
    if "molarity" not in known and "naoh_fraction" in known:
        fraction = known["naoh_fraction"]
        known["molarity"] = np.where(fraction < 0.6, naoh_molarity(fraction), np.nan)
    if {"sio2", "al2o3", "binder"} <= known.keys():
        soluble = known.get("silicate_sio2_mass")
        if soluble is not None:
            silicon = (known["sio2"] + 100 * soluble / known["binder"]) / MOLAR_MASS["sio2"]
            known.setdefault("si_al", silicon / (2 * known["al2o3"] / MOLAR_MASS["al2o3"]))
