"""The libraries that have no build for some computers, and what to say where one is missing."""

from importlib.util import find_spec
from typing import Literal

from geomodels.errors import LibraryError

Library = Literal["tensorflow", "numba"]

_WITHOUT: dict[Library, str] = {
    "tensorflow": (
        "The CNN cannot be trained here, because TensorFlow is not installed. It has no build for "
        "Intel Macs, Windows on ARM or Python 3.15. A saved CNN still predicts."
    ),
    "numba": (
        "GA-SVR cannot be trained here, because Numba is not installed. On an Intel Mac it needs "
        "Python 3.13 or earlier. A saved GA-SVR still predicts."
    ),
}


def missing(library: Library) -> str:
    """What is off for want of this library, and why; empty if it is installed. Loads nothing."""
    return "" if find_spec(library) else _WITHOUT[library]


def require(library: Library) -> None:
    if reason := missing(library):
        raise LibraryError(reason)
