"""The GA-SVR page's settings, as they are typed and kept."""

import pytest
from streamlit.testing.v1 import AppTest


def form():
    import streamlit as st

    from geomodels.ui.common import session
    from geomodels.ui.common.kept import Kept
    from geomodels.ui.gasvr.form import expert_settings

    me = session.current()
    st.session_state["changes"] = expert_settings(Kept(me, "gasvr/default"), "default", me.data)


def opened():
    app = AppTest.from_function(form, default_timeout=60).run()
    assert not app.exception
    return app


def box(boxes, label):
    return next(box for box in boxes if box.label == label)


def test_settings_take_a_comma_and_are_kept_until_they_are_put_back(desk):
    app = opened()
    box(app.text_input, "Ridge λ").input("0,009")
    box(app.text_input, "Penalty C, MPa: to").input("1,500")
    box(app.text_input, "Tube half-width ε, MPa: from").input("1e-4")
    box(app.text_input, "Chance of mutation").input("3")
    box(app.number_input, "Seed").set_value(7)
    box(app.selectbox, "Kernel").set_value("exponential").run()
    typed = {"ridge": 0.009, "c_bounds": (0.1, 1500), "epsilon_bounds": (1e-4, 10)}
    typed |= {"random_state": 7, "kernel": "exponential"}
    assert app.session_state["changes"] == typed
    assert any("Give 0 to 1" in caption.value for caption in app.caption)
    app = opened()
    assert app.session_state["changes"] == typed
    assert app.button[0].click().run().session_state["changes"] == {}


def test_a_range_typed_in_psi_is_searched_in_mpa(desk):
    desk.remember("units", "us")
    app = opened()
    box(app.text_input, "Penalty C, psi: to").input("14503,77").run()
    assert app.session_state["changes"] == {"c_bounds": (0.1, pytest.approx(100))}
