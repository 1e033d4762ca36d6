"""Columns with percent signs in them, where a format may be missing or misplaced."""

from dataclasses import replace
from math import inf
from statistics import median

from geomodels.chemistry.headers import Header
from geomodels.chemistry.units import same_kind
from geomodels.datasets.cells import Typed, TypedColumn

# Above these, a percentage is a plain number in a cell with the wrong format: 38 shown as 3800%.
_MOST_UNDER_ANOTHER_UNIT = 200
_MOST_UNDER_NO_UNIT = 1000


def inputs_with_percentages(column: TypedColumn, header: Header) -> TypedColumn:
    """The column with each number on the scale of the others."""
    if not same_kind(header.unit, "%"):
        has_unit = header.unit or header.candidates == ("molarity",)
        most = _MOST_UNDER_ANOTHER_UNIT if has_unit else _MOST_UNDER_NO_UNIT
        column = _without_stray_formats(column, most)
    if header.is_ratio and not header.unit:
        column = _with_missing_signs(column)
    return _with_fractions(column) if header.unit in ("", "%") else column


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
    """Among 30% and 50%, a bare 0.4 is 40%. Among 1% and 2%, it is 0.4%."""
    shown = [value for value in column.percentages() if value > 0]
    if not shown:
        return column
    most = min(min(shown) / 10, max(shown) / 25)

    def scaled(typed: Typed) -> Typed:
        if typed.is_a_number and not typed.unit and 0 < typed.value < most:
            return Typed("loose", round(typed.value * 100, 9), "%")
        return typed

    return replace(column, typed=list(map(scaled, column.typed)))
