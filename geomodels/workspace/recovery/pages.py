"""Reads the rows of a workspace page by page, for when SQLite will not.

SQLite reaches a row through the file's header and a tree of pages, so one bad page hides many good
ones, and its own salvager is not in Python. The layout is at https://sqlite.org/fileformat2.html.
Deleted rows are not found: no page lists them, and the file keeps no free pages.
"""

import contextlib
import struct
from collections.abc import Iterator
from pathlib import Path
from typing import Any, BinaryIO

from geomodels.workspace.items import Row, is_label

PAGE = 4096  # SQLite's default, which geomodels never changes
_TABLE_LEAF = 13
_INTEGER_BYTES = (0, 1, 2, 3, 4, 6, 8)
_FORMAT_1_COLUMNS = 10
_COLUMNS = 12


def rows_in(path: Path) -> Iterator[tuple[Row, int]]:
    """Each row whose label can be read, and its format. Its content need not be whole."""
    if not path.exists():
        return
    with path.open("rb") as file:
        for number in range(2, -(-path.stat().st_size // PAGE) + 1):  # the first has no items
            page = _page(file, number)
            if page[0] != _TABLE_LEAF:
                continue
            cells = min(int.from_bytes(page[3:5]), PAGE // 4)
            for start in struct.unpack_from(f">{cells}H", page, 8):
                with contextlib.suppress(ValueError, IndexError, struct.error):
                    yield _row(_columns(_record(file, page, start)))


def _page(file: BinaryIO, number: int) -> bytes:
    with contextlib.suppress(OSError):  # a bad sector
        file.seek((number - 1) * PAGE)
        return file.read(PAGE).ljust(PAGE, b"\0")
    return bytes(PAGE)


def _number(raw: bytes, at: int) -> tuple[int, int]:
    """One of seven bits to the byte, and where it ends."""
    value = 0
    for end in range(at, at + 8):
        value = value << 7 | raw[end] & 127
        if raw[end] < 128:
            return value, end + 1
    raise ValueError("too long a number")


def _record(file: BinaryIO, page: bytes, start: int) -> bytes:
    """A long one goes on in a chain of other pages, which is followed as far as it leads."""
    size, at = _number(page, start)
    _, at = _number(page, at)
    most, least, further = PAGE - 35, (PAGE - 12) * 32 // 255 - 23, PAGE - 4
    if size <= most:
        return page[at : at + size]
    here = least + (size - least) % further
    here = here if here <= most else least
    record, seen = bytearray(page[at : at + here]), {0}
    following = int.from_bytes(page[at + here : at + here + 4])
    while len(record) < size and following not in seen:
        seen.add(following)
        page = _page(file, following)
        record += page[4:]
        following = int.from_bytes(page[:4])
    return bytes(record[:size])


def _columns(record: bytes) -> list[Any]:
    body, at = _number(record, 0)
    header_end, columns = body, list[Any]()
    while at < header_end and len(columns) <= _COLUMNS:
        code, at = _number(record, at)
        size = (code - 12) // 2 if code >= 12 else (*_INTEGER_BYTES, 8, 0, 0)[code]
        raw, body = record[body : body + size], body + size
        if code >= 12:
            columns.append(raw.decode() if code % 2 else raw)
        elif code == 7:
            columns.append(struct.unpack(">d", raw)[0])
        else:
            columns.append(code - 8 if code > 7 else int.from_bytes(raw, signed=True))
    return columns


def _row(columns: list[Any]) -> tuple[Row, int]:
    stored_format = 1 if len(columns) == _FORMAT_1_COLUMNS else 2
    if stored_format == 1:
        columns = [*columns[:8], 1, "", *columns[8:]]
    if not is_label(columns[:-2]):
        raise ValueError("not an item")
    return Row.from_columns(tuple(columns)), stored_format
