"""Brings a workspace of format 1 to format 2: first a backup, then one transaction.

What is written here is format 2 as it was released. It must never follow later changes.
"""

import contextlib
import filecmp
import hashlib
import sqlite3
from itertools import count
from pathlib import Path
from typing import Any

from geomodels.errors import InputError
from geomodels.serialization import digest, pack, unpack

# The table is written anew, as SQLite reads a column that follows a large blob slowly.
_NEW_TABLE = (
    "ALTER TABLE items RENAME TO format_1",
    """CREATE TABLE items (
        owner TEXT, kind TEXT, id TEXT, dataset TEXT, name TEXT, state TEXT,
        created REAL, size INTEGER, revision INTEGER, fingerprint TEXT, digest TEXT, content BLOB,
        PRIMARY KEY (owner, kind, id)
    )""",
    """INSERT INTO items
        SELECT owner, kind, id, dataset, name, state, created, size, 1, '', digest, content
        FROM format_1""",
    "DROP TABLE format_1",
)
_FIRST_REVISIONS = """INSERT INTO items
    SELECT owner, 'revision', id || '/1', id, 'As first loaded', '', created, size, 1, '',
        digest, content
    FROM items WHERE kind = 'dataset'"""
_MORTAR = "Limestone–pozzolan mortar"
_MORTARS_REST = {"rest_time": 24.0}  # format 1 could not state it


def migrate(database: sqlite3.Connection, path: Path) -> None:
    """After a kill or a failure the workspace is still whole in format 1."""
    database.execute("BEGIN IMMEDIATE")
    with database:
        if database.execute("PRAGMA user_version").fetchone()[0] != 1:
            return  # another process was first
        _back_up(path)
        for step in _NEW_TABLE:
            database.execute(step)
        convert(database)
        database.execute("PRAGMA user_version = 2")


def convert(database: sqlite3.Connection) -> None:
    """The items of format 1, once they are in the table of format 2."""
    database.execute(_FIRST_REVISIONS)
    for row, kind, key in database.execute("SELECT rowid, kind, id FROM items").fetchall():
        # A damaged item is carried over as it is, and is reported once it is read.
        with contextlib.suppress(InputError, AttributeError, KeyError, TypeError, ValueError):
            _upgrade(database, row, kind, key)


def _back_up(path: Path) -> None:
    """The copy gets its name only once it is whole, and never replaces a different one."""
    partial = path.with_name(f"{path.name}.partial")
    partial.unlink(missing_ok=True)
    partial.touch(0o600)
    try:
        with (
            contextlib.closing(sqlite3.connect(path)) as source,
            contextlib.closing(sqlite3.connect(partial)) as copy,
        ):
            copy.execute("PRAGMA journal_mode = OFF")
            source.backup(copy)
        for number in count(1):
            ending = "format-1" if number == 1 else f"format-1.{number}"
            backup = path.with_name(f"{path.name}.{ending}")
            if not backup.exists() or filecmp.cmp(backup, partial, shallow=False):
                partial.replace(backup)
                return
    finally:
        partial.unlink(missing_ok=True)


def _upgrade(database: sqlite3.Connection, row: int, kind: str, key: str) -> None:
    def read() -> Any:
        (content,) = database.execute("SELECT content FROM items WHERE rowid = ?", [row]).fetchone()
        return unpack(content, is_own=True)

    def write(value: Any) -> None:
        content = pack(value)
        database.execute(
            "UPDATE items SET size = ?, digest = ?, content = ? WHERE rowid = ?",
            [len(content), hashlib.sha256(content).hexdigest(), content, row],
        )

    def mark(fingerprint: str) -> None:
        database.execute("UPDATE items SET fingerprint = ? WHERE rowid = ?", [fingerprint, row])

    if kind == "dataset":
        write({"newest": 1})
    elif kind == "revision":
        mark(read().fingerprint())
    elif kind == "value" and key.endswith("/source"):
        mark(digest(read().content))
    elif kind == "value" and key == "mortar/stated":
        write(_MORTARS_REST | read())
    elif kind == "handout" and (given := read())["data"].name == _MORTAR and given["stated"]:
        write(given | {"stated": _MORTARS_REST | given["stated"]})
