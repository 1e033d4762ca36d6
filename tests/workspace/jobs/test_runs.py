import subprocess
import sys
from pathlib import Path

import psutil
import pytest

from geomodels.errors import InputError
from geomodels.workspace.database import Item, Store
from geomodels.workspace.jobs import queue
from geomodels.workspace.jobs.runs import Runs
from tests.workspace import tasks
from tests.workspace.tasks import until


class Bench:
    def __init__(self, folder, workers=1, quota=None, shared=False):
        self.folder, self.store = folder, Store(folder / "home", quota)
        self.runs = Runs(self.store, workers, shared)

    def start(self, owner, task, **arguments):
        return self.runs.start(Item(owner, "run/test", "", "mortar", "A run"), task, arguments)

    def gated(self, owner, name):
        return self.start(owner, tasks.gated, folder=str(self.folder), name=name)

    def counting(self, owner):
        return self.start(owner, tasks.counting, folder=str(self.folder))

    def result(self, item):
        return until(lambda: self.runs.look(item).result)

    def ended(self, item):
        until(lambda: not self.runs.look(item).live)
        return self.runs.look(item)

    def release(self, *names):
        for name in names:
            (self.folder / name).touch()

    def started(self):
        return (self.folder / "started").read_text().split()


@pytest.fixture
def make_bench(tmp_path):
    made = []

    def make(**options):
        made.append(Bench(tmp_path, **options))
        return made[-1]

    yield make
    for bench in made:
        bench.runs.close()


@pytest.fixture
def bench(make_bench):
    return make_bench()


def test_a_finished_run_and_its_model_outlive_the_server(bench, make_bench):
    bench.release("a")
    item = bench.gated("ann", "a")
    assert bench.ended(item).state == "done"
    later = make_bench()
    assert later.runs.look(item).result == {"half": False}
    assert later.store.get(Item("ann", "model", item.id)) == {"weights": "a"}


def test_stop_keeps_the_best_so_far_and_resume_goes_on_from_it(bench):
    item = bench.counting("ann")
    bench.result(item)
    bench.runs.stop(item)
    stopped = bench.runs.look(item)
    assert stopped.state == "stopped"
    (model,) = bench.store.items(owner="ann", kind="model")
    assert bench.store.get(model) == {"best": stopped.result["count"]}
    assert "stopped early" in model.name
    bench.release("enough")
    assert bench.ended(bench.counting("ann")).result["from"] == stopped.result["count"]


def test_running_again_never_overwrites_a_model_or_its_name(bench):
    bench.result(item := bench.counting("ann"))
    bench.runs.stop(item)
    bench.release("enough")
    bench.ended(bench.counting("ann"))
    for model, name in zip(bench.store.items(kind="model"), ("early", "final"), strict=True):
        bench.store.rename(model, name)
    bench.ended(bench.counting("ann"))
    early, final = bench.store.items(kind="model")
    assert (early.name, final.name) == ("early", "final")
    assert bench.store.get(early)["best"] < bench.store.get(final)["best"]


def test_nobody_gets_every_worker_of_a_shared_server(make_bench):
    bench = make_bench(workers=2, shared=True)
    items = [bench.gated(name[0], name) for name in ("a1", "a2", "b1")]
    assert [bench.runs.look(item).state for item in items] == ["running", "waiting", "running"]


def test_an_endless_run_is_stopped_when_another_waits(bench, monkeypatch):
    monkeypatch.setattr(queue, "TURN_SECONDS", 0.0)
    bench.result(endless := bench.gated("ann", "never"))
    bench.release("b")
    assert bench.ended(bench.gated("bob", "b")).state == "done"
    assert (bench.ended(endless).state, bench.result(endless)["half"]) == ("stopped", True)


def test_runs_with_no_room_do_not_pile_up(make_bench):
    bench = make_bench(quota=10_000)
    for kilobytes in (20, 21, 22):
        bench.ended(bench.start("ann", tasks.bulky, kilobytes=kilobytes))
    with pytest.raises(InputError, match="Delete something"):
        bench.start("ann", tasks.bulky, kilobytes=23)


def test_a_task_that_ignores_stop_is_killed_and_frees_its_place(bench):
    stuck = bench.gated("ann", "never")
    pid = bench.result(stuck)["pid"]
    bench.runs.stop(stuck)
    bench.release("b")
    assert bench.ended(bench.gated("ann", "b")).state == "done"
    assert not psutil.pid_exists(pid)


def test_a_crash_harms_only_its_own_run(make_bench):
    bench = make_bench(workers=2)
    doomed, other = bench.gated("ann", "a"), bench.gated("bob", "b")
    psutil.Process(bench.result(doomed)["pid"]).kill()
    crashed = bench.ended(doomed)
    assert (crashed.state, crashed.result["half"]) == ("failed", True)
    assert "ended unexpectedly" in crashed.error
    bench.release("a", "b")
    assert bench.ended(other).state == "done"
    assert bench.ended(bench.gated("ann", "a")).state == "done"


def test_refusals_and_faults_come_back_in_plain_words(bench):
    assert bench.ended(bench.start("ann", tasks.refusing)).error == "Too few mixes."
    assert bench.ended(bench.start("ann", tasks.faulty)).error.startswith("The run failed")


def test_identical_runs_are_computed_once_and_stopped_apart(bench):
    ann, bob = bench.gated("ann", "a"), bench.gated("bob", "a")
    bench.result(ann)
    bench.runs.stop(ann)
    bench.release("a")
    assert bench.ended(bob).result == {"half": False}
    assert bench.runs.look(ann).state == "stopped"
    assert bench.runs.look(bench.gated("cy", "a")).state == "done"
    assert bench.started() == ["a"]


def test_people_are_served_in_turn_and_told_their_place(bench):
    names = ["a1", "a2", "a3", "b1", "b2", "c1"]
    items = [bench.gated(name[0], name) for name in names]
    assert [bench.runs.look(item).place for item in items] == [0, 4, 5, 1, 3, 2]
    bench.release(*names)
    for item in items:
        bench.ended(item)
    assert bench.started() == ["a1", "b1", "c1", "a2", "b2", "a3"]


def test_the_queue_is_bounded_for_each_person(bench):
    for number in range(queue.MAX_EACH + 1):
        bench.gated("ann", f"a{number}")
    with pytest.raises(InputError, match="runs waiting"):
        bench.gated("ann", "one more")
    assert bench.runs.look(bench.gated("bob", "b")).place == 1


def test_a_long_resumable_run_gives_way_and_then_goes_on(bench, monkeypatch):
    monkeypatch.setattr(queue, "TURN_SECONDS", 0.01)
    monkeypatch.setattr(queue, "TURNS_UNBROKEN", 10**6)
    long = bench.counting("ann")
    bench.result(long)
    bench.release("b")
    assert bench.ended(bench.gated("bob", "b")).state == "done"
    bench.release("enough")
    finished = bench.ended(long)
    assert finished.state == "done"
    assert finished.result["from"] > 0


def test_a_result_with_no_room_is_held_until_there_is_some(make_bench):
    bench = make_bench(quota=100_000)
    clutter = Item("ann", "value", "clutter")
    bench.store.put(clutter, "x" * 80_000)
    item = bench.start("ann", tasks.bulky, kilobytes=50)
    run = bench.ended(item)
    assert (run.state, len(run.result)) == ("done", 6250)
    assert "Not saved" in run.error
    bench.store.delete(clutter)
    assert bench.runs.look(item).error == ""
    assert len(make_bench().runs.look(item).result) == 6250


def test_deleting_a_dataset_ends_and_removes_its_runs(bench):
    bench.result(bench.counting("ann"))
    bench.runs.delete(Item("ann", "dataset", "mortar"))
    assert bench.runs.of("ann", "run/test", "mortar") == []


def test_a_killed_server_leaves_no_worker_and_a_run_that_says_so(tmp_path, make_bench):
    script = (
        "import sys, pathlib; from tests.workspace.jobs.test_runs import Bench;"
        "b = Bench(pathlib.Path(sys.argv[1])); print(b.result(b.gated('ann', 'a'))['pid']); input()"
    )
    with subprocess.Popen(
        [sys.executable, "-u", "-c", script, tmp_path],
        cwd=Path(__file__).parents[3],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
    ) as server:
        worker = psutil.Process(int(server.stdout.readline()))
        server.kill()
    until(lambda: tasks.is_gone(worker))
    bench = make_bench()
    (item,) = bench.runs.of("ann", "run/test", "mortar")
    assert bench.runs.look(item).state == "interrupted"
    bench.release("a")
    assert bench.ended(bench.runs.start(item, tasks.gated, bench.runs.look(item).arguments)).result


def test_runs_that_are_stopped_together_leave_none_to_start(bench):
    items = [bench.gated("ann", name) for name in "abc"]
    bench.result(items[0])
    assert bench.runs.under_way("ann") == items
    bench.runs.stop(*items)
    assert bench.runs.under_way("ann") == []
    bench.release("d")
    bench.ended(bench.gated("ann", "d"))
    assert bench.started() == ["a", "d"]


def test_each_stop_of_one_run_leaves_a_model_with_a_name_of_its_own(bench):
    for _ in range(2):
        bench.result(item := bench.counting("ann"))
        bench.runs.stop(item)
    names = [model.name for model in bench.store.items(kind="model")]
    assert names == ["A run (stopped early)", "A run (stopped early) (2)"]
