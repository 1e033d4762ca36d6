"""Everyone's saved work, in one SQLite file. A write happens whole or not at all."""

import contextlib
import sqlite3
import time
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from geomodels.errors import InputError
from geomodels.serialization import unpack
from geomodels.workspace.database_file import DatabaseFile, RepairedError
from geomodels.workspace.items import INSERT, LABEL, WITH_KEY, Index, Item, Key, Row, is_label
from geomodels.workspace.recovery import faults
from geomodels.workspace.recovery.faults import DamageError
from geomodels.workspace.value_cache import ValueCache

__all__ = ["Item", "Store"]


class Store(DatabaseFile):
    """Saved items by owner, kind and id. ``quota`` bounds the bytes of each owner.

    Damage is mended when it is met, and `recovery.report` then says what that cost.
    """

    def __init__(self, home: Path, quota: int | None = None) -> None:
        super().__init__(home)
        self.quota = quota
        self._cache = ValueCache()
        self._staged: dict[Key, Item | None] = {}  # the changes of the open transaction
        self._used: dict[str, int] = {}  # counted once in a transaction, which may be long

    @contextlib.contextmanager
    def transaction(self) -> Iterator[None]:
        """All that is written within is saved, or none of it. Nobody else writes meanwhile."""
        with self.lock:
            if self._is_in_transaction:
                yield
                return
            self._attempt(lambda: self._db.execute("BEGIN IMMEDIATE"), is_write=True)
            self._is_in_transaction, self._staged, self._used = True, {}, {}
            try:
                yield
                self.backup.unmark()
                self._write("COMMIT")
                self.backup.note(self._staged)
            finally:
                self._is_in_transaction = False
                with contextlib.suppress(sqlite3.Error):  # closed, if it could not be mended
                    self._db.rollback()

    def freeing(self, delete: Callable[[], None]) -> None:
        """Run ``delete`` as a transaction that works on a full disk too."""
        with self.lock:
            if self._is_in_transaction:
                return delete()
            return faults.even_if_full(self._db, lambda: self._change(delete))

    def put(self, item: Item, value: Any) -> None:
        """Save or replace an item."""
        row = Row.of(replace(item, created=item.created or time.time()), value)
        assert is_label(row.columns[:-2]), "it would be taken for damage"

        def write() -> None:
            self._check_room(row.item)
            self._write(INSERT, *row.columns)
            self._staged[item.key] = row.item

        self._change(write)

    def get(self, item: Item, default: Any = None) -> Any:
        """An item's value. Equal values are one shared object, so never change what you get."""
        with self.lock:
            if not (rows := self._read(f"SELECT digest, size FROM items {WITH_KEY}", *item.key)):
                return default
            digest, size = rows[0]
            try:
                value = self._cache.find(digest)
            except KeyError:
                if (row := self.row(item.key)) is None:
                    return default
                digest = row.digest  # another, if it had to be rescued
                value = unpack(row.content, f"“{item.name or item.id}”", is_own=True)
            self._cache.keep(digest, value, size)
            return value

    def row(self, key: Key) -> Row | None:
        """An item as it is stored, and known to be whole."""

        def read() -> Row | None:
            found = self._db.execute(f"SELECT * FROM items {WITH_KEY}", key).fetchall()
            row = Row.from_columns(found[0]) if found else None
            if row and not (row.is_whole and _checked(found[0][:-2]).key == key):
                raise DamageError("an item does not match its digest")
            if not row and self.backup.lacking.get(key) and not self._is_in_transaction:
                raise DamageError("an item that has just been saved is missing")
            return row

        return self._attempt(read)

    def index(self) -> Index:
        """The label and digest of everyone's every item."""

        def read() -> Index:
            rows = self._db.execute(f"SELECT {LABEL}, digest FROM items NOT INDEXED").fetchall()
            found = {row[:3]: (_checked(row[:-1]), row[-1]) for row in rows}
            indexed = self._db.execute("SELECT owner, kind, id FROM items ORDER BY 1, 2, 3")
            if len(found) != len(rows) or indexed.fetchall() != sorted(found):
                raise DamageError("the table and its index differ")
            return found

        return self._attempt(read)

    def items(self, **equal: str) -> list[Item]:
        """The items whose fields have these values, oldest first."""
        where = " AND ".join(f"{field} = ?" for field in equal)
        query, values = f"SELECT {LABEL} FROM items WHERE {where}", [*equal.values()]
        found = self._attempt(lambda: [*map(_checked, self._db.execute(query, values).fetchall())])
        return sorted(found, key=lambda item: item.created)

    def used(self, owner: str) -> int:
        return self._read("SELECT TOTAL(size) FROM items WHERE owner = ?", owner)[0][0]

    def rename(self, item: Item, name: str) -> None:
        def write() -> None:
            self._write(f"UPDATE items SET name = ? {WITH_KEY}", name, *item.key)
            for renamed in self.items(owner=item.owner, kind=item.kind, id=item.id):
                self._staged[item.key] = renamed

        self._change(write)

    def hand_over(self, owner: str, heir: str) -> None:
        """Give all of an owner's items to another, who has none."""

        def write() -> None:
            items = self.items(owner=owner)
            self._write("UPDATE items SET owner = ? WHERE owner = ?", heir, owner)
            self._staged |= {item.key: None for item in items}
            self._staged |= {item.key: item for item in self.items(owner=heir)}

        self._change(write)

    def delete(self, item: Item) -> None:
        """Remove an item and, if it is a dataset, all that belongs to it."""
        where = "FROM items WHERE owner = ? AND (kind = ? AND id = ? OR dataset = ?)"
        values = *item.key, item.id if item.kind == "dataset" else None

        def write() -> None:
            keys = self._read(f"SELECT owner, kind, id {where}", *values)
            self._write(f"DELETE {where}", *values)
            self._used.clear()
            self._staged |= dict.fromkeys(keys)

        self.freeing(write)

    def _check_room(self, item: Item) -> None:
        if self.quota is None:
            return
        before = self.items(owner=item.owner, kind=item.kind, id=item.id)
        growth = item.size - sum(earlier.size for earlier in before)
        if item.owner not in self._used:
            self._used[item.owner] = self.used(item.owner)
        if growth > 0 and self._used[item.owner] + growth > self.quota:
            raise InputError(
                f"Not saved: your work fills its {self.quota / 1e6:g} MB. "
                "Delete something on the Saved work page, then try again."
            )
        self._used[item.owner] += growth

    def _change(self, write: Callable[[], None]) -> None:
        """A change that stands alone is made again after a repair."""
        with self.lock:
            if not self._is_in_transaction:
                with contextlib.suppress(RepairedError):
                    with self.transaction():
                        write()
                    return
            with self.transaction():
                write()


def _checked(label: tuple[Any, ...]) -> Item:
    if not is_label(label):
        raise DamageError("an item's label has been overwritten")
    return Item(*label)
