"""The results of a declared property, other than compressive strength."""

from dataclasses import replace

import numpy as np
import pandas as pd

from geomodels.columns.properties import Property
from geomodels.columns.units import UNITS, convert, same_kind, split_unit
from geomodels.datasets.reader.tables import property_headers
from geomodels.datasets.reader.tables.table import Table, quoted
from geomodels.datasets.reader.values.column_roles import Field
from geomodels.datasets.reader.values.strength_values import ByAge, read_results
from geomodels.errors import InputError


def property_columns(table: Table, target: Property) -> list[str]:
    """The columns whose headers name the property."""
    headings = table.headings.items()
    names = [name for name, h in headings if property_headers.names_property(h.text, target)]
    if not names:
        raise InputError(
            f"No column is headed “{target.header}”; the table has {quoted(table.headings)}. "
            f"If one of them is the {target.noun}, name it with strength=.",
            argument="strength",
            choices=list(table.headings)[::-1],
        )
    return names


def read_property(
    table: Table, columns: list[Field], unit: str | None, has_age: bool, target: Property
) -> tuple[ByAge, dict[str, Field]]:
    """The property by age, from these columns, and those of them that were used."""
    filled = [field for field in columns if field.cells.count_numbers()]
    if not filled:
        names = quoted(field.name for field in columns)
        raise InputError(f"The {target.noun} column, {names}, holds no numbers.")
    # "strength" is the reader's role for whatever is predicted.
    found = [replace(f, role="strength", unit=_unit(table, f, unit, target)) for f in filled]
    return read_results(table, found, has_age, target)


def once_a_mix(
    table: Table, recipes: pd.DataFrame, results: np.ndarray, is_mix: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """One result for each recipe, and the mark of the one row that then stands for it.

    A table with a row for each age or cure repeats a fresh mix's result, or gives it only once.
    """
    recipe = recipes.groupby(list(recipes), dropna=False, sort=False).ngroup().to_numpy()
    rows = pd.DataFrame({"recipe": recipe, "result": results})[is_mix]
    different = rows.dropna().drop_duplicates().groupby("recipe")["result"]
    is_first = np.isin(np.arange(len(recipe)), rows.drop_duplicates("recipe").index)
    is_averaged = is_mix & (different.count().reindex(recipe) > 1).to_numpy()
    table.note(
        "the same fresh mix as an earlier row, so one result with it", rows=is_mix & ~is_first
    )
    table.note("one mix with different results, so their mean is used", rows=is_averaged)
    return different.mean().reindex(recipe).to_numpy(), is_first


def _unit(table: Table, field: Field, chosen: str | None, target: Property) -> str:
    """The user's unit, else the column's, else the property's own; and one that is plausible."""
    in_header = property_headers.split(table.headings[field.name].text, target)[1]
    stated = chosen or field.unit or in_header
    unit = _as_known(stated or target.unit)
    convertible = [other for other in UNITS if same_kind(other, target.unit)] or [target.unit]
    if unit == _as_known(target.unit):
        unit = target.unit
    elif unit not in convertible:
        raise InputError(
            f"“{field.name}” is in {stated}, which cannot be converted to “{target.unit}”. Declare "
            f"{target.noun} in {stated}, or if that is not its unit, give the unit with unit=.",
            argument="unit",
            choices=convertible,
        )
    given = pd.Series(field.cells.each(field.numbers or [])).loc[lambda values: values > 0]
    is_implausible = ~convert(given, unit, target.unit).between(target.least, target.most)
    if not chosen and is_implausible.mean() > 0.5:
        raise InputError(
            f"The values in “{field.name}” are around {given.median():,g}, but {target.noun} is "
            f"from {target.least:g} to {target.say(target.most, 'g')}. Give their unit with unit=.",
            argument="unit",
            choices=convertible,
        )
    if not stated and unit:
        table.note(f"taken as {target.noun}, in {unit}", field.name)
    return unit


def _as_known(unit: str) -> str:
    """A unit by its name in `UNITS`, if it is there: "N/mm2" is "MPa"."""
    rest, known = split_unit(f"({unit})")
    return known if known and not rest else unit
