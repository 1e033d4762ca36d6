"""Columns with percent signs in them, where a format may be missing or misplaced."""

from dataclasses import replace
from math import inf
from statistics import median

from geomodels.columns.parse_header import Header
from geomodels.columns.quantities import QUANTITIES
from geomodels.columns.units import same_kind
from geomodels.datasets.reader.files.grid import Cell
from geomodels.datasets.reader.values.parse_cell import Typed, TypedColumn

# Above these, a percentage is a plain number in a cell with the wrong format: 38 shown as 3800%.
_MOST_UNDER_ANOTHER_UNIT = 200
_MOST_OF_A_SHARE = 120
_MOST_OF_A_RATIO = 1000
_MOST_BY_FAMILY = {"admixture": 25, "aggregate": _MOST_OF_A_RATIO, "ratio": _MOST_OF_A_RATIO}
# A format usually covers a whole column, so two scales must fit this many times better than one.
_ODDS_ON_ONE_SCALE = 10


def inputs_with_percentages(column: TypedColumn, header: Header, role: str | None) -> TypedColumn:
    """The column with each number on the scale of the others."""
    most = _most_possible(header, role)
    column = _without_stray_formats(column, -inf if _is_all_stray(column, most) else most)
    if header.is_ratio and not header.unit:
        column = _with_missing_signs(column)
    return _with_fractions(column) if header.unit in ("", "%") else column


def may_be_fractions(column: TypedColumn) -> list[bool]:
    """Marks the distinct cells that are bare and far below the percentages: 0.4 among 30%, 50%."""
    shown = [value for value in column.percentages() if value > 0]
    most = min(min(shown) / 10, max(shown) / 25) if shown else 0
    return [t.is_a_number and not t.unit and 0 < t.value < most for t in column.typed]


def strengths_with_percentages(column: TypedColumn, may_be_relative: bool) -> TypedColumn:
    """Typed into a column that is formatted as percentages, 38 MPa becomes 38%.

    Beside strengths that have no such sign, a percentage is a share of another strength.
    """
    has_plain_numbers = any(typed.is_a_number and typed.unit != "%" for typed in column.typed)
    is_stray = median(column.percentages()) > _MOST_UNDER_ANOTHER_UNIT
    if is_stray and not has_plain_numbers:
        return _without_stray_formats(column, -inf)
    if has_plain_numbers or may_be_relative:
        return _without_stray_formats(column, _MOST_UNDER_ANOTHER_UNIT)
    shown = [Typed("loose", typed.value) if typed.unit == "%" else typed for typed in column.typed]
    return replace(column, typed=shown)


def _most_possible(header: Header, role: str | None) -> float:
    """The largest percentage that the column's quantity can be."""
    keys = [role] if role in QUANTITIES else [key for key in header.candidates if key in QUANTITIES]
    if (header.unit and not same_kind(header.unit, "%")) or keys == ["molarity"]:
        return _MOST_UNDER_ANOTHER_UNIT
    if not keys:
        return _MOST_OF_A_RATIO if header.is_ratio else _MOST_OF_A_SHARE
    families = [QUANTITIES[key].family if QUANTITIES[key].unit != "%" else "" for key in keys]
    return max(_MOST_BY_FAMILY.get(family, _MOST_OF_A_SHARE) for family in families)


def _is_all_stray(column: TypedColumn, most: float) -> bool:
    """Whether the possible percentages go with the impossible: 50%, 100%, 150% for 0.5, 1, 1.5."""
    shown = [value for value in column.percentages() if value > 0]
    if max(shown, default=0) <= most:
        return False
    mixed = [value / 100 if value > most else value for value in shown]
    return max(shown) / min(shown) < _ODDS_ON_ONE_SCALE * max(mixed) / min(mixed)


def _without_stray_formats(column: TypedColumn, most: float) -> TypedColumn:
    def stored(typed: Typed) -> Typed:
        if typed.unit == "%" and typed.value > most:
            return Typed("loose", round(typed.value / 100, 9))
        return typed

    return replace(column, typed=list(map(stored, column.typed)))


def _with_missing_signs(column: TypedColumn) -> TypedColumn:
    """Among ratios of 40% and 50%, a bare 45 is 45%."""
    least = max(10, min(column.percentages(), default=inf) / 2)

    def signed(typed: Typed) -> Typed:
        if typed.is_a_number and not typed.unit and typed.value >= least:
            return Typed("loose", typed.value, "%")
        return typed

    return replace(column, typed=list(map(signed, column.typed)))


def _with_fractions(column: TypedColumn) -> TypedColumn:
    """A workbook's cell can lose its format, so its 0.4 among 30% and 50% is 40%. Text cannot."""

    def scaled(cell: Cell, typed: Typed, may_be_fraction: bool) -> Typed:
        if may_be_fraction and isinstance(cell, float):
            return Typed("loose", round(typed.value * 100, 9), "%")
        return typed

    typed = map(scaled, column.distinct, column.typed, may_be_fractions(column))
    return replace(column, typed=list(typed))
