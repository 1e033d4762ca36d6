"""A quick look at a large workbook, so that a refusal does not wait for every cell."""

from dataclasses import replace
from itertools import takewhile

import pandas as pd

from geomodels.datasets.reader.files.grid import Grid, has_number
from geomodels.datasets.reader.files.workbook import is_large_workbook, read_workbook
from geomodels.datasets.reader.tables.find import find_tables
from geomodels.datasets.reader.tables.result_count import refuse_long_table, strength_columns
from geomodels.datasets.reader.tables.table import Table

_SUMMARY_ROWS = 10  # the last ones may be totals and means, whose labels are not read here


def refuse_oversized(raw: bytes) -> None:
    """Check the width on the first rows, and the length on the strength columns alone."""
    if not is_large_workbook(raw):
        return
    tested = [
        (start, table)
        for start in read_workbook(raw, [])
        for table in find_tables(start)
        if strength_columns(table)
    ]
    # Among several tables, the one that the user chooses may be within the limits.
    if len(tested) == 1:
        refuse_long_table(_with_all_strengths(raw, *tested[0]))


def _with_all_strengths(raw: bytes, start: Grid, table: Table) -> Table:
    """The strength columns of a table that was found in a sheet's first rows, down to its end."""
    places = {name: table.headings[name].place.split() for name in strength_columns(table)}
    # Where several tests share a column, only their names in another tell the strengths.
    has_own_columns = not any(table.headings[name].shared for name in places)
    if not has_own_columns or any(place[0] != "column" for place in places.values()):
        return table
    if (last := max(start.rows)) not in table.cells.index:  # it has ended already
        return table
    columns = [_position(place[-1]) for place in places.values()]
    rest = [
        [row[at] if at < len(row) else "" for at in columns]
        for sheet in read_workbook(raw, columns)
        for number, row in sheet.rows.items()
        if sheet.name == start.name and number > last
    ]
    familiar = {"", *(cell for row in start.rows.values() for cell in row)}
    # New words may be the headers of another table.
    own = takewhile(lambda row: has_number(row) or familiar.issuperset(row), rest)
    below = pd.DataFrame(list(own)[:-_SUMMARY_ROWS], columns=list(places), dtype=object)
    return replace(table, cells=pd.concat([table.cells[list(places)], below]))


def _position(letters: str) -> int:
    """Of column "A", 0."""
    position = 0
    for letter in letters:
        position = 26 * position + ord(letter) - ord("A") + 1
    return position - 1
