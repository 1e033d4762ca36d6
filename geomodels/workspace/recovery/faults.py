"""What SQLite's errors mean to the person whose work it is."""

import contextlib
import sqlite3
from collections.abc import Callable

from geomodels.errors import InputError

FAULTS = (sqlite3.Error, UnicodeDecodeError)  # the second where an error quotes damaged text


class StoreError(InputError):
    """The workspace could not be read or written. That says nothing against any one item."""


class DamageError(sqlite3.DatabaseError):
    """Damage that SQLite itself does not notice."""


def is_damage(error: BaseException) -> bool:
    name = getattr(error, "sqlite_errorname", "")
    codes = ("SQLITE_CORRUPT", "SQLITE_NOTADB", "SQLITE_TOOBIG", "SQLITE_READONLY_DBMOVED")
    signs = ("no such table", "no such column", "unsupported file format", "Could not decode")
    return (
        isinstance(error, DamageError | UnicodeDecodeError)
        or name.startswith(codes)
        or name == "SQLITE_IOERR_SHORT_READ"  # a newer SQLite's word for a file that is cut short
        or str(error).startswith(signs)
    )


def is_lock(error: BaseException) -> bool:
    return getattr(error, "sqlite_errorname", "").startswith(("SQLITE_BUSY", "SQLITE_LOCKED"))


def is_no_room(error: BaseException) -> bool:
    """A used-up disk quota is reported as a failure to write, or to make the journal."""
    name = getattr(error, "sqlite_errorname", "")
    return name.startswith(("SQLITE_FULL", "SQLITE_IOERR", "SQLITE_CANTOPEN"))


def refusal(error: BaseException, is_write: bool) -> StoreError:
    outcome = "Not saved" if is_write else "Saved work cannot be read"
    if is_lock(error):
        return StoreError(
            f"{outcome}: another program has locked workspace.sqlite, perhaps a database viewer "
            "or a backup tool. Close it, then try again."
        )
    if is_write and is_no_room(error):
        return StoreError(
            f"{outcome}: the disk is full or cannot be written ({error}). "
            "Delete something on the Saved work page or free some space, then try again."
        )
    return StoreError(f"{outcome}: {error}.")


def even_if_full(database: sqlite3.Connection, delete: Callable[[], None]) -> None:
    """Deleting needs room for a journal. Where the disk has none, that is kept in memory."""
    try:
        delete()
    except (sqlite3.Error, StoreError) as error:
        if not is_no_room(error.__cause__ or error):
            raise
        database.execute("PRAGMA journal_mode = MEMORY")
        try:
            delete()
        finally:
            with contextlib.suppress(sqlite3.Error):
                database.execute("PRAGMA journal_mode = DELETE")
