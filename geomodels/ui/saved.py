"""The lists of the Saved work page."""

import datetime
from dataclasses import replace
from functools import partial
from pathlib import PureWindowsPath

import streamlit as st

from geomodels.datasets.template import as_table
from geomodels.exports import csv_bytes
from geomodels.models import model_file
from geomodels.ui.common import session, widgets
from geomodels.ui.common.widgets import plain
from geomodels.workspace.database import Item
from geomodels.workspace.jobs.runs import DEFAULT_MODEL

PAGE_LENGTH = 20


def show_usage(me: session.Session) -> None:
    used, quota = me.desk.store.used(me.desk.owner) / 1e6, me.desk.store.quota
    if quota:
        st.progress(min(1.0, 1e6 * used / quota), f"{used:.1f} of {quota / 1e6:g} MB used")
    else:
        st.caption(f"{used:.1f} MB in all. Pinned mixes are on Predict, and materials on Design.")


def show_models(me: session.Session) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(f"**{plain(me.model_name)}** · the active model", width="stretch")
        if (model := me.model_if_ready()) is not None and model.validation_ is not None:
            name = f"{me.data.name} {model.data_.say_age(model.LABEL)}.geomodel"
            widgets.download("Download", partial(model_file.to_bytes, model), name)
    _show_items(me, me.desk.items(kind="model"), "Models that you train or open are listed here.")
    key = f"model-file/{st.session_state.get('model-files', 0)}"
    st.file_uploader(
        "Open a .geomodel file", key=key, max_upload_size=100, on_change=_open_model, args=(key,)
    )


def show_datasets(me: session.Session) -> None:
    _show_items(me, me.desk.items(kind="dataset"), "Tables that you load are listed here.")
    st.page_link("pages/data.py", label="Load a table", icon=":material/upload:")


def show_runs(me: session.Session) -> None:
    runs = [i for i in me.desk.items() if i.kind.startswith("run/") and i.kind != DEFAULT_MODEL]
    _show_items(me, runs, "Training runs and comparisons are listed here.")


def _show_items(me: session.Session, items: list[Item], when_empty: str) -> None:
    if not items:
        st.caption(when_empty)
    if len(items) > PAGE_LENGTH:
        page = st.number_input("Page", 1, -(-len(items) // PAGE_LENGTH), width=150)
        items = items[: len(items) - (page - 1) * PAGE_LENGTH]
    datasets, live = me.desk.dataset_names(), me.desk.runs.live(items)
    for item in items[::-1][:PAGE_LENGTH]:
        key, name = f"{item.kind}/{item.id}", _name(me, item)
        when = f"{datetime.datetime.fromtimestamp(item.created):%d %b %Y, %H:%M}"
        state = "running" if item in live else item.state
        about = [datasets.get(item.dataset), state, when, f"{item.size / 1e6:.2f} MB"]
        with st.container(horizontal=True, vertical_alignment="center", border=True):
            if st.session_state.get(f"name/{key}") != name:
                st.session_state[f"name/{key}"] = name
            st.text_input(
                "Name",
                key=f"name/{key}",
                on_change=_rename,
                args=(me, item, f"name/{key}"),
                label_visibility="collapsed",
                disabled=item in live,
                width=560,
            )
            st.caption(plain(" · ".join(filter(None, about))), width="stretch")
            _show_download(me, item, name)
            with st.popover("Delete", icon=":material/delete:", key=f"ask/{key}"):
                also = (
                    " Its models, runs and pinned mixes go too." if item.kind == "dataset" else ""
                )
                st.write(f"This cannot be undone.{also}")
                st.button(
                    "Delete for good",
                    f"delete/{key}",
                    on_click=widgets.callback(me.desk.runs.delete),
                    args=(item,),
                )


def _name(me: session.Session, item: Item) -> str:
    """As the menus show it."""
    if item.kind == "dataset":
        return me.desk.dataset_names()[item.id]
    return me.desk.model_names(item.dataset)[item.id] if item.kind == "model" else item.name


def _show_download(me: session.Session, item: Item, name: str) -> None:
    def model() -> bytes:
        return model_file.to_bytes(me.desk.saved_model(item.id))

    def table() -> bytes:
        return csv_bytes(as_table(me.desk.dataset(item.id)))

    if item.kind in ("model", "dataset"):
        content, suffix = (model, "geomodel") if item.kind == "model" else (table, "csv")
        widgets.download("Download", content, f"{name}.{suffix}", key=f"get/{item.id}")


@widgets.callback
def _rename(me: session.Session, item: Item, key: str) -> None:
    me.desk.rename(item, st.session_state[key])


@widgets.callback
def _open_model(key: str) -> None:
    if (upload := st.session_state[key]) is None:
        return
    st.session_state["model-files"] = st.session_state.get("model-files", 0) + 1
    me = session.current()
    model = model_file.from_bytes(upload.getvalue(), upload.name)
    name = PureWindowsPath(upload.name).stem
    me.use_dataset(me.desk.add_dataset(replace(model.data_, name=model.data_.name or name)))
    if model.data_.say_age("") not in name:
        name = model.data_.say_age(name)
    me.use_model(me.desk.add_model(model, name, me.dataset_id))
    st.toast("The model is open, and is now the active one.")
