"""A script: a workbook's bytes in, its cells out as JSON. `workbooks` runs and watches it.

It imports neither NumPy nor pandas, so that it starts in a few hundredths of a second.
"""

import io
import json
import math
import re
import sys
import zipfile
from collections.abc import Iterator
from datetime import date, time, timedelta
from itertools import islice
from typing import Any
from xml.parsers.expat import ExpatError

from python_calamine import CalamineSheet, CalamineWorkbook, CellError, PasswordError

from geomodels.datasets.reader.files import abridging, durations, percent_formats

# Calamine allocates the whole rectangle around a sheet's cells, so far-away ones go beforehand.
_FAR_CELL = re.compile(
    rb'<c r="([A-Z]{3}\d+|[I-Z][A-Z]\d{5,}|[A-Z]+\d{6,})"' + abridging.XLSX_CELL_BODY
)
_FAR_ROWS = re.compile(
    rb'<table:table-row [^>]*rows-repeated="\d{5,}"[^>]*>(?:<table:table-cell[^>]*/>)*+'
    rb"</table:table-row>(.{0,5000}?)(?=</table:table>)",
    re.DOTALL,
)
MOST_STRAYS = 100


def read(raw: bytes, max_rows: int, columns: list[int] | None = None) -> dict[str, Any]:
    strays: list[str] = []
    is_xls = not raw.startswith(b"PK")
    styles = [] if is_xls else _percent_styles(raw)
    cells = raw if is_xls else _rewritten(raw, max_rows, columns, styles or [], strays)
    is_ods = b"opendocument.spreadsheet" in cells[:200]
    workbook = CalamineWorkbook.from_filelike(io.BytesIO(cells))
    del cells
    sheets: list[dict[str, Any]] = []
    merges = {}
    for about in workbook.sheets_metadata:
        if str(about.typ).endswith("WorkSheet"):
            sheet = workbook.get_sheet_by_name(about.name, load_merged_cells=not is_ods)
            rows = _rows(sheet, max_rows, is_ods, columns if is_xls else None)
            merges[about.name] = [] if is_ods else sheet.merged_cell_ranges
            hidden = not str(about.visible).endswith(".Visible")
            sheets.append({"name": about.name, "rows": rows, "hidden": hidden})
    filled = {each["name"]: each["rows"] for each in sheets if each["rows"]}
    has_formats = styles is not None
    if is_xls and filled and columns is None:
        has_formats = _show_xls_percentages(raw, filled)
    for name, rows in filled.items():
        _fill_merged(rows, merges[name])
    return {"sheets": sheets, "strays": strays, "has_formats": has_formats}


def _percent_styles(raw: bytes) -> list[int] | None:
    """None if the styles cannot be read, being malformed or those of an xlsb file."""
    with zipfile.ZipFile(io.BytesIO(raw)) as source:
        for name in source.namelist():
            if name.lower().startswith("xl/styles."):
                try:
                    return percent_formats.xlsx_percent_styles(_unpacked(source, name))
                except ExpatError:
                    return None
    return []


def _show_xls_percentages(raw: bytes, sheets: dict[str, dict[int, list[Any]]]) -> bool:
    """Put each percentage in its place, and say whether the formats could be read."""
    try:
        percentages = list(percent_formats.xls_percentages(raw))
    except MemoryError:
        raise
    except Exception:  # xlrd fails in many ways on files that Calamine reads
        return False
    for name, row, column, text in percentages:
        cells = sheets.get(name, {}).get(row + 1, [])
        if column < len(cells):
            cells[column] = text
    return True


def _unpacked(source: zipfile.ZipFile, name: str) -> bytes:
    """`zipfile` holds each part to its declared size."""
    with source.open(name) as member:
        return member.read(source.getinfo(name).file_size)


def _rewritten(
    raw: bytes, max_rows: int, columns: list[int] | None, styles: list[int], strays: list[str]
) -> bytes:
    """The same workbook, unpacked and trimmed, with its percentages as text."""
    copy = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(raw)) as source, zipfile.ZipFile(copy, "w") as target:
        for name in sorted(set(source.namelist()), key=lambda name: name != "mimetype"):
            part = _unpacked(source, name)
            if "worksheets/" in name:
                part = part if columns is None else abridging.xlsx_sheet(part, columns)
                part = _trimmed_xlsx_sheet(part, max_rows, strays)
                part = percent_formats.xlsx_with_percentages(part, styles)
            elif name == "content.xml":
                part = part if columns is None else abridging.ods_content(part, columns)
                if any(b"value-type" in tail for tail in _FAR_ROWS.findall(part)):
                    strays.append("Cells more than 10,000 rows below the others")
                part = _FAR_ROWS.sub(b"", part)
                part = percent_formats.ods_with_percentages(part)
            target.writestr(name, part)
    return copy.getvalue()


def _trimmed_xlsx_sheet(xml: bytes, max_rows: int, strays: list[str]) -> bytes:
    if _has_more_rows(xml, max_rows):
        # Just as long as it takes to be refused, and quick to parse.
        rows = b"<row><c><v>0</v></c></row>" * (max_rows + 1)
        return b"<worksheet><sheetData>%s</sheetData></worksheet>" % rows
    far = [f"Cell {match[1].decode()}" for match in islice(_FAR_CELL.finditer(xml), MOST_STRAYS)]
    if not 0 < len(far) < MOST_STRAYS:
        return xml
    strays += far
    return _FAR_CELL.sub(b"", xml)


def _has_more_rows(xml: bytes, max_rows: int) -> bool:
    """Counts rows with a value, since formatted empty ones can run to the end of a sheet."""
    at = 0
    for _ in range(max_rows + 1):
        if (at := xml.find(b"</v>", at)) < 0 or (at := xml.find(b"</row>", at)) < 0:
            return False
    return True


def _rows(
    sheet: CalamineSheet, max_rows: int, is_ods: bool, columns: list[int] | None
) -> dict[int, list[Any]] | None:
    """The rows that hold something, by number; None if there are too many."""
    if sheet.start is None:
        return {}
    rows, margin = {}, [""] * sheet.start[1]
    within = [at - len(margin) for at in columns or []]
    every: Iterator[list[Any]] = sheet.iter_rows(preserve_errors=True)
    for number, whole in enumerate(every, 1):
        row = whole if columns is None else abridging.xls_row(number, whole, within)
        if row.count("") < len(row):
            while row[-1] == "":
                row.pop()
            rows[number] = [*margin, *["" if cell == "" else _plain(cell, is_ods) for cell in row]]
            if len(rows) > max_rows:
                return None
    return rows


def _plain(cell: Any, is_ods: bool) -> str | float:
    if type(cell) is str:
        return durations.open_document_text(cell) if is_ods else cell
    if type(cell) in (float, int) and math.isfinite(cell):
        return float(cell)
    if isinstance(cell, date | time | timedelta):
        return durations.as_typed(cell, is_ods)
    return cell.value if isinstance(cell, CellError) else str(cell)


def _fill_merged(rows: dict[int, list[Any]], ranges: list[Any]) -> None:
    """A cell that is merged down several rows belongs to each of them."""
    for (top, left), (bottom, _) in ranges:
        first = rows.get(top + 1, [])
        for number in range(top + 2, min(bottom, top + len(rows)) + 2):
            if left < len(first) and number in rows:
                rows[number] += [""] * (left + 1 - len(rows[number]))
                rows[number][left] = first[left]


def _limit_memory(size: int) -> None:
    """Make too large a request fail at once. Elsewhere it is stopped as it is being filled."""
    if sys.platform == "linux":
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        hard = resource.getrlimit(resource.RLIMIT_AS)[1]
        if not 0 <= hard < size:
            resource.setrlimit(resource.RLIMIT_AS, (size, hard))


if __name__ == "__main__":
    _limit_memory(int(sys.argv[2]))
    try:
        answer = read(sys.stdin.buffer.read(), int(sys.argv[1]), json.loads(sys.argv[3]))
    except PasswordError:
        answer = {"refused": "is protected by a password. Save a copy without one."}
    sys.stdout.write(json.dumps(answer))
