import io
import json
import pickle
import random
import zipfile
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import geomodels as gm
from geomodels.columns.schema import Column
from geomodels.models import model_file
from geomodels.serialization import pack
from tests.models.mutations import mutated

QUICK = {
    "StrengthModel": lambda: gm.StrengthModel(random_state=0),
    "GA-SVR": lambda: gm.GASVR(population=8, generations=3, random_state=0),
    "CNN": lambda: gm.CNN(epochs=20, random_state=0),
}


@pytest.fixture(scope="module", params=QUICK)
def model(request):
    data = gm.example("mortar").at_age(28)
    X = data.X.assign(**{"=Lab": ["a", "b"] * 13})
    X.iloc[3, 1] = np.nan
    corrected = {"=Lab": Column("=Lab", "specimen", "", "Corrected")}
    return QUICK[request.param]().fit_dataset(replace(data, X=X, columns=corrected))


def with_manifest(content, change):
    source, buffer = zipfile.ZipFile(io.BytesIO(content)), io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as copy:
        for name in source.namelist():
            raw = source.read(name)
            copy.writestr(name, json.dumps(json.loads(raw) | change) if ".json" in name else raw)
    return buffer.getvalue()


def test_a_loaded_model_is_the_saved_one(model, tmp_path):
    gm.save(model, tmp_path / "slag.geomodel")
    loaded = gm.load(tmp_path / "slag.geomodel")
    mixes = model.data_.X.assign(naoh_molarity=7.0)
    assert np.array_equal(loaded.predict_band(mixes), model.predict_band(mixes))
    assert loaded.get_params() == model.get_params()
    assert loaded.validation_.metrics == model.validation_.metrics
    assert loaded.data_.columns["=Lab"].title == "Corrected"
    pd.testing.assert_frame_equal(loaded.data_.X, model.data_.X)


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda raw: raw[: len(raw) // 2], "is damaged"),
        (lambda raw: raw.replace(b"naoh_molarity", b"naoh_molarify", 1), "is damaged"),
        (lambda raw: b"", "is damaged"),
        (lambda raw: pickle.dumps({"a": 1}), "was not saved by geomodels"),
        (lambda raw: with_manifest(raw, {"product": "keras"}), "was not saved by geomodels"),
        (lambda raw: with_manifest(raw, {"format": 99}), "is in format 99"),
        (lambda raw: pack([1, 2]), "holds no model"),
    ],
)
def test_a_bad_file_is_refused_by_name(model, tmp_path, spoil, cause):
    (path := tmp_path / "bad.geomodel").write_bytes(spoil(model_file.to_bytes(model)))
    with pytest.raises(gm.InputError, match=rf"bad\.geomodel .*{cause}"):
        gm.load(path)


def test_a_tampered_file_is_refused_or_predicts(model):
    content, refused = model_file.to_bytes(model), 0
    for seed in range(60):
        try:
            loaded = model_file.from_bytes(mutated(content, random.Random(seed).randrange), "m")
        except gm.InputError:
            refused += 1
        else:
            assert np.isfinite(loaded.predict(loaded.data_.X)).all()
    assert refused > 10


def test_an_unfitted_model_or_a_missing_folder_is_refused(model, tmp_path):
    with pytest.raises(gm.InputError, match="Only a fitted"):
        gm.save(gm.GASVR(), tmp_path / "m.geomodel")
    with pytest.raises(gm.InputError, match="cannot be written"):
        gm.save(model, tmp_path / "no" / "m.geomodel")
    with pytest.raises(gm.InputError, match="cannot be read"):
        gm.load(tmp_path / "m.geomodel")
