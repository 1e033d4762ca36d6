import sqlite3
import subprocess
import sys
import time

import numpy as np
import pytest

from geomodels.errors import InputError
from geomodels.workspace import database_file, value_cache
from geomodels.workspace.database import Item, Store

SAVING_FOREVER = """
import sys, itertools, pathlib, numpy
from geomodels.workspace.database import Item, Store
store = Store(pathlib.Path(sys.argv[1]))
for number in itertools.count():
    store.put(Item("ann", "model", "m"), numpy.full(500_000, number))
    print(number, flush=True)
"""


def test_items_belong_to_their_owner(tmp_path):
    store = Store(tmp_path)
    for owner in ("ann", "bob"):
        store.put(Item(owner, "dataset", "d", name="Trials"), owner)
        store.put(Item(owner, "model", "m", dataset="d"), owner)
    store.rename(Item("bob", "dataset", "d"), "../x'; --")
    store.delete(Item("ann", "dataset", "d"))
    assert store.items(owner="ann") == []
    assert [(i.name, store.get(i)) for i in store.items(owner="bob")] == [
        ("../x'; --", "bob"),
        ("", "bob"),
    ]


def test_the_quota_is_each_owners_and_never_blocks_shrinking(tmp_path):
    store, item = Store(tmp_path, quota=10_000), Item("ann", "value", "v")
    store.put(item, "a" * 9_000)
    with pytest.raises(InputError, match=r"fills its 0\.01 MB"):
        store.put(Item("ann", "value", "w"), "b" * 2_000)
    store.put(Item("bob", "value", "w"), "b" * 2_000)
    store.put(item, "c" * 8_000)
    assert store.get(item) == "c" * 8_000


def test_a_full_disk_refuses_the_save_and_keeps_what_was_there(tmp_path):
    store, item = Store(tmp_path), Item("ann", "model", "m")
    store.put(item, "finished")
    store._db.execute("PRAGMA max_page_count = 20")  # SQLite then fails as on a full disk
    with pytest.raises(InputError, match="disk is full"):
        store.put(item, np.zeros(100_000))
    assert Store(tmp_path).get(item) == "finished"


@pytest.mark.parametrize("delay", [0.003, 0.011, 0.023])
def test_a_kill_during_a_save_leaves_the_last_whole_one(tmp_path, delay):
    command = [sys.executable, "-c", SAVING_FOREVER, tmp_path]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as saver:
        printed = saver.stdout.readline()
        time.sleep(delay)
        saver.kill()
        last = int((printed + saver.stdout.read()).split()[-1])
    saved = Store(tmp_path).get(Item("ann", "model", "m"))
    assert len(saved) == 500_000
    assert set(saved) in ({last}, {last + 1})


def test_a_newer_workspace_is_refused_and_left_alone(tmp_path):
    path = tmp_path / "workspace.sqlite"
    sqlite3.connect(path).execute("PRAGMA user_version = 99").connection.close()
    with pytest.raises(InputError, match="newer geomodels"):
        Store(tmp_path)
    assert list(tmp_path.iterdir()) == [path]


def test_a_lock_is_reported_as_a_lock_and_is_not_taken_for_damage(tmp_path, monkeypatch):
    monkeypatch.setattr(database_file, "LOCK_SECONDS", 0)
    store, item = Store(tmp_path), Item("ann", "model", "m")
    viewer = sqlite3.connect(store.path)
    viewer.execute("BEGIN EXCLUSIVE")
    for action in (lambda: store.put(item, 1), lambda: store.get(item), lambda: Store(tmp_path)):
        with pytest.raises(InputError, match="another program has locked"):
            action()
    viewer.close()
    store.put(item, 2)
    assert (store.get(item), store.repairs) == (2, 0)


def test_deleting_needs_no_room_for_a_journal(tmp_path):
    store, item = Store(tmp_path), Item("ann", "model", "m")
    store.put(item, np.zeros(100_000))
    (tmp_path / "workspace.sqlite-journal").symlink_to(tmp_path / "no folder" / "journal")
    with pytest.raises(InputError, match="disk is full or cannot be written"):
        store.put(item, 1)
    store.delete(item)
    assert store.items(owner="ann") == []
    assert store.path.stat().st_size < 50_000
    assert store._read("PRAGMA journal_mode") == [("delete",)]


def test_a_value_that_is_still_in_use_is_not_unpacked_twice(tmp_path, monkeypatch):
    monkeypatch.setattr(value_cache, "CACHED_BYTES", 0)
    store, items = Store(tmp_path), [Item("ann", "model", key) for key in "ab"]
    for number, item in enumerate(items):
        store.put(item, np.full(3, number))
    first, second = map(store.get, items)
    assert store.get(items[0]) is first
    assert store.get(items[1]) is second
