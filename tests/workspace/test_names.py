from dataclasses import replace

from geomodels.workspace.database import Item, Store
from geomodels.workspace.names import distinct
from geomodels.workspace.revisions import bundled
from geomodels.workspace.user_work import Desk


def test_a_number_is_given_that_no_other_name_has():
    names = {1: "Ash", 2: "Ash ", 3: "Ash (2)", 4: "Slag"}
    labels = distinct(names, reserved=["Slag"])
    assert labels == {1: "Ash", 2: "Ash (3)", 3: "Ash (2)", 4: "Slag (2)"}


def test_a_dataset_cannot_take_an_examples_name_by_loading_or_renaming(tmp_path):
    desk, mortar = Desk("ann", Store(tmp_path), None), bundled("mortar")
    first = desk.add_dataset(mortar.at_age(7))
    second = desk.add_dataset(replace(mortar.at_age(3), name="Mine"))
    desk.rename(Item("ann", "dataset", second), mortar.name)
    desk.store.delete(Item("ann", "dataset", first))
    assert desk.dataset_names()[second] == f"{mortar.name} (3)"
