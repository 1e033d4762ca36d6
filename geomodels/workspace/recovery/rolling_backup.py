"""A second database that follows the workspace item by item, a moment behind."""

import contextlib
import shutil
import sqlite3
import threading
import time
from collections.abc import Iterator, Mapping
from pathlib import Path

from geomodels.workspace.items import INSERT, LABEL, WITH_KEY, Index, Item, Key, Row, create
from geomodels.workspace.recovery.faults import FAULTS, even_if_full, is_damage

_SECONDS = 10  # the unit of the date in its header, which has room for 31 bits
SPARE_BYTES = 50_000_000  # the last of a disk is left for the work itself


class RollingBackup:
    """It is given only rows that match their digests, so damage never reaches it.

    Attributes
    ----------
    lacking : dict
        The items that have changed since they were copied; None for one that has been deleted.
    in_hand : set
        The keys of those that are being copied, and have not changed again meanwhile.
    knows_what_it_lacks : bool
        False after a crash, until it has been compared with the workspace. An orderly stop leaves
        a mark, and the first change after that removes it.
    """

    def __init__(self, workspace: Path) -> None:
        self.path = workspace.with_name(f"{workspace.name}.backup")
        self._mark = workspace.with_name(f"{workspace.name}.backup-is-level")
        self.lock = threading.RLock()
        self.lacking: dict[Key, Item | None] = {}
        self.in_hand: set[Key] = set()
        self.knows_what_it_lacks = self._is_marked = self._mark.exists()

    def note(self, changes: Mapping[Key, Item | None]) -> None:
        self.lacking |= changes
        self.in_hand -= changes.keys()

    def mark_level(self) -> None:
        if self.knows_what_it_lacks and not self.lacking:
            self._mark.touch(0o600)
            self._is_marked = True

    def unmark(self) -> None:
        """The workspace is about to change."""
        if self._is_marked:
            self._mark.unlink(missing_ok=True)
            self._is_marked = False

    def forget_level(self) -> None:
        self.unmark()
        self.lacking, self.in_hand, self.knows_what_it_lacks = {}, set(), False

    def level_at(self) -> float | None:
        """When it last held everything, as far as that was noted."""
        with self._opened() as database:
            return database.execute("PRAGMA application_id").fetchone()[0] * _SECONDS or None

    def note_level_at(self, when: float) -> None:
        with self._opened() as database:
            database.execute(f"PRAGMA application_id = {int(when) // _SECONDS}")

    def contents(self) -> Index | None:
        """The label and digest of each item; None if it is damaged."""
        try:
            with self._opened() as database:
                if database.execute("PRAGMA integrity_check(1)").fetchone() != ("ok",):
                    return None
                found = {}
                for columns in database.execute(f"SELECT {LABEL}, digest, content FROM items"):
                    if not (row := Row.from_columns(columns)).is_whole:
                        return None
                    found[row.item.key] = row.item, row.digest
                return found
        except FAULTS as error:
            if is_damage(error):
                return None
            raise

    def begin_again(self, *, keep: bool) -> str:
        """Gives the name under which the old one is kept, if it is."""
        kept = self.path.with_name(f"{self.path.name}-{time.strftime('%Y-%m-%d-%H%M%S')}")
        with self.lock:
            self.knows_what_it_lacks = False
            self.unmark()
            if keep:
                self.path.replace(kept)
            self.path.unlink(missing_ok=True)
        return kept.name

    def room(self) -> int:
        """How many bytes of items can be added. They take as many again in the journal."""
        return max(0, (shutil.disk_usage(self.path.parent).free - SPARE_BYTES) // 2)

    def write(self, rows: Mapping[Key, Row | None]) -> None:
        """An item that is None is deleted, on a full disk too."""
        deleted = [key for key, row in rows.items() if row is None]
        saved = [row for row in rows.values() if row]
        with self._opened() as database:

            def delete() -> None:
                with database:
                    database.executemany(f"DELETE FROM items {WITH_KEY}", deleted)

            even_if_full(database, delete)
            with database:
                database.executemany(INSERT, (row.columns for row in saved))

    @contextlib.contextmanager
    def _opened(self) -> Iterator[sqlite3.Connection]:
        with self.lock:
            if not self.path.exists():
                self.begin_again(keep=False)
                create(self.path)
            with contextlib.closing(sqlite3.connect(self.path, timeout=1)) as database:
                yield database
