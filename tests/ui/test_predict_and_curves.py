"""The two pages, whole, on a lab's table of masses with three properties."""

import json

import pytest

from geomodels.paths import ASSETS
from tests.ui import masses_lab
from tests.ui.test_tabs_and_revisions import labelled, page, tab
from tests.workspace.lab import load

PREDICT, CURVES = (str(ASSETS.parent / "pages" / name) for name in ("predict.py", "curves.py"))


@pytest.fixture
def key(desk):
    key = load(desk, masses_lab.table(further=True)).key
    desk.remember("dataset", key)
    for measured in desk.dataset(key).properties:
        desk.automatic_model(key, measured).prepare()
    return key


def mixer(app):
    drawn = (element.proto for element in app.get("bidi_component"))
    return json.loads(next(each.json for each in drawn if each.component_name == "mixer"))


def values(app):
    return {each["label"]: each["value"] for each in mixer(app)["inputs"]}


def switch(app, label, option):
    assert not labelled(app.get("button_group"), label).set_value(option).run().exception


def test_one_mix_through_terms_properties_units_pins_and_a_link(desk, key):
    app = tab(page, PREDICT)
    app.session_state[f"mixer/{key}"] = {"change": {"turn": 1, "values": {"term:slag_share": 45}}}
    labelled(app.button, "Pin this").click().run()
    in_ratios, shown = values(app), mixer(app)
    assert in_ratios["Slag share, %"] == 45
    slump, density = shown["others"]
    assert (slump["title"], slump["doubt"]) == ("Slump", "")
    assert density["doubt"] == "No better than the mean"
    pinned = app.table[0].value.set_index("")["Pin 1"]
    assert pinned["Slag share, %"] == "45"
    assert pinned["Slump, mm (90% band)"].startswith(f"{slump['now']['predicted']:.1f} (")
    nearest = app.get("html")[0].proto.body
    assert "Measured slump, mm" in nearest and "<mark>▲ 50</mark>" in nearest

    labelled(app.selectbox, "Property").select("slump").run()
    assert values(app) == in_ratios
    assert mixer(app)["now"] == pytest.approx(slump["now"])
    assert mixer(app)["others"][0]["now"] == pytest.approx(shown["now"])

    switch(app, "Terms", "masses")
    switch(app, "Units", "us")
    assert values(app)["Slag, lb/yd³"] == pytest.approx(303.4, abs=0.01)
    assert mixer(app)["now"]["predicted"] == pytest.approx(slump["now"]["predicted"] / 25.4)
    assert values(tab(page, PREDICT)) == values(app)

    desk.remember("units", "si")
    desk.remember("mix", {}, key)
    linked = tab(page, PREDICT, link=shown["link"])
    assert values(linked) == in_ratios
    assert mixer(linked)["now"] == shown["now"]


def test_curves_open_on_the_share_at_tested_molarities_and_keep_a_typed_level(desk, key):
    app = tab(page, CURVES)
    assert labelled(app.selectbox, "Strength against").value == "term:slag_share"
    assert app.multiselect[0].value == ["8", "10", "12", "14"]
    app.multiselect[0].set_value(["8", "11,1M"]).run()
    assert app.multiselect[0].value == ["8", "11.1"]
    app.multiselect[0].set_value(["8", "11.1", "99"]).run()
    assert "from 2 to 20" in app.toast[0].value
    labelled(app.selectbox, "Property").select("slump").run()
    again = tab(page, CURVES)
    assert again.multiselect[0].value == ["8", "11.1"]
    offered = labelled(again.selectbox, "Slump against").options
    assert "Activator/binder" in offered and "Curing temperature, °C" not in offered
