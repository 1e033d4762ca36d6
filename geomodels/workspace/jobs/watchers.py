"""Runs that a page started unasked last only as long as somebody looks at them."""

import threading
import time
from collections.abc import Callable

from geomodels.workspace.database import Item

UNWATCHED_SECONDS = 6.0


class Watchers:
    """Calls ``give_up`` with each run that has not been seen for a while."""

    def __init__(self, lock: threading.RLock, give_up: Callable[[Item], None]) -> None:
        self._lock, self._give_up = lock, give_up
        self._seen: dict[Item, float] = {}
        self._is_watched: dict[Item, Callable[[], bool]] = {}

    def expect(self, item: Item) -> None:
        self._seen[item] = time.monotonic()
        self._check(item)

    def see(self, item: Item) -> None:
        if item in self._seen:
            self._seen[item] = time.monotonic()

    def vouch(self, item: Item, is_watching: Callable[[], bool]) -> None:
        if item in self._seen:
            self._is_watched[item] = is_watching

    def forget(self, item: Item) -> None:
        self._is_watched.pop(item, None)
        self._seen.pop(item, None)

    def _check(self, item: Item) -> None:
        with self._lock:
            if item not in self._seen:
                return
            if item in self._is_watched and self._is_watched[item]():
                self.see(item)
            if (left := self._seen[item] + UNWATCHED_SECONDS - time.monotonic()) <= 0:
                self._give_up(item)
                return
            timer = threading.Timer(left, self._check, [item])
            timer.daemon = True
            timer.start()
