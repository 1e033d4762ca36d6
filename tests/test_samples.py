"""What a released version stored must open, whole, in every later one. Never rewrite a sample."""

import json
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import geomodels as gm
from geomodels.chemistry import assumptions
from geomodels.columns.material_kinds import KINDS
from geomodels.datasets.template import as_table
from geomodels.models import model_file
from geomodels.workspace.database import Store
from geomodels.workspace.jobs.runs import Runs
from geomodels.workspace.user_work import Desk

SAMPLES = Path(__file__).parent / "samples"


def expected(folder):
    return json.loads((folder / "expected.json").read_text("utf-8"))


def assert_predicts_as_then(model, then):
    mixes = model.data_.X.head(3).assign(naoh_molarity=11.0)
    mixes = pd.DataFrame(then["mixes"]) if "mixes" in then else mixes
    assert np.array(model.predict_band(mixes)) == pytest.approx(np.array(then["band"]), abs=1e-4)
    assert model.validation_.metrics["rmse"] == pytest.approx(then["rmse"])


@pytest.mark.parametrize(
    "path", sorted(SAMPLES.glob("*/*.geomodel")), ids=lambda path: f"{path.parent.name}/{path.stem}"
)
def test_a_released_model_file_predicts_as_it_did_whatever_the_defaults_become(path, monkeypatch):
    monkeypatch.setitem(KINDS["silicate"].more, "na2o", 8.0)
    monkeypatch.setattr(assumptions, "ASSUMED_MOLARITY", 6.0)
    model, then = gm.load(path), expected(path.parent)[path.name]
    assert_predicts_as_then(model, then)
    assert_predicts_as_then(model_file.from_bytes(model_file.to_bytes(model), "again"), then)


def test_a_corrected_header_of_format_1_keeps_its_name_and_meaning():
    data = gm.load(SAMPLES / "format-1-lab/strength.geomodel").data_
    assert data.columns["Reife"].quantity == "age"
    assert gm.read_mixes(as_table(data)).mix.nunique() == 14


@pytest.mark.parametrize("folder", [SAMPLES / "format-1"], ids=lambda path: path.name)
def test_a_released_workspace_opens_whole(folder, tmp_path):
    shutil.copy(folder / "workspace.sqlite", tmp_path)
    store, then = Store(tmp_path), expected(folder)["workspace"]
    desk = Desk("host", store, Runs(store, 1))
    assert [[item.kind, item.name] for item in desk.items()] == then["items"]
    for item in desk.items():
        if item.kind.startswith("run/"):
            run = desk.runs.look(item)
            assert run.arguments
            assert run.result is not None or run.update.model is not None
        else:
            assert store.get(item) is not None
    (dataset,) = desk.items(kind="dataset")
    assert desk.dataset(dataset.id).y.mean() == pytest.approx(16.946, abs=1e-3)
    assert desk.recall("source", dataset=dataset.id).dataset().y.mean() == pytest.approx(
        16.946, abs=1e-3
    )
    assert desk.recall("pins", dataset=dataset.id)["Pin 1"]["naoh_molarity"] == 8
    assert desk.recall("materials").currency == "EUR"
    (model,) = desk.items(kind="model", name=then["model"])
    assert desk.saved_model(model.id).validation_.metrics["rmse"] == pytest.approx(then["rmse"])
