"""Controls that keep what was typed, and names that follow a rename."""

import logging
from dataclasses import replace

import pytest
from streamlit.testing.v1 import AppTest

import geomodels as gm
from geomodels.models import model_file
from geomodels.papers.reruns import Reruns, stored
from geomodels.progress import Update
from geomodels.ui.server.access import HOST
from geomodels.workspace.database import Item


def opened(script):
    app = AppTest.from_function(script, default_timeout=60).run()
    assert not app.exception
    return app


def box(boxes, label):
    return next(box for box in boxes if box.label.startswith(label))


def lesson():
    from geomodels.ui import learn

    learn.show_tube()


def network():
    import streamlit as st

    from geomodels.ui.cnn import form
    from geomodels.ui.common import session

    st.session_state["model"] = form.network("cnn", form.preset("cnn"), session.current().data)


def levels():
    import streamlit as st

    from geomodels.design.slider_space import space_of
    from geomodels.ui.common import session
    from geomodels.ui.curve_choices import pick_levels

    me = session.current()
    st.session_state["levels"] = pick_levels(me, space_of(me.data), "naoh_molarity")


def charts():
    import plotly.graph_objects as go

    from geomodels.ui.data.explore import _PER_PAGE, _show_grid

    _show_grid("any", ["x"] * (_PER_PAGE + 1), lambda _: go.Figure())


def named_run():
    import streamlit as st

    from geomodels.evaluation.comparison import compare
    from geomodels.ui.common import run_panel

    run_panel.show("compare", compare, lambda run: st.text(run.arguments["data"].name))


def paper():
    from geomodels.ui.papers import al_sodani

    al_sodani.show()


def refusal():
    from geomodels.errors import InputError
    from geomodels.ui.common import shell  # noqa: F401

    raise InputError("Refused.")


def fault():
    raise ValueError("A fault.")


@pytest.fixture
def no_workers(desk, monkeypatch):
    monkeypatch.setattr(desk.runs, "preload", lambda *_: None)


def save_run(desk, item, arguments, result):
    update = Update(0.5, "", result)
    desk.store.put(item, {"arguments": arguments, "update": update, "seconds": 1.0, "error": ""})


def test_the_first_lesson_is_as_it_was_left_on_any_dataset(desk):
    app = opened(lesson)
    box(app.select_slider, "Tube half-width").set_value(0)
    app.radio[0].set_value("exponential").run()
    desk.remember("dataset", "concrete")
    app = opened(lesson)
    assert [slider.value for slider in app.select_slider] == [30, 0, 0.3]
    assert app.radio[0].value == "exponential"


def test_the_networks_settings_take_a_comma_and_are_kept(desk):
    app = opened(network)
    box(app.number_input, "Batch size").set_value(16)
    box(app.text_input, "Learning rate").input("0,004").run()
    for shown in (app, opened(network)):
        settings = shown.session_state["model"].settings()
        assert (settings.batch_size, settings.learning_rate, settings.epochs) == (16, 0.004, 500)
    assert any("differ from the preset: 2" in caption.value for caption in shown.caption)
    box(shown.button, "Back to the preset").click().run()
    settings = shown.session_state["model"].settings()
    assert (settings.batch_size, settings.learning_rate) == (32, 0.001)


def test_a_level_may_be_typed_with_its_unit(desk):
    app = opened(levels)
    app.multiselect[0].set_value(["8", "13M"]).run()
    assert app.session_state["levels"] == [8, 13]


def test_a_last_page_of_one_chart_is_named_by_its_number(desk):
    assert opened(charts).button_group[0].options == ["1–9", "10"]


def test_reports_and_model_files_carry_the_datasets_new_name(desk, no_workers):
    key = desk.add_dataset(replace(gm.example("mortar").at_age(7), name="Old"))
    desk.remember("dataset", key)
    data = desk.dataset(key)
    desk.add_model(gm.Equation().fit_dataset(data), "Model", key)
    save_run(desk, Item(HOST, "run/compare", "one", key, "Run", "done"), {"data": data}, 1)
    desk.rename(desk.items(kind="dataset", id=key)[0], "New")
    assert opened(named_run).text[0].value == "New"
    content = model_file.to_bytes(desk.model_to_share(desk.items(kind="model")[0]))
    assert model_file.from_bytes(content, "a.geomodel").data_.name == "New"


def test_a_stopped_run_of_the_paper_leaves_the_stored_one_in_view(desk, no_workers):
    from geomodels.ui.papers.al_sodani import KIND

    two = Reruns(**{name: values[:2] for name, values in vars(stored()).items()})
    save_run(desk, Item(HOST, f"run/{KIND}", "one", "", "Run", "stopped"), {"splits": 100}, two)
    app = opened(paper)
    assert any("finished run of" in caption.value for caption in app.caption)
    assert not any("2 so far" in words.value for words in app.markdown)
    box(app.toggle, "Show its 2 splits").set_value(True).run()
    assert any("2 so far" in words.value for words in app.markdown)


@pytest.mark.parametrize(("script", "tracebacks"), [(refusal, 0), (fault, 1)])
def test_only_a_fault_is_logged(script, tracebacks, caplog, monkeypatch):
    monkeypatch.setattr(logging.getLogger("streamlit.error_util"), "handlers", [caplog.handler])
    assert AppTest.from_function(script, default_timeout=60).run().exception
    assert caplog.text.count("Traceback") == tracebacks


def ticking_menu():
    from geomodels.ui.common.menus import menu

    menu("Run", {"a": "First", "b": "Second"}, "b", lambda _: None, "run", ticks=True)


def test_a_tick_does_not_write_over_a_pick_that_is_on_its_way():
    app = opened(ticking_menu)
    assert app.selectbox[0].value == "b"
    assert not app.run().selectbox[0].proto.set_value
    assert app.selectbox[0].set_value("a").run().selectbox[0].value == "b"  # as it was not used
