"""Saved values that have been unpacked, by the digest of their bytes."""

import contextlib
from collections import OrderedDict
from typing import Any
from weakref import WeakValueDictionary

CACHED_BYTES = 100_000_000
ENTRY_BYTES = 500_000  # charged on top of the stored size, for what a model builds in use


class ValueCache:
    """It holds the latest that were used, and finds any other for as long as that is in use."""

    def __init__(self) -> None:
        self.latest: OrderedDict[str, tuple[Any, int]] = OrderedDict()
        self._in_use: WeakValueDictionary[str, Any] = WeakValueDictionary()

    def find(self, digest: str) -> Any:
        """Raises KeyError if it has to be unpacked."""
        return self.latest[digest][0] if digest in self.latest else self._in_use[digest]

    def keep(self, digest: str, value: Any, size: int) -> None:
        with contextlib.suppress(TypeError):  # a plain value has no weak reference
            self._in_use[digest] = value
        self.latest[digest] = value, size + ENTRY_BYTES
        self.latest.move_to_end(digest)
        while sum(size for _, size in list(self.latest.values())[:-1]) > CACHED_BYTES:
            self.latest.popitem(last=False)
