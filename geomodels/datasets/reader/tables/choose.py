"""Which of a file's tables holds the results: one, several stacked, or two joined by mix."""

from collections.abc import Callable
from dataclasses import replace

import pandas as pd

from geomodels.columns.quantities import QUANTITIES
from geomodels.datasets.reader import size_limits
from geomodels.datasets.reader.files.grid import Grid, as_text
from geomodels.datasets.reader.tables.find import find_tables
from geomodels.datasets.reader.tables.header_rows import age_in_title
from geomodels.datasets.reader.tables.strength_headers import may_be_strength
from geomodels.datasets.reader.tables.table import Heading, Table, quoted
from geomodels.errors import InputError

ALL = "all"
IsResult = Callable[[Heading], bool]


def named_tables(sheets: list[Grid]) -> dict[str, Table]:
    """Every table of a file, under its sheet's name. Like blocks of one sheet are one table."""
    tables: dict[str, Table] = {}
    for sheet in sheets:
        blocks: list[list[Table]] = []
        for table in find_tables(sheet):
            if blocks and _are_alike(blocks[-1][0], table, may_be_strength):
                blocks[-1].append(table)
            elif len(table.cells):
                blocks.append([table])
        for number, block in enumerate(blocks, 1):
            part = f"table {number}" if len(blocks) > 1 or not sheet.name else ""
            name = ", ".join(filter(None, [sheet.name.strip(), part]))
            table = _stack(block)
            tables[name] = replace(table, name=name, notes=[*sheet.notes, *table.notes])
    if not tables:
        raise InputError(
            "No table of mixes was found. It needs a row of headers and then a row for each mix, "
            "with its amounts and its compressive strength."
        )
    return tables


def choose_table(
    tables: dict[str, Table], sheet: str | None = None, is_result: IsResult = may_be_strength
) -> Table:
    """The table that ``sheet`` names, or else the only one with results."""
    tested = [t for t in tables.values() if any(map(is_result, t.headings.values()))]
    complete = [t for t in tested if _recipe(t) or _recipes_for(t, tables, is_result)]
    likely = complete or tested or [max(tables.values(), key=lambda t: len(_recipe(t)))]
    can_stack = len(likely) > 1 and all(_are_alike(likely[0], t, is_result) for t in likely)
    choices = [*([ALL] if can_stack else []), *(table.name for table in likely)]
    if sheet is not None and str(sheet).strip() in tables:
        likely = [tables[str(sheet).strip()]]
    elif sheet is not None and not (sheet == ALL and can_stack):
        raise InputError(
            f"sheet: there is no table “{sheet}”. The file has {quoted(tables)}.",
            argument="sheet",
            choices=choices,
        )
    elif sheet is None and len(likely) > 1:
        raise InputError(
            f"Several tables hold results: {quoted(t.name for t in likely)}. Choose with sheet=.",
            argument="sheet",
            choices=choices,
        )
    used = {table.name for table in likely}
    table = _stack([_labelled(t) for t in likely]) if len(likely) > 1 else likely[0]
    if recipes := _recipes_for(table, tables, is_result):
        table = _join(table, recipes)
        used.add(recipes.name)
    others = [name for name in tables if name not in used]
    unread = [f"Left out, as not the table of results: {quoted(others)}."] if others else []
    return replace(table, notes=list(dict.fromkeys(table.notes + unread)))


def _recipe(table: Table) -> list[str]:
    """The columns that name something in a mix, other than its age or specimen."""
    about_a_test = {"age", "specimen"}
    return [
        name
        for name, heading in table.headings.items()
        if (keys := set(heading.parsed.candidates)) & set(QUANTITIES) and not keys & about_a_test
    ]


def _are_alike(table: Table, other: Table, is_result: IsResult) -> bool:
    shared = set(table.headings) & set(other.headings)
    has_result = any(is_result(table.headings[name]) for name in shared)
    return has_result and len(shared) >= 0.7 * max(len(table.headings), len(other.headings))


def _labelled(table: Table) -> Table:
    """A table whose rows say which sheet they are from, and the age if its name gives one."""
    cells = table.cells.set_axis([f"{table.name}!{row}" for row in table.cells.index])
    notes = [f"{table.name}: {note}" for note in table.notes]
    ages = [age_in_title(table.name)] * len(cells)
    return replace(table, cells=cells, notes=notes).with_ages(ages, "from the sheets' names,")


def _stack(tables: list[Table]) -> Table:
    if len(tables) == 1:
        return tables[0]
    if sum(len(table.cells) for table in tables) > size_limits.MAX_ROWS:
        raise InputError(
            f"The tables have more than {size_limits.MAX_ROWS:,} rows. {size_limits.TOO_LONG}"
        )
    cells = pd.concat([table.cells for table in tables]).astype(object).fillna("")
    first = {name: h for table in reversed(tables) for name, h in table.headings.items()}
    notes = [note for table in tables for note in table.notes]
    return replace(tables[0], cells=cells, headings={n: first[n] for n in cells}, notes=notes)


def _ids(table: Table) -> pd.Series | None:
    """Mix ids, as far as case and spacing go."""
    for name, heading in table.headings.items():
        if "mix" in heading.parsed.candidates:
            return table.cells[name].map(lambda cell: as_text(cell).replace(" ", "").casefold())
    return None


def _recipes_for(results: Table, tables: dict[str, Table], is_result: IsResult) -> Table | None:
    """The table that gives, once each, the mixes that a table of results only names."""
    if (wanted := _ids(results)) is None:
        return None
    for table in tables.values():
        is_fuller = len(set(_recipe(table)) - set(results.headings)) > len(_recipe(results))
        if is_fuller and not any(map(is_result, table.headings.values())):
            ids = _ids(table)
            if ids is not None and ids.is_unique and wanted[wanted != ""].isin(ids).mean() > 0.5:
                return table
    return None


def _join(results: Table, recipes: Table) -> Table:
    wanted, ids = _ids(results), _ids(recipes)
    added = {
        name: replace(heading, place=f"{recipes.name}, {heading.place}")
        for name, heading in recipes.headings.items()
        if name not in results.headings and "mix" not in heading.parsed.candidates
    }
    found = recipes.cells[list(added)].set_axis(ids).reindex(wanted, fill_value="")
    cells = pd.concat([results.cells, found.set_axis(results.cells.index)], axis=1)
    notes = [
        *results.notes,
        *(f"{recipes.name}: {note}" for note in recipes.notes),
        f"The mixes in “{recipes.name}” were matched to the results by their ids.",
    ]
    return replace(results, cells=cells, headings=results.headings | added, notes=notes)
