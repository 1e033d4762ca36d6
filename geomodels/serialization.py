"""The one stored form: a zip of a JSON manifest and plain arrays. Reading it runs no code."""

import io
import json
import math
import zipfile
from collections.abc import Callable
from typing import Any, TypeVar

import numpy as np
import pandas as pd

from geomodels.errors import InputError

FORMAT = 1
MAX_UNPACKED_BYTES = 500_000_000
T = TypeVar("T", bound=type)

_CLASSES: dict[str, type] = {}
_NAMES: dict[type, str] = {}


def storable(name: str) -> Callable[[T], T]:
    """Let a class be stored as ``name``, with those attributes that have no leading underscore.

    The name and the attributes' names are part of the file format. Caches take a leading
    underscore and are rebuilt on demand. A dataclass's ``__post_init__`` also runs on reading,
    and a class may define ``__stored__()`` to give other attributes than its own.
    """

    def register(cls: T) -> T:
        _CLASSES[name], _NAMES[cls] = cls, name
        return cls

    return register


def pack(value: Any) -> bytes:
    """Bytes for plain values, arrays, tables and storable objects; equal values, equal bytes."""
    arrays: list[np.ndarray] = []
    manifest = {"product": "geomodels", "format": FORMAT, "content": _encode(value, arrays)}
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        archive.writestr(zipfile.ZipInfo("manifest.json"), json.dumps(manifest, allow_nan=False))
        for number, array in enumerate(arrays):
            archive.writestr(zipfile.ZipInfo(f"arrays/{number}"), array.tobytes())
    return buffer.getvalue()


def unpack(raw: bytes, name: str = "The file") -> Any:
    """The value that `pack` was given. A damaged, foreign or newer file is refused by ``name``."""
    try:
        with zipfile.ZipFile(io.BytesIO(raw)) as archive:
            if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_BYTES:
                raise InputError(f"{name} unpacks to more than {MAX_UNPACKED_BYTES // 10**6} MB.")
            listed = "manifest.json" in archive.namelist()
            manifest = json.loads(archive.read("manifest.json")) if listed else {}
            if manifest.get("product") != "geomodels":
                raise InputError(f"{name} was not saved by geomodels.")
            if manifest["format"] > FORMAT:
                raise InputError(
                    f"{name} is in format {manifest['format']}, newer than this version reads "
                    f"({FORMAT}). Upgrade geomodels."
                )
            return _Reader(archive).decode(manifest["content"])
    except InputError:
        raise
    except Exception as error:  # zipfile, json, NumPy and pandas each fail in their own way
        raise InputError(f"{name} is damaged, or was not saved by geomodels.") from error


def _encode(value: Any, arrays: list[np.ndarray]) -> Any:
    def each(items: Any) -> list[Any]:
        return [_encode(item, arrays) for item in items]

    if isinstance(value, np.generic):
        value = value.item()
    if value is pd.NA:
        return None
    if isinstance(value, float) and not math.isfinite(value):
        return {"float": str(value)}
    if value is None or isinstance(value, str | int | float):
        return value
    if isinstance(value, list):
        return each(value)
    if isinstance(value, tuple):
        return {"tuple": each(value)}
    if isinstance(value, dict):
        return {"dict": [each(pair) for pair in value.items()]}
    if isinstance(value, np.ndarray):
        if value.dtype.kind not in "biuf":
            return {"objects": each(value.ravel().tolist()), "shape": value.shape}
        arrays.append(value)
        return {"array": len(arrays) - 1, "dtype": value.dtype.str, "shape": value.shape}
    if isinstance(value, pd.Series):
        return {"series": each([value.to_numpy(), value.index.to_numpy(), value.name])}
    if isinstance(value, pd.DataFrame):
        columns = {name: column.to_numpy() for name, column in value.items()}
        return {"table": each([columns, value.index.to_numpy(), value.attrs])}
    if type(value) not in _NAMES:
        raise TypeError(f"{type(value).__name__} cannot be stored")
    fields = value.__stored__() if hasattr(value, "__stored__") else vars(value)
    public = sorted(item for item in fields.items() if not item[0].startswith("_"))
    return {"class": _NAMES[type(value)], "fields": {k: _encode(v, arrays) for k, v in public}}


class _Reader:
    def __init__(self, archive: zipfile.ZipFile) -> None:
        self.archive = archive
        self.unread = set(archive.namelist())  # each array is read once, which bounds memory

    def decode(self, node: Any) -> Any:
        match node:
            case None | str() | int() | float():
                return node
            case list():
                return [self.decode(item) for item in node]
            case {"float": text}:
                return float(text)
            case {"tuple": items}:
                return tuple(self.decode(items))
            case {"dict": pairs}:
                return dict(self.decode(pairs))
            case {"objects": items, "shape": shape}:
                return np.array(self.decode(items), dtype=object).reshape(shape)
            case {"array": number, "dtype": dtype, "shape": shape}:
                self.unread.remove(member := f"arrays/{number}")
                return np.frombuffer(self.archive.read(member), dtype).reshape(shape).copy()
            case {"series": parts}:
                values, index, name = self.decode(parts)
                return pd.Series(values, index=index, name=name)
            case {"table": parts}:
                columns, index, attrs = self.decode(parts)
                table = pd.DataFrame(columns, index=index)
                table.attrs = attrs
                return table
            case {"class": name, "fields": fields}:
                instance: Any = object.__new__(_CLASSES[name])
                for key, item in fields.items():
                    if key.startswith("_") or callable(getattr(_CLASSES[name], key, None)):
                        raise ValueError(f"{key} is not a stored attribute")
                    vars(instance)[key] = self.decode(item)
                if hasattr(instance, "__post_init__"):
                    instance.__post_init__()
                return instance
        raise ValueError("unknown node")
