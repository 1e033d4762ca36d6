import dataclasses
import inspect
import io
import json
import sys
import tracemalloc
import zipfile

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from geomodels.errors import InputError
from geomodels.progress import Update
from geomodels.serialization import codec, digest, pack, registry, unpack

ATOMS = st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False) | st.text()
VALUES = st.recursive(
    ATOMS, lambda inner: st.lists(inner) | st.tuples(inner, inner) | st.dictionaries(ATOMS, inner)
)


def archive(content, **members):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as made:
        manifest = {"product": "geomodels", "format": 1, "content": content}
        made.writestr("manifest.json", json.dumps(manifest))
        for name, raw in members.items():
            made.writestr(f"arrays/{name}", raw)
    return buffer.getvalue()


@given(VALUES)
def test_plain_values_come_back_equal(value):
    assert unpack(pack(value)) == value


def test_a_table_comes_back_with_its_blanks_and_types():
    table = pd.DataFrame({"=a": [1.5, np.nan], "b": ["x", None], "c": [1, 2], "d": [True, False]})
    back = unpack(pack(table))
    pd.testing.assert_frame_equal(back, table)
    assert pack(back) == pack(table)


@pytest.mark.parametrize(
    "content",
    [
        {"class": "update", "fields": {"__class__": 1}},
        {"array": "a", "dtype": "O", "shape": [1]},
        {"array": "a", "dtype": "<f8", "shape": [10**12]},
        [{"array": "a", "dtype": "<f8", "shape": [1]}] * 2,
    ],
)
def test_only_known_classes_and_plain_arrays_are_built(content):
    assert unpack(archive({"array": "a", "dtype": "<f8", "shape": [1]}, a=bytes(8))) == [0.0]
    with pytest.raises(InputError, match="x is damaged"):
        unpack(archive(content, a=bytes(8)), "x")


def test_a_class_that_is_not_declared_is_named_and_never_imported():
    with pytest.raises(InputError, match=r"x holds a this\.s, which is not defined here"):
        unpack(archive({"class": "this.s", "fields": {}}), "x")
    assert "this" not in sys.modules


@pytest.mark.parametrize("form", [registry.FORMS[name] for name in registry._DECLARED], ids=str)
def test_a_declaration_names_all_that_its_class_is_made_from(form):
    given = {name for name in form.fields if not name.endswith("_")}
    assert given == set(inspect.signature(form.cls).parameters)


def test_a_field_that_a_class_gains_neither_enters_files_nor_breaks_old_ones(monkeypatch):
    @dataclasses.dataclass(frozen=True)
    class Later(Update):
        colour: str = "blue"

    old = pack(Update(0.5, "half"))
    monkeypatch.setitem(
        registry.FORMS, "update", dataclasses.replace(registry.FORMS["update"], home=Later)
    )
    monkeypatch.setitem(registry._NAMES, registry._path(Later), "update")
    assert unpack(old) == Later(0.5, "half")
    assert pack(Later(0.5, "half", colour="red")) == old


def test_bytes_and_digests_are_the_same_on_windows(monkeypatch):
    value = {"a": np.arange(3.0), "b": "é"}
    here = pack(value), digest(value)
    monkeypatch.setattr(sys, "platform", "win32")
    assert zipfile.ZipInfo("x").create_system == 0
    assert (pack(value), digest(value)) == here


def zipped(method):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as made:
        content = {"array": 0, "dtype": "<f8", "shape": [10**6]}
        manifest = {"product": "geomodels", "format": 2, "content": content}
        made.writestr("manifest.json", json.dumps(manifest))
        made.writestr("arrays/0", bytes(8 * 10**6), method)
    return buffer.getvalue()


BYTES = {"array": "a", "dtype": "|u1", "shape": [50_000]}
EMPTY = {"array": "b", "dtype": "|u1", "shape": [10**7, 0]}
SCALARS = {"dict": [[number, 0] for number in range(100)]}


@pytest.mark.parametrize(
    "make",
    [
        lambda: zipped(zipfile.ZIP_DEFLATED),
        lambda: zipped(zipfile.ZIP_BZIP2),
        lambda: archive([[]] * 400_000),
        lambda: archive({"table": [SCALARS, BYTES, {"dict": []}]}, a=bytes(50_000)),
        lambda: archive({"tuple": BYTES}, a=bytes(50_000)),
        lambda: archive(EMPTY, b=b""),
    ],
)
def test_a_file_that_would_swell_is_refused_before_it_does(make):
    raw = make()
    tracemalloc.start()
    try:
        with pytest.raises(InputError, match=r"^x "):
            unpack(raw, "x")
        assert tracemalloc.get_traced_memory()[1] < 3 * len(raw) + 500_000
    finally:
        tracemalloc.stop()


def test_commas_and_brackets_count_as_parts_only_outside_text(monkeypatch):
    monkeypatch.setattr(codec, "MOST_VALUES", 200)
    monkeypatch.setattr(codec, "MOST_NODES", 50)
    monkeypatch.setattr(codec, "_PIECE_BYTES", 7)
    texts = ['Lee, K., "Ash, [1]", {2019}, C:\\', '\\", [', '{"float": "nan"}'] * 60
    assert unpack(pack(texts)) == texts
    for more in ([[]] * 50, [0] * 50):
        with pytest.raises(InputError, match="more parts"):
            unpack(pack([*texts[:-20], *more]))
