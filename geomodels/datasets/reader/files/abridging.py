"""A sheet's first rows and the rest of a few columns: enough to tell that it is too large.

This runs in the workbook's process. Columns are given by position, counted from 0.
"""

import re
from typing import Any

from geomodels.datasets.reader.files.grid import column_letter

FIRST_ROWS = 250
XLSX_CELL_BODY = rb"[^>/]*>(?:[^<]|<(?!/?c[ >]))*+</c>"
_XLSX_FIRST_ROWS = re.compile(rb"(?>.*?</row>){%d}" % FIRST_ROWS, re.DOTALL)
_ODS_CELL, _ODS_ROW_END = b"<table:table-cell", b"</table:table-row>"
_ODS_REPEATS = re.compile(rb'columns-repeated="(\d{1,9})"')


def xlsx_sheet(xml: bytes, columns: list[int]) -> bytes:
    """Each cell carries its own address, so one last row can hold them all."""
    if not (first := _XLSX_FIRST_ROWS.match(xml)):
        return xml
    letters = (column_letter(at).encode() for at in columns)
    forms = (re.compile(rb'<c r="%s\d+"%s' % (letter, XLSX_CELL_BODY)) for letter in letters)
    cells = b"".join(cell for form in forms for cell in form.findall(xml, first.end()))
    return b"%s<row>%s</row></sheetData></worksheet>" % (first[0], cells)


def ods_content(xml: bytes, columns: list[int]) -> bytes:
    """Cells have no address, so those that are left out become gaps."""
    *rows, end = xml.split(_ODS_ROW_END)
    kept, number = [], 0
    for row in rows:
        number = 0 if b"<table:table " in row else number + 1
        kept.append(row if number < FIRST_ROWS else _ods_row(row, columns))
    return _ODS_ROW_END.join([*kept, end])


def xls_row(number: int, row: list[Any], columns: list[int]) -> list[Any]:
    """Calamine opens a whole xls in a moment; it is its cells that take time to pass on."""
    if number <= FIRST_ROWS:
        return row
    kept = [""] * len(row)
    for at in columns:
        if 0 <= at < len(row):
            kept[at] = row[at]
    return kept


def _ods_row(row: bytes, columns: list[int]) -> bytes:
    if not columns:
        return row.partition(_ODS_CELL)[0]
    start, *cells = row.replace(b"table:covered-table-cell", b"table:table-cell").split(_ODS_CELL)
    kept, wanted, at = [start], sorted(columns), 0
    if b"columns-repeated" not in b"".join(cells[: wanted[0]]):  # then there is no need to count
        at, cells = wanted[0], cells[wanted[0] :]
    gap = at
    for cell in cells:
        if not wanted:
            break
        repeats = _ODS_REPEATS.search(cell)
        count = int(repeats[1]) if repeats else 1
        at += count
        if wanted[0] >= at:
            gap += count
            continue
        kept += [b' table:number-columns-repeated="%d"/>' % gap, cell] if gap else [cell]
        wanted, gap = [column for column in wanted if column >= at], 0
    return _ODS_CELL.join(kept)
