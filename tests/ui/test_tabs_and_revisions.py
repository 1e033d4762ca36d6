"""Pages through corrections, and in two tabs at once. Each `AppTest` is a tab."""

import re
from urllib.parse import parse_qsl

import pytest
from streamlit.testing.v1 import AppTest

import geomodels as gm
from geomodels.models.strength.tasks import fit_default
from geomodels.paths import ASSETS
from geomodels.workspace import intake
from geomodels.workspace.database import Item
from tests.workspace.lab import CELSIUS, OVEN, SLAG, STRENGTH, add, correct, lab_table, load

DESIGN = str(ASSETS.parent / "pages" / "design.py")
WEEK = "7-day strength (MPa)"


def page(path):
    import runpy

    from geomodels.ui.common import shell

    shell.show_active()
    runpy.run_path(path)


def settings():
    import streamlit as st

    from geomodels.ui.common import material_forms, session
    from geomodels.ui.data import history
    from geomodels.ui.design import request

    me = session.current()
    st.session_state["request"] = request.ask(me, me.data, me.data.ages)
    material_forms.show_statements(me, material_forms.recipe_of(me, me.data), "test")
    material_forms.show_prices(me, me.data)
    history.show_history(me)


def pins():
    import streamlit as st

    from geomodels.design.slider_space import space_of
    from geomodels.ui.common import material_forms, session, share_link, shell
    from geomodels.ui.predict import pins

    shell.show_active()
    me = session.current()
    share_link.follow(me)
    space = space_of(me.model().data_)
    pins.show_actions(me, space)
    pins.show_pins(me, space, [me.model()])
    st.session_state["mix"] = space.mix(me.mix).iloc[0].to_dict()
    st.session_state["link"] = share_link.query(me, space, space.mix(me.mix))
    st.session_state["recipe"] = material_forms.recipe_of(me, space.data)


def runs():
    import streamlit as st

    from geomodels.models.strength.tasks import fit_default
    from geomodels.ui.common import run_panel

    st.session_state["shown"] = run_panel.show("fit", fit_default, lambda run: None).item.name
    st.session_state["current"] = [run.item.name for run in run_panel.of("fit")]


def sheet():
    from geomodels.ui.common import batch_sheet, session

    data = session.current().model().data_
    batch_sheet.show_batch(data, data.X.head(1))


def printed(app):
    return app.get("iframe")[0].proto.srcdoc


def tab(script, *arguments, link=""):
    app = AppTest.from_function(script, default_timeout=60, args=arguments)
    app.query_params.update(parse_qsl(link))
    assert not app.run().exception
    return app


def labelled(widgets, start):
    return next(w for w in widgets if w.label.replace("\\", "").startswith(start))


@pytest.fixture
def history(desk):
    """The lab's dataset, which is active and has its automatic model."""
    history = load(desk)
    desk.remember("dataset", history.key)
    desk.automatic_model(history.key).prepare()
    return history


def to_celsius(desk, history):
    correct(history, units={OVEN: "°F"})
    desk.automatic_model(history.key).prepare()


def test_two_tabs_that_change_different_settings_keep_both(desk, history):
    one, other = tab(settings), tab(settings)
    for app, label, value in [
        (one, "Strength, MPa", "42"),
        (other, "Probability", 80),
        (one, "NaOH molarity", "14"),
        (other, "Na₂O in silicate", "9"),
        (one, "Slag, per kg", "0.07"),
        (other, "Fly ash, per kg", "0,03"),
    ]:
        boxes = app.text_input if isinstance(value, str) else app.number_input
        assert not labelled(boxes, label).set_value(value).run().exception
    request = tab(settings).session_state["request"]
    assert (request["strength"], request["probability"]) == (42, 0.8)
    assert desk.dataset(history.key).stated == {"molarity": 14, "silicate_na2o": 9}
    assert [desk.materials(history.key).get(use, "price") for use in ("slag", "fly_ash")] == [
        0.07,
        0.03,
    ]


def test_a_target_takes_a_decimal_comma_and_keeps_its_value_after_a_slip(desk, history):
    desk.remember("design", {"margin": True}, history.key)
    app = tab(settings)
    for label, typed in [("Strength, MPa", "30,5"), ("k", "1,5"), ("Standard deviation", "3,5")]:
        labelled(app.text_input, label).set_value(typed).run()
    labelled(app.text_input, "Strength, MPa").set_value("4150").run()
    assert any("Not saved" in caption.value for caption in app.caption)
    request = tab(settings).session_state["request"]
    assert (request["strength"], request["margin"]) == (30.5, 5.25)


def test_limits_follow_a_corrected_unit_even_from_a_tab_that_has_not_seen_it(desk, history):
    stale = tab(settings)
    stale.multiselect[0].select(OVEN).run()
    labelled(stale.text_input, "Curing temperature, °C: at most").set_value("158").run()
    to_celsius(desk, history)
    labelled(stale.text_input, "Curing temperature, °C: at least").set_value("122").run()
    for app in (stale, tab(settings)):
        assert app.session_state["request"]["limits"] == {CELSIUS: (50, 70)}
    correct(history, inputs=["Slag (kg/m3)", "Fly ash (kg/m3)"])
    assert tab(settings).session_state["request"]["limits"] == {}


def test_an_undo_from_a_stale_tab_is_refused(history):
    correct(history, cells={(2, STRENGTH): "33"})
    stale = tab(settings)
    add(history, 30.0)
    labelled(stale.button, "Undo").click().run()
    assert "Nothing was changed" in stale.toast[0].value
    assert history.current == 3
    labelled(stale.button, "Undo").click().run()
    assert history.current == 2


def test_sliders_pins_and_links_follow_a_corrected_unit(desk, history):
    desk.remember("mix", {OVEN: 158.0}, history.key)
    app = tab(pins)
    labelled(app.button, "Pin this").click().run()
    link = app.session_state["link"]
    to_celsius(desk, history)
    assert app.run().session_state["mix"][CELSIUS] == 70
    assert "now at revision 2" in app.toast[0].value
    assert app.table[0].value.set_index("")["Pin 1"]["Curing temperature, °C"] == "70"

    released = f'data={history.key}&model=default&mix={{"{OVEN}":158}}'
    for address in (link, released, app.session_state["link"].replace(history.key, "theirs")):
        desk.remember("mix", {}, history.key)
        assert tab(pins, link=address).session_state["mix"][CELSIUS] == 70


def test_a_model_of_another_revision_says_so_and_keeps_its_own_columns(desk, history):
    model = gm.StrengthModel().fit_dataset(desk.dataset(history.key))
    desk.remember("model", desk.add_model(model, "Mine", history.key), history.key)
    desk.remember("mix", {OVEN: 158.0}, history.key)
    add(history, 30.0)
    assert labelled(tab(page, DESIGN).text_input, "Strength, MPa")

    to_celsius(desk, history)
    assert "cannot design from this revision" in tab(page, DESIGN).info[0].value
    app = tab(pins)
    assert app.selectbox[1].options[-1] == "Mine (revision 1)"
    assert "learned from **revision 1**" in app.markdown[0].value
    assert app.session_state["mix"][OVEN] == 158
    assert not any("Left out" in remark for remark in app.session_state["recipe"].remarks)
    labelled(app.button, "Use the automatic model").click().run()
    assert app.session_state["mix"][CELSIUS] == 70
    assert not any("learned from" in text.value for text in app.markdown)


def test_a_page_has_the_runs_of_its_revision_and_labels_the_others(desk, history):
    def train(name):
        data = desk.dataset(history.key)
        label = Item(desk.owner, "run/fit", "", history.key, name, revision=data.revision)
        desk.runs.prepare(label, fit_default, {"data": data})

    train("First")
    app = tab(runs)
    correct(history, cells={(2, STRENGTH): "33"})
    assert app.run().session_state["current"] == []
    assert "from revision 1" in app.warning[0].value
    train("Second")
    app = tab(runs)
    assert app.selectbox[0].options == ["2. Second", "1. First (revision 1)"]
    history.go_to(1, saw=2)
    assert (app.run().session_state["shown"], app.session_state["current"]) == ("First", ["First"])
    assert not app.warning


def test_two_tabs_that_limit_different_inputs_keep_both(history):
    one, other = tab(settings), tab(settings)
    for app, header, label, value in [
        (one, OVEN, "Curing temperature, °C: at most", "150"),
        (other, SLAG, "Slag, kg/m³: at most", "90"),
    ]:
        app.multiselect[0].select(header).run()
        labelled(app.text_input, label).set_value(value).run()
    both = {OVEN: (None, 150), SLAG: (None, 90)}
    assert tab(settings).session_state["request"]["limits"] == both
    one.multiselect[0].unselect(OVEN).run()
    assert tab(settings).session_state["request"]["limits"] == {SLAG: (None, 90)}


def test_sliders_and_links_keep_a_ratio_with_its_masses_through_a_correction(desk):
    silicate, naoh = "Sodium silicate (kg/m3)", "NaOH solution (kg/m3)"
    table = lab_table().assign(**{"SS/SH": lambda table: (table[silicate] / table[naoh]).round(2)})
    history = load(desk, table)
    desk.remember("dataset", history.key)
    desk.automatic_model(history.key).prepare()
    app = tab(pins)
    move = {"turn": 1, "values": {silicate: 95.0, naoh: 50.0}}
    app.session_state[f"mixer/{history.key}"] = {"change": move}
    labelled(app.button, "Pin this").click().run()
    link = app.session_state["link"]
    assert "SS" not in link
    correct(history, cells={(row, "SS/SH"): "1.5" for row in (2, 3, 4)})
    desk.automatic_model(history.key).prepare()
    app.run()
    assert app.session_state["mix"]["SS/SH"] == pytest.approx(1.9, abs=0.005)
    assert tab(pins, link=link).session_state["mix"]["SS/SH"] == pytest.approx(1.9, abs=0.005)


def test_a_pin_that_the_model_cannot_take_is_not_passed_off_as_another(desk, history):
    desk.remember("pins", {"Rich": {SLAG: 38000.0}, "Usual": {SLAG: 90.0}}, history.key)
    app = tab(pins)
    shown = app.table[0].value.set_index("")["Rich"]["Slag, kg/m³"]
    assert [warning.value.replace("\\", "") for warning in app.warning] == [
        f"Rich lies outside what this model learned from: Slag 38000 kg/m³ is shown as {shown}."
    ]


@pytest.mark.parametrize("choices", [{"units": {STRENGTH: "kgf/cm²"}}, {"strength": [WEEK]}])
def test_a_model_of_other_results_designs_nothing_and_its_sheet_says_so(desk, choices):
    history = load(desk, lab_table().assign(**{WEEK: lambda table: table[STRENGTH] * 0.7}))
    desk.remember("dataset", history.key)
    correct(history, strength=[STRENGTH])
    model = gm.StrengthModel().fit_dataset(desk.dataset(history.key))
    desk.remember("model", desk.add_model(model, "Mine", history.key), history.key)
    assert "revision" not in printed(tab(sheet))
    correct(history, cells={(2, STRENGTH): "33"})
    assert "It learned from revision 2" in printed(tab(sheet))
    assert "check every value" not in printed(tab(sheet))
    correct(history, **choices)
    assert "cannot design from this revision" in tab(page, DESIGN).info[0].value
    assert "Revision 4 reads its columns differently" in printed(tab(sheet))


def test_a_small_property_keeps_its_decimals_on_design_and_the_sheet(desk):
    target = gm.Property("shrinkage", "Drying shrinkage", "%", most=0.5)
    table = lab_table().dropna()
    table[target.header] = table.pop(STRENGTH) / 700
    model = gm.StrengthModel().fit_dataset(gm.read_mixes(table, target=target))
    key, model_id = intake.take_model(desk, model, "Shrinkage")
    desk.remember("dataset", key)
    desk.remember("model", model_id, key)
    desk.remember("design", {"strength": 0.4}, key)
    app = tab(page, DESIGN)
    text = " ".join(part.value for part in [*app.markdown, *app.caption]).replace("\\", "")
    most = re.search(r"promised is (0\.0\d+)", app.warning[0].value.replace("\\", ""))[1]
    assert f"At least **{float(most):.3f} %**" in text
    assert labelled(app.button, f"Design for {most[:4]} %")
    assert "Strongest" not in text
    assert re.search(r"Predicted mean 0\.0\d\d %", text)
    assert re.search(r"band is 0\.0\d\d to 0\.0\d\d %", printed(tab(sheet)))
