"""The slow parts of a design's page, made once for all who are shown that design."""

from collections.abc import Callable, Hashable
from typing import Any, TypeVar
from weakref import WeakKeyDictionary

from geomodels.design.search_result import Design

Part = TypeVar("Part")
_MOST_PARTS = 20
_PARTS = WeakKeyDictionary[Design, dict[Hashable, Any]]()


def once(found: Design, key: Hashable, make: Callable[[], Part]) -> Part:
    """A design is of one table and one system of units. The ``key`` has all else that counts."""
    parts = _PARTS.setdefault(found, {})
    if key not in parts and len(parts) < _MOST_PARTS:
        parts[key] = make()
    return parts[key] if key in parts else make()
