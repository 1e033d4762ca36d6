"""Pages without a browser."""

import pytest
from streamlit.testing.v1 import AppTest

import geomodels as gm
from geomodels.ui.server.access import HOST
from geomodels.workspace.database import Item


def opened(script):
    app = AppTest.from_function(script, default_timeout=60).run()
    assert not app.exception
    return app


def menus():
    from geomodels.ui.common import shell

    shell.show_active()


def forecast():
    import streamlit as st

    from geomodels.evaluation.forecast import forecastable
    from geomodels.ui.common import session
    from geomodels.ui.trials import forecast

    me = session.current()
    st.session_state["used"] = used = forecast.ask_results(me, forecastable(me.data))
    if st.session_state.get("drawn"):
        forecast.show_forecast(me, *used)


def pins():
    from geomodels.design.slider_space import space_of
    from geomodels.ui.common import session
    from geomodels.ui.predict import nearest, pins

    me = session.current()
    space = space_of(me.model().data_)
    pins.show_actions(me, space)
    pins.show_pins(me, space, [me.model()])
    nearest.show_nearest(me, space, space.mix({}))


def test_things_that_were_saved_under_one_name_can_each_be_chosen(desk):
    mortar = gm.example("mortar")
    desk.history("week").begin(mortar.at_age(7), mortar.name)
    for key in ("older", "newer"):
        desk.store.put(Item(HOST, "model", key, "week", "GA-SVR"), None)
    app = opened(menus)
    app.selectbox[0].select("week").run()
    assert app.selectbox[0].options[-1] == f"{mortar.name} (2)"
    automatic = "StrengthModel at 7 days (automatic)"
    assert app.selectbox[1].options == [automatic, "GA-SVR (2)", "GA-SVR"]
    app.selectbox[1].select("newer").run().run()
    assert desk.recall("model", dataset="week") == "newer"
    desk.store.delete(Item(HOST, "model", "older"))
    assert app.run().selectbox[1].value == "newer"


def test_a_forecast_uses_only_what_was_typed_and_keeps_it(desk):
    app = opened(forecast)
    assert app.session_state["used"] == ({}, 28)
    app.pills[0].set_value([3, 7]).run()
    app.text_input[0].set_value("10,25").run()
    assert app.session_state["used"] == ({3: 10.25}, 28)
    assert app.selectbox[0].select(3).run().session_state["used"] == ({}, 3)
    assert app.selectbox[0].select(14).run().session_state["used"] == ({3: 10.25}, 14)
    assert app.pills[0].set_value([7]).run().session_state["used"] == ({}, 14)
    app.pills[0].set_value([3]).run()
    assert opened(forecast).session_state["used"] == ({3: 10.25}, 14)


@pytest.mark.parametrize("typed", ["-4", "1500"])
def test_an_impossible_result_gives_no_forecast_not_even_the_one_before(desk, typed):
    app = opened(forecast)
    app.text_input[0].set_value("15").run()
    app.session_state["drawn"] = True
    app.text_input[0].set_value(typed).run()
    assert "strength must be from 0 to 800 MPa" in app.error[0].value
    assert not app.metric


def test_pins_and_nearest_mixes_say_the_age_and_pins_keep_distinct_names(desk):
    model = gm.StrengthModel().fit_dataset(gm.example("mortar").at_age(7))
    desk.remember("model", desk.add_model(model, "A week", "mortar"), "mortar")
    app = opened(pins)
    for _ in range(2):
        app.button[0].click().run()
    app.text_input[0].set_value("Pin  2").run()
    pinned, nearest = app.table[0].value, app.get("html")[0].proto.body
    assert list(pinned)[1:] == ["Pin 2 (2)", "Pin 2"]
    app.selectbox[0].select("Pin 2").run()
    assert app.text_input[0].set_value("Best").run().selectbox[0].value == "Best"
    assert pinned.iloc[0, 0] == "Predicted at 7 days, MPa"
    assert "Measured strength at 7 days, MPa" in nearest
