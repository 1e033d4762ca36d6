"""What is typed and dragged, and what a drag is answered with. No page is run."""

import json

import numpy as np
import pytest

import geomodels as gm
from geomodels.charts.curves import curves_figure
from geomodels.columns.schema import Column
from geomodels.datasets.typed_values import typed_value
from geomodels.design.curves import response_curves
from geomodels.design.slider_space import space_of
from geomodels.errors import InputError
from geomodels.ui.common.profile import Profile
from geomodels.ui.common.slider_moves import take_moves
from tests.models.estimators import BUILT_IN, quick
from tests.ui import masses_lab

SHARE, WATER, OVEN = "term:slag_share", "term:water_solids", "Curing temperature (°C)"
MOLARITY, PSI = "NaOH molarity", 145.0377


@pytest.fixture(scope="module")
def data():
    return gm.read_mixes(masses_lab.table(further=True))


@pytest.fixture(scope="module")
def model(data):
    return gm.StrengthModel().fit_dataset(data)


@pytest.mark.parametrize(
    ("text", "unit", "system", "expected"),
    [
        ("15,5", "mol/L", "si", 15.5),
        ("12M", "mol/L", "si", 12),
        (" 12 mol/L ", "mol/L", "us", 12),
        ("60%", "fraction", "si", 0.6),
        ("5:2", "", "si", 2.5),
        ("140 °F", "°C", "si", 60),
        ("140", "°C", "us", 60),
        ("60°C", "°C", "us", 60),
        ("2 weeks", "days", "si", 14),
        ("1,200", "kg/m³", "si", 1200),
        ("1.200", "kg/m³", "si", 1.2),
        ("2,125", "", "si", 2.125),
        ("2,000", "kg/m³", "us", 1186.553),
    ],
)
def test_a_value_is_read_as_it_is_typed(text, unit, system, expected):
    with gm.shown_in(system):
        assert typed_value(text, Column("x", None, unit), (0, 1500)) == pytest.approx(expected)


@pytest.mark.parametrize("text", ["twelve", "12 kg", "1e99", "nan", "8, 10", "24/2"])
def test_what_is_no_value_moves_nothing_and_says_so(data, text):
    space = space_of(data, "ratios")
    mix, notes = take_moves(space, start := space.mix({}), {MOLARITY: text})
    assert mix.equals(start)
    assert text in notes[MOLARITY]


def test_a_typed_value_is_capped_with_the_reason(data):
    space = space_of(data, "chemistry")
    mix, notes = take_moves(space, space.mix({}), [[OVEN, "500"], [WATER, "0.01"], [SHARE, "33,3"]])
    assert notes[OVEN] == "500 was capped at 80. Tested mixes go from 40 to 60."
    assert notes[WATER].startswith("0.01 was capped at") and "water" in notes[WATER]
    assert not notes[SHARE]
    assert mix[[OVEN, "Slag (kg/m3)"]].iloc[0].tolist() == pytest.approx([80, 133.2])
    assert 0 <= mix["Extra water (kg/m3)"].item() < 5


def test_any_stop_in_us_units_is_that_stop_in_si(data):
    with gm.shown_in("us"):
        space, slag = space_of(data, "masses"), "Slag (kg/m3)"
        for stop in space.stops[slag][::6]:
            shown = space.columns[slag].shown(stop)
            for value in (shown, f"{shown:.5g}"):
                assert take_moves(space, space.mix({}), {slag: value})[0][slag].item() == stop


@pytest.mark.parametrize("estimator", BUILT_IN)
def test_a_drag_is_answered_with_the_models_own_curves_through_the_moved_mix(data, estimator):
    fitted, space = quick(estimator).fit_dataset(data), space_of(data, "chemistry")
    mix = space.mix({})
    answer = Profile(space, mix, fitted).answer({"values": [[SHARE, 45.0]]})
    json.dumps(answer, allow_nan=False)
    moved = space.moved(mix, {SHARE: 45.0})
    assert moved["Slag (kg/m3)"].item() == pytest.approx(180)
    assert "Slag 180 kg/m³" in answer["following"]
    for curve in answer["inputs"]:
        here = np.interp(curve["value"], curve["x"], curve["predicted"])
        assert here == pytest.approx(fitted.predict(moved)[0], abs=0.01)


def test_other_properties_follow_in_the_units_of_the_page_that_was_drawn(data, model):
    slump = gm.StrengthModel().fit_dataset(data.for_property("slump"))
    with gm.shown_in("us"):
        space = space_of(data, "masses")
        profile = Profile(space, mix := space.mix({}), model, [slump])
    answer = profile.answer({"values": {OVEN: 122.0}, "along": OVEN})
    (oven,) = (curve for curve in answer["inputs"] if curve["name"] == OVEN)
    assert (oven["value"], oven["x"][0], oven["x"][-1]) == (122, 104, 140)
    assert oven["predicted"][0] == pytest.approx(
        PSI * model.predict(mix.assign(**{OVEN: 40}))[0], abs=0.1
    )
    inches = slump.predict(mix)[0] / 25.4
    assert answer["others"][0]["predicted"] == pytest.approx(
        [inches] * len(space.stops[OVEN]), abs=0.001
    )
    with pytest.raises(InputError):
        profile.answer({"values": 7})
    nonsense = {"values": {SHARE: 1.0, OVEN: None, "": [], MOLARITY: {}}, "along": [1]}
    assert profile.answer(nonsense) == profile.answer({"values": []})


def test_a_chart_is_in_the_users_units_and_holds_what_its_export_names(data, model):
    with gm.shown_in("us"):
        space = space_of(data, "ratios")
        mix = space.mix({})
        curves = response_curves(model, space, mix, SHARE, OVEN, [60.0])
        figure = curves_figure(space, mix, curves, SHARE, OVEN, [60.0])
    line = figure.data[0]
    assert line.meta["series"] == "Curing temperature 140 °F: predicted"
    assert np.fmax(line.y, figure.data[1].y) == pytest.approx(PSI * curves[0].strength, rel=1e-5)
    held = figure.layout.meta["held"]
    assert held["Binder content, lb/yd³"] == pytest.approx(674.22)
    assert {"Activator/binder", "Silicate/NaOH", "NaOH molarity, mol/L"} <= held.keys()
    assert not any(label.startswith(("Slag", "Fly ash", "Curing temp")) for label in held)


def test_a_release_takes_the_curves_of_its_drag_and_never_those_of_another_mix(
    data, model, monkeypatch
):
    space, drawn, draw = space_of(data, "ratios"), [], Profile._draw
    monkeypatch.setattr(Profile, "_draw", lambda self: drawn.append(self) or draw(self))
    start = Profile(space, space.mix({}), model)
    start.answer({"values": {SHARE: 41.0}})
    released = space.mix(space.stored(take_moves(space, start.mix, {SHARE: 41.0})[0]))
    curves = Profile(space, released, model).curves()
    now = Profile(space, released, model).headline()["now"]
    assert len(drawn) == 1
    assert [now["predicted"], now["low"], now["high"]] == pytest.approx(
        np.ravel(model.predict_band(released))
    )
    assert curves == draw(Profile(space, released, model)).curves != start.curves()
    with gm.shown_in("us"):
        assert Profile(space, released, model).curves() != curves
