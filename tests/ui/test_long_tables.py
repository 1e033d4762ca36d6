"""The Data page sends a long table a part at a time, and the forecast is tuned on request."""

from types import SimpleNamespace

import pandas as pd
import pytest
import streamlit as st
from streamlit.testing.v1 import AppTest

from geomodels.paths import ASSETS
from geomodels.ui.common import row_parts
from geomodels.ui.data import drafts
from geomodels.ui.trials import forecast as forecast_page
from geomodels.ui.trials import results
from geomodels.workspace import intake, large_files
from tests.ui.test_data_step import active, click, opened
from tests.ui.test_trials_page import script
from tests.ui.test_units import forecast_tab
from tests.workspace.lab import load

LONG = pd.DataFrame({"Fly ash (kg/m3)": range(300, 550), "NaOH (M)": 8, "CS (MPa)": 30.0})


@pytest.fixture(autouse=True)
def small_parts(monkeypatch):
    monkeypatch.setattr(row_parts, "MOST_CELLS", 1)


def rows_menu(app):
    return next(menu for menu in app.selectbox if menu.label == "Rows shown, of 250")


@pytest.mark.parametrize("tab", ["Results", "Cells"])
def test_every_row_is_in_exactly_one_part(desk, tab):
    app, seen = opened(desk, LONG, tab), []
    for start in (0, 100, 200):
        app.session_state["data"] = tab
        rows_menu(app).set_value(start).run()
        seen.append(app.dataframe[0].value["Fly ash (kg/m3)"].astype(float))
    assert [len(part) for part in seen] == [100, 100, 50]
    assert list(pd.concat(seen)) == list(range(300, 550))


def test_corrections_in_parts_that_are_out_of_view_are_applied(desk, monkeypatch):
    monkeypatch.setattr("geomodels.workspace.automatic_model.AutomaticModel.run", lambda _: None)
    opened(desk, LONG, "Cells")
    edits = {("2", "CS (MPa)"): "31", ("251", "CS (MPa)"): "32"}
    desk.remember("unapplied", {drafts.CELLS: edits}, desk.recall("dataset"))
    app = opened(desk, tab="Cells")
    app.session_state["data"] = "Cells"
    click(app, "Apply changes")
    assert list(active(desk).y.iloc[[0, 1, -1]]) == [31, 30, 32]


@pytest.mark.parametrize("is_large", [False, True])
def test_a_forecast_on_a_large_table_is_tuned_only_on_request(desk, monkeypatch, is_large):
    started = []

    def start(label, *_, unasked=False):
        started.append(unasked)
        return label

    monkeypatch.setattr(desk.runs, "start", start)
    monkeypatch.setattr(desk.runs, "preload", lambda *_: None)
    monkeypatch.setattr(forecast_page, "QUICK_MIXES", 25 if is_large else 26)
    desk.remember("forecast", {"results": {7.0: 20.0}}, "mortar")
    app = AppTest.from_function(forecast_tab).run(timeout=60)
    assert "Straight line" in str([text.value for text in app.markdown])
    assert started == ([] if is_large else [True])
    if is_large:
        click(app, "Try GA-SVR too")
        assert started == [False]


def test_a_large_file_of_results_is_looked_at_once_and_never_in_the_page(desk, monkeypatch):
    desk.remember("dataset", load(desk).key)
    asked = []
    file = SimpleNamespace(name="All.csv", file_id="1", getvalue=lambda: b"many cells")
    monkeypatch.setattr(st, "file_uploader", lambda *_, **__: file)
    monkeypatch.setattr(st, "page_link", lambda *_, **__: None)
    monkeypatch.setattr(large_files, "LARGE_BYTES", 0)
    monkeypatch.setattr(large_files, "_count_cells", lambda _: asked.append("cells") or 10**6)
    monkeypatch.setattr(intake, "_first_intact_in", lambda *_, **__: asked.append("copy"))
    monkeypatch.setattr(results, "read_workbook", None)
    app = AppTest.from_function(script, args=[str(ASSETS.parent / "pages" / "trials.py")])
    app.query_params["tab"] = "Results"
    assert "too large to be entered as trials" in app.run(timeout=60).run(timeout=60).error[0].value
    assert asked == ["cells", "copy"]
