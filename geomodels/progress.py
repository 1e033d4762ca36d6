"""How long work reports on itself.

A task is a module-level generator function whose arguments and results can be stored. Each
`Update` is whole and never changed afterwards, so the latest is what is kept when the task ends,
is stopped or is lost. Tasks know nothing of processes, queues or pages.
"""

import inspect
from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Update:
    """Everything a task has found so far."""

    fraction: float
    message: str
    result: Any = None
    model: Any = None  # a fitted estimator to keep among the user's models


Task = Callable[..., Iterator[Update]]


def finish(updates: Iterator[Update]) -> Update:
    """Run a task to its end, here."""
    return deque(updates, maxlen=1)[0]


def resumable(task: Task) -> bool:
    """Whether a task can go on from its last result, which it then takes as ``previous``."""
    return "previous" in inspect.signature(task).parameters


def duration(seconds: float) -> str:
    """A time in the unit that suits it."""
    if seconds < 90:
        return f"{max(1, seconds):.0f} s"
    return f"{seconds / 60:.0f} min" if seconds < 5400 else f"{seconds / 3600:.1f} h"
