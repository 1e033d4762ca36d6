"""The thread that checks the workspace for damage and keeps its rolling backup level."""

import contextlib
import logging
import threading
import time

from geomodels.workspace.database import Store
from geomodels.workspace.items import Index, Key, Row
from geomodels.workspace.recovery.faults import FAULTS, StoreError, is_damage

PAUSE_SECONDS = 3.0
RETRY_SECONDS = 30.0  # where the next try begins by reading both files through
CHECK_SECONDS = 3600.0
CLOSING_SECONDS = 3.0  # what is not copied by then is copied after the next start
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
        self._thread.join(CLOSING_SECONDS)
        with self._store.lock, contextlib.suppress(OSError):
            self._backup.mark_level()

    def step(self, *, check: bool) -> None:
        """Copy what has changed; with ``check``, after reading all of both."""
        try:
            if check or not self._backup.knows_what_it_lacks:
                self._compare()
            while self._copy_some():
                pass
        except (StoreError, OSError, *FAULTS) as error:
            if is_damage(error):  # of the backup: the store mends its own
                self._backup.knows_what_it_lacks = False
            if str(error) != self._complaint:
                logging.getLogger(__name__).warning("The rolling backup is behind: %s", error)
            self._complaint = str(error)

    def _keep(self) -> None:
        pause, next_check = PAUSE_SECONDS, 0.0
        while not self._closing.wait(pause):
            if is_due := time.monotonic() >= next_check:
                next_check = time.monotonic() + CHECK_SECONDS
            self.step(check=is_due)
            pause = PAUSE_SECONDS if self._backup.knows_what_it_lacks else RETRY_SECONDS
        self.step(check=False)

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
                kept_as = backup.begin_again(keep=True)
                logging.getLogger(__name__).warning(
                    "%s is not the workspace that was here before, whose backup is kept as %s.",
                    *(store.path, kept_as),
                )
                unlike = set(saved)
            backup.lacking = {key: saved[key][0] if key in saved else None for key in unlike}
            backup.knows_what_it_lacks = True
        return None

    def _copy_some(self) -> bool:
        """Whether there may be more to copy. Deletions go first, and need no room."""
        store, backup = self._store, self._backup
        with store.lock:
            sizes = {key: item.size if item else 0 for key, item in backup.lacking.items()}
            backup.in_hand, began = set(sizes), time.time()
        if not sizes:
            return False
        rows: dict[Key, Row | None] = {}
        size, room = 0, backup.room()
        for key in sorted(sizes, key=sizes.__getitem__):
            if size > BATCH_BYTES or (size := size + sizes[key]) > room:
                break
            rows[key] = store.row(key)
        if not rows:
            raise OSError("the disk is nearly full.")
        backup.write(rows)
        with store.lock:
            for key in backup.in_hand.intersection(rows):
                del backup.lacking[key]
        if len(rows) == len(sizes) and backup.knows_what_it_lacks:
            backup.note_level_at(began)
        return len(rows) < len(sizes)


def _only_labels_differ(keys: set[Key], saved: Index, copied: Index) -> bool:
    """A digest covers only an item's content, so damage to its label shows in no other way."""
    return all(key in saved and key in copied and saved[key][1] == copied[key][1] for key in keys)
