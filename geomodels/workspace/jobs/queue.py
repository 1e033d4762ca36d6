"""A bounded queue that takes people in turn and hands their jobs to workers."""

import threading
import time
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

from geomodels.errors import InputError
from geomodels.progress import Task, Update, resumable
from geomodels.workspace.jobs.worker import TaskError, Worker

MAX_EACH = 8
MAX_WAITING = 200
TURN_SECONDS = 60.0
TURNS_UNBROKEN = 10  # for a job that cannot resume, and so is stopped for good


@dataclass(eq=False)
class Job:
    """One computation. ``report`` is called after each update, and once more when it has ended."""

    owner: str
    task: Task
    arguments: dict[str, Any]
    report: Callable[["Job"], None]
    update: Update | None = None
    error: str = ""
    ended: bool = False
    cancelled: bool = False
    cut_short: bool = False
    started: float | None = None
    turn: float = field(default_factory=lambda: TURN_SECONDS)


class Queue:
    """The next job is that of whoever has fewest running and was served longest ago.

    A ``shared`` queue never gives one person all its workers.
    """

    def __init__(self, workers: int, shared: bool, niceness: int = 0) -> None:
        self._most_each = max(1, workers - shared)
        self._lock = threading.RLock()
        self._workers = [Worker(niceness) for _ in range(workers)]
        self._running: dict[Worker, Job] = {}
        self._waiting: list[Job] = []
        self._served: dict[str, float] = {}

    def submit(self, job: Job) -> None:
        with self._lock:
            if sum(waiting.owner == job.owner for waiting in self._waiting) >= MAX_EACH:
                raise InputError(f"You have {MAX_EACH} runs waiting. Let one finish, or stop one.")
            if len(self._waiting) >= MAX_WAITING:
                raise InputError("The queue is full. Try again in a minute.")
            self._waiting.append(job)
            self._dispatch()

    def cancel(self, job: Job) -> None:
        with self._lock:
            job.cancelled = True
            if job in self._waiting:
                self._waiting.remove(job)

    def place(self, job: Job) -> int:
        """1 for the next to start; 0 if it is not waiting."""
        with self._lock:
            return self._order().index(job) + 1 if job in self._waiting else 0

    def preload(self, modules: Sequence[str]) -> None:
        """Warm an idle worker for a task that is likely to come, unless one is warm already."""
        with self._lock:
            is_warm = any(worker.modules.issuperset(modules) for worker in self._workers)
            if not is_warm and (worker := self._idle(modules[0])):
                worker.preload(modules)

    def close(self) -> None:
        with self._lock:
            for job in [*self._waiting, *self._running.values()]:
                self.cancel(job)
            workers, self._workers = self._workers, []
        for worker in workers:
            worker.kill()

    def _order(self) -> list[Job]:
        ahead = Counter(job.owner for job in self._running.values())
        rank = {}
        for job in self._waiting:
            rank[job] = ahead[job.owner], self._served.get(job.owner, 0.0)
            ahead[job.owner] += 1
        return sorted(rank, key=rank.__getitem__)

    def _idle(self, module: str) -> Worker | None:
        idle = [worker for worker in self._workers if worker not in self._running]
        return max(idle, key=lambda w: (module in w.modules, len(w.modules)), default=None)

    def _dispatch(self) -> None:
        while self._waiting:
            job = self._order()[0]
            held = sum(running.owner == job.owner for running in self._running.values())
            if held >= self._most_each or (worker := self._idle(job.task.__module__)) is None:
                return
            self._waiting.remove(job)
            self._running[worker] = job
            job.started = self._served[job.owner] = time.monotonic()
            threading.Thread(target=self._attend, args=(worker, job), daemon=True).start()

    def _overstays(self, job: Job) -> bool:
        """Whether a job has had its turn while someone else has nothing running."""
        turn = job.turn * (1 if resumable(job.task) else TURNS_UNBROKEN)
        if time.monotonic() - (job.started or 0) < turn:
            return False
        with self._lock:
            busy = {running.owner for running in self._running.values()}
            return any(waiting.owner not in busy for waiting in self._waiting)

    def _attend(self, worker: Worker, job: Job) -> None:
        gave_way = False

        def should_stop() -> bool:
            nonlocal gave_way
            gave_way = self._overstays(job)
            return job.cancelled or gave_way

        arguments = dict(job.arguments)
        if job.update and resumable(job.task):
            arguments["previous"] = job.update.result
        try:
            for update in worker.run(job.task, arguments, should_stop):
                job.update = update
                job.report(job)
        except TaskError as error:
            job.error = str(error)
        with self._lock:
            del self._running[worker]
            job.cut_short = gave_way and not resumable(job.task)
            job.ended = job.cancelled or job.cut_short or bool(job.error) or not gave_way
            if not job.ended:
                job.turn *= 2  # so that a step longer than one turn still gets done
                self._served[job.owner] = time.monotonic()
                self._waiting.append(job)
            self._dispatch()
        job.report(job)
