"""Cells as a file holds them, before any is known to be a header."""

import re
from dataclasses import dataclass, field
from functools import partial
from itertools import islice
from operator import ne

from geomodels.datasets.reader import size_limits

Cell = str | float  # a blank is the empty string
Row = tuple[int, list[Cell]]

_NUMBER = re.compile(
    r"\s*[-+−~≈]?\s*\d[\d.,'’ \xa0\u202f\u2009]*+(?:[eE][-+]?\d+)?\s*[%M*]?\s*|\s*[.,]\d+\s*"
)
_is_present = partial(ne, "")  # passes over a sparse row's blanks without running any Python


@dataclass(frozen=True)
class Grid:
    """The rows that hold something, by their number in the file, counted from 1."""

    name: str
    rows: dict[int, list[Cell]]
    delimiter: str = ""
    notes: list[str] = field(default_factory=list)


def is_number(cell: Cell) -> bool:
    return isinstance(cell, float) or (len(cell) < 50 and _NUMBER.fullmatch(cell) is not None)


def filled_cells(row: list[Cell], most: int = 2 * size_limits.MAX_COLUMNS) -> list[Cell]:
    cells = filter(_is_present, row)
    return list(islice((cell for cell in cells if isinstance(cell, float) or cell.strip()), most))


def has_number(row: list[Cell]) -> bool:
    return any(map(is_number, filter(_is_present, row)))


def as_text(cell: Cell) -> str:
    """A cell as it reads, on one line."""
    return f"{cell:.12g}" if isinstance(cell, float) else " ".join(cell.split())


def column_letter(position: int) -> str:
    """A spreadsheet's name for the column at this position, counted from 0."""
    leading, last = divmod(position, 26)
    return (column_letter(leading - 1) if leading else "") + chr(ord("A") + last)
