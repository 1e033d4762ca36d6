"""Files, pasted text and DataFrames as sheets of cells."""

import csv
import io
import math
import os
from collections.abc import Iterator
from datetime import date, time, timedelta
from itertools import islice
from numbers import Real
from pathlib import Path
from typing import IO, Any, TypeAlias

import chardet
import pandas as pd

from geomodels.datasets.reader import size_limits
from geomodels.datasets.reader.files.durations import as_typed
from geomodels.datasets.reader.files.grid import Cell, Grid, is_number
from geomodels.datasets.reader.files.workbook import SIGNATURES, read_workbook
from geomodels.datasets.reader.size_precheck import refuse_oversized
from geomodels.errors import InputError

Source: TypeAlias = str | os.PathLike[str] | bytes | IO[bytes] | pd.DataFrame
ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "cp1252", "gb18030"]
_MAX_LINES = 1_100_000  # a spreadsheet can save every one of its rows, empty or not
_MAX_CELLS_IN_ROW = 16_384  # and every one of its columns


def load(source: Source) -> list[Grid]:
    """The sheets of a source. A string with a line break in it is the table itself."""
    if isinstance(source, pd.DataFrame):
        return [_frame_sheet(source)]
    return load_content(_content(source))


def load_content(raw: bytes | str) -> list[Grid]:
    """The sheets of a file's bytes, or of text, which is never taken for a path."""
    if len(raw) > size_limits.MAX_BYTES:
        raise InputError(f"The file is larger than {size_limits.MAX_BYTES // 2**20} MB, the limit.")
    if isinstance(raw, str):
        return [_text_sheet(raw)]
    if raw.startswith(SIGNATURES):
        refuse_oversized(raw)
        return read_workbook(raw)
    # The first character that tells the encodings apart may be in the last row.
    detected = chardet.detect(raw, include_encodings=ENCODINGS, max_bytes=size_limits.MAX_BYTES)
    if detected["encoding"] is None:
        raise InputError("The file is neither a workbook nor text. Save it as xlsx or UTF-8 CSV.")
    return [_text_sheet(raw.decode(detected["encoding"], "replace"))]


def name_of(source: Source) -> str:
    """The file's name without its folder or ending, if the source has one."""
    path = source if isinstance(source, str | os.PathLike) else getattr(source, "name", "")
    is_name = isinstance(path, os.PathLike) or (isinstance(path, str) and not _is_pasted(path))
    return Path(path).stem if is_name else ""


def _is_pasted(text: str) -> bool:
    return not text or "\n" in text or "\r" in text


def _content(source: Any) -> bytes | str:
    if isinstance(source, bytes | bytearray | memoryview):
        return bytes(source)
    if isinstance(source, str) and _is_pasted(source):
        return source
    try:
        if isinstance(source, str | os.PathLike):
            with Path(source).expanduser().open("rb") as file:
                return file.read(size_limits.MAX_BYTES + 1)
        if hasattr(source, "read"):
            return source.read(size_limits.MAX_BYTES + 1)
    except (OSError, ValueError) as error:
        reason = getattr(error, "strerror", None) or error
        raise InputError(f"Cannot open {str(source)[:200]}: {reason}.") from error
    raise InputError(
        f"Expected a path, a file, bytes, text or a DataFrame, not {type(source).__name__}."
    )


def _text_sheet(text: str) -> Grid:
    text = text.removeprefix("\ufeff").rstrip("\x1a")
    if max(text.count("\n"), text.count("\r")) > _MAX_LINES:
        raise InputError(f"The file has more than {_MAX_LINES:,} lines. {size_limits.TOO_LONG}")
    delimiter = _delimiter(text[:30_000])
    rows: dict[int, list[Cell]] = {}
    number, seen = 0, dict[str, str]()
    try:
        for number, row in enumerate(_split(text, delimiter, strict=True), 1):
            if "".join(row).strip():
                rows[number] = list(map(seen.setdefault, row, row))  # equal cells share one string
                _check_size(len(rows), len(row))
    except csv.Error as error:
        raise InputError(
            f"Row {number + 1} cannot be split into cells ({error}). Look for a stray quote mark."
        ) from error
    return Grid("", rows, delimiter)


def _split(text: str, delimiter: str, strict: bool = False) -> Iterator[list[Any]]:
    lines = io.StringIO(text, newline="")
    return csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=strict)


def _delimiter(sample: str) -> str:
    """The delimiter that sets most numbers apart.

    `csv.Sniffer` looks for rows of equal length, which titles and decimal commas both defeat.
    """

    def numbers(delimiter: str) -> int:
        rows = islice(_split(sample, delimiter), 200)
        return sum(is_number(cell) for row in rows if len(row) > 1 for cell in row)

    best = max("\t;,|", key=numbers)
    return best if numbers(best) * 4 >= numbers(" ") else " "


def _frame_sheet(frame: pd.DataFrame) -> Grid:
    _check_size(*frame.shape)
    if any(name is not None and name not in frame.columns for name in frame.index.names):
        frame = frame.reset_index(allow_duplicates=True)
    levels = [frame.columns.get_level_values(at) for at in range(frame.columns.nlevels)]
    headers = [["" if str(h).startswith("Unnamed: ") else h for h in level] for level in levels]
    rows = ([_cell(value) for value in row] for row in [*headers, *frame.to_numpy(object)])
    return Grid("", {at: row for at, row in enumerate(rows, 1) if row.count("") < len(row)})


def _cell(value: Any) -> Cell:
    if value is None or value is pd.NA or value is pd.NaT:
        return ""
    if isinstance(value, float) or (isinstance(value, Real) and not isinstance(value, bool)):
        number = float(value)
        return number if math.isfinite(number) else "" if math.isnan(number) else str(number)
    if isinstance(value, date | time | timedelta):
        return as_typed(value)
    return str(value)


def _check_size(rows: int, cells: int) -> None:
    if cells > _MAX_CELLS_IN_ROW:
        raise InputError(
            f"A row has {cells:,} cells; the limit is {size_limits.MAX_COLUMNS} columns."
        )
    if rows > size_limits.MAX_ROWS:
        raise InputError(
            f"The table has more than {size_limits.MAX_ROWS:,} rows. {size_limits.TOO_LONG}"
        )
