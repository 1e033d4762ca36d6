"""The lists of the Saved work page."""

import datetime
from functools import partial
from pathlib import PureWindowsPath

import streamlit as st

from geomodels.columns.properties import PROPERTIES, STRENGTH
from geomodels.datasets.template import as_shown_table
from geomodels.exports import csv_bytes
from geomodels.models import model_file
from geomodels.ui.common import predictor_file, session, uploaded_files, widgets
from geomodels.ui.common.widgets import plain
from geomodels.workspace import intake
from geomodels.workspace.database import Item
from geomodels.workspace.jobs.runs import AUTOMATIC
from geomodels.workspace.jobs.sharing import with_words
from geomodels.workspace.revisions import BUNDLED
from geomodels.workspace.trials import book

PAGE_LENGTH = 20
_FILE = "model-file"


def show_usage(me: session.Session) -> None:
    used, quota = me.desk.store.used(me.desk.owner) / 1e6, me.desk.store.quota
    if quota:
        st.progress(min(1.0, 1e6 * used / quota), f"{used:.1f} of {quota / 1e6:g} MB used")
    else:
        st.caption(f"{used:.1f} MB in all. Pinned mixes are on Predict, and lots on Materials.")


def show_models(me: session.Session) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(f"**{plain(me.model_name)}** · the active model", width="stretch")
        if (model := me.model_if_ready()) is not None and model.validation_ is not None:
            name = f"{me.data.name} {model.data_.say_age(model.LABEL)}.geomodel"
            words = model.data_ if me.has_own_model else me.data
            model = with_words(model, me.desk.under_its_name(words, me.dataset_id))
            widgets.download("Download", partial(model_file.to_bytes, model), name)
            predictor_file.show_button()
    _show_items(me, me.desk.items(kind="model"), "Models that you train or open are listed here.")
    st.file_uploader(
        "Open a .geomodel file",
        key=uploaded_files.key(_FILE),
        max_upload_size=100,
        on_change=_open_model,
    )


def show_datasets(me: session.Session) -> None:
    _show_items(me, me.desk.items(kind="dataset"), "Tables that you load are listed here.")
    st.page_link("pages/data.py", label="Load a table", icon=":material/upload:")


def show_runs(me: session.Session) -> None:
    runs = [i for i in me.desk.items() if i.kind.startswith("run/") and i.kind not in AUTOMATIC]
    _show_items(me, runs, "Training runs, comparisons and predictor files are listed here.")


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
        size = f"{_size(me, item) / 1e6:.2f} MB"
        origin = [datasets.get(item.dataset), _revision(me, item), _property(item)]
        about = [*origin, state, when, size]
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
                _show_deleting(me, item, key)


def _show_deleting(me: session.Session, item: Item, key: str) -> None:
    is_dataset, words = item.kind == "dataset", "This cannot be undone."
    if is_dataset:
        words += " Its revisions, models, runs and pinned mixes go too."
    if is_dataset and item.id in book.series_names(me.desk):
        is_kept = book.series_of(me.desk, item.id).is_from_plan
        words += " Its plan stays on the Trials page." if is_kept else " So do its trials."
    if is_dataset and item.id in BUNDLED:
        words += " The example stays, as it was bundled."
    st.write(words)
    delete = widgets.callback(me.desk.runs.delete)
    st.button("Delete for good", f"delete/{key}", on_click=delete, args=(item,))
    if is_dataset and (unused := (history := me.desk.history(item.id)).unused()):
        st.button(
            f"Delete only its unused revisions ({len(unused)})",
            f"prune/{key}",
            "Keeps the first, the current one, and those that a model or a run learned from",
            on_click=widgets.callback(history.delete_unused),
        )


def _size(me: session.Session, item: Item) -> int:
    """A dataset's is that of its revisions, its file and its settings."""
    if item.kind != "dataset":
        return item.size
    parts = me.desk.items(dataset=item.id)
    return sum(part.size for part in parts if part.kind in ("revision", "origin", "value"))


def _revision(me: session.Session, item: Item) -> str:
    """Said only of a dataset that has been revised, and of what belongs to it."""
    dataset = item.id if item.kind == "dataset" else item.dataset
    is_revised = len(me.desk.history(dataset).revisions()) > 1
    return f"revision {item.revision}" if is_revised else ""


def _property(item: Item) -> str:
    """Said of a model or a run of anything but strength."""
    if item.fingerprint in ("", STRENGTH.key):
        return ""
    known = PROPERTIES.get(item.fingerprint)
    return known.noun if known else item.fingerprint.replace("_", " ")


def _name(me: session.Session, item: Item) -> str:
    """As the menus show it."""
    if item.kind == "dataset":
        return me.desk.dataset_names()[item.id]
    return me.desk.model_names(item.dataset)[item.id] if item.kind == "model" else item.name


def _show_download(me: session.Session, item: Item, name: str) -> None:
    def model() -> bytes:
        return model_file.to_bytes(me.desk.model_to_share(item))

    def table() -> bytes:
        return csv_bytes(as_shown_table(me.desk.dataset(item.id), untested=True))

    if item.kind in ("model", "dataset"):
        content, suffix = (model, "geomodel") if item.kind == "model" else (table, "csv")
        widgets.download("Download", content, f"{name}.{suffix}", key=f"get/{item.id}")
    if item.kind == "model":
        predictor_file.show_button(item)
    if item.kind == predictor_file.KIND and item.state == "done":
        predictor_file.show_download(me, item, key=f"get/{item.id}")


@widgets.callback
def _rename(me: session.Session, item: Item, key: str) -> None:
    me.desk.rename(item, st.session_state[key])


@widgets.callback
def _open_model() -> None:
    if (upload := uploaded_files.take(_FILE)) is None:
        return
    me = session.current()
    model = model_file.from_bytes(upload.getvalue(), upload.name)
    dataset, model_id = intake.take_model(me.desk, model, PureWindowsPath(upload.name).stem)
    me.use_dataset(dataset)
    me.use_model(model_id)
    st.toast("The model is open, and is now the active one.")
