"""The two links into a server: the students', and the private one of its owner."""

import contextlib
import hmac
import json
import os
import re
import secrets
import socket
from dataclasses import asdict, astuple, dataclass
from pathlib import Path

import psutil

from geomodels.errors import InputError
from geomodels.server_settings import PublicAddress

DAMAGED = "classroom.was-damaged"  # an empty file, there until the lecturer has seen the news
LINKS_CHANGED = (
    "classroom.json was damaged, so the join link and the lecturer's or private link have changed. "
    "The old ones no longer work. Students keep their work when they join again."
)


@dataclass(frozen=True)
class Tokens:
    """Kept in the home folder, so that a restart does not turn the class out."""

    student: str
    lecturer: str  # also the token of the private link, outside a classroom

    def owner_key(self, account: str | None) -> str:
        """Stands in for the lecturer's token where others may see it, and works for one account.

        A browser sends its cookies to every port of a host name, whoever listens there, and any
        account can read the command line that opened the browser.
        """
        return hmac.new(self.lecturer.encode(), (account or "").encode(), "sha256").hexdigest()

    @classmethod
    def load(cls, home: Path) -> "Tokens":
        path = home / "classroom.json"
        try:
            saved = path.read_bytes()
        except FileNotFoundError:
            return cls.renew(home)
        with contextlib.suppress(ValueError, TypeError):
            tokens = cls(**json.loads(saved))
            if all(re.fullmatch(r"[\w-]+", token) for token in astuple(tokens)):
                return tokens
        tokens = cls.renew(home)
        with contextlib.suppress(OSError):
            (home / DAMAGED).touch(0o600)
        print(f"geomodels: {LINKS_CHANGED}", flush=True)
        return tokens

    @classmethod
    def renew(cls, home: Path, lecturer: str = "") -> "Tokens":
        """New tokens, which end the old ones. Students keep their work when they join again."""
        tokens = cls(secrets.token_urlsafe(16), lecturer or secrets.token_urlsafe(24))
        partial = home / "classroom.partial"
        try:
            home.mkdir(parents=True, exist_ok=True, mode=0o700)
            partial.touch(0o600)
            with partial.open("w", encoding="utf-8") as file:
                json.dump(asdict(tokens), file)
                file.flush()
                os.fsync(file.fileno())  # or a power cut could leave it empty
            partial.replace(home / "classroom.json")
        except OSError as error:
            raise InputError(f"New links cannot be saved in {home}: {error.strerror}.") from error
        return tokens


def network_addresses() -> list[str]:
    """This machine's IPv4 addresses, read from its interfaces; loopback if it has no other."""
    up = {name for name, stats in psutil.net_if_stats().items() if stats.isup}
    found = [
        entry.address
        for name, entries in psutil.net_if_addrs().items()
        for entry in entries
        if name in up and entry.family == socket.AF_INET
    ]
    return [a for a in found if not a.startswith(("127.", "169.254."))] or ["127.0.0.1"]


def roots(public: PublicAddress | None, port: int) -> list[str]:
    """The addresses at which a class may reach the server."""
    return [str(public)] if public else [f"http://{own}:{port}" for own in network_addresses()]


def link(root: str, token: str) -> str:
    return f"{root}/?token={token}"
