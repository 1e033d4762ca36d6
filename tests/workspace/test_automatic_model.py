from dataclasses import replace

import pytest

import geomodels as gm
from geomodels.chemistry.materials import Materials
from geomodels.models.strength.tasks import fit_default
from geomodels.workspace.database import Item
from geomodels.workspace.jobs.runs import DEFAULT_MODEL
from geomodels.workspace.jobs.sharing import identified
from tests.workspace.lab import STRENGTH, correct, lab_table, load
from tests.workspace.tasks import until


def fitted(desk, dataset):
    until(lambda: not desk.automatic_model(dataset).run().live)
    return desk.automatic_model(dataset).run()


def chemistry(run):
    return run.update.model.process_.features.chemistry


def test_it_follows_statements_silicate_and_revisions_and_leaves_no_old_ones(desk):
    history = load(desk)
    key = history.key
    first = fitted(desk, key)
    assert chemistry(first) == {"molarity": 10, "silicate_na2o": 14.7, "silicate_sio2": 29.4}

    desk.rename(Item("ann", "dataset", key), "Autumn")
    desk.remember("materials", Materials({"slag": {"price": 0.07}}))
    assert desk.automatic_model(key).run().item == first.item

    desk.remember("stated", {"molarity": 14.0, "silicate_sio2": 31.0}, key)
    materials = Materials({"silicate": {"na2o": 9.0, "sio2": 27.0}})
    desk.remember("materials", materials)
    assert desk.automatic_model(key).stand_in() is first.update.model
    recipe = desk.dataset(key).recipe(materials)
    used = chemistry(fitted(desk, key))
    assert used == {"molarity": 14, "silicate_na2o": 9, "silicate_sio2": 31}
    assert used.items() <= (recipe.stated | recipe.assumed).items()

    correct(history, cells={(2, STRENGTH): "33"})
    assert desk.automatic_model(key).stand_in() is None
    last = fitted(desk, key)
    assert (last.item.revision, last.update.model.data_.y[0]) == (2, 33)
    assert desk.items(kind=DEFAULT_MODEL) == [last.item]


@pytest.mark.parametrize("is_under_way", [True, False])
def test_a_shared_run_shows_nobody_anothers_name_or_notes(desk, other_desk, is_under_way):
    def start(owner):
        data = replace(gm.read_mixes(lab_table()), name=f"{owner}'s lab", notes=[f"{owner}'s note"])
        label = Item(owner, "run/fit", "", "lab", f"{owner}'s run")
        return desk.runs.start(label, fit_default, {"data": data})

    anns = start("ann")
    until(lambda: is_under_way or not desk.runs.look(anns).live)
    bobs = start("bob")
    assert bobs.id == anns.id
    assert desk.runs.look(bobs).arguments["data"].name == "bob's lab"
    until(lambda: not desk.runs.look(bobs).live)
    data = other_desk.saved_model(bobs.id).data_
    assert (data.name, data.notes) == ("bob's lab", ["bob's note"])
    stored = desk.store._read("SELECT content FROM items WHERE owner = 'bob'")
    assert not any(b"ann's" in content for (content,) in stored)


def test_a_runs_id_survives_a_move_of_its_task_and_not_a_change_of_its_table(monkeypatch):
    def run_id(data):
        return identified(Item("ann", "run/fit", "", "lab"), fit_default, {"data": data}).id

    data = gm.read_mixes(lab_table())
    before = run_id(data)
    monkeypatch.setattr(fit_default, "__module__", "elsewhere")
    assert run_id(replace(data, notes=["reworded"])) == before
    assert run_id(replace(data, stated={"molarity": 14.0})) != before
    assert run_id(replace(data, y=data.y + 1)) != before
