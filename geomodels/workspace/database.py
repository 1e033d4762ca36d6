"""Everyone's saved work, in one SQLite file. A write happens whole or not at all."""

import contextlib
import logging
import sqlite3
import threading
import time
from collections import OrderedDict
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeVar
from weakref import WeakValueDictionary

from geomodels.errors import InputError
from geomodels.serialization import unpack
from geomodels.workspace.items import (
    FORMAT,
    INSERT,
    LABEL,
    SCHEMA,
    WITH_KEY,
    Index,
    Item,
    Key,
    Row,
    is_label,
)
from geomodels.workspace.migration import migrate
from geomodels.workspace.recovery import faults, rescue
from geomodels.workspace.recovery.faults import DamageError, StoreError
from geomodels.workspace.recovery.rolling_backup import RollingBackup

__all__ = ["Item", "Store"]

CACHED_BYTES = 100_000_000
CACHE_ENTRY_BYTES = 500_000  # charged on top of the stored size, for what a model builds in use
LOCK_SECONDS = 1.0
_FAULTS = (sqlite3.Error, UnicodeDecodeError)  # the second where an error quotes damaged text
Found = TypeVar("Found")


class _InterruptedError(StoreError):
    """Damage was found and mended in the middle of a transaction."""


class Store:
    """Saved items by owner, kind and id. ``quota`` bounds the bytes of each owner.

    Damage is mended when it is met, and `recovery.report` then says what that cost.
    """

    def __init__(self, home: Path, quota: int | None = None) -> None:
        self.quota, self.repairs = quota, 0
        self.lock = threading.RLock()
        self.path = home / "workspace.sqlite"
        self._cache: OrderedDict[str, tuple[Any, int]] = OrderedDict()
        # What has left the cache but is still in use must not be unpacked into a second copy.
        self._alive: WeakValueDictionary[str, Any] = WeakValueDictionary()
        self._staged: dict[Key, Item | None] | None = None  # the changes of the open transaction
        self._used: dict[str, int] = {}  # counted once in a transaction, which may be long
        self._failure = ""  # why a repair failed, after which nothing is read or written
        self._db = sqlite3.connect(":memory:", check_same_thread=False)
        try:
            home.mkdir(parents=True, exist_ok=True, mode=0o700)
            self.backup = RollingBackup(self.path)
            rescue.put_in_place(self.path)
            self._open()
        except (OSError, *_FAULTS) as error:
            if faults.is_damage(error):
                self.mend()
                return
            cause = "another program has locked it" if faults.is_lock(error) else error
            raise InputError(f"Saved work in {self.path} cannot be opened: {cause}.") from error

    @contextlib.contextmanager
    def transaction(self) -> Iterator[None]:
        """All that is written within is saved, or none of it. Nobody else writes meanwhile."""
        with self.lock:
            if self._staged is not None:
                yield
                return
            self._attempt(lambda: self._db.execute("BEGIN IMMEDIATE"), is_write=True)
            self._staged, self._used = {}, {}
            try:
                yield
                self.backup.unmark()
                self._write("COMMIT")
                self.backup.note(self._staged)
            finally:
                self._staged = None
                with contextlib.suppress(sqlite3.Error):  # closed, if it could not be mended
                    self._db.rollback()

    def freeing(self, delete: Callable[[], None]) -> None:
        """Run ``delete`` as a transaction that works on a full disk too."""
        with self.lock:
            if self._staged is not None:
                return delete()
            return faults.even_if_full(self._db, lambda: self._change(delete))

    def put(self, item: Item, value: Any) -> None:
        """Save or replace an item."""
        row = Row.of(replace(item, created=item.created or time.time()), value)
        assert is_label(row.columns[:-2]), "it would be taken for damage"

        def write() -> None:
            self._check_room(row.item)
            self._write(INSERT, *row.columns)
            self._stage(item.key, row.item)

        self._change(write)

    def get(self, item: Item, default: Any = None) -> Any:
        """An item's value. Equal values are one shared object, so never change what you get."""
        with self.lock:
            if not (rows := self._read(f"SELECT digest, size FROM items {WITH_KEY}", *item.key)):
                return default
            digest, size = rows[0]
            if digest not in self._cache:
                if (value := self._alive.get(digest)) is None:
                    if (row := self.row(item.key)) is None:
                        return default
                    digest = row.digest  # another, if it had to be rescued
                    value = unpack(row.content, f"“{item.name or item.id}”", is_own=True)
                    with contextlib.suppress(TypeError):  # a plain value has no weak reference
                        self._alive[digest] = value
                self._cache[digest] = value, size + CACHE_ENTRY_BYTES
            self._cache.move_to_end(digest)
            while sum(size for _, size in list(self._cache.values())[:-1]) > CACHED_BYTES:
                self._cache.popitem(last=False)
            return self._cache[digest][0]

    def row(self, key: Key) -> Row | None:
        """An item as it is stored, and known to be whole."""

        def read() -> Row | None:
            found = self._db.execute(f"SELECT * FROM items {WITH_KEY}", key).fetchall()
            row = Row.from_columns(found[0]) if found else None
            if row and not (row.is_whole and _checked(found[0][:-2]).key == key):
                raise DamageError("an item does not match its digest")
            if not row and self.backup.lacking.get(key) and self._staged is None:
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
                self._stage(item.key, renamed)

        self._change(write)

    def delete(self, item: Item) -> None:
        """Remove an item and, if it is a dataset, all that belongs to it."""
        where = "FROM items WHERE owner = ? AND (kind = ? AND id = ? OR dataset = ?)"
        values = *item.key, item.id if item.kind == "dataset" else None

        def write() -> None:
            keys = self._read(f"SELECT owner, kind, id {where}", *values)
            self._write(f"DELETE {where}", *values)
            self._used.clear()
            for key in keys:
                self._stage(key, None)

        self.freeing(write)

    def close(self) -> None:
        with self.lock:
            self._db.close()

    def _open(self) -> None:
        if not self.path.exists():
            if self.backup.path.exists():
                raise DamageError("it is missing")
            _create(self.path)
        self._db = sqlite3.connect(
            self.path, timeout=LOCK_SECONDS, check_same_thread=False, isolation_level=None
        )
        version = self._db.execute("PRAGMA user_version").fetchone()[0]
        if version > FORMAT:
            raise InputError(f"{self.path} was saved by a newer geomodels. Upgrade to open it.")
        if version < 1:
            raise DamageError("it is empty")
        self._db.execute("SELECT 1 FROM items LIMIT 1").fetchall()
        # A log that is damaged drops commits unnoticed, and a database viewer may have chosen one.
        self._db.execute("PRAGMA journal_mode = DELETE")
        if version == 1:
            migrate(self._db, self.path)

    def mend(self) -> None:
        self._db.close()
        self.repairs += 1
        try:
            done = rescue.rescue(self.path, self.backup)
            self._open()
        except (OSError, *_FAULTS) as error:
            self._failure = (
                f"{self.path.name} is damaged, and could not be repaired ({error}). It is kept as "
                "it is. If the disk is full, free some space; then start geomodels again."
            )
            raise StoreError(self._failure) from error
        kept = f"The damaged file is kept as {done.kept_as}. " if done.kept_as else ""
        logging.getLogger(__name__).warning(
            "%s was damaged or missing, and has been repaired. %sThe dashboard tells each person "
            "what became of their work.",
            *(self.path, kept),
        )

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

    def _stage(self, key: Key, item: Item | None) -> None:
        assert self._staged is not None
        self._staged[key] = item

    def _change(self, write: Callable[[], None]) -> None:
        """A change that stands alone is made again after a repair."""
        with self.lock:
            if self._staged is None:
                with contextlib.suppress(_InterruptedError):
                    with self.transaction():
                        write()
                    return
            with self.transaction():
                write()

    def _read(self, query: str, *values: Any) -> list[Any]:
        return self._attempt(lambda: self._db.execute(query, values).fetchall())

    def _write(self, statement: str, *values: Any) -> None:
        def write() -> None:
            if not self._db.in_transaction:  # SQLite gave it up, at a fault that was passed over
                raise StoreError("Not saved: an earlier part of this change failed. Try again.")
            self._db.execute(statement, values)

        self._attempt(write, is_write=True)

    def _attempt(self, action: Callable[[], Found], *, is_write: bool = False) -> Found:
        with self.lock:
            if self._failure:
                raise StoreError(self._failure)
            try:
                return action()
            except _FAULTS as error:
                if not faults.is_damage(error):
                    raise faults.refusal(error, is_write) from error
            self.mend()
            if self._staged is not None:
                raise _InterruptedError(
                    "Not saved: the saved work was found damaged, and has been repaired. Try again."
                )
            try:
                return action()
            except _FAULTS as error:
                raise faults.refusal(error, is_write) from error


def _checked(label: tuple[Any, ...]) -> Item:
    if not is_label(label):
        raise DamageError("an item's label has been overwritten")
    return Item(*label)


def _create(path: Path) -> None:
    """It gets its name only once it is whole, so a workspace that is empty has been damaged."""
    partial = path.with_name(f"{path.name}.partial")
    partial.unlink(missing_ok=True)
    partial.touch(0o600)  # SQLite would let everyone read a new file
    with contextlib.closing(sqlite3.connect(partial)) as database:
        database.executescript(SCHEMA)
    partial.replace(path)
