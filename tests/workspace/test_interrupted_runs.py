import pytest

from geomodels.progress import Update
from geomodels.workspace.database import Item, Store
from geomodels.workspace.jobs import runs as runs_module
from geomodels.workspace.jobs.queue import Queue
from geomodels.workspace.jobs.runs import Runs
from tests.workspace import tasks


@pytest.mark.parametrize("is_killed", [False, True])
def test_an_interrupted_run_keeps_its_model_once(tmp_path, monkeypatch, is_killed):
    jobs = []
    monkeypatch.setattr(Queue, "submit", lambda _, job: jobs.append(job))
    monkeypatch.setattr(runs_module, "CHECKPOINT_SECONDS", -1)
    runs = Runs(store := Store(tmp_path), 1)
    item = runs.start(Item("ann", "run/test", "", "mortar", "A run"), tasks.bulky, {})
    jobs[0].update = Update(0.5, "half", model={"best": 7})
    jobs[0].report(jobs[0])
    assert store.items(kind="model") == []
    if not is_killed:
        runs.close()

    run = Runs(store, 1).look(item)
    (model,) = store.items(kind="model")
    assert (run.state, run.model_id) == ("interrupted", model.id)
    assert (model.name, store.get(model)) == ("A run (interrupted)", {"best": 7})
    store.delete(model)
    Runs(store, 1)
    assert store.items(kind="model") == []
