import io
import json
import zipfile

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from geomodels.errors import InputError
from geomodels.serialization import pack, unpack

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


def test_a_table_comes_back_with_its_blanks_types_and_meanings():
    table = pd.DataFrame({"=a": [1.5, np.nan], "b": ["x", None], "c": [1, 2], "d": [True, False]})
    table.attrs["geomodels"] = "{}"
    back = unpack(pack(table))
    pd.testing.assert_frame_equal(back, table)
    assert back.attrs == table.attrs
    assert pack(back) == pack(table)


@pytest.mark.parametrize(
    "content",
    [
        {"class": "os.system", "fields": {}},
        {"class": "update", "fields": {"__class__": 1}},
        {"array": "a", "dtype": "O", "shape": [1]},
        {"array": "a", "dtype": "<f8", "shape": [10**12]},
        [{"array": "a", "dtype": "<f8", "shape": [1]}] * 2,
    ],
)
def test_only_known_classes_and_plain_arrays_are_built(content):
    import geomodels.progress  # noqa: F401  (registers "update")

    assert unpack(archive({"array": "a", "dtype": "<f8", "shape": [1]}, a=bytes(8))) == [0.0]
    with pytest.raises(InputError, match="x is damaged"):
        unpack(archive(content, a=bytes(8)), "x")
