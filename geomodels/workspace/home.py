"""Keeps the home folder from the other accounts of a computer, and from a second server."""

import contextlib
import os
import sys
from pathlib import Path

from filelock import FileLock, Timeout

from geomodels.errors import InputError

_ADDRESS = "server.address"  # apart from the lock, as Windows lets nobody read a locked file
OWN_NAMES = ("workspace.sqlite", "classroom.", "literature", "server.lock", _ADDRESS)
_locks: dict[Path, FileLock] = {}


def claim(home: Path) -> None:
    """Make this process the folder's one server. The system lifts the lock when the process ends.

    The command claims it before it prints any link, and the app, in the same process, again.
    """
    if (home := home.resolve()) in _locks:
        return
    lock = FileLock(home / "server.lock", timeout=0, mode=0o600, thread_local=False)
    try:
        lock.acquire()
    except Timeout:
        first = ""
        with contextlib.suppress(OSError):
            first = (home / _ADDRESS).read_text("utf-8", "replace").strip()
        raise InputError(
            f"Another geomodels is already using {home}{first and f', at {first}'}. "
            "Open that one, stop it, or choose another folder with --home or GEOMODELS_HOME."
        ) from None
    except OSError as error:
        raise InputError(f"Saved work in {home} cannot be opened: {error}.") from error
    _locks[home] = lock
    with contextlib.suppress(OSError):
        (home / _ADDRESS).unlink()  # that of an earlier server


def note_address(home: Path, port: int) -> None:
    """For whoever is refused. On a full disk the server starts without it."""
    with contextlib.suppress(OSError):
        (home / _ADDRESS).touch(0o600)
        (home / _ADDRESS).write_text(f"http://localhost:{port} (process {os.getpid()})", "utf-8")


def release(home: Path) -> None:
    if lock := _locks.pop(home.resolve(), None):
        lock.release()


def make_private(home: Path) -> None:
    """Close geomodels's files to other accounts, and their folder too if it holds nothing else."""
    if sys.platform == "win32":  # a user's own folders are private, and files inherit that
        return
    try:
        home.mkdir(parents=True, exist_ok=True, mode=0o700)
        entries = list(home.iterdir())
        own = [path for path in entries if path.name.startswith(OWN_NAMES)]
        for path in [home, *own] if own == entries else own:
            status = path.stat()
            if status.st_uid not in (os.geteuid(), home.stat().st_uid):
                raise InputError(f"{path} belongs to another account. Choose another --home.")
            with contextlib.suppress(OSError):  # some drives have no permissions
                path.chmod(status.st_mode & 0o700)
    except OSError as error:
        raise InputError(f"Saved work in {home} cannot be opened: {error}.") from error
