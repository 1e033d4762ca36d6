"""What the workspace's one table holds."""

import contextlib
import hashlib
import sqlite3
from collections.abc import Sequence
from dataclasses import astuple, dataclass, fields, replace
from pathlib import Path
from typing import Any, NamedTuple

from geomodels.serialization import pack

FORMAT = 2
SCHEMA = f"""
PRAGMA auto_vacuum = FULL;
BEGIN;
CREATE TABLE IF NOT EXISTS items (
    owner TEXT, kind TEXT, id TEXT, dataset TEXT, name TEXT, state TEXT,
    created REAL, size INTEGER, revision INTEGER, fingerprint TEXT, digest TEXT, content BLOB,
    PRIMARY KEY (owner, kind, id)
);
PRAGMA user_version = {FORMAT};
COMMIT;
"""
Key = tuple[str, str, str]


@dataclass(frozen=True)
class Item:
    """The label on one saved thing. ``dataset`` is the id of the dataset that it belongs to.

    ``revision`` is the one that a model or a run learned from, or a dataset's current one.
    A table or a file is known again by its ``fingerprint``. That of a model or a run is the key of
    the property that it predicts; where it is blank, that is the table's first.
    """

    owner: str
    kind: str
    id: str
    dataset: str = ""
    name: str = ""
    state: str = ""
    created: float = 0.0
    size: int = 0
    revision: int = 1
    fingerprint: str = ""

    @property
    def key(self) -> Key:
        return self.owner, self.kind, self.id

    def property_key(self, first: str) -> str:
        """What a model or a run predicts, given the key of its table's ``first`` property."""
        return self.fingerprint or first


Index = dict[Key, tuple[Item, str]]  # with each item's digest


class Row(NamedTuple):
    """An item as it is stored."""

    item: Item
    digest: str
    content: bytes

    @classmethod
    def of(cls, item: Item, value: Any) -> "Row":
        content = pack(value)
        return cls(replace(item, size=len(content)), hashlib.sha256(content).hexdigest(), content)

    @classmethod
    def from_columns(cls, columns: tuple[Any, ...]) -> "Row":
        return cls(Item(*columns[:-2]), *columns[-2:])

    @property
    def columns(self) -> tuple[Any, ...]:
        return *astuple(self.item), self.digest, self.content

    @property
    def is_whole(self) -> bool:
        is_bytes = isinstance(self.content, bytes)
        return is_bytes and hashlib.sha256(self.content).hexdigest() == self.digest


_TYPES = (*[str] * 6, float | int, int, int, str)


def is_label(columns: Sequence[Any]) -> bool:
    """Whether these can be the fields of an `Item`. SQLite reads damage as any type, or blank."""
    if len(columns) != len(_TYPES) or not all(map(isinstance, columns, _TYPES)):
        return False
    return bool(columns[0] and columns[1]) and "\0" not in "".join((*columns[:2], columns[-1]))


def create(path: Path) -> None:
    """A database gets its name only once it is whole, so one that is empty has been damaged."""
    partial = path.with_name(f"{path.name}.partial")
    partial.unlink(missing_ok=True)
    partial.touch(0o600)  # SQLite would let everyone read a new file
    with contextlib.closing(sqlite3.connect(partial)) as database:
        database.executescript(SCHEMA)
    partial.replace(path)


LABEL = ", ".join(field.name for field in fields(Item))
WITH_KEY = "WHERE owner = ? AND kind = ? AND id = ?"
INSERT = f"INSERT OR REPLACE INTO items VALUES ({', '.join('?' * (len(fields(Item)) + 2))})"
