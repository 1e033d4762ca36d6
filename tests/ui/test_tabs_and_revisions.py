"""Pages through corrections, and in two tabs at once. Each `AppTest` is a tab."""

from urllib.parse import parse_qsl

import pytest
from streamlit.testing.v1 import AppTest

import geomodels as gm
from geomodels.models.strength.tasks import fit_default
from geomodels.paths import ASSETS
from geomodels.workspace.database import Item
from tests.workspace.lab import CELSIUS, OVEN, STRENGTH, add, correct, load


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
    pins.show_actions(me, me.model())
    pins.show_pins(me, me.model())
    st.session_state["mix"] = space.mix(me.mix).iloc[0].to_dict()
    st.session_state["link"] = share_link.query(me, space, space.mix(me.mix))
    st.session_state["recipe"] = material_forms.recipe_of(me, space.data)


def runs():
    import streamlit as st

    from geomodels.models.strength.tasks import fit_default
    from geomodels.ui.common import run_panel

    st.session_state["shown"] = run_panel.show("fit", fit_default, lambda run: None).item.name
    st.session_state["current"] = [run.item.name for run in run_panel.of("fit")]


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
        (one, "Strength, MPa", 42.0),
        (other, "Probability", 80),
        (one, "NaOH molarity", 14.0),
        (other, "Na₂O in silicate", 9.0),
        (one, "Slag, per kg", 0.07),
        (other, "Fly ash, per kg", 0.03),
    ]:
        assert not labelled(app.number_input, label).set_value(value).run().exception
    request = tab(settings).session_state["request"]
    assert (request["strength"], request["probability"]) == (42, 0.8)
    assert desk.dataset(history.key).stated == {"molarity": 14, "silicate_na2o": 9}
    assert desk.recall("materials").edits == {"slag": {"price": 0.07}, "fly_ash": {"price": 0.03}}


def test_limits_follow_a_corrected_unit_even_from_a_tab_that_has_not_seen_it(desk, history):
    stale = tab(settings)
    stale.multiselect[0].select(OVEN).run()
    labelled(stale.number_input, "Curing temperature, °C: at most").set_value(158.0).run()
    to_celsius(desk, history)
    labelled(stale.number_input, "Curing temperature, °C: at least").set_value(122.0).run()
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
    assert app.dataframe[0].value.set_index(" ")["Pin 1"]["Curing temperature, °C"] == "70"

    released = f'data={history.key}&model=default&mix={{"{OVEN}":158}}'
    for address in (link, released, app.session_state["link"].replace(history.key, "theirs")):
        desk.remember("mix", {}, history.key)
        assert tab(pins, link=address).session_state["mix"][CELSIUS] == 70


def test_a_model_of_another_revision_says_so_and_keeps_its_own_columns(desk, history):
    model = gm.StrengthModel().fit_dataset(desk.dataset(history.key))
    desk.remember("model", desk.add_model(model, "Mine", history.key), history.key)
    desk.remember("mix", {OVEN: 158.0}, history.key)
    design = str(ASSETS.parent / "pages" / "design.py")
    add(history, 30.0)
    assert labelled(tab(page, design).number_input, "Strength, MPa")

    to_celsius(desk, history)
    assert "cannot design from this revision" in tab(page, design).info[0].value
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
