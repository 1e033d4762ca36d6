"""A table from its header rows and the rows beneath them."""

import re
from bisect import bisect_left
from collections import defaultdict
from dataclasses import replace

import numpy as np
import pandas as pd

from geomodels.columns.counts import counted
from geomodels.datasets.reader import size_limits
from geomodels.datasets.reader.files.grid import (
    Cell,
    Grid,
    Row,
    as_text,
    column_letter,
    filled_cells,
    is_number,
)
from geomodels.datasets.reader.tables.header_rows import age_in_title, name_columns
from geomodels.datasets.reader.tables.stacked_tests import (
    named_test,
    with_test_column_spread,
    with_tests_spread,
)
from geomodels.datasets.reader.tables.table import Heading, RowLabel, Table, list_rows, quoted
from geomodels.errors import InputError

_SUMMARY = re.compile(
    r"(?:grand |overall )?(?:mean|average|avg|median|min(?:imum)?|max(?:imum)?|range|sum|total|"
    r"count|sd|std|stdev|(?:std|st|standard)\.? ?dev\w*|variance|cov|skewness|kurtosis|"
    r"mittelwert|平均值?)(?: values?)?[.:]?(?: ?\(.*\))?",
    re.IGNORECASE,
)
_DITTO_MARKS = "\" '' ,, 〃 “ ” ″ do Do do. Do. -do- -Do- ditto Ditto 同上".split()  # noqa: SIM905


class Builder:
    """Builds one table, and notes each row that it leaves out."""

    def __init__(self, sheet: Grid, across: bool) -> None:
        self.sheet, self.across = sheet, across
        self.word = "column" if across else "row"
        self.left_out: dict[str, list[RowLabel]] = defaultdict(list)
        self.sections: list[str] = []  # for each row that is kept, the title above it
        self.tests: list[str] = []  # and the test that the titles last named

    def table(self, above: list[Row], header: list[Row], body: list[Row]) -> Table:
        titles = [" ".join(map(as_text, filled_cells(row))) for _, row in above]
        for (number, _), title in zip(above, titles, strict=True):
            self._leave_out(number, f"above the table ({quoted([title])})")
        kept = self._mix_rows(header, body, titles[-1] if titles else "")
        columns = _columns(header, list(kept.values()))
        headings = self._headings(header, columns)
        cells = pd.DataFrame(
            _grid(list(kept.values()), columns),
            columns=list(headings),
            index=pd.Index([self._label(number) for number in kept], dtype=object),
            dtype=object,
        )
        notes = [
            f"{list_rows(labels, self.word.capitalize())}: left out, {why}."
            for why, labels in self.left_out.items()
        ]
        sheet, title = self.sheet, " ".join(titles)
        table = Table(sheet.name, cells, headings, notes, title, sheet.delimiter, self.word)
        table = _with_dittos_filled(table)
        ages = {section: age_in_title(section) for section in set(self.sections)}
        if len(set(ages.values())) > 1:
            table = table.with_ages([ages[s] for s in self.sections], "from the section titles,")
        return with_test_column_spread(with_tests_spread(table, self.tests))

    def _headings(self, header: list[Row], columns: list[int]) -> dict[str, Heading]:
        grid = [
            [_header_text(row[at]) if at < len(row) else "" for at in columns] for _, row in header
        ]
        headings: dict[str, Heading] = {}
        for at, (text, parsed) in zip(columns, name_columns(grid), strict=True):
            place = f"row {at + 1}" if self.across else f"column {column_letter(at)}"
            name = text or place[0].upper() + place[1:]
            while name in headings:
                name = f"{name} [{place}]"
            headings[name] = Heading(text, parsed, place)
        return headings

    def _label(self, number: int) -> RowLabel:
        return column_letter(number - 1) if self.across else number

    def _leave_out(self, number: int, why: str) -> None:
        self.left_out[why].append(self._label(number))

    def _mix_rows(self, header: list[Row], body: list[Row], section: str) -> dict[int, list[Cell]]:
        """The rows that are not repeated headers, summaries, section titles or footnotes."""
        repeats = [filled_cells(row) for _, row in header]
        starts = [cells[:2] for cells in repeats]
        test = named_test(section) or named_test(self.sheet.name)
        width, kept = max(len(row) for _, row in header), {}
        for number, row in body:
            first = filled_cells(row, 2)
            label = as_text(first[0])
            if first in starts and filled_cells(row) in repeats:
                self._leave_out(number, "a repeat of the header")
            elif _SUMMARY.fullmatch(label):
                self._leave_out(number, f"a summary of other rows ({quoted([label])})")
            elif (len(first) == 1 and not is_number(label)) or label.startswith("# "):
                self._leave_out(number, f"not a mix ({quoted([label])})")
                section = label[:300]
                test = named_test(section) or test
            else:
                self._check_aligned(number, row, width)
                kept[number] = row
                self.sections.append(section)
                self.tests.append(test)
        return kept

    def _check_aligned(self, number: int, row: list[Cell], width: int) -> None:
        """In text, one delimiter too many moves every later value into the wrong column."""
        if self.sheet.delimiter and not self.across and len(row) > width and is_number(row[width]):
            raise InputError(
                f"Row {number} has {len(row)} cells under {counted(width, 'header')}. "
                "Add the missing header, or put quotes around any value that contains "
                f"“{self.sheet.delimiter}”."
            )


def _with_dittos_filled(table: Table) -> Table:
    """A ditto mark stands for the cell above it."""
    is_ditto = table.cells.isin(_DITTO_MARKS)
    if not is_ditto.any(axis=None):
        return table
    cells = table.cells.copy()
    for name in cells.columns[is_ditto.any()]:
        written = np.where(is_ditto[name] | (cells[name] == ""), 0, np.arange(len(cells)))
        above = cells[name].to_numpy()[np.maximum.accumulate(written)]
        cells[name] = cells[name].mask(is_ditto[name], above)
        table.note("a ditto mark, read as the cell above", name, is_ditto[name].to_numpy())
    return replace(table, cells=cells)


def _header_text(cell: Cell) -> str:
    """A header as it was typed, but on one line and of a bounded length."""
    text = cell.strip() if isinstance(cell, str) and cell.isprintable() else as_text(cell)
    return text[:250]


def _columns(header: list[Row], rows: list[list[Cell]]) -> list[int]:
    """The positions of the columns that have a header or a value."""
    used = {at for _, row in header for at, cell in enumerate(row) if as_text(cell)}
    _check_width(len(used))
    width = max(used) + 1
    gaps = [at for at in range(width) if at not in used]
    for row in rows:
        beyond = range(width, len(row)) if row[width:].count("") < len(row) - width else ()
        used.update(at for at in (*gaps[: len(row)], *beyond) if at < len(row) and as_text(row[at]))
        _check_width(len(used))
    return sorted(used)


def _grid(rows: list[list[Cell]], columns: list[int]) -> np.ndarray:
    grid = np.full((len(rows), len(columns)), "", object)
    for cells, row in zip(grid, rows, strict=True):
        present = bisect_left(columns, len(row))
        cells[:present] = [row[at] for at in columns[:present]]
    return grid


def _check_width(columns: int) -> None:
    if columns > size_limits.MAX_COLUMNS:
        raise InputError(
            f"The table has more than {size_limits.MAX_COLUMNS} columns, the limit. Remove some."
        )
