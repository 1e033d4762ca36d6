"""People's runs: started, followed, stopped and saved. Identical runs are computed once."""

import contextlib
import math
import threading
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

from geomodels.errors import InputError
from geomodels.progress import Task, Update, finish, resumable
from geomodels.workspace.database import Item, Store
from geomodels.workspace.jobs.job import Job
from geomodels.workspace.jobs.queue import Queue
from geomodels.workspace.jobs.sharing import anonymous, identified, with_words
from geomodels.workspace.jobs.watchers import Watchers
from geomodels.workspace.names import unused
from geomodels.workspace.recovery.faults import StoreError

CHECKPOINT_SECONDS = 10.0
MAX_UNSAVED = 3
DEFAULT_MODEL = "run/default"
FURTHER_MODEL = "run/further"  # the automatic model of any property but a table's first
AUTOMATIC = (DEFAULT_MODEL, FURTHER_MODEL)


@dataclass(frozen=True)
class Run:
    """A run as it stands. Its state is waiting, running, done, stopped, failed or interrupted."""

    item: Item
    state: str
    arguments: dict[str, Any]
    update: Update | None = None
    error: str = ""
    place: int = 0
    seconds: float = 0.0

    @property
    def live(self) -> bool:
        return self.state in ("waiting", "running")

    @property
    def model_id(self) -> str:
        """The id of its saved model. Each stop has its own, so that a restart overwrites none."""
        return self.item.id if self.state == "done" else f"{self.item.id}-{self.item.created}"

    @property
    def result(self) -> Any:
        return self.update.result if self.update else None


class Runs:
    """Joins the queues to the store.

    Pages wait on default models, so those have their own queue. Those of further properties have
    another, whose workers give way to all others on a busy processor.
    """

    def __init__(self, store: Store, workers: int, shared: bool = False) -> None:
        self._store = store
        self._lock = threading.RLock()
        self._training = Queue(workers, shared, niceness=5)  # sliders come before training
        self._automatic = {
            DEFAULT_MODEL: Queue(3, shared, niceness=3) if shared else Queue(2, shared),
            FURTHER_MODEL: Queue(2 if shared else 1, shared, niceness=7),
        }
        self._following: dict[Item, Job] = {}
        self._arguments: dict[Item, dict[str, Any]] = {}  # each follower's own, names and all
        self._saved_at: dict[Item, float] = {}
        self._unsaved: dict[Item, Run] = {}
        self._watchers = Watchers(self._lock, self._leave)
        for item in store.items(state="running"):  # the last server was killed
            if item.kind not in AUTOMATIC:
                with contextlib.suppress(InputError):
                    self._keep(self._saved(item))

    def start(
        self, label: Item, task: Task, arguments: dict[str, Any], *, unasked: bool = False
    ) -> Item:
        """Start a run, join or copy the same one, or take up an unfinished one of one's own.

        Runs that are begun together are given one ``created``, by which they are known as a set.
        One that is ``unasked`` gives way to others, and is dropped once nobody looks or watches.
        """
        item = identified(label, task, arguments)
        with self._lock:
            own = [run for run in self.of(item.owner, item.kind, item.dataset) if run.id == item.id]
            earlier = self.look(own[0]) if own else None
            if earlier and earlier.live:
                return earlier.item
            item = replace(item, name=earlier.item.name) if earlier else item
            self._check_room(item)
            if done := self._done(item):
                self._keep(replace(done, item=item, arguments=arguments))
                return item
            job = next((job for other, job in self._following.items() if other.id == item.id), None)
            if job is None:
                job = Job(
                    item.owner,
                    task,
                    anonymous(arguments),
                    self._report,
                    item.kind in AUTOMATIC,
                    unasked,
                )
                job.update = earlier.update if earlier and resumable(task) else None
                self._queue(item.kind).submit(job)
            self._following[item], self._arguments[item] = job, arguments
            if unasked:
                self._watchers.expect(item)
            else:
                job.unasked = False
            if not (unasked or job.in_stages):  # those are simply begun again
                self._checkpoint(item)
            return item

    def prepare(self, label: Item, task: Task, arguments: dict[str, Any]) -> None:
        """Compute a run here and now, unless it has been, so that whoever starts it has it."""
        item = identified(label, task, arguments)
        if not self._done(item):
            self._keep(Run(item, "done", arguments, finish(task(**anonymous(arguments)))))

    def of(self, owner: str, kind: str, dataset: str) -> list[Item]:
        """Someone's runs of one kind on one dataset, oldest first."""
        with self._lock:
            saved = self._store.items(owner=owner, kind=kind, dataset=dataset)
            held = [i for i in (*self._following, *self._unsaved) if i.owner == owner]
            items = {i.id: i for i in (*saved, *held) if (i.kind, i.dataset) == (kind, dataset)}
        return sorted(items.values(), key=lambda item: (item.created, len(item.name), item.name))

    def look(self, item: Item) -> Run:
        with self._lock:
            if held := self._held(item, self._following):
                self._watchers.see(held)
                return self._current(held)
            if held := self._held(item, self._unsaved):
                self._keep(self._unsaved[held])
                return self._unsaved.get(held) or self.look(held)
            saved = self._store.items(owner=item.owner, kind=item.kind, id=item.id)
            return self._saved(saved[0]) if saved else Run(item, "stopped", {})

    def watch(self, item: Item, is_watching: Callable[[], bool]) -> None:
        """Keep an unasked run for as long as ``is_watching()``, however seldom it is looked at."""
        with self._lock:
            if held := self._held(item, self._following):
                self._watchers.vouch(held, is_watching)

    def live(self, items: Sequence[Item]) -> list[Item]:
        """Those of ``items`` that are waiting or running."""
        with self._lock:
            return [item for item in items if self._held(item, self._following)]

    def under_way(self, owner: str) -> list[Item]:
        """Someone's waiting and running runs, on any page and dataset, in the order of starting."""
        with self._lock:
            return [i for i in self._following if i.owner == owner and i.kind not in AUTOMATIC]

    def stop(self, *items: Item) -> None:
        """Keep what has been found so far. Others who follow the same job are not affected."""
        with self._lock:
            held = filter(None, (self._held(item, self._following) for item in items))
            # Those that wait go first, or they would take the workers that the others free.
            for run in sorted(map(self._current, held), key=lambda run: run.state != "waiting"):
                self._keep(replace(run, state="stopped"))
                self._leave(run.item)

    def delete(self, item: Item) -> None:
        """Remove a saved item, ending any runs that it takes with it."""
        with self._lock:
            for held in [*self._following, *self._unsaved]:
                same = (held.kind, held.id) == (item.kind, item.id)
                if held.owner == item.owner and (same or held.dataset == item.id):
                    self._leave(held)
                    self._unsaved.pop(held, None)
            self._store.delete(item)

    def preload(self, modules: Sequence[str], kind: str = "") -> None:
        self._queue(kind).preload(modules)

    def sparing_memory(self) -> contextlib.AbstractContextManager[None]:
        """For reading a large file, which takes as much as refining a model of one."""
        return self._queue(DEFAULT_MODEL).sparing_memory()

    def close(self) -> None:
        with self._lock:
            for item in list(self._following):
                self._keep(replace(self._current(item), state="interrupted"))
                self._leave(item)
        for queue in (self._training, *self._automatic.values()):
            queue.close()

    def _check_room(self, item: Item) -> None:
        """Runs that could not be saved are held in memory, so there may be only a few."""
        for run in [run for held, run in self._unsaved.items() if held.owner == item.owner]:
            self._keep(run)
        unsaved = [run for held, run in self._unsaved.items() if held.owner == item.owner]
        if len(unsaved) >= MAX_UNSAVED and item.kind not in AUTOMATIC:
            raise InputError(unsaved[-1].error)

    def _queue(self, kind: str) -> Queue:
        return self._automatic.get(kind, self._training)

    @staticmethod
    def _held(item: Item, among: dict[Item, Any]) -> Item | None:
        return next((i for i in among if (i.owner, i.id) == (item.owner, item.id)), None)

    def _current(self, item: Item) -> Run:
        job = self._following[item]
        place = self._queue(item.kind).place(job)
        seconds = time.monotonic() - job.started if job.started else 0.0
        state = "waiting" if place else "running"
        return Run(item, state, self._arguments[item], job.update, job.error, place, seconds)

    def _saved(self, item: Item) -> Run:
        """A saved run. An automatic model that cannot be read is as good as never fitted."""
        try:
            content = self._store.get(item)
        except InputError as error:
            if item.kind not in AUTOMATIC or isinstance(error, StoreError):
                raise
            content = None
        if content is None:
            return Run(item, "interrupted", {})
        return Run(item, "interrupted" if item.state == "running" else item.state, **content)

    def _done(self, item: Item) -> Run | None:
        """Anyone's finished run of the same id. A damaged one is passed over, name and all."""
        for done in self._store.items(kind=item.kind, id=item.id, state="done"):
            with contextlib.suppress(InputError):
                if (run := self._saved(done)).state == "done":
                    return run
        return None

    def _leave(self, item: Item) -> None:
        job = self._following.pop(item, None)
        self._arguments.pop(item, None)
        self._saved_at.pop(item, None)
        self._watchers.forget(item)
        if job is None:
            return
        followers = [other.owner for other, followed in self._following.items() if followed is job]
        if not followers:
            self._queue(item.kind).cancel(job)
        elif job.owner not in followers:
            self._queue(item.kind).hand_over(job, followers[0])

    def _report(self, job: Job) -> None:
        with self._lock:
            for item in [item for item, followed in self._following.items() if followed is job]:
                if job.ended:
                    state = "failed" if job.error else "stopped" if job.cut_short else "done"
                    self._keep(replace(self._current(item), state=state))
                    self._leave(item)
                elif time.monotonic() - self._saved_at.get(item, math.inf) > CHECKPOINT_SECONDS:
                    self._checkpoint(item)

    def _checkpoint(self, item: Item) -> None:
        """Save the run as running. If the server is killed now, the next finds it interrupted."""
        self._saved_at[item] = time.monotonic()
        self._keep(replace(self._current(item), state="running"))

    def _keep(self, run: Run) -> None:
        """Save a run and its model; with no room, hold it in memory and say so."""
        item = run.item
        if held := self._held(item, self._unsaved):
            del self._unsaved[held]
        error = run.error if run.state == "failed" else ""
        arguments = {} if item.kind in AUTOMATIC else run.arguments  # its model has the table
        content = {"arguments": arguments, "update": run.update, "seconds": run.seconds}
        try:
            self._store.put(replace(item, state=run.state), {**content, "error": error})
            if item.kind not in AUTOMATIC and run.state in ("done", "stopped", "interrupted"):
                self._keep_model(run)
        except InputError as refusal:
            self._unsaved[item] = replace(run, error=error or str(refusal))

    def _keep_model(self, run: Run) -> None:
        if run.update is None or run.update.model is None:
            return
        ending = {"stopped": " (stopped early)", "interrupted": " (interrupted)"}
        name = run.item.name + ending.get(run.state, "")
        item = replace(run.item, kind="model", id=run.model_id, state="")
        saved = self._store.items(owner=item.owner, kind=item.kind, dataset=item.dataset)
        if all(other.id != item.id for other in saved):
            name = unused(name, (other.name for other in saved))
            model = with_words(run.update.model, run.arguments.get("data"))
            self._store.put(replace(item, name=name), model)
