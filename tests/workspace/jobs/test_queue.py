"""Who goes first. The tasks run in threads here, since no process is needed to tell."""

import threading
from dataclasses import replace

import numpy as np
import pytest

import geomodels as gm
from geomodels.progress import Update
from geomodels.workspace.database import Item, Store
from geomodels.workspace.jobs import job, queue, watchers
from geomodels.workspace.jobs.runs import DEFAULT_MODEL, Runs
from tests.workspace.tasks import until

CONCRETE = gm.example("concrete")


def fit(data, name):
    """Each stage ends when the test says so."""
    yield f"{name} first", Update(0.1, "rough", name)
    yield f"{name} last", Update(1.0, "whole", name)


class Room:
    def __init__(self, folder):
        self.store = Store(folder)
        self.runs = Runs(self.store, 1, shared=True)
        self.begun, self.passed, self.tick = [], set(), threading.Event()

    def start(self, name, results, kind=DEFAULT_MODEL, **options):
        data = replace(CONCRETE.take(np.arange(results) % len(CONCRETE)), name="")
        label = Item(name, kind, "", "lab")
        return self.runs.start(label, fit, {"data": data, "name": name}, **options)

    def work(self, task, arguments, should_stop, should_pause):
        self.begun.append(arguments["name"])
        pauses = False
        for stage, update in task(**arguments):
            while True:
                is_over = stage in self.passed
                pauses = pauses or should_pause()
                if should_stop():
                    return
                if is_over:
                    break
                self.tick.wait(0.002)
            yield update
            if pauses:
                return

    def states(self, *items):
        return [self.runs.look(item).state for item in items]

    def finish(self, *names):
        self.passed |= {f"{name} {stage}" for name in names for stage in ("first", "last")}


@pytest.fixture
def room(tmp_path, monkeypatch):
    room = Room(tmp_path)
    monkeypatch.setattr(queue.Worker, "run", room.work)
    monkeypatch.setattr(queue.Worker, "preload", lambda *_: None)
    yield room
    room.runs.close()


def test_a_small_fit_waits_for_no_large_one(room):
    large = [room.start(name, 1000) for name in "abcde"]
    room.finish("small")
    small = room.start("small", 40)
    until(lambda: room.states(small) == ["done"])
    assert room.states(*large) == ["running"] * 2 + ["waiting"] * 3


def test_the_smaller_of_those_that_wait_goes_first(room):
    sizes = {"a": 1000, "b": 5000, "c": 1000, "d": 40, "e": 900}
    items = [room.start(name, results, "run/test") for name, results in sizes.items()]
    assert [room.runs.look(item).place for item in items] == [0, 4, 2, 1, 3]


def test_everyone_has_a_first_model_before_anyone_has_a_refined_one(room):
    items = [room.start(name, 1000) for name in "abcde"]
    room.passed |= {f"{name} first" for name in "abcde"}
    until(lambda: all(room.runs.look(item).update for item in items))
    assert "done" not in room.states(*items)
    room.finish(*"abcde")
    until(lambda: room.states(*items) == ["done"] * 5)
    assert [room.runs.look(item).update.fraction for item in items] == [1] * 5


def test_a_fit_that_is_alone_is_not_begun_twice(room):
    room.finish("a")
    item = room.start("a", 1000)
    until(lambda: room.states(item) == ["done"])
    assert room.begun == ["a"]


def test_a_stream_of_small_jobs_does_not_starve_a_large_one(room, monkeypatch):
    items = [room.start(name, 1000 if name == "L" else 40, "run/test") for name in "aLbcdef"]
    monkeypatch.setattr(queue, "TURN_SECONDS", 0.0)
    monkeypatch.setattr(queue.Queue, "_overstays", lambda *_: False)
    room.finish(*"aLbcdef")
    until(lambda: set(room.states(*items)) == {"done"})
    assert "".join(room.begun) == "abcdLef"


def test_a_refinement_gives_way_to_a_far_smaller_one_and_then_goes_on(room, monkeypatch):
    monkeypatch.setattr(queue, "SHORT_TURN_SECONDS", 0.0)
    room.passed |= {"a first", "b first"}
    huge = [room.start(name, 5000) for name in "ab"]
    until(lambda: all(room.runs.look(item).update for item in huge))
    room.finish("c")
    smaller = room.start("c", 1000)
    until(lambda: room.states(smaller) == ["done"])
    room.finish("a", "b")
    until(lambda: room.states(*huge) == ["done"] * 2)


def test_huge_tables_are_refined_one_at_a_time(room, monkeypatch):
    monkeypatch.setattr(job, "HUGE_CELLS", 1000)
    room.passed |= {"a first", "b first"}
    huge = [room.start(name, 1000) for name in "ab"]
    until(lambda: sorted(room.states(*huge)) == ["running", "waiting"])
    room.finish("a", "b")
    until(lambda: room.states(*huge) == ["done"] * 2)


def test_a_huge_refinement_gives_way_while_a_large_file_is_read(room, monkeypatch):
    monkeypatch.setattr(job, "HUGE_CELLS", 1000)
    room.passed.add("a first")
    huge = room.start("a", 1000)
    until(lambda: room.runs.look(huge).update)
    with room.runs.sparing_memory():
        until(lambda: room.states(huge) == ["waiting"])
        room.finish("a")
    until(lambda: room.states(huge) == ["done"])
    assert room.begun == ["a", "a"]


def test_unasked_work_gives_way_and_then_goes_on(room, monkeypatch):
    monkeypatch.setattr(queue, "SHORT_TURN_SECONDS", 0.0)
    unasked = room.start("a", 40, "run/test", unasked=True)
    room.finish("b")
    asked = room.start("b", 1000, "run/test")
    until(lambda: room.states(asked) == ["done"])
    room.finish("a")
    until(lambda: room.states(unasked) == ["done"])
    assert room.begun == ["a", "b", "a"]


def test_unasked_work_lasts_only_while_it_is_watched(room, monkeypatch):
    monkeypatch.setattr(watchers, "UNWATCHED_SECONDS", 0.5)
    asked = room.start("a", 40, "run/test")
    watched, _ = (room.start(name, 40, "run/test", unasked=True) for name in "bc")
    until(lambda: room.states(watched) and not room.runs.under_way("c"))
    assert room.runs.of("c", "run/test", "lab") == []
    assert room.states(asked, watched) == ["running", "waiting"]


def test_unasked_work_gives_no_way_to_a_job_that_could_not_start(room, monkeypatch):
    monkeypatch.setattr(queue, "SHORT_TURN_SECONDS", 0.0)
    room.runs._training = queue.Queue(2, shared=True)
    for results in (40, 41):
        room.start("a", results, "run/test")
    unasked = room.start("b", 40, "run/test", unasked=True)
    room.finish("b")
    until(lambda: room.states(unasked) == ["done"])
    assert sorted(room.begun) == ["a", "b"]


def test_a_shared_job_goes_on_for_whoever_stays_and_counts_against_them(room):
    room.runs._training = queue.Queue(2, shared=True)
    first = room.start("a", 40, "run/test")
    joined = room.runs.start(replace(first, owner="b"), fit, room.runs.look(first).arguments)
    room.runs.stop(first)
    assert room.states(room.start("a", 41, "run/test"), joined) == ["running"] * 2


def test_a_fit_that_ends_as_it_is_told_to_give_way_is_not_begun_again(room, monkeypatch):
    def work(_, task, arguments, should_stop, should_pause):
        room.begun.append(arguments["name"])
        yield Update(0.1, "rough", "a")
        with room.runs.sparing_memory():
            assert should_stop()
        yield Update(1.0, "whole", "a")

    monkeypatch.setattr(job, "HUGE_CELLS", 5000)
    monkeypatch.setattr(queue.Worker, "run", work)
    monkeypatch.setattr(queue.Worker, "kill", lambda _: room.begun.append("memory given back"))
    item = room.start("a", 1000)
    until(lambda: room.states(item) == ["done"])
    assert room.begun == ["a", "memory given back"]


def test_a_fault_on_the_servers_side_fails_the_run_and_frees_its_worker(room):
    broken = room.runs.start(Item("a", "run/test", "", "lab"), fit, {})
    room.finish("b")
    after = room.start("b", 40, "run/test")
    until(lambda: room.states(broken, after) == ["failed", "done"])


def test_unasked_work_lasts_while_its_page_is_open_however_slow_the_browser(room, monkeypatch):
    monkeypatch.setattr(watchers, "UNWATCHED_SECONDS", 0.2)
    answers = [False, True, True]
    with room.runs._lock:
        room.runs.watch(room.start("a", 40, "run/test", unasked=True), answers.pop)
    until(lambda: not room.runs.under_way("a"))
    assert not answers
