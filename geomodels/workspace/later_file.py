"""A later copy of a dataset's file: what differs in it, and the corrections that carry over."""

from collections import defaultdict
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
from scipy.optimize import linear_sum_assignment

from geomodels.datasets.reader.files.grid import Cell, as_text
from geomodels.datasets.reader.stored_choices import with_current_headers
from geomodels.datasets.reader.tables.table import Table
from geomodels.datasets.reader.values.parse_cell import read_cell
from geomodels.datasets.upload import Upload

ALIKE = 0.6  # of the cells that tell rows apart, for an edited row to be the same row
_MOST_COMPARED = 2000  # rows that are not the same in both files


@dataclass(frozen=True, eq=False)
class Comparison:
    """Two tables, and for each row of the ``old`` that is in the ``new``, its position there."""

    old: Table
    new: Table
    moved: dict[int, int]

    @classmethod
    def of(cls, old: Table, new: Table) -> "Comparison":
        shared = [name for name in old.headings if name in new.headings]
        return cls(old, new, _matched(_plain(old, shared), _plain(new, shared)) if shared else {})

    @property
    def intact(self) -> float:
        """The share of the old rows that are there with no change but for blanks filled in."""
        if sum(name in self.new.headings for name in self.old.headings) < 0.8 * len(
            self.old.headings
        ):
            return 0.0
        edited = {at for at, name, _ in self._edits() if self.old.cells[name].iat[at] != ""}
        return (len(self.moved) - len(edited)) / len(self.old.cells)

    def differences(self) -> pd.DataFrame:
        """Each added, changed and removed thing. Rows are numbered as in the file that has them."""
        old, new, kept = self.old.cells, self.new.cells, set(self.moved.values())
        found = [("Column added", "", name, "", "") for name in new if name not in old]
        found += [("Column removed", "", name, "", "") for name in old if name not in new]
        found += [
            ("Row added", str(new.index[at]), "", "", _line(new, at))
            for at in range(len(new))
            if at not in kept
        ]
        for at, name, to in self._edits():
            was, now = as_text(old[name].iat[at]), as_text(new[name].iat[to])
            found.append(
                (f"Cell {'changed' if was else 'filled'}", str(new.index[to]), name, was, now)
            )
        found += [
            ("Row removed", str(old.index[at]), "", _line(old, at), "")
            for at in range(len(old))
            if at not in self.moved
        ]
        return pd.DataFrame(found, columns=["What", "Row", "Column", "Was", "Now"])

    def cells(self, corrections: dict[tuple[Any, str], Any]) -> dict[tuple[Any, str], Any]:
        """The corrections, at their rows' new numbers. A cell that the file now changes is its."""
        edited = {(at, name) for at, name, _ in self._edits()}
        return {
            (self.new.cells.index[self.moved[at]], name): value
            for (row, name), value in corrections.items()
            for at in np.flatnonzero(self.old.cells.index == row).tolist()
            if at in self.moved and name in self.new.headings and (at, name) not in edited
        }

    def _edits(self) -> list[tuple[int, str, int]]:
        shared = [name for name in self.old.headings if name in self.new.headings]
        here, there = list(self.moved), list(self.moved.values())
        differs = _plain(self.old, shared)[here] != _plain(self.new, shared)[there]
        return [(here[row], shared[column], there[row]) for row, column in np.argwhere(differs)]


def is_intact_in(old: Table, new: Table, share: float) -> bool:
    """Whether `Comparison.intact` reaches ``share``. A column or two show most tables to differ."""
    may_be_there = np.ones(len(old.cells), bool)
    for name in [name for name in old.headings if name in new.headings]:
        was, now = (_plain(table, [name])[:, 0] for table in (old, new))
        may_be_there &= pd.Index(was, object).isin({*now, ""})
        if may_be_there.mean() < share:
            return False
    return Comparison.of(old, new).intact >= share


def on_same_sheet(old: Upload, new: Upload) -> Upload:
    """``new``, such that its table is chosen as that of ``old`` was."""
    sheet = old.sheet if old.sheet and len(new.tables()) > 1 else None
    target = {key: chosen for key, chosen in old.choices.items() if key == "target"}
    return replace(new, sheet=sheet, choices=new.choices | target)


def with_corrections(old: Upload, new: Upload) -> Upload:
    """``new`` with all that was said of ``old``: its answers, its cells and the age to keep."""
    new, before = replace(with_answers(old, new), age=old.age), old.table()
    if cells := with_current_headers(old.choices, before)[0].get("cells"):
        return new.choosing(cells=Comparison.of(before, new.table()).cells(cells))
    return new


def with_answers(old: Upload, new: Upload) -> Upload:
    """``new`` with what was said of the columns of ``old``. A new one is read as it would be."""
    new = on_same_sheet(old, new)
    before, table = old.table(), new.table()
    answers = {key: chosen for key, chosen in old.choices.items() if key != "cells"}
    answers = with_current_headers(with_current_headers(answers, before)[0], table)[0]
    choices = new.choosing(**answers).choices
    listed = [key for key in ("strength", "inputs") if isinstance(choices.get(key), list)]
    if listed and (added := [name for name in table.headings if name not in before.headings]):
        unlisted = {key: chosen for key, chosen in choices.items() if key not in listed}
        fields = replace(new, choices=unlisted).read().fields
        more = {
            "strength": [name for name in added if fields[name].role == "strength"],
            "inputs": [name for name in added if fields[name].is_input],
        }
        choices |= {key: choices[key] + more[key] for key in listed}
    return replace(new, choices=choices)


def _plain(table: Table, names: list[str]) -> np.ndarray:
    """Cells as text in which 40, "40.0" and "40,0" are one."""

    def plain(cell: Cell) -> str:
        typed = read_cell(cell)
        return f"{typed.value:.10g}{typed.unit}" if typed.kind == "number" else as_text(cell)

    cells = table.cells[names].to_numpy(object)
    codes, distinct = pd.factorize(cells.ravel())
    return np.array([plain(cell) for cell in distinct], object)[codes].reshape(cells.shape)


def _matched(old: np.ndarray, new: np.ndarray) -> dict[int, int]:
    """Rows that are the same are paired first, and the rest by how much they have in common."""
    free = defaultdict(list)
    for at in reversed(range(len(new))):
        free[tuple(new[at])].append(at)
    moved = {at: free[tuple(row)].pop() for at, row in enumerate(old) if free[tuple(row)]}
    here = [at for at in range(len(old)) if at not in moved][:_MOST_COMPARED]
    there = sorted(at for rest in free.values() for at in rest)[:_MOST_COMPARED]
    if here and there:
        telling = (old != old[0]).any(axis=0) | (len(old) == 1)
        same, filled = np.zeros((len(here), len(there))), np.zeros((len(here), 1))
        for was, now in zip(old[here].T[telling], new[there].T[telling], strict=True):
            codes = pd.factorize(np.concatenate([was, now]))[0]
            same += (codes[: len(was), None] == codes[len(was) :]) & (was != "")[:, None]
            filled += (was != "")[:, None]
        shares = same / np.maximum(filled, 1)
        pairs = zip(*linear_sum_assignment(shares, maximize=True), strict=True)
        moved |= {here[a]: there[b] for a, b in pairs if shares[a, b] >= ALIKE}
    return dict(sorted(moved.items()))


def _line(cells: pd.DataFrame, at: int) -> str:
    return ", ".join(filter(None, map(as_text, cells.iloc[at])))
