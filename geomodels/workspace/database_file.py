"""The workspace's SQLite file: made, opened, converted, and mended when damage is met."""

import logging
import sqlite3
import threading
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

from geomodels.errors import InputError
from geomodels.workspace.items import FORMAT, create
from geomodels.workspace.migration import migrate
from geomodels.workspace.recovery import faults, rescue
from geomodels.workspace.recovery.faults import FAULTS, DamageError, StoreError
from geomodels.workspace.recovery.rolling_backup import RollingBackup

LOCK_SECONDS = 1.0
_LAST_FORMAT = 999  # a higher number is from no newer geomodels, but from damage
Found = TypeVar("Found")


class RepairedError(StoreError):
    """Damage was found and mended in the middle of a transaction."""


class DatabaseFile:
    """Every statement passes `_attempt`, which mends damage and words any other fault."""

    def __init__(self, home: Path) -> None:
        self.repairs = 0
        self.lock = threading.RLock()
        self.path = home / "workspace.sqlite"
        self._is_in_transaction = False
        self._failure = ""  # why a repair failed, after which nothing is read or written
        self._db = sqlite3.connect(":memory:", check_same_thread=False)
        try:
            home.mkdir(parents=True, exist_ok=True, mode=0o700)
            self.backup = RollingBackup(self.path)
            rescue.put_in_place(self.path)
            self._open()
        except (OSError, *FAULTS) as error:
            if faults.is_damage(error):
                self.mend()
                return
            cause = "another program has locked it" if faults.is_lock(error) else error
            raise InputError(f"Saved work in {self.path} cannot be opened: {cause}.") from error

    def close(self) -> None:
        with self.lock:
            self._db.close()

    def mend(self) -> None:
        self._db.close()
        self.repairs += 1
        try:
            done = rescue.rescue(self.path, self.backup)
            self._open()
        except (OSError, *FAULTS) as error:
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

    def _open(self) -> None:
        if not self.path.exists():
            if self.backup.path.exists():
                raise DamageError("it is missing")
            create(self.path)
        self._db = sqlite3.connect(
            self.path, timeout=LOCK_SECONDS, check_same_thread=False, isolation_level=None
        )
        try:
            self._check_and_convert()
        except BaseException:
            self._db.close()  # Windows lets nobody move or replace a file that is open
            raise

    def _check_and_convert(self) -> None:
        version = self._db.execute("PRAGMA user_version").fetchone()[0]
        if not 1 <= version <= _LAST_FORMAT:
            raise DamageError("it is empty, or its header has been overwritten")
        if version > FORMAT:
            raise InputError(f"{self.path} was saved by a newer geomodels. Upgrade to open it.")
        self._db.execute("SELECT 1 FROM items LIMIT 1").fetchall()
        # A log that is damaged drops commits unnoticed, and a database viewer may have chosen one.
        self._db.execute("PRAGMA journal_mode = DELETE")
        if version == 1:
            migrate(self._db, self.path)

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
            except FAULTS as error:
                if not faults.is_damage(error):
                    raise faults.refusal(error, is_write) from error
            self.mend()
            if self._is_in_transaction:
                raise RepairedError(
                    "Not saved: the saved work was found damaged, and has been repaired. Try again."
                )
            try:
                return action()
            except FAULTS as error:
                raise faults.refusal(error, is_write) from error
