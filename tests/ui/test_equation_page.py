"""The Equation page."""

import time

import streamlit as st

import geomodels as gm
from geomodels.ui.equation import fitting
from tests.models.equation.tables import in_masses
from tests.ui.screens import look_at


def add(desk, count):
    X, y = in_masses(count)
    key = desk.add_dataset(gm.read_mixes(X.assign(**{"Strength (MPa)": y})))
    desk.remember("dataset", key)
    return key


def test_it_fits_at_once_keeps_its_settings_and_hands_its_model_on(desk, monkeypatch):
    key, opened = add(desk, 14), []
    monkeypatch.setattr(st, "switch_page", opened.append)
    screen = look_at("equation", monkeypatch)
    app = screen.app
    assert r"30 + 0.05\,A + 0.4\,B - 50\,C" in app.latex[0].value
    assert {"equation.xlsx", "equation.tex", "equation.txt"} <= set(screen.files)
    menus = {menu.label: menu for menu in app.selectbox}
    assert "Repeated results are" not in menus
    menus["Factors"].select("columns").run()
    assert desk.recall("equation", dataset=key) == {"terms": "columns"}
    next(button for button in app.button if button.label == "Use this model").click().run()
    model = desk.saved_model(desk.recall("model", dataset=key))
    assert (model.LABEL, model.terms, opened) == ("Equation", "columns", ["pages/predict.py"])


def test_a_large_table_is_fitted_by_a_worker_and_only_once(desk, monkeypatch):
    key = add(desk, 14)
    monkeypatch.setattr(fitting, "QUICK_RESULTS", 10)
    app = look_at("equation", monkeypatch).app
    assert not app.latex
    while any(desk.runs.look(item).live for item in desk.runs.under_way(desk.owner)):
        time.sleep(0.05)  # it looks as the page's ticks do, or the fit would be dropped
    assert r"30 + 0.05\,A + 0.4\,B - 50\,C" in app.run().latex[0].value
    assert [run.state for run in desk.runs.of(desk.owner, fitting.KIND, key)] == ["done"]
    assert not desk.model_names(key)
    monkeypatch.setattr(st, "switch_page", lambda _: None)
    next(button for button in app.button if button.label == "Use this model").click().run()
    assert desk.saved_model(desk.recall("model", dataset=key)).validation_ is not None


def test_too_few_mixes_are_told_so(desk, monkeypatch):
    add(desk, 4)
    assert "this table has 4" in look_at("equation", monkeypatch).app.info[0].value
