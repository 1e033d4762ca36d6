"""Makes a sound workspace from what is left of a damaged one, and from its rolling backup."""

import contextlib
import sqlite3
import time
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from geomodels.workspace import migration
from geomodels.workspace.items import INSERT, LABEL, SCHEMA, WITH_KEY, Item, Key, Row
from geomodels.workspace.names import unused
from geomodels.workspace.recovery import report
from geomodels.workspace.recovery.pages import rows_in
from geomodels.workspace.recovery.report import LOST, OLDER, UNSURE, Rescue
from geomodels.workspace.recovery.rolling_backup import RollingBackup

EXAMPLES = ("mortar", "concrete", "slump")  # their first revision is not in the workspace
_SIDE_FILES = ("-journal", "-wal", "-shm")


def rescue(path: Path, backup: RollingBackup) -> Rescue:
    """Replace the closed database at ``path``, which is kept. A failure leaves all as it was."""
    partial = _beside(path, ".partial")
    partial.unlink(missing_ok=True)
    partial.touch(0o600)
    try:
        with contextlib.closing(sqlite3.connect(partial, isolation_level=None)) as database:
            database.executescript(f"{SCHEMA} PRAGMA journal_mode = OFF; BEGIN")
            with backup.lock:
                done = _Rebuilding(database).from_both(path, backup)
            database.execute("COMMIT")
        backup.forget_level()
        partial.replace(_beside(path, ".rescued"))
    finally:
        partial.unlink(missing_ok=True)
    put_in_place(path, done.kept_as)
    return done


def put_in_place(path: Path, kept_as: str = "") -> None:
    """The last step of a rescue, which the next start takes if the server ended before it."""
    if (rescued := _beside(path, ".rescued")).exists():
        kept_as = kept_as or _name_to_keep(path)
        for ending in (*_SIDE_FILES, ""):
            with contextlib.suppress(FileNotFoundError):
                _beside(path, ending).replace(path.with_name(kept_as + ending))
        rescued.replace(path)


def _beside(path: Path, ending: str) -> Path:
    return path.with_name(path.name + ending)


def _name_to_keep(path: Path) -> str:
    name = f"{path.name}.damaged-{time.strftime('%Y-%m-%d-%H%M%S')}"
    return unused(name, (other.name for other in path.parent.iterdir()))


class _Rebuilding:
    """Rows go straight into the new database, so only one is in memory at a time."""

    def __init__(self, database: sqlite3.Connection) -> None:
        self.database = database
        self.labels: dict[Key, Item] = {}  # of all that is known to have been there
        self.digests: dict[Key, str] = {}  # of what the damaged file held, readable or not
        self.whole: dict[Key, str] = {}  # the digests of what was taken from it
        self.kept: set[Key] = set()
        self.fates: dict[Key, str] = {}

    def from_both(self, path: Path, backup: RollingBackup) -> Rescue:
        copied = backup.contents() if backup.path.exists() else None
        is_known = copied is not None and backup.knows_what_it_lacks
        self._take_damaged(path)
        self._notice_old_states(backup.lacking)
        self._take_backup(backup.path, backup.lacking, is_known)
        is_known &= all(
            key in backup.lacking or (copied and key in copied and copied[key][1] == digest)
            for key, digest in self.whole.items()
            if key in self.kept
        )  # or the damaged file is not the one that the backup followed
        self.labels |= {key: item for key, item in backup.lacking.items() if item}
        self.fates |= dict.fromkeys(self.labels.keys() - self.kept, LOST)
        self._mend_datasets()
        kept_as = _name_to_keep(path) if path.exists() else ""
        done = Rescue(time.time(), kept_as, None if copied is None else backup.level_at(), is_known)
        for row in report.report_rows(done, self.fates, self.labels):
            self.database.execute(INSERT, row.columns)
        return done

    def _take_damaged(self, path: Path) -> None:
        formats = set()
        for row, stored_format in rows_in(path):
            formats.add(stored_format)
            if row.item.key not in self.kept:
                self.labels[row.item.key], self.digests[row.item.key] = row.item, row.digest
                if row.is_whole:
                    self._keep(row)
                    self.whole[row.item.key] = row.digest
        if formats == {1}:
            migration.convert(self.database)
            converted = self.database.execute(f"SELECT {LABEL} FROM items")
            items = {item.key: item for item in (Item(*label) for label in converted)}
            self.labels |= items
            self.kept = set(items)

    def _notice_old_states(self, lacking: Mapping[Key, Item | None]) -> None:
        """A page that missed a write, or an older copy of the file, has items that look whole."""
        for key in self.kept & lacking.keys():
            found, latest = self.labels[key], lacking[key]
            if latest is None:
                self._lose(key)
                del self.labels[key], self.fates[key]
            elif found != latest:
                self.fates[key] = OLDER

    def _take_backup(self, path: Path, lacking: Mapping[Key, Item | None], is_known: bool) -> None:
        unmatched, dates = self.labels.keys() - lacking.keys(), set()
        for row, _ in rows_in(path):
            key = row.item.key
            unmatched.discard(key)
            dates.add(row.item.created)
            is_current = is_known and key not in lacking
            if key in lacking and lacking[key] is None:
                continue  # it has been deleted
            if key in self.kept and not is_current:
                continue
            if is_current or key not in self.labels:
                self.labels[key] = row.item
            if not row.is_whole:
                continue
            if self.digests.get(key) == row.digest and not is_current:
                row = row._replace(item=self.labels[key])  # under its latest name
            elif not is_current:
                self.fates[key] = OLDER if key in lacking or key in self.digests else UNSURE
            self._keep(row)
        for key in unmatched if is_known else ():
            if key not in self.kept or self.labels[key].created in dates:  # its key is garbled
                self._lose(key)
                del self.labels[key], self.fates[key]

    def _mend_datasets(self) -> None:
        """A revision needs its origin, and a dataset needs its label and its current revision."""
        parts: dict[Key, list[Item]] = {}
        for item in self.labels.values():
            if dataset := item.id if item.kind == "dataset" else item.dataset:
                parts.setdefault((item.owner, "dataset", dataset), []).append(item)
        for key, items in parts.items():
            whole = {1} if key[2] in EXAMPLES else set()
            for item in items:
                if item.kind == "revision" and item.key in self.kept:
                    if item.revision == 1 or (item.owner, "origin", item.id) in self.kept:
                        whole.add(item.revision)
                    else:  # without it, pins and added results would be read in the wrong terms
                        self._lose(item.key)
            self._mend_label(key, whole, newest=max(item.revision for item in items))

    def _mend_label(self, key: Key, whole: set[int], newest: int) -> None:
        label = self.labels.get(key)
        if not whole:
            self.labels.setdefault(key, Item(*key))
            self._lose(key)
            return
        if label is None and key[2] in EXAMPLES and whole == {1}:
            return
        if label and label.revision in whole and key in self.kept:
            return
        label = self.labels[key] = label or Item(*key, name="Rescued dataset", revision=max(whole))
        self.fates.pop(key, None)
        if label.revision not in whole:
            earlier = (number for number in whole if number < label.revision)  # not an undone one
            label = self.labels[key] = replace(label, revision=max(earlier, default=min(whole)))
            self.fates[key] = OLDER
        elif not label.created:
            self.fates[key] = OLDER
        self._keep(Row.of(replace(label, created=label.created or time.time()), {"newest": newest}))

    def _keep(self, row: Row) -> None:
        self.database.execute(INSERT, row.columns)
        self.kept.add(row.item.key)

    def _lose(self, key: Key) -> None:
        self.database.execute(f"DELETE FROM items {WITH_KEY}", key)
        self.kept.discard(key)
        self.fates[key] = LOST
