"""Work that is filed under a new owner, as when a private link is replaced."""

from dataclasses import replace

from geomodels.workspace.database import Item
from geomodels.workspace.jobs.runs import AUTOMATIC
from geomodels.workspace.user_work import Desk


def test_all_of_one_owners_work_moves_and_the_backup_is_to_follow(desk, other_desk):
    desk.remember("units", "us")
    other_desk.remember("units", "si")
    (before,) = desk.items()
    desk.hand_over("heir")
    heir = Desk("heir", desk.store, desk.runs)
    assert (desk.items(), heir.items()) == ([], [replace(before, owner="heir")])
    assert (heir.recall("units"), other_desk.recall("units")) == ("us", "si")
    lacking = desk.store.backup.lacking
    assert (lacking[before.key], lacking[heir.items()[0].key]) == (None, heir.items()[0])


def test_a_fit_that_is_under_way_leaves_nothing_with_the_old_owner(desk):
    desk.automatic_model("mortar").run()
    desk.hand_over("heir")
    assert desk.runs.of(desk.owner, AUTOMATIC[0], "mortar") == []


def test_an_automatic_model_alone_is_not_work(desk):
    desk.store.put(Item(desk.owner, AUTOMATIC[0], "1", "mortar"), {})
    assert desk.work() == []
    desk.remember("units", "us")
    assert [item.name for item in desk.work()] == ["units"]
