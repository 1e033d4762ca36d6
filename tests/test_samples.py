"""What a released version stored must open, whole, in every later one. Never rewrite a sample."""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest

import geomodels as gm
from geomodels.serialization import FORMAT
from geomodels.workspace.database import Store
from geomodels.workspace.jobs.runs import Runs
from geomodels.workspace.user_work import Desk
from tests.browser.driver import ROOT

SAMPLES = Path(__file__).parent / "samples"


def expected(folder):
    return json.loads((folder / "expected.json").read_text("utf-8"))


def test_the_current_format_has_samples():
    assert len(list((SAMPLES / f"format-{FORMAT}").glob("*.geomodel"))) == 3


@pytest.mark.parametrize("path", sorted(SAMPLES.glob("*/*.geomodel")), ids=lambda path: path.name)
def test_a_released_model_file_predicts_as_it_did(path):
    model, then = gm.load(path), expected(path.parent)[path.name]
    mixes = model.data_.X.head(3).assign(naoh_molarity=11.0)
    assert np.array(model.predict_band(mixes)) == pytest.approx(np.array(then["band"]), abs=1e-4)
    assert model.validation_.metrics["rmse"] == pytest.approx(then["rmse"])
    assert model.data_.columns["naoh_molarity"].quantity == "molarity"


@pytest.mark.parametrize("folder", sorted(SAMPLES.iterdir()), ids=lambda path: path.name)
def test_a_released_workspace_opens_whole(folder, tmp_path):
    for module in (ROOT / "geomodels/ui").rglob("[a-z]*.py"):  # as the pages do, for their results
        __import__(".".join(module.relative_to(ROOT).with_suffix("").parts))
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
