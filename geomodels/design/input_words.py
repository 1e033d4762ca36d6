"""An input's value in words, in the units that the user sees."""

from typing import Any

import pandas as pd

from geomodels.columns.counts import noun_for
from geomodels.columns.parse_header import parse
from geomodels.columns.schema import Column


def in_words(column: Column, value: Any) -> str:
    """Such as "NaOH molarity 10 mol/L", from a stored value."""
    title = column.title or column.name
    if pd.isna(value) or isinstance(value, str) or column.unit == "fraction":
        return f"{title} {as_text(value)}"
    if column.shown_unit != column.unit and parse(title).unit:
        title = parse(title).bare
    unit = noun_for(value, "day") if column.unit == "days" else column.shown_unit
    return f"{title} {shown_text(column, value)} {unit}".strip()


def shown_text(column: Column, value: Any) -> str:
    """A stored value as it goes under its column's label."""
    return as_text(value if pd.isna(value) or isinstance(value, str) else column.shown(value))


def as_text(value: Any) -> str:
    return "blank" if pd.isna(value) else value if isinstance(value, str) else f"{value:.5g}"
