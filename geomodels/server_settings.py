"""How the server was started. The command passes this to the app through the environment."""

import os
from dataclasses import dataclass
from pathlib import Path

from platformdirs import user_data_path


@dataclass(frozen=True)
class ServerSettings:
    home: Path
    classroom: bool
    scheduler: str | None
    hosts: tuple[str, ...]  # public names of a hosted server, where each browser has its own work
    quota_mb: float
    framed_by: tuple[str, ...] = ()  # sites that may show a hosted server in a frame

    @property
    def shared(self) -> bool:
        """Whether more than one person uses this server."""
        return self.classroom or bool(self.hosts)


def current() -> ServerSettings:
    def setting(name: str) -> str:
        return os.environ.get(f"GEOMODELS_{name}", "")

    def names(name: str) -> tuple[str, ...]:
        return tuple(setting(name).lower().replace(",", " ").split())

    classroom = setting("CLASSROOM") == "1"
    is_hosted = bool(names("HOSTS")) and not classroom
    return ServerSettings(
        home=Path(setting("HOME") or user_data_path("geomodels", appauthor=False)),
        classroom=classroom,
        scheduler=setting("SCHEDULER") or None,
        hosts=names("HOSTS"),
        quota_mb=float(setting("QUOTA_MB") or 200),
        framed_by=names("FRAMED_BY") if is_hosted else (),
    )
