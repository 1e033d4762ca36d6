"""A damaged workspace: what comes back, and what each person is told."""

import contextlib
import random
import shutil
import sqlite3
from pathlib import Path

import numpy as np
import pytest

from geomodels.datasets.upload import Upload
from geomodels.errors import InputError
from geomodels.workspace import intake
from geomodels.workspace.database import Item, Store
from geomodels.workspace.jobs.runs import DEFAULT_MODEL, Runs
from geomodels.workspace.recovery import keeper, rescue, rolling_backup
from geomodels.workspace.recovery.keeper import Keeper
from geomodels.workspace.recovery.news import reports
from geomodels.workspace.recovery.pages import PAGE, rows_in
from geomodels.workspace.revisions import BUNDLED, Origin
from geomodels.workspace.user_work import Desk

SAMPLES = Path(__file__).parents[1] / "samples"
LAB = "eac62e552096bc69"  # the dataset of the format 2 sample, at revision 4 of 5
DAMAGES = {
    "header": lambda raw: bytes(100) + raw[100:],
    "first page": lambda raw: bytes(PAGE) + raw[PAGE:],
    "truncated": lambda raw: raw[: len(raw) // 2],
    "last bytes": lambda raw: raw[:-3000],
    "root": lambda raw: raw[: 2 * PAGE] + b"x" * 2 * PAGE + raw[4 * PAGE :],
    "middle": lambda raw: raw[: 8 * PAGE] + b"x" * 3 * PAGE + raw[11 * PAGE :],
    "empty": lambda raw: b"",
}


@pytest.fixture(autouse=True)
def quick_disk(monkeypatch):
    connect = sqlite3.connect

    def unsynced(*arguments, **options):
        database = connect(*arguments, **options)
        with contextlib.suppress(sqlite3.DatabaseError):
            database.execute("PRAGMA synchronous = OFF")
        return database

    monkeypatch.setattr(sqlite3, "connect", unsynced)


def model(owner, name):
    return Item(owner, "model", name, name=name)


def filled(home):
    store = Store(home)
    for number, owner in enumerate(["ann", "bob"] * 4):
        store.put(model(owner, f"{owner} {number}"), np.full(1000, float(number)))
    Keeper(store).step(check=True)
    return store


def stop(store):
    keeper = Keeper(store)
    keeper.start()
    keeper.close()
    store.close()


def damage(path, change):
    path.write_bytes(damaged := change(path.read_bytes()))
    return damaged


def work(store):
    Keeper(store).step(check=True)
    return {key: found for key, found in store.index().items() if key[1] != "recovery"}


def told(store, owner, is_host=False):
    return [report.fates for report in reports(store, owner, 0, is_host)]


def spoil(store, item):
    """Change one byte of an item's content in the file, which SQLite does not notice."""
    with contextlib.closing(sqlite3.connect(store.path)) as database, database:
        spoiled = b"?" + store.row(item.key).content[1:]
        query = "UPDATE items SET content = ? WHERE owner = ? AND kind = ? AND id = ?"
        database.execute(query, [spoiled, *item.key])


@pytest.mark.parametrize("is_running", [False, True])
@pytest.mark.parametrize("how", DAMAGES)
def test_with_a_level_backup_nothing_is_lost_and_the_damaged_file_is_kept(
    tmp_path, how, is_running
):
    store = filled(tmp_path)
    before = work(store)
    if not is_running:
        stop(store)
    damaged = damage(store.path, DAMAGES[how])
    if is_running:
        store._db.execute("PRAGMA shrink_memory")  # until then SQLite answers from its cache
    else:
        store = Store(tmp_path)
    assert work(store) == before
    assert [path.read_bytes() for path in tmp_path.glob("*.damaged-*")] == [damaged]
    assert told(store, "ann") == []
    (report,) = reports(store, "host", 0, is_host=True)
    assert report.rescue.is_accounted_for
    assert report.fates == {}


def test_an_overwritten_format_is_not_taken_for_a_newer_one(tmp_path):
    before = work(store := filled(tmp_path))
    stop(store)
    damage(store.path, lambda raw: raw[:60] + b"xxxx" + raw[64:])
    assert work(Store(tmp_path)) == before


def test_a_missing_workspace_comes_back_from_its_backup(tmp_path):
    before = work(store := filled(tmp_path))
    stop(store)
    store.path.unlink()
    assert work(Store(tmp_path)) == before


@pytest.mark.parametrize("ending", ["-wal", "-journal"])
def test_a_damaged_side_file_harms_nothing(tmp_path, ending):
    before = work(store := filled(tmp_path))
    stop(store)
    Path(f"{store.path}{ending}").write_bytes(random.Random(0).randbytes(20_000))
    assert work(Store(tmp_path)) == before


def test_changes_since_the_backup_are_named_to_their_owner_alone(tmp_path):
    store = filled(tmp_path)
    store.put(model("ann", "New"), 1)
    store.put(model("ann", "ann 0"), "changed")
    store.delete(model("ann", "ann 2"))
    damage(store.path, DAMAGES["empty"])
    assert [item.name for item in store.items(owner="ann", kind="model")] == [
        "ann 0",
        "ann 4",
        "ann 6",
    ]
    assert told(store, "ann") == [{"lost": ["the model “New”"], "older": ["the model “ann 0”"]}]
    assert told(store, "bob") == []
    assert told(store, "host", is_host=True) == [{}]
    assert reports(store, "ann", store.items(kind="recovery")[0].created, False) == []


def test_after_a_crash_what_may_have_been_deleted_is_announced(tmp_path):
    store = filled(tmp_path)
    store.delete(model("ann", "ann 2"))
    store.close()
    damage(store.path, DAMAGES["empty"])
    (report,) = reports(store := Store(tmp_path), "ann", 0, False)
    assert report.fates == {"unsure": [f"the model “ann {n}”" for n in (0, 2, 4, 6)]}
    assert not report.rescue.is_accounted_for
    assert 0 <= report.rescue.when - report.rescue.backed_up < 60
    assert told(store, "someone whose work is all gone") == [{}]


def test_deleted_work_leaves_the_backup_too(tmp_path):
    store = filled(tmp_path)
    store.delete(model("ann", "ann 2"))
    stop(store)
    assert "ann 2" not in [row.item.name for row, _ in rows_in(store.backup.path)]


def test_damage_never_reaches_the_backup(tmp_path):
    store = filled(tmp_path)
    store.put(item := model("ann", "ann 2"), "changed")
    spoil(store, item)
    Keeper(store).step(check=False)
    assert all(row.is_whole for row, _ in rows_in(store.backup.path))
    assert store.get(item)[0] == 2.0
    assert told(store, "ann") == [{"older": ["the model “ann 2”"]}]


@pytest.mark.parametrize("garbled", [b"ann 2ann ?", b"ann ?ann 2"])
def test_a_damaged_name_or_id_is_put_right(tmp_path, garbled):
    before = work(store := filled(tmp_path))
    stop(store)
    damage(store.path, lambda raw: raw.replace(b"ann 2ann 2", garbled))
    store = Store(tmp_path)
    assert (work(store), store.repairs) == (before, 1)


def test_a_damaged_backup_is_made_again(tmp_path):
    before = work(store := filled(tmp_path))
    damage(store.backup.path, DAMAGES["middle"])
    assert work(store) == before == store.backup.contents()
    assert store.repairs == 0


def test_the_backup_of_a_workspace_that_was_swapped_is_kept(tmp_path):
    stop(store := filled(tmp_path))
    shutil.copy(SAMPLES / "format-2/workspace.sqlite", tmp_path)
    assert work(store := Store(tmp_path)) == store.backup.contents()
    (kept,) = tmp_path.glob("*.backup-2*")
    assert len(list(rows_in(kept))) == 8


def test_the_backup_leaves_the_last_room_to_the_work_but_still_deletes(tmp_path, monkeypatch):
    store = filled(tmp_path)
    monkeypatch.setattr(rolling_backup, "SPARE_BYTES", 10**18)
    store.put(new := model("ann", "New"), 1)
    store.delete(model("ann", "ann 2"))
    Keeper(store).step(check=False)
    assert list(store.backup.lacking) == [new.key]
    assert len(store.backup.contents()) == 7


def test_a_transaction_that_meets_damage_saves_nothing(tmp_path):
    store = filled(tmp_path)
    spoil(store, model("ann", "ann 2"))
    with pytest.raises(InputError, match="Not saved"), store.transaction():
        store.put(model("ann", "First half"), 1)
        with contextlib.suppress(InputError):
            store.get(model("ann", "ann 2"))
        store.put(model("ann", "Second half"), 2)
    assert len(store.items(owner="ann")) == 4


@pytest.mark.parametrize("sample", ["format-1-lab", "format-2"])
@pytest.mark.parametrize("how", ["first page", "root"])
def test_with_no_backup_the_rows_are_read_from_the_pages(tmp_path, sample, how):
    for name in ("whole", "damaged"):
        (tmp_path / name).mkdir()
        path = Path(shutil.copy(SAMPLES / sample / "workspace.sqlite", tmp_path / name))
    damage(path, DAMAGES[how])
    assert work(Store(path.parent)) == work(Store(tmp_path / "whole"))


def test_a_dataset_goes_back_to_a_revision_that_is_whole(tmp_path):
    shutil.copy(SAMPLES / "format-2/workspace.sqlite", tmp_path)
    store = Store(tmp_path)
    for kind, number in (("revision", 2), ("origin", 4)):
        spoil(store, Item("host", kind, f"{LAB}/{number}"))
    work(store)
    assert Desk("host", store, None).dataset(LAB).revision == 3
    assert store.get(Item("host", "dataset", LAB)) == {"newest": 5}
    lost = ["revision 2 of “Autumn lab”", "revision 4 of “Autumn lab”"]
    older = ["the dataset “Autumn lab”, at revision 3"]
    assert told(store, "host") == [{"lost": lost, "older": older}]


@pytest.mark.parametrize("seed", range(12))
def test_no_overwriting_loses_work_without_saying_so(tmp_path, seed):
    chance, store = random.Random(seed), filled(tmp_path)
    for number in range(3):
        store.put(model("ann", f"new {number}"), np.full(1000, 0.5))
    before, raw = store.index(), bytearray(store.path.read_bytes())
    for _ in range(3):
        start, size = chance.randrange(len(raw) - 6000), chance.choice([1, 500, 6000])
        raw[start : start + size] = chance.randbytes(size)
    store.path.write_bytes(raw)
    store._db.execute("PRAGMA shrink_memory")
    after = work(store)
    missing = [f"the model “{key[2]}”" for key in before if after.get(key) != before[key]]
    assert told(store, "ann") == ([{"lost": missing}] if missing else [])
    assert after.keys() <= before.keys()


def test_a_rescue_that_was_cut_short_is_finished_at_the_next_start(tmp_path, monkeypatch):
    before = work(store := filled(tmp_path))
    stop(store)
    damage(store.path, DAMAGES["header"])
    with monkeypatch.context() as patch:
        patch.setattr(rescue, "put_in_place", lambda *_: None)
        with pytest.raises(InputError, match="could not be repaired"):
            Store(tmp_path)
    assert work(Store(tmp_path)) == before
    assert len(list(tmp_path.glob("*.damaged-*"))) == 1
    assert rescue.EXAMPLES == BUNDLED


def test_an_automatic_model_that_cannot_be_read_is_to_be_fitted_again(tmp_path, monkeypatch):
    store = Store(tmp_path)
    for kind in (DEFAULT_MODEL, "run/gasvr"):
        store.put(Item("ann", kind, kind, "mortar", "Mine", "done"), {"arguments": {}})
    monkeypatch.setattr("geomodels.serialization.codec.FORMAT", 0)
    runs = Runs(store, 1)
    assert runs.look(Item("ann", DEFAULT_MODEL, DEFAULT_MODEL)).state == "interrupted"
    with pytest.raises(InputError, match="“Mine”"):
        runs.look(Item("ann", "run/gasvr", "run/gasvr"))


def test_a_backup_that_was_deleted_for_its_room_vouches_for_nothing(tmp_path, monkeypatch, caplog):
    stop(store := filled(tmp_path))
    store.backup.path.unlink()
    monkeypatch.setattr(rolling_backup, "SPARE_BYTES", 10**18)
    Keeper(store := Store(tmp_path)).step(check=True)
    assert "backup is behind: the disk is nearly full" in caplog.text
    stop(store)
    damage(store.path, DAMAGES["empty"])
    (report,) = reports(Store(tmp_path), "ann", 0, False)
    assert (report.rescue.is_accounted_for, report.rescue.backed_up) == (False, None)


def test_a_backup_that_is_begun_again_has_no_date_until_it_is_level(tmp_path):
    store = filled(tmp_path)
    store.backup.path.unlink()
    store.put(model("ann", "New"), 1)
    Keeper(store).step(check=False)
    assert store.backup.level_at() is None


@pytest.mark.parametrize("is_copied", [True, False])
def test_an_old_state_of_the_file_does_not_pass_for_the_latest(tmp_path, is_copied):
    store = filled(tmp_path)
    old = store.path.read_bytes()
    store.put(changed := model("ann", "ann 0"), "changed")
    store.delete(deleted := model("ann", "ann 2"))
    if is_copied:
        Keeper(store).step(check=False)
    store.path.write_bytes(DAMAGES["header"](old))
    work(store)
    (report,) = reports(store, "ann", 0, False)
    if is_copied:
        assert store.get(changed) == "changed"
        assert not report.rescue.is_accounted_for
    else:
        assert report.fates == {"older": ["the model “ann 0”"]}
        assert store.get(deleted) is None


def test_a_slow_backup_does_not_hold_up_a_stop(tmp_path, monkeypatch):
    monkeypatch.setattr(keeper, "CLOSING_SECONDS", 0.01)
    store = filled(tmp_path)
    store.put(model("ann", "New"), 1)
    with store.backup.lock:  # as while a large one is read through
        stop(store)
        assert not Store(tmp_path).backup.knows_what_it_lacks


@pytest.mark.parametrize("current", [1, 2])
def test_uploading_the_file_again_brings_back_a_lost_first_revision(tmp_path, current):
    desk = Desk("ann", Store(tmp_path), None)
    rows = "".join(f"{300 + 10 * n},{8 + n % 3},{30 + n}\n" for n in range(8))
    text = f"Fly ash (kg/m3),NaOH molarity (M),Compressive strength (MPa)\n{rows}"
    key, _ = intake.take_upload(desk, upload := Upload.of_file("Lab", text.encode()))
    first = (history := desk.history(key)).table(1)
    if current == 2:
        history.add(first.take(np.arange(6)), Origin(), "Fewer", 1)
    spoil(desk.store, Item("ann", "revision", f"{key}/1"))
    work(desk.store)
    assert intake.take_upload(desk, upload) == (key, None)
    assert history.table(1).fingerprint() == first.fingerprint()
    assert (history.current, desk.dataset(key).name) == (current, "Lab")
