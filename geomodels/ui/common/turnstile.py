"""Lets runs of pages through one at a time, with those first whose people have asked for least.

The interpreter serves one thread at a time anyway. Thirty runs at once would all end late, and
leave a slider's run, which does not queue here, a thirtieth of it.
"""

import bisect
import contextlib
import threading
import time
from collections.abc import Iterator
from dataclasses import dataclass

import streamlit as st

LONGEST_TURN_SECONDS = 1.0
LONGEST_SETBACK_SECONDS = 15.0
_CLASS_SIZE = 30
_HALF_LIFE_SECONDS = 30.0
_GLANCE_SECONDS = 0.05
_WAVED, _USE = "turnstile/waved", "turnstile/use"
_BUSY = 0.2  # of a core


class _Place(threading.Event):
    due = 0.0


@dataclass
class Use:
    """The processor seconds that one tab's recent runs took."""

    seconds: float = 0.0
    when: float = 0.0

    def add(self, seconds: float, now: float) -> None:
        faded = self.seconds * 0.5 ** ((now - self.when) / _HALF_LIFE_SECONDS)
        self.seconds, self.when = faded + seconds, now

    def setback(self, now: float) -> float:
        """As long as a class would take, if all had asked for as much."""
        self.add(0.0, now)
        return min(_CLASS_SIZE * self.seconds, LONGEST_SETBACK_SECONDS)


_line: list[_Place] = []  # its first has the turn
_lock = threading.Lock()
_thread = threading.local()


def wave_through() -> None:
    """In a widget's callback: the run that follows does not queue."""
    st.session_state[_WAVED] = True


@contextlib.contextmanager
def admitted() -> Iterator[None]:
    use = st.session_state.setdefault(_USE, Use())
    is_waved = st.session_state.pop(_WAVED, False)
    try:
        with contextlib.nullcontext() if is_waved else turn(use.setback(time.monotonic())):
            yield
    finally:
        # From the thread's start, as an upload is read in a callback before its run.
        counted, _thread.counted = getattr(_thread, "counted", 0.0), time.thread_time()
        use.add(_thread.counted - counted, time.monotonic())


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
