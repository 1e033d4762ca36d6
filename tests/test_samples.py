"""What a released version stored must open, whole, in every later one. Never rewrite a sample."""

import json
import shutil
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import geomodels as gm
from geomodels.charts.report import report
from geomodels.chemistry import assumptions
from geomodels.columns.material_kinds import KINDS
from geomodels.datasets.template import as_table
from geomodels.models import model_file
from geomodels.workspace import handout, intake, revise
from geomodels.workspace.database import Store
from geomodels.workspace.jobs.runs import Runs
from geomodels.workspace.user_work import Desk

SAMPLES = Path(__file__).parent / "samples"
WORKSPACES = sorted(path.parent.name for path in SAMPLES.glob("*/workspace.sqlite"))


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


def test_a_released_gasvr_keeps_the_settings_that_it_was_tuned_with():
    model = gm.load(SAMPLES / "format-1/gasvr.geomodel")
    settings = model.settings(model.data_.take(np.arange(300) % len(model.data_)))
    assert (settings.convergence, settings.max_rows) == (0, 1500)


def test_a_corrected_header_of_format_1_keeps_its_name_and_meaning():
    data = gm.load(SAMPLES / "format-1-lab/strength.geomodel").data_
    assert data.columns["Reife"].quantity == "age"
    assert gm.read_mixes(as_table(data)).mix.nunique() == 14


def opened(sample, home, owner="host"):
    shutil.copy(SAMPLES / sample / "workspace.sqlite", home)
    store = Store(home)
    return Desk(owner, store, Runs(store, 1))


@pytest.mark.parametrize("sample", WORKSPACES)
def test_a_released_workspace_opens_whole(sample, tmp_path):
    desk, then = opened(sample, tmp_path), expected(SAMPLES / sample)["workspace"]
    items = [[item.kind, item.name] for item in desk.items()]
    if sample.startswith("format-1"):
        items.remove(["revision", "As first loaded"])
    assert sorted(items) == sorted(then["items"])
    for item in desk.items():
        if item.kind.startswith("run/"):
            run = desk.runs.look(item)
            assert run.arguments
            assert run.result is not None or run.update.model is not None
        else:
            assert desk.store.get(item) is not None
    for item in desk.items(kind="revision"):
        assert desk.dataset(item.dataset, item.revision).fingerprint() == item.fingerprint
    for name, model in then.get("models", {}).items():
        (item,) = desk.items(kind="model", name=name, dataset=then["dataset"])
        assert_predicts_as_then(desk.saved_model(item.id), model)
    assert desk.recall("materials").currency == "EUR"


@pytest.mark.parametrize("sample", ["format-1-lab", "format-2"])
def test_a_released_comparison_still_gives_its_report(sample, tmp_path):
    desk = opened(sample, tmp_path)
    (run,) = map(desk.runs.look, desk.items(kind="run/compare"))
    body = report(run.result, run.arguments["data"]).decode().rpartition("<body>")[2]
    assert "Ridge regression was not tuned" in body
    assert "Taylor diagram" in body
    assert "Training beside" not in body


def test_the_mortars_of_format_1_keep_their_id_pins_and_model(tmp_path):
    desk, key = opened("format-1", tmp_path), "c751afd60daa9c1e"
    data, then = desk.dataset(key), expected(SAMPLES / "format-1")["workspace"]
    assert (data.id, data.revision, data.name) == (key, 1, "Spring trials")
    assert data.y.mean() == pytest.approx(16.946, abs=1e-3)
    assert desk.history(key).upload(1).dataset().fingerprint() == data.fingerprint()
    assert desk.add_dataset(gm.read_mixes(as_table(data))) == key
    assert desk.recall("pins", dataset=key)["Pin 1"]["naoh_molarity"] == 8
    (model,) = desk.items(kind="model", name=then["model"])
    assert desk.saved_model(model.id).validation_.metrics["rmse"] == pytest.approx(then["rmse"])


def test_the_lab_of_format_1_is_found_again_and_can_be_corrected(tmp_path):
    desk, key = opened("format-1-lab", tmp_path), "3eee949e8a2b37ca"
    history = desk.history(key)
    assert intake.take_upload(desk, replace(history.upload(1), choices={})) == (key, 1)
    for name, dataset in {"strength": key, "mortar": "mortar"}.items():
        model = gm.load(SAMPLES / f"format-1-lab/{name}.geomodel")
        assert intake.take_model(desk, model, name)[0] == dataset
    assert desk.dataset("mortar").stated == gm.example("mortar").stated | {"water": 12.0}

    revise.correct(history, 1, history.upload(1).choosing(cells={(2, "Strength (MPa)"): "9"}), "9")
    data = desk.dataset(key)
    assert (data.name, data.y[0], data.stated) == ("Autumn lab", 9, {"molarity": 14})
    pin = history.translation(2).shown(desk.recall("pins", dataset=key)["Best so far"])
    assert pin == data.X.iloc[3].to_dict()


@pytest.mark.parametrize("sample", [name for name in WORKSPACES if name != "format-1"])
def test_a_released_handout_can_be_taken(sample, tmp_path):
    student = opened(sample, tmp_path, "student")
    dataset, model = handout.take(student)
    assert student.dataset(dataset).stated == {"molarity": 14}
    assert student.model_names(dataset) == {model: "Opened from a file"}


@pytest.mark.parametrize("sample", [name for name in WORKSPACES if name.startswith("format-2")])
def test_released_revisions_can_be_read_again_and_undone(sample, tmp_path):
    desk = opened(sample, tmp_path)
    history = desk.history(desk.recall("dataset"))
    pin = desk.recall("pins", dataset=history.key)["Best so far"]
    assert history.translation(4).shown(pin)["Curing temperature (°C)"] == 60
    revise.correct(history, 4, history.upload(4), "Again")
    data = desk.dataset(history.key)
    assert list(data.properties) == ["strength", "slump"]
    assert (data.revision, replace(data, further={}).fingerprint()) == (
        6,
        history.table(4).fingerprint(),
    )
    assert (data.y.iloc[-1], data.X["Curing temperature (°C)"].iloc[-1]) == (31.5, 70)
    assert [history.before(number) for number in range(1, 7)] == [None, 1, 2, 3, 4, 4]
    assert len(desk.dataset("mortar")) == 131
