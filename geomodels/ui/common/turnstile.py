"""Lets runs of pages through one at a time, with those of small tables first.

The interpreter serves one thread at a time anyway. Thirty runs at once would all end late, and
leave a slider's run, which does not queue here, a thirtieth of it.
"""

import bisect
import contextlib
import threading
import time
from collections.abc import Iterator

import streamlit as st

LONGEST_TURN_SECONDS = 1.0
LONGEST_SETBACK_SECONDS = 12.0
_SETBACK_FOR_A_RESULT = 0.012  # seconds
_GLANCE_SECONDS = 0.05
_WAVED, _SETBACK = "turnstile/waved", "turnstile/setback"
_BUSY = 0.2  # of a core


class _Place(threading.Event):
    due = 0.0


_line: list[_Place] = []  # its first has the turn
_lock = threading.Lock()


def wave_through() -> None:
    """In a widget's callback: the run that follows does not queue."""
    st.session_state[_WAVED] = True


def note_table(results: int) -> None:
    """The size of this tab's table, by which its next run is placed in the line."""
    st.session_state[_SETBACK] = min(_SETBACK_FOR_A_RESULT * results, LONGEST_SETBACK_SECONDS)


def admitted() -> contextlib.AbstractContextManager[None]:
    is_waved = st.session_state.pop(_WAVED, False)
    return contextlib.nullcontext() if is_waved else turn(st.session_state.get(_SETBACK, 0.0))


@contextlib.contextmanager
def turn(setback: float = 0.0) -> Iterator[None]:
    """Wait for the runs that came before, and for any that come within ``setback`` seconds after.

    One that is long, or only waits, holds nobody up.
    """
    mine = _Place()
    mine.due = time.monotonic() + setback
    with _lock:
        bisect.insort(_line, mine, lo=min(len(_line), 1), key=lambda place: place.due)
        _line[0].set()
    try:
        _wait(mine)
        yield
    finally:
        _leave(mine)


def _wait(mine: _Place) -> None:
    ahead, since = None, 0.0
    while True:
        start, worked = time.monotonic(), time.process_time()
        if mine.wait(_GLANCE_SECONDS):
            return
        with _lock:
            first = _line[0] if len(_line) > 1 and _line[1] is mine else None
        now = time.monotonic()
        if first is not ahead:
            ahead, since = first, now
        elif first is not None:
            is_idle = time.process_time() - worked < _BUSY * (now - start)
            if is_idle or now - since > LONGEST_TURN_SECONDS:
                _leave(first)


def _leave(place: _Place) -> None:
    with _lock:
        if place in _line:
            _line.remove(place)
        if _line:
            _line[0].set()
