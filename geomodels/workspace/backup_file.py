"""One person's work as one file. It names no owner, and so can only ever become its opener's."""

import contextlib
from dataclasses import asdict, astuple
from typing import Any

import numpy as np

from geomodels.chemistry.materials import Materials
from geomodels.datasets.dataset import Dataset
from geomodels.datasets.trial import Series, Trial
from geomodels.datasets.upload import Upload
from geomodels.errors import InputError, LibraryError
from geomodels.models import model_file
from geomodels.serialization import pack, unpack
from geomodels.serialization.codec import bulk
from geomodels.workspace.items import Item, is_label
from geomodels.workspace.revisions import BUNDLED, Origin
from geomodels.workspace.shelf import Shelf
from geomodels.workspace.user_work import Desk

VERSION = 1
MOST_MB = 200
MOST_ITEMS = 5000
MOST_BULK = 4  # all its items together may have as many parts as this many files
# A run is left out because equal runs are shared between people, and a lesson because the lecturer
# reads it: through either, a file could reach someone else.
KINDS = ("dataset", "revision", "origin", "value", "trials", "model")
Work = dict[Item, Any]
_LABEL = {
    **dict.fromkeys(("kind", "id", "dataset", "name", "fingerprint"), str),
    **{"created": float, "revision": int},
}
_LONGEST_TEXT = 1000
_LATEST_DATE = 1e10  # in seconds; the year 2286
# Of the values that every page reads, by the first word of their key.
_VALUES: dict[str, Any] = {
    **dict.fromkeys(("dataset", "units", "property", "model", "currency", "terms"), str),
    **dict.fromkeys(("stated", "lots", "mix", "pins"), dict),
    **{"materials": Shelf | Materials, "source": Upload, "last trial": int},
}


def contents(desk: Desk) -> list[Item]:
    return [item for item in desk.items() if item.kind in KINDS]


def to_bytes(desk: Desk) -> bytes:
    with desk.store.lock:  # or another tab could change a dataset between two of its parts
        repairs = None
        while repairs != desk.store.repairs:
            repairs = desk.store.repairs
            rows = [row for item in contents(desk) if (row := desk.store.row(item.key))]
    entries = [
        {name: value for name, value in asdict(row.item).items() if name in _LABEL}
        | {"content": np.frombuffer(row.content, np.uint8)}
        for row in rows
    ]
    if _bulk(entries, "the backup") > MOST_BULK:  # better now than on the day that it is needed
        raise InputError(
            "Your work has more parts than a backup holds. Delete models or unused revisions."
        )
    return pack({"backup": VERSION, "items": entries})


def from_bytes(content: bytes, name: str, desk: Desk) -> Work:
    """Every item with its value, labelled for ``desk``. One bad item refuses the whole file."""
    backup = unpack(content, name)
    if not isinstance(backup, dict) or not isinstance(backup.get("backup"), int):
        raise InputError(f"{name} is not a backup. A .geomodel file is opened under Models.")
    if backup["backup"] > VERSION:
        raise InputError(f"{name} was saved by a newer geomodels. Upgrade to restore it.")
    try:
        work, count = {}, len(backup["items"])
        if count > MOST_ITEMS or _bulk(backup["items"], name) > MOST_BULK:
            raise InputError(f"{name} has more parts than geomodels reads.")
        while backup["items"]:
            entry = backup["items"].pop()
            item = _label(entry, desk.owner)
            work[item] = _value(item, entry["content"].tobytes(), f"A part of {name}")
        _check_whole(work, count)
    except InputError:
        raise
    except Exception as error:  # any part may be missing or of the wrong kind
        raise InputError(f"{name} is damaged: its parts do not fit together.") from error
    return dict(reversed(work.items()))


def dataset_of(item: Item) -> str:
    """The id of the dataset or first plan that an item is part of; blank for a general setting."""
    return item.id if item.kind in ("dataset", "trials") else item.dataset


def _bulk(entries: list[dict[str, Any]], name: str) -> float:
    return sum(bulk(entry["content"].tobytes(), f"A part of {name}") for entry in entries)


def _label(entry: dict[str, Any], owner: str) -> Item:
    label = {name: entry[name] for name in _LABEL}
    _require(all(type(label[name]) is kind for name, kind in _LABEL.items()))
    texts = [value for value in label.values() if isinstance(value, str)]
    _require(all(len(text.encode()) <= _LONGEST_TEXT for text in texts))
    item = Item(owner, **label)
    _require(is_label(astuple(item)))
    _require(item.kind in KINDS and 0 <= item.created < _LATEST_DATE and 0 < item.revision < 1e6)
    _require("/" not in dataset_of(item) and bool(item.kind == "value" or dataset_of(item)))
    match item.kind:
        case "dataset":
            _require(not item.dataset)
        case "trials":
            _require(item.dataset in ("", item.id))
        case "revision" | "origin":
            _require(item.id == f"{item.dataset}/{item.revision}")
        case "value":
            _require(item.id.startswith(f"{item.dataset}/"))
    return item


def _value(item: Item, content: bytes, name: str) -> Any:
    value = unpack(content, name, is_own=True)  # its parts were counted with all the others
    match item.kind:
        case "model":
            with contextlib.suppress(LibraryError):  # it runs on a computer that has its library
                model_file.tried(value, name)
        case "dataset":
            _require(type(value["newest"]) is int and item.revision <= value["newest"] < 1e6)
        case "revision":
            _require(isinstance(value, Dataset) and len(value.X) == len(value.y) == len(value.mix))
            _require(bool(value.properties) and bool(value.fingerprint()))
        case "origin":
            _require(isinstance(value, Origin) and isinstance(value.changes, dict))
        case "trials":
            _require(isinstance(value, Series) and value.id == item.id)
            _require(all(isinstance(trial, Trial) for trial in value.trials))
        case "value" if value is not None:
            _require(isinstance(value, _VALUES.get(item.id.split("/")[1], object)))
            if item.id == "/materials":
                _require(isinstance(Shelf.of(value).materials, Materials))
    return value


def _check_whole(work: Work, count: int) -> None:
    keys = {(item.kind, item.id) for item in work}
    _require(len(keys) == count)
    for item in work:
        if item.kind == "dataset" and (item.revision > 1 or item.id not in BUNDLED):
            _require(("revision", f"{item.id}/{item.revision}") in keys)
        if item.kind == "revision":
            _require(("dataset", item.dataset) in keys)
            _require(item.revision == 1 or ("origin", item.id) in keys)


def _require(holds: bool) -> None:
    if not holds:
        raise ValueError("not as geomodels writes it")
