"""The two links into a server: the students', and the private one of its owner."""

import hmac
import json
import secrets
import socket
from dataclasses import asdict, dataclass
from pathlib import Path

import psutil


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
        return cls(**json.loads(path.read_text())) if path.exists() else cls.renew(home)

    @classmethod
    def renew(cls, home: Path, lecturer: str = "") -> "Tokens":
        """New tokens, which end the old ones. Students keep their work when they join again."""
        tokens = cls(secrets.token_urlsafe(16), lecturer or secrets.token_urlsafe(24))
        home.mkdir(parents=True, exist_ok=True, mode=0o700)
        partial = home / "classroom.partial"
        partial.touch(0o600)
        partial.write_text(json.dumps(asdict(tokens)))
        partial.replace(home / "classroom.json")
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


def link(address: str, port: int, token: str) -> str:
    return f"http://{address}:{port}/?token={token}"
