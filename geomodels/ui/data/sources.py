"""Bringing a table in: a file, pasted cells or an example, and the questions that it raises."""

import contextlib
import re
from collections.abc import Callable, Iterator
from pathlib import PureWindowsPath
from typing import Any, Literal

import streamlit as st

from geomodels.columns.counts import counted
from geomodels.datasets.examples import example
from geomodels.datasets.reader.size_limits import MAX_BYTES
from geomodels.datasets.reader.tables.choose import ALL
from geomodels.datasets.template import blank_template
from geomodels.datasets.upload import Upload
from geomodels.design.trial_workbook import is_workbook
from geomodels.errors import InputError
from geomodels.ui.common import session, uploaded_files, widgets
from geomodels.ui.common.widgets import plain
from geomodels.workspace import intake
from geomodels.workspace.large_files import is_large
from geomodels.workspace.outline import first_rows
from geomodels.workspace.revisions import BUNDLED

_FILE = "data/file"
_TROUBLE = "data/trouble"
_LIKE = "data/like"
_QUESTIONS = {
    "strength": "Which column is the compressive strength?",
    "unit": "What unit are the strengths in?",
    "sheet": "Which table should be read?",
    "decimal": "Which is the decimal mark?",
}
_ANSWERS = {ALL: "All of them, stacked", ".": "Point: 1.5", ",": "Comma: 1,5"}
_EXAMPLES = {
    "mortar": ("Mortar", "26 limestone–pozzolan mortars at five ages"),
    "concrete": ("Portland concrete", "1,030 results of Yeh"),
    "slump": ("With slump", "103 Portland concretes of Yeh, with slump and flow"),
    "class_f": ("Class F fly ash", "179 results from the literature; downloads once"),
    "alkali_activated": ("Alkali-activated", "1,367 results from the literature; downloads once"),
}


def show_sources() -> None:
    left, right = st.columns([5, 6], gap="medium")
    left.file_uploader(
        "Your spreadsheet, as it is: xlsx, xls, ods, CSV or TSV",
        key=uploaded_files.key(_FILE),
        max_upload_size=MAX_BYTES // 2**20,
        on_change=_take_file,
    )
    with right:
        with st.container(horizontal=True):
            with (
                st.popover("Paste cells", icon=":material/content_paste:"),
                st.form("paste", True, border=False),
            ):
                st.text_area(
                    "Cells copied from a spreadsheet, with their headers", key="data/pasted"
                )
                st.form_submit_button("Read the cells", type="primary", on_click=_take_pasted)
            widgets.download("Blank template", blank_template, "geomodels template.xlsx")
        with st.container(horizontal=True, vertical_alignment="center"):
            st.caption("Examples", width="content")
            for name, (label, about) in _EXAMPLES.items():
                icon = ":material/table:" if name in BUNDLED else ":material/cloud_download:"
                if st.button(label, help=about, icon=icon, type="tertiary"):
                    _take_example(name)


def show_trouble() -> bool:
    """A refusal, or a question about the file. Says whether an answer is awaited."""
    if _TROUBLE not in st.session_state:
        return False
    error, upload, action = st.session_state[_TROUBLE]
    if upload is None or error.argument not in _QUESTIONS or not error.choices:
        widgets.show_error(error)
        del st.session_state[_TROUBLE]
        return False
    with st.container(border=True):
        st.subheader(_QUESTIONS[error.argument], anchor=False)
        # The last sentence names the Python argument, which the buttons stand in for.
        st.write(plain(re.sub(r"[^.]* \w+=\.$", "", str(error))))
        with st.container(horizontal=True):
            for at, choice in enumerate(error.choices):
                answered = (upload.choosing(**{error.argument: choice}), action)
                label = plain(_ANSWERS.get(choice, choice))
                st.button(label, f"data/answer/{at}", on_click=attempt, args=answered)
            st.button(
                "Cancel", type="tertiary", on_click=st.session_state.pop, args=(_TROUBLE, None)
            )
        if error.argument != "sheet":
            widgets.table(first_rows(upload, 8))
    return True


def attempt(upload: Upload, action: Callable[[Upload], None]) -> None:
    """Act on an upload. If that raises a question, it is asked, and the action is tried again."""
    st.session_state.pop(_TROUBLE, None)
    try:
        with saying_if_slow(upload):
            action(upload)
    except InputError as error:
        st.session_state[_TROUBLE] = (error, upload, action)


@contextlib.contextmanager
def saying_if_slow(upload: Upload) -> Iterator[None]:
    """A large file also gets the memory that it needs."""
    if not is_large(upload):
        yield
        return
    doing = "Reading a large file, after any that came before it…"
    with st.spinner(doing, show_time=True), session.current().desk.runs.sparing_memory():
        yield


def take(upload: Upload) -> None:
    """Read an upload and make it the active dataset."""
    attempt(upload, _load)


def _load(upload: Upload) -> None:
    me = session.current()
    if not is_large(upload) and is_workbook(upload.tables().values()):
        raise InputError(
            "This is a workbook of trials. Upload it under Results on the Trials page."
        )
    before = {key: me.desk.history(key).current for key in me.desk.dataset_names()}
    if dataset := intake.take_later_copy(me.desk, upload, me.dataset_id):
        _say_revised(me, dataset, before[dataset])
        return
    like = intake.dataset_like(me.desk, upload, me.dataset_id)
    load_apart(me, upload)
    if like and me.dataset_id not in before:
        st.session_state[_LIKE] = (me.dataset_id, like, upload)


def take_as_revision(me: session.Session, dataset: str, upload: Upload) -> None:
    """Read an upload as a later copy of a dataset's file."""
    before = me.desk.history(dataset).current
    intake.read_later_copy(me.desk, dataset, upload)
    _say_revised(me, dataset, before)


def offer_as_revision(me: session.Session) -> None:
    """For a file that has just become a dataset, and has most rows of an older one's."""
    new, older, upload = st.session_state.get(_LIKE, ("", "", None))
    names = me.desk.dataset_names()
    if (new, 1) != (me.dataset_id, me.revision) or older not in names:
        return

    @widgets.callback
    def merge() -> None:
        take_as_revision(me, older, upload)
        del st.session_state[_LIKE]
        its_own = {item.kind for item in me.desk.items(dataset=new)}
        if not its_own & {"model", "trials"}:
            me.desk.runs.delete(me.desk.items(kind="dataset", id=new)[0])

    with st.container(horizontal=True, vertical_alignment="center", border=True):
        st.markdown(f"This looks like a later copy of “{plain(names[older])}”.")
        st.button("Make it a revision of that, with its corrections", on_click=merge)


def _say_revised(me: session.Session, dataset: str, before: int) -> None:
    _use(me, dataset)
    found = f"Nothing in this file is new to “{plain(me.data.name)}”."
    if me.revision != before:
        words = me.history.revisions()[-1].name
        found = f"Revision {me.revision} of “{plain(me.data.name)}”. {plain(words)}."
    st.toast(f"{found} This is now the active dataset.", icon=":material/check:", duration="long")


def load_apart(me: session.Session, upload: Upload) -> None:
    """As a dataset of its own, unless it is here already."""
    dataset, known = intake.take_upload(me.desk, upload)
    _use(me, dataset)
    if known is None:
        found = f"Read {counted(len(me.data), 'result')}."
    elif known == me.revision:
        found = f"You already have this table, as “{plain(me.data.name)}”."
    else:
        found = (
            f"You already have this table, as revision {known} of “{plain(me.data.name)}”, which "
            f"stays at revision {me.revision}."
        )
    duration: Literal["short", "long"] = "short" if known is None else "long"
    st.toast(f"{found} This is now the active dataset.", icon=":material/check:", duration=duration)


def _use(me: session.Session, dataset: str) -> None:
    me.use_dataset(dataset)
    me.desk.automatic_model(dataset).run()  # so that it is ready by the time that it is wanted


def _take_file() -> None:
    if (file := uploaded_files.take(_FILE)) is not None:
        take(Upload.of_file(PureWindowsPath(file.name).stem, file.getvalue()))


def _take_pasted() -> None:
    take(Upload("Pasted cells", st.session_state["data/pasted"]))


def _take_example(name: Any) -> None:
    st.session_state.pop(_TROUBLE, None)
    try:
        with st.spinner("Fetching…"):
            me = session.current()
            _use(me, me.desk.add_dataset(example(name), name))
    except InputError as error:
        st.session_state[_TROUBLE] = (error, None, None)
    else:
        st.rerun()
