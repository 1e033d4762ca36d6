import shutil
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from geomodels.datasets.trial import Casting, Entry, Result
from geomodels.errors import InputError
from geomodels.serialization import codec, pack, unpack
from geomodels.workspace import backup_file
from geomodels.workspace.database import Item, Store
from geomodels.workspace.restore import restore
from geomodels.workspace.revisions import Origin
from geomodels.workspace.shelf import Lot, Shelf
from geomodels.workspace.trials import book
from geomodels.workspace.user_work import Desk

SAMPLES = Path(__file__).parents[1] / "samples"
LAB = "eac62e552096bc69"


def enter(desk, specimen, value):
    book.enter_results(desk, LAB, {"T1": Entry((Result("strength", 28.0, specimen, value),))})


def results(desk):
    return [result.value for result in book.series_of(desk, LAB).trial("T1").results]


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    home = tmp_path_factory.mktemp("source")
    shutil.copy(SAMPLES / "format-2/workspace.sqlite", home)
    desk = Desk("host", Store(home), None)
    desk.store.put(Item("bob", "value", "/secret"), "Bob's secret")
    book.plan(desk, LAB, [({"NaOH": 8.0}, None)], "Design", Casting("100 mm cube"))
    enter(desk, 1, 31.0)
    return desk


@pytest.fixture(scope="module")
def file(source):
    return backup_file.to_bytes(source)


@pytest.fixture(scope="module")
def work(file):
    return backup_file.from_bytes(file, "x", Desk("ann", None, None))


def held(desk):
    return {
        replace(item, owner="", size=0): pack(desk.store.get(item))
        for item in backup_file.contents(desk)
    }


def test_all_comes_back_under_another_owner_and_only_once(source, file, work, desk):
    assert b"Bob's secret" not in file
    outcome = restore(desk, work)
    assert held(desk) == held(source)
    assert {"the dataset “Autumn lab”", "your materials"} <= set(outcome.added)
    assert {owner for owner, _, _ in desk.store.index()} == {"ann"}
    before = desk.store.index()
    again = restore(desk, work)
    assert (again.added, again.differs, desk.store.index()) == ([], [], before)


def test_the_first_backups_still_open(desk):
    content = (SAMPLES / "backup-1/lab.geobackup").read_bytes()
    restore(desk, backup_file.from_bytes(content, "lab.geobackup", desk))
    assert desk.dataset_names()[LAB] == "Autumn lab"
    assert (desk.dataset(LAB).revision, results(desk)) == (4, [31.0])
    assert len(desk.model_names(LAB)) == 3


def test_what_has_changed_here_stays_and_what_is_missing_is_added(work, desk):
    desk.remember("materials", Shelf({"slag/1": Lot("Mine", "slag")}, currency="EUR"))
    restore(desk, work)
    enter(desk, 1, 35.0)
    enter(desk, 2, 36.0)
    pins = desk.recall("pins", dataset=LAB)
    desk.remember("pins", {name: {"NaOH": 1.0} for name in pins}, LAB)
    outcome = restore(desk, work)
    assert results(desk) == [35.0, 36.0]
    assert "the trials of “Autumn lab”" in outcome.differs
    assert list(desk.recall("pins", dataset=LAB).values())[len(pins) :] == list(pins.values())
    assert "slag/1" in desk.shelf().lots
    assert len(desk.shelf().lots) > 1


def test_a_dataset_that_went_another_way_comes_as_a_second_one(source, work, desk):
    history = desk.history("mortar")
    history.add(own := history.table(1).at_age(28), Origin(), "28 days only", 1)
    for _ in range(2):
        restore(desk, work)
    (copy,) = [item for item in desk.items(kind="dataset") if item.name.endswith("(2)")]
    assert desk.dataset("mortar").fingerprint() == own.fingerprint()
    for revision in (1, 2):
        theirs = source.dataset("mortar", revision)
        assert desk.dataset(copy.id, revision).fingerprint() == theirs.fingerprint()
    assert len(desk.items(kind="dataset")) == 3


def test_beyond_the_quota_nothing_is_restored(work, desk):
    desk.store.quota = 100_000
    with pytest.raises(InputError, match=r"fills its 0\.1 MB"):
        restore(desk, work)
    assert desk.items() == []


def entry(kind, key, value, dataset=""):
    label = {"name": "", "fingerprint": "", "created": 1.0, "revision": 1, "dataset": dataset}
    return label | {"kind": kind, "id": key, "content": np.frombuffer(pack(value), np.uint8)}


@pytest.mark.parametrize(
    "bad",
    [
        entry("run/default", "a", {}, "mortar"),
        entry("handout", "current", {}),
        entry("lesson", "virtual lab", {}),
        entry("dataset", "no revisions", {"newest": 1}),
        entry("revision", "a/1", "no table", "a"),
        entry("value", "/dataset", ["no id"]),
        entry("value", "/units", "twice"),
        entry("value", "/a", 1) | {"created": 1e99},
        entry("model", "a", "no model", "mortar"),
    ],
)
def test_one_bad_item_refuses_the_file(bad):
    good, desk = entry("value", "/units", "us") | {"owner": "bob"}, Desk("ann", None, None)
    (item,) = backup_file.from_bytes(pack({"backup": 1, "items": [good]}), "x", desk)
    assert item.owner == "ann"
    with pytest.raises(InputError, match=r"x (is damaged|holds no model)"):
        backup_file.from_bytes(pack({"backup": 1, "items": [good, bad]}), "x", desk)


def test_items_that_would_swell_together_are_refused(monkeypatch):
    monkeypatch.setattr(codec, "MOST_NODES", 1000)
    items = [entry("value", f"/{number}", [[]] * 900) for number in range(5)]
    desk = Desk("ann", None, None)
    assert len(backup_file.from_bytes(pack({"backup": 1, "items": items[:4]}), "x", desk)) == 4
    with pytest.raises(InputError, match="x has more parts"):
        backup_file.from_bytes(pack({"backup": 1, "items": items}), "x", desk)


def test_a_damaged_newer_or_other_file_is_refused_by_name(file, desk):
    middle = len(file) // 2
    for content, words in [
        (file[:middle], "x is damaged"),
        (file[:middle] + b"?" * 200 + file[middle + 200 :], "x is damaged"),
        (pack(unpack(file) | {"backup": 2}), "x was saved by a newer"),
        ((SAMPLES / "format-2/gasvr.geomodel").read_bytes(), "x is not a backup"),
    ]:
        with pytest.raises(InputError, match=words):
            backup_file.from_bytes(content, "x", desk)


def test_a_backup_that_is_made_can_be_restored(desk, monkeypatch):
    monkeypatch.setattr(codec, "MOST_NODES", 1000)
    desk.remember("long", [[]] * 3000)
    work = backup_file.from_bytes(backup_file.to_bytes(desk), "x", desk)
    assert list(work.values()) == [[[]] * 3000]
    desk.remember("longer", [[]] * 3000)
    with pytest.raises(InputError, match="more parts than a backup holds"):
        backup_file.to_bytes(desk)


@pytest.mark.parametrize("sample", ["format-1", "format-1-lab"])
def test_the_work_of_the_first_release_comes_back_whole(tmp_path, desk, sample):
    (home := tmp_path / "old").mkdir()
    shutil.copy(SAMPLES / sample / "workspace.sqlite", home)
    old = Desk("host", Store(home), None)
    restore(desk, backup_file.from_bytes(backup_file.to_bytes(old), "x", desk))
    assert held(desk) == held(old) != {}
