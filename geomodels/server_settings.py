"""How the server was started. The command passes this to the app through the environment."""

import os
import re
from dataclasses import dataclass
from pathlib import Path

from platformdirs import user_data_path

from geomodels.errors import InputError

_URL = re.compile(
    r"(?P<scheme>https?)://(?P<name>[a-z0-9._-]+|\[[0-9a-f:]+\])(?P<port>:[1-9]\d{0,4})?"
    r"(?P<prefix>(?:/[\w~+-][\w.~+-]*)*)/?",
    re.ASCII | re.IGNORECASE,
)
_USUAL_PORTS = {"http": ":80", "https": ":443"}
_OWN_FOLDERS = ("/_stcore", "/assets", "/live", "/media", "/return", "/static")


@dataclass(frozen=True)
class PublicAddress:
    """What people type to reach a server that is in a container or behind a proxy."""

    scheme: str
    name: str
    port: str  # ":8443", or empty for the scheme's usual one, as a browser writes it
    prefix: str  # "/lab", or empty

    @classmethod
    def parse(cls, text: str) -> "PublicAddress":
        parts = _URL.fullmatch(text.strip())
        if not parts or int((parts["port"] or ":0")[1:]) > 65535:
            raise InputError(
                f"the public address {text!r} must be like https://example.org:8443/geomodels, "
                "where the port and the path are optional."
            )
        if f"{parts['prefix']}/".startswith(tuple(f"{folder}/" for folder in _OWN_FOLDERS)):
            raise InputError(f"geomodels uses the path {parts['prefix']} itself. Choose another.")
        scheme = parts["scheme"].lower()
        port = "" if parts["port"] in (None, _USUAL_PORTS[scheme]) else parts["port"]
        return cls(scheme, parts["name"].lower(), port, parts["prefix"])

    @property
    def origin(self) -> str:
        return f"{self.scheme}://{self.name}{self.port}"

    def __str__(self) -> str:
        return self.origin + self.prefix


@dataclass(frozen=True)
class ServerSettings:
    home: Path
    classroom: bool
    scheduler: str | None
    hosts: tuple[str, ...]  # public names of a hosted server, where each browser has its own work
    quota_mb: float
    framed_by: tuple[str, ...] = ()  # sites that may show a hosted server in a frame
    public: PublicAddress | None = None

    @property
    def shared(self) -> bool:
        """Whether more than one person uses this server."""
        return self.classroom or bool(self.hosts)

    @property
    def prefix(self) -> str:
        return self.public.prefix if self.public else ""


def current() -> ServerSettings:
    def setting(name: str) -> str:
        return os.environ.get(f"GEOMODELS_{name}", "")

    def names(name: str) -> tuple[str, ...]:
        return tuple(setting(name).lower().replace(",", " ").split())

    classroom = setting("CLASSROOM") == "1"
    public = PublicAddress.parse(setting("URL")) if setting("URL") else None
    hosts = (public.name.strip("[]"), *names("HOSTS")) if public else names("HOSTS")
    return ServerSettings(
        home=Path(setting("HOME") or user_data_path("geomodels", appauthor=False)),
        classroom=classroom,
        scheduler=setting("SCHEDULER") or None,
        hosts=hosts,
        quota_mb=float(setting("QUOTA_MB") or 200),
        framed_by=names("FRAMED_BY") if hosts and not classroom else (),
        public=public,
    )
