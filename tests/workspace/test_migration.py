"""From format 1 to format 2. `tests/test_samples.py` checks what the samples then hold."""

import contextlib
import shutil
import sqlite3
import subprocess
import sys
from pathlib import Path

import pytest

from geomodels.errors import InputError
from geomodels.workspace.database import Item, Store
from geomodels.workspace.home import make_private
from geomodels.workspace.recovery.news import reports

SAMPLES = Path(__file__).parents[1] / "samples"
BACKUP = "workspace.sqlite.format-1"

# Kills itself as SQLite begins the statement that it is given, or some pages into the backup.
DYING = """
import os, pathlib, sqlite3, sys
from geomodels.workspace.database import Store

def die(*_):
    os.kill(os.getpid(), 9)

class Doomed(sqlite3.Connection):
    def __init__(self, *arguments, **options):
        super().__init__(*arguments, **options)
        self.execute("PRAGMA cache_size = 1")  # so that unfinished work reaches the disk
        self.set_trace_callback(lambda statement: statement.startswith(sys.argv[2]) and die())

    def backup(self, target):
        super().backup(target, pages=20, progress=die if sys.argv[2] == "backup" else None)

connect = sqlite3.connect
sqlite3.connect = lambda *arguments, **options: connect(*arguments, factory=Doomed, **options)
Store(pathlib.Path(sys.argv[1]))
"""
READING = """
import pathlib, sys
from geomodels.workspace.database import Store

store = Store(pathlib.Path(sys.argv[1]))
print(sum(store.get(item) is not None for item in store.items(owner="host")))
assert "streamlit" not in sys.modules and "geomodels.ui" not in sys.modules
"""


def copied(sample, home):
    home.mkdir(exist_ok=True)
    return Path(shutil.copy(SAMPLES / sample / "workspace.sqlite", home))


def contents(path):
    with contextlib.closing(sqlite3.connect(path)) as database:
        assert database.execute("PRAGMA integrity_check").fetchone() == ("ok",)
        version = database.execute("PRAGMA user_version").fetchone()[0]
        return version, database.execute("SELECT * FROM items ORDER BY owner, kind, id").fetchall()


@pytest.mark.parametrize(("sample", "items"), [("format-1", 17), ("format-1-lab", 16)])
def test_a_script_opens_every_item_and_a_private_backup_is_kept(tmp_path, sample, items):
    before = contents(copied(sample, tmp_path))
    assert int(subprocess.check_output([sys.executable, "-c", READING, tmp_path])) == items
    assert {path.name for path in tmp_path.iterdir()} == {"workspace.sqlite", BACKUP}
    assert contents(tmp_path / BACKUP) == before
    assert sys.platform == "win32" or (tmp_path / BACKUP).stat().st_mode & 0o077 == 0


@pytest.mark.parametrize(
    "moment", ["backup", "DROP TABLE", "UPDATE items SET fingerprint", "COMMIT"]
)
def test_a_kill_leaves_format_1_whole_and_the_next_start_finishes(tmp_path, moment):
    path, undisturbed = (copied("format-1-lab", tmp_path / name) for name in ("killed", "not"))
    before, home = contents(path), path.parent
    assert subprocess.run([sys.executable, "-c", DYING, home, moment]).returncode in (-9, 9)
    assert (home / BACKUP).exists() == (moment != "backup")
    shutil.copytree(home, tmp_path / "as left")
    assert contents(tmp_path / "as left" / path.name) == before

    make_private(home)
    Store(home).close()
    Store(undisturbed.parent).close()
    assert contents(path) == contents(undisturbed)
    assert contents(home / BACKUP) == before
    assert {path.name for path in home.iterdir()} == {"workspace.sqlite", BACKUP}


def test_the_migrated_table_is_that_of_a_new_workspace(tmp_path):
    copied("format-1", tmp_path / "old")
    old, new = (Store(tmp_path / name) for name in ("old", "new"))
    for query in ("PRAGMA table_info(items)", "PRAGMA user_version", "PRAGMA auto_vacuum"):
        assert old._read(query) == new._read(query)


def test_a_damaged_item_is_reported_by_name_and_harms_no_other(tmp_path):
    with (
        contextlib.closing(sqlite3.connect(copied("format-1-lab", tmp_path))) as database,
        database,
    ):
        database.execute(
            "UPDATE items SET content = substr(content, 1, 100), digest = id "
            "WHERE kind IN ('dataset', 'handout') OR id = 'mortar/stated'"
        )
    store = Store(tmp_path)
    for item in store.items(owner="host"):
        store.get(item)
    (report,) = reports(store, "host", 0, is_host=True)
    assert report.fates["lost"][:2] == ["the dataset “Autumn lab”", "revision 1 of “Autumn lab”"]
    assert len(report.fates["lost"]) == 4
    assert store.get(Item("host", "value", "/materials")).currency == "EUR"


def test_without_a_backup_nothing_is_migrated(tmp_path):
    before = contents(path := copied("format-1", tmp_path))
    (tmp_path / "workspace.sqlite.partial").mkdir()  # so the copy cannot be written
    with pytest.raises(InputError, match="cannot be opened"):
        Store(tmp_path)
    assert contents(path) == before


def test_the_backup_of_another_workspace_is_not_replaced(tmp_path):
    earlier = contents(copied("format-1", tmp_path))
    Store(tmp_path).close()
    later = contents(copied("format-1-lab", tmp_path))
    assert Store(tmp_path).get(Item("host", "value", "/materials")).currency == "EUR"
    assert (contents(tmp_path / BACKUP), contents(tmp_path / f"{BACKUP}.2")) == (earlier, later)
