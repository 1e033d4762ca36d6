"""The strengths of a table in MPa, one column for each age."""

from dataclasses import replace

import numpy as np
import pandas as pd

from geomodels.columns.parse_header import parse
from geomodels.columns.properties import STRENGTH, Property
from geomodels.columns.units import same_kind, split_unit
from geomodels.datasets.reader import size_limits
from geomodels.datasets.reader.tables.header_rows import age_in_title
from geomodels.datasets.reader.tables.property_headers import names_property
from geomodels.datasets.reader.tables.strength_headers import Results, arrange, header_ages
from geomodels.datasets.reader.tables.table import Table, quoted
from geomodels.datasets.reader.values.clean_column import read_numbers
from geomodels.datasets.reader.values.column_roles import MOST_LEVELS, Field
from geomodels.datasets.reader.values.parse_cell import TypedColumn
from geomodels.errors import InputError

STRENGTH_UNITS = ("psi", "kPa", "kgf/cm²", "ksi", "MPa")
ByAge = dict[float | None, np.ndarray]  # None where no header gives an age


def check_count(results: int) -> None:
    if results > size_limits.MAX_RESULTS:
        raise InputError(f"The table has {results:,} results. {size_limits.TOO_LONG}")


def strength_columns(table: Table) -> list[str]:
    """The columns whose headers alone show them to be strengths."""
    return [name for name, h in table.headings.items() if h.parsed.candidates == ("strength",)]


def refuse_long_table(table: Table) -> None:
    """Count from the strength columns alone, so that a refusal does not wait for the others."""
    names = strength_columns(table)
    one_an_age = dict(zip(header_ages(table, names), names, strict=True))
    if None in one_an_age:
        one_an_age = {None: one_an_age[None]}
    count = 0
    if len(table.cells) * len(one_an_age) > size_limits.MAX_RESULTS:
        for name in one_an_age.values():
            column = TypedColumn.read(table.cells[name])
            count += int((column.each(typed.value for typed in column.typed) >= 0).sum())
            check_count(count)


def without_other_tests(table: Table, target: Property) -> Table:
    """Where a column says which test each row is, only the target's; else the compressive ones."""
    for name, cells in table.cells.items():
        texts = [cell for cell in cells.unique() if isinstance(cell, str)]
        if len(texts) > MOST_LEVELS:
            continue
        own = [text for text in texts if target != STRENGTH and names_property(text, target)]
        if own or any("compress" in text.casefold() for text in texts):
            tests = [("other_result",), ("strength",)] if own else [("other_result",)]
            others = [t for t in texts if t not in own and parse(t).candidates in tests]
            is_other = cells.isin(others).to_numpy()
            if is_other.mean() > (0 if own else 0.2):  # and not a remark here and there
                table.note("left out, as results of another test", name, is_other)
                return replace(table, cells=table.cells[~is_other])
    return table


def read_strengths(
    table: Table, fields: dict[str, Field], unit: str | None, has_age: bool
) -> tuple[ByAge, dict[str, Field]]:
    """Strengths by age, and the fields that they came from."""
    found = [f for f in fields.values() if f.role == "strength" and f.numbers is not None]
    if not found:
        raise _no_strength(fields)
    for field in fields.values():
        if field.role == "strength" and field.numbers is None:
            table.note("it holds no numbers yet, so gives no result", field.name)
    found = [_with_unit(table, field, fields, unit) for field in found]
    return read_results(table, found, has_age, STRENGTH)


def read_results(
    table: Table, found: list[Field], has_age: bool, target: Property
) -> tuple[ByAge, dict[str, Field]]:
    """The results in these columns by age, and those of the columns that were used."""
    # Notes are kept only for the columns that turn out to be used.
    drafts = {field.name: replace(table, notes=[]) for field in found}
    values = {field.name: _plausible(drafts[field.name], field, target) for field in found}
    arranged = arrange(table, values, has_age, target)
    used = {name for results in arranged for name in (results.main, *results.replicates)}
    for field in found:
        if field.name in used:
            table.notes.extend(drafts[field.name].notes)
        else:
            table.note(f"left out, since another column gives the {target.noun}", field.name)
    by_age = {results.age: _combine(table, results, values) for results in arranged}
    lacks_age = list(by_age) == [None] and not has_age and target.changes_with_age
    if lacks_age and (age := _age_in_title(table)):
        by_age = {age: by_age[None]}
    return by_age, {field.name: field for field in found if field.name in used}


def _no_strength(fields: dict[str, Field]) -> InputError:
    empty = [field.name for field in fields.values() if field.role == "strength"]
    if empty:
        return InputError(f"The strength column, {quoted(empty)}, holds no numbers.")
    numeric = [field.name for field in fields.values() if field.cells.count_numbers()]
    return InputError(
        "No compressive strength column was found. A table needs a row for each mix, with its "
        f"amounts and a header such as “Strength (MPa)”; this one has {quoted(fields)}. "
        "If one of them is the strength, name it with strength=.",
        argument="strength",
        choices=numeric[::-1],
    )


def _typical(field: Field) -> float:
    values = field.cells.each(field.numbers or [])
    is_stress = (not typed.unit or same_kind(typed.unit, "MPa") for typed in field.cells.typed)
    values = values[field.cells.each(is_stress, bool)]
    return float(np.median(values[values > 0])) if (values > 0).any() else 0.0


def _with_unit(table: Table, field: Field, fields: dict[str, Field], unit: str | None) -> Field:
    """The user's unit, else the header's, a like column's or the title's, else MPa if plausible."""
    if unit:
        return replace(field, unit=unit)
    typical = _typical(field)
    if field.is_unit_stated and (field.unit != "MPa" or typical < STRENGTH.most):
        return field
    hints = [
        other.unit
        for other in fields.values()
        if other.role == "strength" and other.is_unit_stated and other.numbers is not None
        if typical / 3 <= _typical(other) <= typical * 3
    ] + [split_unit(table.title[:300])[1]]
    hint = next((hint for hint in hints if same_kind(hint, "MPa")), None)
    may_be_ksi = typical < 15 and any(f.unit in ("lb/yd³", "lb/ft³", "°F") for f in fields.values())
    if field.is_unit_stated or (not hint and (typical > 170 or may_be_ksi)):
        given = "that cannot be MPa" if field.is_unit_stated else "no unit is given"
        raise InputError(
            f"The strengths in “{field.name}” are around {typical:,.0f}, and {given}. "
            "Give their unit with unit=.",
            argument="unit",
            choices=STRENGTH_UNITS,
        )
    table.note(f"taken as compressive strength, in {hint or 'MPa'}", field.name)
    return replace(field, unit=hint or "MPa")


def _plausible(table: Table, field: Field, target: Property) -> np.ndarray:
    values = read_numbers(table, field, target.unit)
    too_high, too_low = values > target.most, values < target.least
    table.note(f"above {target.say(target.most, 'g')}, so it gives no result", field.name, too_high)
    table.note(f"below {target.say(target.least, 'g')}, so it gives no result", field.name, too_low)
    return np.where(too_high | too_low, np.nan, values)


def _combine(table: Table, results: Results, values: dict[str, np.ndarray]) -> np.ndarray:
    if not results.replicates:
        return values[str(results.main)]
    mean = pd.DataFrame({name: values[name] for name in results.replicates}).mean(axis=1).to_numpy()
    replicates = quoted(results.replicates)
    if results.main is None:
        table.note(f"the result is the mean of the replicates {replicates}", results.replicates[0])
        return mean
    main = values[results.main]
    table.note(f"used as the result; the replicates {replicates} are not inputs", results.main)
    table.note("the mean of the replicates is used", results.main, np.isnan(main) & ~np.isnan(mean))
    return np.where(np.isnan(main), mean, main)


def _age_in_title(table: Table) -> float | None:
    for text in (table.name, table.title):
        if age := age_in_title(text):
            table.notes.append(f"The age, {age:g} days, is taken from {quoted([text])}.")
            return age
    return None
