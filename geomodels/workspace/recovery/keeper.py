"""The thread that checks the workspace for damage and keeps its rolling backup level."""

import contextlib
import logging
import sqlite3
import threading
import time

from geomodels.workspace.database import Store
from geomodels.workspace.items import Index, Key, Row
from geomodels.workspace.recovery.faults import StoreError, is_damage

PAUSE_SECONDS = 3.0
RETRY_SECONDS = 30.0
CHECK_SECONDS = 3600.0
BATCH_BYTES = 4_000_000


class Keeper:
    """It holds the store only to read one item, so no page waits for the backup."""

    def __init__(self, store: Store) -> None:
        self._store, self._backup = store, store.backup
        self._closing = threading.Event()
        self._thread = threading.Thread(target=self._keep, daemon=True)
        self._complaint = ""

    def start(self) -> None:
        self._thread.start()

    def close(self) -> None:
        """Call it once nothing else writes."""
        self._closing.set()
        if self._thread.ident is None:
            return
        self._thread.join()
        if self.step(check=False):
            with contextlib.suppress(OSError):
                self._backup.mark_level()

    def step(self, *, check: bool) -> bool:
        """Copy what has changed; with ``check``, after reading all of both. False if it failed."""
        try:
            if check or not self._backup.knows_what_it_lacks:
                self._compare()
            while self._copy_some():
                pass
        except (StoreError, sqlite3.Error, OSError) as error:
            if is_damage(error):  # of the backup: the store mends its own
                self._backup.knows_what_it_lacks = False
            if str(error) != self._complaint:
                logging.getLogger(__name__).warning("The rolling backup is behind: %s", error)
            self._complaint = str(error)
            return False
        return True

    def _keep(self) -> None:
        pause, next_check = PAUSE_SECONDS, 0.0
        while not self._closing.wait(pause):
            if is_due := time.monotonic() >= next_check:
                next_check = time.monotonic() + CHECK_SECONDS
            pause = PAUSE_SECONDS if self.step(check=is_due) else RETRY_SECONDS

    def _compare(self) -> None:
        """The workspace is read first, so that the backup is untouched if that is damaged."""
        store, backup = self._store, self._backup
        repairs = store.repairs
        for key in store.index():
            store.row(key)
        if (copied := backup.contents()) is None:
            backup.begin_again(keep=False)
            copied = {}
        with store.lock:
            saved = store.index()
            keys = saved.keys() | copied.keys()
            unlike = {key for key in keys if saved.get(key) != copied.get(key)}
            is_foreseen = unlike <= backup.lacking.keys() or store.repairs != repairs
            if backup.knows_what_it_lacks and not is_foreseen:
                if _only_labels_differ(unlike - backup.lacking.keys(), saved, copied):
                    store.mend()
                    return self._compare()
                backup.begin_again(keep=True)  # another workspace has been put in its place
                unlike = set(saved)
            backup.lacking = {key: saved[key][0] if key in saved else None for key in unlike}
            backup.knows_what_it_lacks = True
        return None

    def _copy_some(self) -> bool:
        """Whether there is more to copy."""
        store, backup = self._store, self._backup
        with store.lock:
            keys = sorted(backup.lacking, key=lambda key: backup.lacking[key] is not None)
            backup.in_hand, began = set(keys), time.time()
        rows: dict[Key, Row | None] = {}
        size = 0
        for key in keys:  # deletions first
            rows[key] = row = store.row(key)
            if (size := size + (len(row.content) if row else 0)) > BATCH_BYTES:
                break
        level = backup.write(rows) if rows else []
        with store.lock:
            for key in backup.in_hand.intersection(level):
                del backup.lacking[key]
        if keys and len(level) == len(keys):
            backup.note_level_at(began)
        return len(level) == len(rows) < len(keys)


def _only_labels_differ(keys: set[Key], saved: Index, copied: Index) -> bool:
    """A digest covers only an item's content, so damage to its label shows in no other way."""
    return all(key in saved and key in copied and saved[key][1] == copied[key][1] for key in keys)
