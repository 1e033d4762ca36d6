"""The GA-SVR page's settings, as they are typed and kept."""

from types import SimpleNamespace

import pandas as pd
import pytest
from streamlit.testing.v1 import AppTest

import geomodels as gm
from geomodels.ui.gasvr.train import _best_settings, _shortcuts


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
    box(app.text_input, "Chance of crossover").input("most").run()
    assert app.button[0].click().run().session_state["changes"] == {}
    assert box(app.text_input, "Chance of crossover").value == "0.9"


def test_a_range_typed_in_psi_is_searched_in_mpa(desk):
    desk.remember("units", "us")
    app = opened()
    box(app.text_input, "Penalty C, psi: to").input("14503,77").run()
    assert app.session_state["changes"] == {"c_bounds": (0.1, pytest.approx(100))}


@pytest.mark.parametrize(
    ("best", "has_converged"),
    [([9, 8, 7, 6, 6], True), ([9, 8, 8, 8, 8], False), ([9, 8, 7, 6, 5, 4], False)],
    ids=["converged", "stalled", "last generation"],
)
def test_a_search_is_said_to_have_converged_if_nothing_else_ended_it(best, has_converged):
    model = gm.GASVR(generations=6, patience=3, convergence=0.1)
    run = SimpleNamespace(
        state="done",
        arguments={"model": model, "data": gm.example("mortar")},
        result=SimpleNamespace(history=pd.DataFrame({"best": best})),
    )
    assert ("converged" in _shortcuts(run)) == has_converged


def test_a_stopped_run_names_the_settings_of_the_model_that_it_kept():
    genes = {"C": [10, 20], "epsilon": [1, 2], "sigma": [3, 4]}
    history = pd.DataFrame({"best": [9.0, 8.0], **genes})
    run = SimpleNamespace(
        live=False,
        arguments={"data": gm.example("mortar")},
        result=SimpleNamespace(history=history),
        update=SimpleNamespace(model=SimpleNamespace(best_rmse_=9.0, history_=history[:1])),
    )
    assert _best_settings(run).startswith("Kept, from generation 1: C = 10 MPa")
    run.live = True
    assert _best_settings(run).startswith("Best: C = 20 MPa")
