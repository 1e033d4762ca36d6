"""Names that tell things apart. A menu knows its options only by their labels."""

from collections.abc import Iterable, Mapping
from itertools import chain, count
from typing import TypeVar

Key = TypeVar("Key")


def unused(name: str, taken: Iterable[str]) -> str:
    """``name``, or "name (2)" and so on if it reads the same as one that is taken."""
    used, name = {_as_shown(other) for other in taken}, _as_shown(name)
    options = chain([name], (f"{name} ({number})" for number in count(2)))
    return next(option for option in options if option not in used)


def distinct(names: Mapping[Key, str], reserved: Iterable[str] = ()) -> dict[Key, str]:
    """The first holder of a name keeps it, and later ones get a number that nobody has."""
    labels: dict[Key, str] = {}
    given = set(map(_as_shown, reserved))
    for key, name in names.items():
        shown = _as_shown(name)
        labels[key] = unused(name, [*given, *names.values()]) if shown in given else shown
        given.add(labels[key])
    return labels


def _as_shown(name: str) -> str:
    return " ".join(name.split())
