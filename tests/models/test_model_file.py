import io
import json
import pickle
import random
import subprocess
import sys
import zipfile
from collections import namedtuple
from dataclasses import replace
from functools import cached_property
from pathlib import Path

import numpy as np
import pytest
from sklearn.linear_model import Ridge

import geomodels as gm
from geomodels.models import model_file
from geomodels.serialization import pack
from geomodels.serialization.upgrades import upgraded
from tests.models.estimators import BUILT_IN, Neighbours, quick
from tests.models.mutations import mutated

MORTAR = gm.example("mortar").at_age(28)


@pytest.fixture(scope="module")
def model():
    return Neighbours().fit_dataset(MORTAR)


def with_manifest(content, change):
    source, buffer = zipfile.ZipFile(io.BytesIO(content)), io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as copy:
        for name in source.namelist():
            raw = source.read(name)
            copy.writestr(name, json.dumps(json.loads(raw) | change) if ".json" in name else raw)
    return buffer.getvalue()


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


@pytest.mark.parametrize("cls", BUILT_IN)
def test_a_tampered_file_is_refused_or_predicts(cls):
    X = MORTAR.X.assign(**{"=Lab": ["a", "b"] * 13})
    X.iloc[3, 1] = np.nan
    content, refused = model_file.to_bytes(quick(cls).fit(X, MORTAR.y)), 0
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


def test_a_file_whose_class_is_not_defined_is_refused_by_name(model, tmp_path):
    gm.save(model, path := tmp_path / "mine.geomodel")
    script = "import sys, geomodels; geomodels.load(sys.argv[1])"
    run = subprocess.run([sys.executable, "-c", script, path], capture_output=True, text=True)
    assert (
        "InputError: mine.geomodel holds a tests.models.estimators.Neighbours, which is not defined"
        in run.stderr
    )


class Shifted(Neighbours):
    """It predicts with whatever a test leaves in ``shift_``."""

    LEARNED = ("shift_",)

    def __init__(self, count=2):
        super().__init__(count)
        self._floor, self.solver = 0.0, Ridge()

    def _predict(self, X):
        return super()._predict(X) + getattr(getattr(self, "shift_", None), "size", 0)

    @cached_property
    def mean(self):
        return self.data_.y.mean()


@pytest.mark.parametrize(
    ("learn", "cause"),
    [
        (lambda model: setattr(model, "slope_", 2.0), "saved without slope_"),
        (lambda model: setattr(model, "_slope", 2.0), "saved without _slope"),
        (lambda model: setattr(model, "_floor", 2.0), "saved without _floor"),
        (lambda model: model.solver.fit(MORTAR.X, MORTAR.y), "saved without solver"),
        (lambda model: setattr(model, "shift_", Ridge()), "Shifted holds a Ridge"),
        (
            lambda model: setattr(model, "shift_", namedtuple("Shift", "size")(2)),
            "predict the same",
        ),
    ],
)
def test_nothing_that_was_learned_is_lost_in_silence(learn, cause, tmp_path):
    model = Shifted().fit_dataset(MORTAR)
    learn(model)
    with pytest.raises(gm.InputError, match=cause):
        gm.save(model, tmp_path / "m.geomodel")
    assert not list(tmp_path.iterdir())


def test_what_can_be_made_again_need_not_be_saved():
    model = Shifted().fit_dataset(MORTAR)
    assert model.mean == model_file.from_bytes(model_file.to_bytes(model), "m").mean


@pytest.mark.parametrize("learned", ["slope_", ("slope",)])
def test_a_slip_in_learned_is_refused_at_the_class_statement(learned):
    with pytest.raises(gm.InputError, match=r"Line\.LEARNED must list names that end in '_'"):
        type("Line", (gm.Regressor,), {"LEARNED": learned})


def test_a_format_1_model_whose_columns_are_now_read_otherwise_is_refused():
    """As for a Dataset that was built by hand, and so recorded no meanings."""
    model = gm.load(Path(__file__).parents[1] / "samples/format-1-lab/strength.geomodel")
    columns = {
        name: replace(column, quantity="slag") if column.quantity == "fine_aggregate" else column
        for name, column in model.data_.columns.items()
    }
    fields = {"process_": model.process_, "data_": replace(model.data_, columns=columns)}
    with pytest.raises(gm.InputError, match="now read otherwise"):
        upgraded("strength-model", fields, 1)
