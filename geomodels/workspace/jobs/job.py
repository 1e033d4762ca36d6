"""One computation, and what the queue needs to know of it."""

import math
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from geomodels.datasets.dataset import Dataset
from geomodels.progress import Task, Update

SMALL_RESULTS = 250
HUGE_CELLS = 1_000_000


@dataclass(eq=False)
class Job:
    """``report`` is called after each update, and once more when it has ended.

    A job ``in_stages`` has a first update that somebody waits for, and only refines it from then
    on. An ``unasked`` one was started by a page, and not by its user.
    """

    owner: str
    task: Task
    arguments: dict[str, Any]
    report: Callable[["Job"], None]
    in_stages: bool = False
    unasked: bool = False
    update: Update | None = None
    error: str = ""
    ended: bool = False
    cancelled: bool = False
    cut_short: bool = False
    pauses: bool = False  # at its next update
    queued: float = field(default_factory=time.monotonic)
    started: float | None = None
    turns: int = 1

    @cached_property
    def size(self) -> int:
        """0 for a small table or none, and 1 more for each fourfold of results above that."""
        results = max([SMALL_RESULTS, *map(len, self._tables)])
        return math.ceil(math.log2(results / SMALL_RESULTS) / 2)

    @cached_property
    def is_huge(self) -> bool:
        """Whether its whole fit takes over half a gigabyte."""
        return any(table.X.size > HUGE_CELLS for table in self._tables)

    @property
    def is_refining(self) -> bool:
        """A small one is over too soon for its stages to be told apart."""
        return self.in_stages and self.size > 0 and self.update is not None

    @property
    def has_last_stage(self) -> bool:
        return self.in_stages and self.update is not None and self.update.fraction >= 1

    @property
    def can_wait(self) -> bool:
        """Whether it gives way to other jobs, and is then begun again."""
        return self.unasked or self.is_refining

    @property
    def _tables(self) -> list[Dataset]:
        return [given for given in self.arguments.values() if isinstance(given, Dataset)]
