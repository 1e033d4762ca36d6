"""Every measured property of a table, in its own unit, with an array for each age."""

import re
from collections.abc import Collection
from dataclasses import dataclass, replace
from itertools import chain

import numpy as np
import pandas as pd

from geomodels.columns.counts import say_days
from geomodels.columns.properties import STRENGTH, Property
from geomodels.columns.property_headers import converted
from geomodels.columns.quantities import QUANTITIES
from geomodels.columns.tags import INPUT
from geomodels.columns.units import same_kind
from geomodels.datasets.reader.tables.arrange import Results, Test, arrange
from geomodels.datasets.reader.tables.header_rows import age_in_title
from geomodels.datasets.reader.tables.strength_headers import is_bare
from geomodels.datasets.reader.tables.strength_kinds import is_a_load
from geomodels.datasets.reader.tables.table import Table, quoted
from geomodels.datasets.reader.values.clean_column import read_numbers
from geomodels.datasets.reader.values.colons import read_colons
from geomodels.datasets.reader.values.column_roles import Field, role_of
from geomodels.datasets.reader.values.loads import strengths_from_loads
from geomodels.datasets.reader.values.parse_cell import TypedColumn
from geomodels.datasets.reader.values.result_columns import (
    at_other_ages,
    columns_by_property,
    told_apart,
)
from geomodels.datasets.reader.values.result_units import with_unit
from geomodels.errors import InputError

_TIME = re.compile(r"\d+ ?[:h]")
_HOURS_AND_MINUTES = re.compile(r"^(\d+) ?h[a-z]*\.? ?([0-5]?\d) ?(?:m[a-z]*\.?)?$", re.IGNORECASE)


@dataclass(frozen=True)
class Measured:
    """One property's results, with a value for each row of the table, and their columns."""

    target: Property
    by_test: dict[Test, np.ndarray]
    fields: dict[str, Field]
    arranged: list[Results]
    by_column: dict[str, np.ndarray]

    @property
    def ages(self) -> list[float]:
        """Those that its headers give."""
        return list(dict.fromkeys(test.age for test in self.by_test if test.age is not None))


def read_results(
    table: Table,
    fields: dict[str, Field],
    target: Property,
    chosen: Collection[str],
    unit: str | None,
    has_age: bool,
) -> list[Measured]:
    """The target's results, and then those of each further property that can be read.

    ``chosen`` and ``unit`` are the user's word on the target's columns. A table without strengths
    has its first other property as the target.
    """
    columns = columns_by_property(table, fields, target, chosen)
    stresses = [field for field in columns.get(STRENGTH, []) if _gives_a_stress(table, field)]
    loads = [] if stresses or target != STRENGTH else strengths_from_loads(table, fields, chosen)
    if loads:
        columns[STRENGTH], unit = loads, None
    filled = {held: [f for f in group if _has_numbers(f)] for held, group in columns.items()}
    if not filled.get(target):
        others = [held for held in filled if filled[held]]
        if target != STRENGTH or not others or _may_hide_strength(fields):
            raise _none_found(fields, columns.get(target, []), target)
        target = others[0]
        table.notes.append(f"The table has no strengths, so it is read for {target.noun}.")
    for field in (field for group in columns.values() for field in group):
        if not _has_numbers(field):
            table.note("it holds no numbers yet, so gives no result", field.name)
    measured = [_read(table, filled.pop(target), fields, unit, has_age, target)]
    for name in measured[0].fields.keys() & {field.name for field in loads}:
        measured[0].fields[name] = replace(fields[name], role="strength")  # as the file has it
    _note_other_ages(table, measured[0], chosen)
    for held, group in filled.items():
        measured += _further(table, group, fields, has_age, held) if group else []
    return measured


def _note_other_ages(table: Table, measured: Measured, chosen: Collection[str]) -> None:
    for name in at_other_ages(table, chosen):
        table.note(f"left out, as an age of the {measured.target.noun} that was not chosen", name)


def _further(
    table: Table, columns: list[Field], fields: dict[str, Field], has_age: bool, target: Property
) -> list[Measured]:
    """Nothing that is wrong with a further property stops the others from being read."""
    draft = replace(table, notes=[])
    try:
        measured = _read(draft, columns, fields, None, has_age, target)
    except InputError as error:
        tests = told_apart(table, columns, target)
        if error.argument == "strength" and len(tests) > 1:
            read = (_further(table, group, fields, has_age, held) for held, group in tests.items())
            return list(chain.from_iterable(read))
        why = str(error).rpartition(". ")[0].partition(". Declare")[0]
        remedy = "give the unit" if error.argument == "unit" else "mark the others as not used"
        table.notes.append(f"The {target.noun} is left out. {why}. To keep it, {remedy}.")
        return []
    table.notes.extend(draft.notes)
    return [measured]


def _read(
    table: Table,
    columns: list[Field],
    fields: dict[str, Field],
    unit: str | None,
    has_age: bool,
    target: Property,
) -> Measured:
    found = [with_unit(table, _as_result(table, f, target), fields, unit, target) for f in columns]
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
    by_test = {results.test: _combine(table, results, values) for results in arranged}
    lacks_age = all(test.age is None for test in by_test) and target.changes_with_age
    if lacks_age and not has_age and (age := _age_in_title(table)):
        by_test = {test._replace(age=age): results for test, results in by_test.items()}
    kept = {field.name: field for field in found if field.name in used}
    return Measured(target, by_test, kept, arranged, values)


def _gives_a_stress(table: Table, field: Field) -> bool:
    """Whether it is neither a load nor, as "Cube 2" may be, the replicate of one."""
    text = table.headings[field.name].text
    has_loads = any(is_a_load(heading.text) for heading in table.headings.values())
    may_be_a_load = has_loads and is_bare(text) and not field.is_unit_stated
    return _has_numbers(field) and not is_a_load(text) and not may_be_a_load


def _has_numbers(field: Field) -> bool:
    if field.role == "strength":
        return field.numbers is not None and field.cells.count_numbers() > 0
    times = (_TIME.match(str(cell)) for cell in field.cells.cells_of("ratio", "text"))
    return bool(field.cells.count_numbers()) or any(times)


def _as_result(table: Table, field: Field, target: Property) -> Field:
    """The column as numbers, however many of its cells are words, and "2:30" as a time."""
    cells, numbers, heading = field.cells, field.numbers, table.headings[field.name]
    if same_kind(target.unit, "h"):
        spelt = [_HOURS_AND_MINUTES.sub(_with_a_colon, text) for text in cells.texts()]
        if spelt != list(cells.texts()):
            cells = TypedColumn.read(pd.Series(spelt, dtype=object))
        is_stored = not table.delimiter
        cells = read_colons(cells, heading.parsed, heading.text, "rest_time", is_stored)[0]
    if numbers is None or cells is not field.cells:
        numbers = cells.numbers("," if cells.marks() == {","} else ".")
    if target.key == "shrinkage" and np.nanmedian(cells.each(numbers)) < 0:
        table.note("shortening is written as negative, so the signs were changed", field.name)
        numbers = [0.0 - number for number in numbers]
        cells = replace(cells, typed=[t._replace(value=0.0 - t.value) for t in cells.typed])
    return replace(field, role=role_of(target), cells=cells, numbers=numbers)


def _with_a_colon(time: re.Match[str]) -> str:
    return f"{time[1]}:{int(time[2]):02} h"


def _may_hide_strength(fields: dict[str, Field]) -> bool:
    """Whether a column of unknown numbers stands after the last that describes the mix."""
    for field in reversed(fields.values()):
        if field.role == "strength" or field.role in QUANTITIES:
            return False
        if field.role == INPUT or (field.remark and field.role == "other_result"):
            return True
    return False


def _none_found(fields: dict[str, Field], empty: list[Field], target: Property) -> InputError:
    if empty:
        names = quoted(field.name for field in empty)
        return InputError(f"The {target.noun} column, {names}, holds no numbers.")
    numeric = [field.name for field in fields.values() if field.cells.count_numbers()]
    return InputError(
        "No compressive strength column was found. A table needs a row for each mix, with its "
        f"amounts and a header such as “Strength (MPa)”; this one has {quoted(fields)}. "
        "If one of them is the strength, name it with strength=.",
        argument="strength",
        choices=numeric[::-1],
    )


def _plausible(table: Table, field: Field, target: Property) -> np.ndarray:
    values = read_numbers(table, field, field.unit)
    if field.unit != target.unit:
        table.note(f"converted from {field.unit} to {target.unit}", field.name)
        values = converted(values, field.unit, target.unit).round(9)
    too_high, too_low = values > target.most, values < target.least
    for side, limit, beyond in (("above", target.most, too_high), ("below", target.least, too_low)):
        amount = f"{limit:g} {target.unit}".strip()
        table.note(f"{side} {amount}, so it gives no result", field.name, beyond)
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
            note = f"The age, {say_days(age)}, is taken from {quoted([text])}."
            table.notes.append(note)
            return age
    return None
