"""What surrounds every page: the active dataset and model, and refusals in plain words."""

import contextlib
import logging
from collections.abc import Callable
from typing import Any

import streamlit as st

from geomodels.columns import display_units
from geomodels.errors import InputError
from geomodels.ui.common import clicks, provisional_mark, session, simulated_mark, turnstile
from geomodels.ui.common.menus import menu
from geomodels.ui.common.widgets import show_error

OPEN_DIALOG = "shell/dialog"  # the state of one that stays open through reruns


def _is_no_refusal(record: logging.LogRecord) -> bool:
    return not (record.exc_info and isinstance(record.exc_info[1], InputError))


logging.getLogger("streamlit.error_util").addFilter(_is_no_refusal)


def show_active() -> None:
    """The one place where the dataset, property, model and units are seen and switched."""
    me = session.current()
    provisional_mark.mark(False)  # until the page takes such a model
    with st.container(horizontal=True, vertical_alignment="center", key="active"):
        _switch("Dataset", "table", me.desk.dataset_names(), me.dataset_id, me.use_dataset)
        with contextlib.suppress(InputError):  # a damaged dataset can still be switched from
            _switch_property(me)
            turnstile.note_table(len(me.data))
        _switch("Model", "function", me.model_names(), me.model_id, me.use_model)
        _switch_units(me)
        clicks.guard()
    if news := me.news():
        st.toast(news, icon=":material/history:", duration="long")
    with st.container():
        if me.model_revision != me.revision:
            _say_model_is_of_another_revision(me)


def shut_dialog_of_another(page: str) -> None:
    """The browser's Back button leaves a page without dismissing its dialog."""
    if st.session_state.get("shell/page", page) != page:
        st.session_state.pop(OPEN_DIALOG, None)
    st.session_state["shell/page"] = page


def show_if_simulated(is_of_dataset: bool) -> None:
    """Mark a page that shows the active dataset, if its results are simulated."""
    simulated_mark.mark(False)
    with contextlib.suppress(InputError):  # a damaged dataset can still be switched from
        if is_of_dataset and session.current().whole_data.is_simulated:
            simulated_mark.mark(True)
            simulated_mark.show_banner()


def on_error(error: Exception) -> bool:
    """A refusal is shown as it is. Streamlit logs anything else."""
    unknown = "Something went wrong on this page. The server's log has details."
    show_error(error if isinstance(error, InputError) else unknown)
    return True


def _say_model_is_of_another_revision(me: session.Session) -> None:
    words = (
        f":orange[:material/history:] The active model learned from **revision "
        f"{me.model_revision}**. The dataset is at revision {me.revision}."
    )
    with contextlib.suppress(InputError):  # a damaged model can still be switched from
        if not me.model_reads_data:
            words += " Its sliders and batch sheet still have the columns as they were read then."
    line, button = st.container(border=True).columns([3, 1], vertical_alignment="center")
    line.markdown(words)
    label = "Use the automatic model"
    button.button(label, on_click=me.use_model, args=(session.DEFAULT,), width="stretch")


def _switch_property(me: session.Session) -> None:
    names = {key: measured.label for key, measured in me.whole_data.properties.items()}
    if len(names) > 1:
        _switch("Property", "straighten", names, me.property_key, me.use_property, width=170)


def _switch_units(me: session.Session) -> None:
    st.session_state["active-units"] = display_units.system()
    st.segmented_control(
        "Units",
        ["si", "us"],
        required=True,
        format_func=str.upper,
        key="active-units",
        on_change=lambda: me.choose("units", st.session_state["active-units"]),
        label_visibility="collapsed",
    )


def _switch(
    label: str,
    icon: str,
    names: dict[str, str],
    active: str,
    use: Callable[[str], None],
    **options: Any,
) -> None:
    look = {"icon": f":material/{icon}:", "label_visibility": "collapsed", **options}
    menu(label, names, active, use, f"active-{label.lower()}", **look)
