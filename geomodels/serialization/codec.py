"""Values to bytes and back."""

import hashlib
import io
import json
import math
import zipfile
from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd

from geomodels.errors import InputError
from geomodels.serialization.registry import UnknownClassError, form_named, form_of
from geomodels.serialization.upgrades import upgraded

FORMAT = 2
# A node takes many times its size once it is read. A table of the most rows stays within these.
MOST_VALUES = 3_000_000
MOST_NODES = 300_000
MOST_DIRECTORY_BYTES = 3_000_000  # about 50,000 members
_PIECE_BYTES = 50_000


def pack(value: Any) -> bytes:
    """Bytes for plain values, arrays, tables and declared classes; equal values, equal bytes."""
    arrays: list[np.ndarray] = []
    manifest = {"product": "geomodels", "format": FORMAT, "content": _encode(value, arrays)}
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        archive.writestr(_member("manifest.json"), json.dumps(manifest, allow_nan=False))
        for number, array in enumerate(arrays):
            archive.writestr(_member(f"arrays/{number}"), array.tobytes())
    return buffer.getvalue()


def digest(value: Any) -> str:
    """A SHA-256 of what `pack` would store, the same on every operating system."""
    arrays: list[np.ndarray] = []
    found = hashlib.sha256(json.dumps(_encode(value, arrays)).encode())
    for array in arrays:
        found.update(array.tobytes())
    return found.hexdigest()


def unpack(raw: bytes, name: str = "The file", *, is_own: bool = False) -> Any:
    """The value that `pack` was given. A damaged, foreign or newer file is refused by ``name``.

    So is one that would take far more memory than its size, unless it ``is_own``: packed here.
    """
    try:
        if not is_own and bulk(raw, name) > 1:
            raise InputError(f"{name} has more parts than geomodels reads.")
        with zipfile.ZipFile(io.BytesIO(raw)) as archive:
            text = _manifest(archive, len(raw), name).decode("ascii")
            manifest = json.loads(text, object_hook=_blank_or_node)
            if manifest.get("product") != "geomodels":
                raise InputError(f"{name} was not saved by geomodels.")
            if manifest["format"] > FORMAT:
                raise InputError(
                    f"{name} is in format {manifest['format']}, newer than this version reads "
                    f"({FORMAT}). Upgrade geomodels."
                )
            return _Reader(archive, manifest["format"]).decode(manifest["content"])
    except InputError:
        raise
    except UnknownClassError as error:
        raise InputError(
            f"{name} holds a {str(error)[:200]}, which is not defined here. If that is a class of "
            "your own, import it first."
        ) from error
    except Exception as error:  # zipfile, json, NumPy and pandas each fail in their own way
        raise InputError(f"{name} is damaged, or was not saved by geomodels.") from error


def bulk(raw: bytes, name: str) -> float:
    """How many parts a file has, as a share of the most that is read. None of them is built."""
    end = raw[-22:]  # of a zip with no comment, it gives the size of the directory
    if not end.startswith(b"PK\x05\x06") or raw[-42:].startswith(b"PK\x06\x07"):
        raise ValueError("not a plain zip")
    if (members := int.from_bytes(end[12:16], "little") / MOST_DIRECTORY_BYTES) > 1:
        return members
    with zipfile.ZipFile(io.BytesIO(raw)) as archive:
        text = _manifest(archive, len(raw), name)
    marks = _count_outside_strings(text.replace(b'{"float": "nan"}', b"0"))
    nodes = marks[ord("[")] + marks[ord("{")]
    return float(max(members, nodes / MOST_NODES, marks[ord(",")] / MOST_VALUES))


def _count_outside_strings(text: bytes) -> np.ndarray:
    """How often each byte occurs. A reference such as "Lee, K. [12]" is one value, and no list."""
    unescaped = np.frombuffer(text.replace(b"\\\\", b"").replace(b'\\"', b""), np.uint8)
    counts, was_inside = np.zeros(256, np.int64), False
    for piece in np.split(unescaped, range(_PIECE_BYTES, len(unescaped), _PIECE_BYTES)):
        is_inside = np.logical_xor.accumulate(piece == ord('"')) ^ was_inside
        counts += np.bincount(piece[~is_inside], minlength=256)
        was_inside = bool(is_inside[-1:].any())
    return counts


def _manifest(archive: zipfile.ZipFile, size: int, name: str) -> bytes:
    """Nothing is inflated, as the size that a compressed member claims may be any lie."""
    if "manifest.json" not in archive.namelist():
        return b"{}"
    members = archive.infolist()
    if any(member.compress_type != zipfile.ZIP_STORED for member in members):
        raise InputError(
            f"{name} is a compressed zip, which geomodels never writes. Use the file as it was "
            "saved."
        )
    if sum(max(member.file_size, member.compress_size) for member in members) > size:
        raise ValueError("its members overlap")
    if min(member.header_offset for member in members):
        raise ValueError("cut short, so that a zip within it is taken for the whole")
    return archive.read("manifest.json")


def _blank_or_node(node: dict[str, Any]) -> Any:
    """A column of text can have a great many blanks, so they are not kept as nodes."""
    return math.nan if node == {"float": "nan"} else node


def _member(name: str) -> zipfile.ZipInfo:
    member = zipfile.ZipInfo(name)
    member.create_system = 3  # otherwise it records whether this is Windows
    return member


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
    form = form_of(type(value))
    fields = form.fields_of(value).items()
    return {"class": form.name, "fields": {key: _encode(item, arrays) for key, item in fields}}


def _check_columns(columns: Iterable[np.ndarray], index: np.ndarray) -> None:
    """pandas would stretch a single value to the length of the index."""
    if any(column.shape != (index.size,) for column in (index, *columns)):
        raise ValueError("columns of different lengths")


class _Reader:
    def __init__(self, archive: zipfile.ZipFile, stored_format: int) -> None:
        self.archive, self.stored_format = archive, stored_format
        self.unread = set(archive.namelist())  # each array is read once, which bounds memory

    def decode(self, node: Any) -> Any:
        match node:
            case {"shape": shape} if 0 in shape and math.prod(filter(None, shape)) > MOST_NODES:
                raise ValueError("an empty array of any length costs its writer nothing")
            case None | str() | int() | float():
                return node
            case list():
                return [self.decode(item) for item in node]
            case {"float": text}:
                return float(text)
            case {"tuple": list(items)}:
                return tuple(self.decode(items))
            case {"dict": list(pairs)}:
                return dict(self.decode(pairs))
            case {"objects": list(items), "shape": shape}:
                values = self.decode(items)
                return np.fromiter(values, object, len(values)).reshape(shape)
            case {"array": number, "dtype": dtype, "shape": shape}:
                self.unread.remove(member := f"arrays/{number}")
                if np.dtype(dtype).kind not in "biuf":
                    raise ValueError("not an array of numbers")
                return np.frombuffer(self.archive.read(member), dtype).reshape(shape).copy()
            case {"series": list(parts)}:
                values, index, name = self.decode(parts)
                _check_columns([values], index)
                return pd.Series(values, index=index, name=name)
            case {"table": list(parts)}:
                columns, index, attrs = self.decode(parts)
                _check_columns(columns.values(), index)
                table = pd.DataFrame(columns, index=index)
                table.attrs = attrs
                return table
            case {"class": name, "fields": fields}:
                decoded = {key: self.decode(item) for key, item in fields.items()}
                return form_named(name).build(upgraded(name, decoded, self.stored_format))
        raise ValueError("unknown node")
