"""A bounded queue that takes people in turn and hands their jobs to workers."""

import contextlib
import logging
import threading
import time
from collections import Counter
from collections.abc import Iterator, Sequence

from geomodels.errors import InputError
from geomodels.progress import resumable
from geomodels.workspace.jobs.job import Job
from geomodels.workspace.jobs.worker import TaskError, Worker, failure

MAX_EACH = 8
MAX_WAITING = 200
TURN_SECONDS = 60.0
TURNS_UNBROKEN = 10  # for a job that cannot resume, and so is stopped for good
SHORT_TURN_SECONDS = 5.0  # for a job that can wait
MOST_OVERTAKING = 3  # starts in a row that may pass a job which has waited a whole turn


class Queue:
    """The next job is that of whoever has fewest running, then the smallest, then in turn.

    Jobs that can wait come after all others, but none is passed over for ever. A ``shared`` queue
    never gives one person all its workers.
    """

    def __init__(self, workers: int, shared: bool, niceness: int = 0) -> None:
        self._most_each = max(1, workers - shared)
        self._lock = threading.RLock()
        self._workers = [Worker(niceness) for _ in range(workers)]
        self._running: dict[Worker, Job] = {}
        self._waiting: list[Job] = []
        self._served: dict[str, float] = {}
        self._overtaken = 0
        self._shared, self._in_need = shared, 0
        self._most_alike = max(1, workers - 1)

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

    def hand_over(self, job: Job, owner: str) -> None:
        """Count a job against someone else, now that its owner has left it to them."""
        with self._lock:
            job.owner = owner
            self._dispatch()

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

    @contextlib.contextmanager
    def sparing_memory(self) -> Iterator[None]:
        """Within the block, a shared queue refines no huge table."""
        with self._lock:
            self._in_need += self._shared
        try:
            yield
        finally:
            with self._lock:
                self._in_need -= self._shared
                self._dispatch()

    def close(self) -> None:
        with self._lock:
            for job in [*self._waiting, *self._running.values()]:
                self.cancel(job)
            workers, self._workers = self._workers, []
        for worker in workers:
            worker.kill()

    def _order(self) -> list[Job]:
        ahead = Counter((job.owner, job.can_wait) for job in self._running.values())
        rank = {}
        for job in self._waiting:
            served = self._served.get(job.owner, 0.0)
            rank[job] = job.can_wait, ahead[job.owner, job.can_wait], job.size, served
            ahead[job.owner, job.can_wait] += 1
        overdue = self._overdue() if self._overtaken >= MOST_OVERTAKING else None
        return sorted(rank, key=lambda job: (job is not overdue, rank[job]))

    def _overdue(self) -> Job | None:
        """The job that has waited longest, once that is a whole turn."""
        late = (job for job in self._waiting if time.monotonic() - job.queued > TURN_SECONDS)
        return next(filter(self._may_start, late), None)

    def _may_start(self, job: Job) -> bool:
        """Neither large first fits nor refinements take every worker, so small fits get by."""
        if self._has_their_share(job.owner):
            return False
        running = self._running.values()
        alike = [other for other in running if other.size and other.is_refining == job.is_refining]
        if job.is_refining:
            return self._has_room_to_refine(job, alike)
        return not (job.in_stages and job.size) or len(alike) < self._most_alike

    def _has_their_share(self, owner: str) -> bool:
        return sum(job.owner == owner for job in self._running.values()) >= self._most_each

    def _has_room_to_refine(self, job: Job, others: list[Job]) -> bool:
        """Huge tables are refined one at a time, for their memory."""
        lacks_memory = job.is_huge and (self._in_need or any(other.is_huge for other in others))
        return len(others) < self._most_alike and not lacks_memory

    def _idle(self, module: str) -> Worker | None:
        idle = [worker for worker in self._workers if worker not in self._running]
        return max(idle, key=lambda w: (module in w.modules, len(w.modules)), default=None)

    def _dispatch(self) -> None:
        while job := next(filter(self._may_start, self._order()), None):
            if (worker := self._idle(job.task.__module__)) is None:
                return
            self._overtaken = 0 if self._overdue() in (None, job) else self._overtaken + 1
            self._waiting.remove(job)
            self._running[worker] = job
            job.started = self._served[job.owner] = time.monotonic()
            job.pauses = False
            threading.Thread(target=self._attend, args=(worker, job), daemon=True).start()
        firsts = (job for job in self._waiting if job.in_stages and not job.is_refining)
        held_back = next((job.task.__module__ for job in firsts), "")
        if held_back and (spare := self._idle(held_back)):
            spare.preload([held_back])  # for the small fit that may come

    def _should_pause(self, job: Job) -> bool:
        """Whether a large fit is to end at its first update, and be refined when there is room."""
        if not (job.in_stages and job.size) or job.update:
            return False
        with self._lock:
            others = [other for other in self._running.values() if other is not job]
            going_on = [other for other in others if other.size and not other.pauses]
            job.pauses = (
                job.pauses
                or any(other.size and not other.is_refining for other in self._waiting)
                or not self._has_room_to_refine(job, going_on)
            )
            return job.pauses

    def _overstays(self, job: Job) -> bool:
        """Whether a job has had its turn while another, with a better claim, is waiting."""
        held = (time.monotonic() - (job.started or 0)) / job.turns
        if job.is_refining and job.is_huge and self._in_need:
            return True
        if job.can_wait:
            return held >= SHORT_TURN_SECONDS and self._keeps_waiting(job)
        if held < TURN_SECONDS * (1 if resumable(job.task) else TURNS_UNBROKEN):
            return False
        with self._lock:
            busy = {running.owner for running in self._running.values()}
            return any(other.owner not in busy and not other.can_wait for other in self._waiting)

    def _keeps_waiting(self, job: Job) -> bool:
        """Whether an unasked job holds up one that was asked for, or any a far smaller one."""
        with self._lock:
            return any(
                (job.unasked and not other.unasked) or other.size < job.size - 1
                for other in self._waiting
                if other.owner == job.owner or not self._has_their_share(other.owner)
            )

    def _attend(self, worker: Worker, job: Job) -> None:
        gave_way = False

        def should_stop() -> bool:
            nonlocal gave_way
            gave_way = self._overstays(job)
            return job.cancelled or gave_way

        arguments = dict(job.arguments)
        if job.update and resumable(job.task):
            arguments["previous"] = job.update.result
        reached = job.update.fraction if job.update and job.in_stages else -1.0
        updates = worker.run(job.task, arguments, should_stop, lambda: self._should_pause(job))
        try:
            for update in updates:
                if update.fraction > reached:  # or it is only catching up with itself
                    job.update = update
                    job.report(job)
        except TaskError as error:
            job.error = str(error)
        except Exception as error:  # or the job would never end, nor free its worker
            logging.getLogger(__name__).exception("%s was lost", job.task.__name__)
            job.error = failure(error)
            worker.kill()
        if job.in_stages and job.is_huge:
            worker.kill()  # it would keep hundreds of megabytes
        with self._lock:
            del self._running[worker]
            job.cut_short = gave_way and not (resumable(job.task) or job.can_wait)
            goes_on = (job.pauses and job.update is not None) or (gave_way and not job.cut_short)
            job.ended = job.cancelled or bool(job.error) or job.has_last_stage or not goes_on
            if not job.ended:
                job.turns *= 2 if gave_way else 1  # so that a step longer than a turn gets done
                job.queued = self._served[job.owner] = time.monotonic()
                self._waiting.append(job)
            self._dispatch()
        job.report(job)
