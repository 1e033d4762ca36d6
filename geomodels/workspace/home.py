"""Keeps the home folder from the other accounts of a computer."""

import contextlib
import os
import sys
from pathlib import Path

from geomodels.errors import InputError

OWN_NAMES = ("workspace.sqlite", "classroom.json", "classroom.partial", "literature")


def make_private(home: Path) -> None:
    """Close geomodels's files to other accounts, and their folder too if it holds nothing else."""
    if sys.platform == "win32":  # a user's own folders are private, and files inherit that
        return
    try:
        home.mkdir(parents=True, exist_ok=True, mode=0o700)
        with contextlib.suppress(FileExistsError):  # SQLite would let everyone read a new file
            (home / "workspace.sqlite").touch(0o600, exist_ok=False)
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
