"""Lets runs of pages through one at a time, in the order of their coming.

The interpreter serves one thread at a time anyway. Thirty runs at once would all end late, and
leave a slider's run, which does not queue here, a thirtieth of it.
"""

import contextlib
import threading
import time
from collections import deque
from collections.abc import Iterator

import streamlit as st

LONGEST_TURN_SECONDS = 1.0
_GLANCE_SECONDS = 0.05
_WAVED = "turnstile/waved"
_BUSY = 0.2  # of a core

_line: deque[threading.Event] = deque()  # its first has the turn
_lock = threading.Lock()


def wave_through() -> None:
    """In a widget's callback: the run that follows does not queue."""
    st.session_state[_WAVED] = True


def admitted() -> contextlib.AbstractContextManager[None]:
    return contextlib.nullcontext() if st.session_state.pop(_WAVED, False) else turn()


@contextlib.contextmanager
def turn() -> Iterator[None]:
    """Wait for the runs that came before. One that is long, or only waits, holds nobody up."""
    with _lock:
        _line.append(mine := threading.Event())
        _line[0].set()
    try:
        _wait(mine)
        yield
    finally:
        _leave(mine)


def _wait(mine: threading.Event) -> None:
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


def _leave(place: threading.Event) -> None:
    with _lock:
        if place in _line:
            _line.remove(place)
        if _line:
            _line[0].set()
