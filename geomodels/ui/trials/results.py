"""Results coming in: typed or uploaded, and then added to the dataset."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import PureWindowsPath

import pandas as pd
import streamlit as st

from geomodels.columns.counts import counted
from geomodels.datasets import simulated
from geomodels.datasets.examples import EXAMPLES
from geomodels.datasets.reader.size_limits import MAX_BYTES
from geomodels.datasets.trial import Entry, Result, Series, Trial
from geomodels.datasets.upload import Upload
from geomodels.design.trial_workbook import read_workbook
from geomodels.errors import InputError
from geomodels.models.base import Regressor
from geomodels.ui.common import awaited_models, planning, uploaded_files, widgets
from geomodels.ui.common.session import Session
from geomodels.ui.data import sources
from geomodels.ui.design.candidates import FILE_TYPES
from geomodels.ui.trials import opened, papers, result_boxes
from geomodels.workspace import intake
from geomodels.workspace.large_files import has_many_cells
from geomodels.workspace.trials import book, learning, uploaded
from geomodels.workspace.trials.standing import Standing

_AWAITED = "trials/awaited"
_CHANGED = "Changed"
_COLUMNS = ["What", "Trial", "Test", "Was", "Now"]


def show_results(me: Session, standing: Standing) -> None:
    if standing.series.is_simulated:
        _show_simulated(me, standing)
        return
    if standing.series.trials:
        result_boxes.show_boxes(me, standing)
        with st.container():
            result_boxes.show_doubts(me, standing)
        with st.container():
            _offer_learning(me, standing)
    is_only_way = not standing.series.trials
    with st.expander(
        "Results from a file", is_only_way, key="trials-file", icon=":material/upload:"
    ):
        _take_file(me, standing)


def _show_simulated(me: Session, standing: Standing) -> None:
    series = standing.series
    st.caption(simulated.NEVER_TYPED)
    listed = _differences(series, [(t.label, None, Entry(t.results)) for t in series.trials])
    if not listed.empty:
        widgets.table(listed[["Trial", "Test", "Now"]].rename(columns={"Now": "Result"}))
    new = standing.new.total()  # as after an undo, or once the dataset has been deleted
    if new and st.button(f"Add {counted(new, 'result')} to the dataset", type="primary"):
        _learn(me, series.id, None)


def _offer_learning(me: Session, standing: Standing) -> None:
    """The button is always there, so that it can be pressed straight from the last box."""
    new, gone = standing.new.total(), standing.withdrawn.total()
    model, is_awaited = _automatic_model(me, standing) if new else (None, False)
    label = "Update the dataset" if gone else "Add the results"
    if new:
        label = f"Add {counted(new, 'result')}"
    label += " and make a model" if standing.data is None else " and retrain"
    is_pressed = st.button(label, "trials/learn", type="primary" if new or gone else "secondary")
    notes = ["Each box is saved as you leave it.", *standing.held_back]
    if standing.series.id in EXAMPLES:
        notes.append("An example never takes results: they go to a copy of it.")
    st.caption(widgets.plain(" ".join(notes)))
    if st.session_state.pop(_AWAITED, "") == standing.series.id or is_pressed:
        if is_awaited:
            st.session_state[_AWAITED] = standing.series.id
            st.info("They are first scored against the present model…", icon="spinner")
        elif new or gone:
            _learn(me, standing.series.id, model)
        else:
            st.toast(widgets.plain(" ".join(["Nothing new can be added.", *standing.held_back])))


def _automatic_model(me: Session, standing: Standing) -> tuple[Regressor | None, bool]:
    """That of the dataset as it is, and whether it is still to come."""
    if standing.data is None:
        return None, False
    automatic = me.desk.automatic_model(standing.series.id)
    run = automatic.final()
    awaited_models.watch(lambda: {"": automatic.final()}, {"": run})
    return (run.update.model, False) if run.update else (None, run.live)


@widgets.callback
def _learn(me: Session, key: str, model: Regressor | None) -> None:
    key = learning.learn(me.desk, key, model)
    opened.use(me, key)
    me.desk.automatic_model(key).run()
    st.toast(
        widgets.plain(f"“{me.whole_data.name}” now has {counted(len(me.whole_data), 'result')}.")
    )
    opened.go_to(opened.PROGRESS)
    st.rerun()


def _take_file(me: Session, standing: Standing) -> None:
    series = standing.series
    label = "The results workbook" + ", a batch sheet's, or your lab's own" * bool(standing.data)
    key = uploaded_files.key(f"trials/file/{series.id}")
    file = st.file_uploader(label, FILE_TYPES, key=key, max_upload_size=MAX_BYTES // 2**20)
    if series.trials:
        papers.offer_workbook(me, standing)
    elif series.id in EXAMPLES:
        st.page_link("pages/data.py", label="A table of your own goes in on the Data page")
    if file is None:
        return
    upload = Upload.of_file(PureWindowsPath(file.name).stem, file.getvalue())
    ask = partial(_ask_once, file.file_id, upload)
    try:
        is_long = ask(has_many_cells)
        if not is_long and (entries := read_workbook(file.getvalue(), series)) is not None:
            found = [(label, series.trial(label), entry) for label, entry in entries.items()]
            if _is_taken(differences := _differences(series, found)):
                book.enter_results(me.desk, series.id, entries)
                _done(series)
            if _is_only_new_taken(differences):
                new = {label: entry.new_to(trial) for label, trial, entry in found}
                book.enter_results(me.desk, series.id, new)
                _done(series)
        elif standing.data is None:
            raise InputError("This is not the results workbook of these trials. Download it here.")
        elif ask(intake.is_later_copy, me.desk, series.id):
            st.info(
                "This is a copy of the dataset's own file. Your corrections are kept, and the Data "
                "page then lists what differs."
            )
            if st.button("Read it as a new revision", type="primary"):
                with sources.saying_if_slow(upload):
                    sources.take_as_revision(me, series.id, upload)
                _done(series)
        elif is_long:
            raise InputError(
                "This file is too large to be entered as trials. Leave only its new rows in it, "
                "or upload it on the Data page."
            )
        else:
            _take_casts(me, series, upload)
    except InputError as error:
        widgets.show_error(error)


def _ask_once(file_id: str, upload: Upload, question: Callable[..., bool], *about: object) -> bool:
    """Kept, since a large file takes a process and many seconds to look at."""
    if (key := f"trials/file/{question.__name__}/{file_id}") not in st.session_state:
        with sources.saying_if_slow(upload):
            st.session_state[key] = question(*about, upload)
    return bool(st.session_state[key])


def _take_casts(me: Session, series: Series, upload: Upload) -> None:
    casts = uploaded.read_casts(me.desk, series, upload)
    found = [
        (c.trial.label if c.trial else f"New: {c.name}".strip(": "), c.trial, c.entry)
        for c in casts
    ]
    differences = _differences(series, found)
    casting = planning.usual_casting(me, {})
    if _is_taken(differences):
        uploaded.enter_casts(me.desk, series.id, casts, casting)
        _done(series)
    if (differences["What"] == _CHANGED).any() and st.button("No, these are of another cast"):
        uploaded.enter_casts(me.desk, series.id, [replace(c, trial=None) for c in casts], casting)
        _done(series)


def _differences(series: Series, found: Sequence[tuple[str, Trial | None, Entry]]) -> pd.DataFrame:
    """What entering would add or change. Each of ``found`` begins with its name in words."""

    def say(result: Result | None) -> str:
        if result is None or result.unread:
            return result.unread if result else ""
        return series.properties[result.property].say(result.value, ".6g")

    rows = []
    for name, trial, entry in found:
        if trial and entry.cast not in ("", trial.cast):
            rows.append((name, "Cast on", trial.cast, entry.cast))
        for (day, number), age in entry.tested_at.items():
            if trial and (was := trial.age(day, number)) != age:
                before = f"{was:g} d" if was != day else ""
                rows.append((name, f"Age of {day:g}-day no. {number}", before, f"{age:g} d"))
        for result in entry.results:
            if not result.repeats(old := trial.result(result.place()) if trial else None):
                test = series.properties[result.property].label
                test += "" if result.day is None else f", {result.day:g}-day no. {result.specimen}"
                rows.append((name, test, say(old), say(result)))
    rows_with_kind = [(_CHANGED if row[2] else "New", *row) for row in rows]
    return pd.DataFrame(sorted(rows_with_kind, key=lambda row: row[0]), columns=_COLUMNS)


def _is_taken(differences: pd.DataFrame) -> bool:
    if differences.empty:
        st.info("This file has no result that is not here already.")
        return False
    changed = int((differences["What"] == _CHANGED).sum())
    widgets.table(differences, height=35 * min(len(differences), 8) + 38)
    label = f"Enter {len(differences) - changed} new" + f" and {changed} changed" * bool(changed)
    return st.button(label, "trials/enter", type="primary")


def _is_only_new_taken(differences: pd.DataFrame) -> bool:
    """A workbook may still have a slip that has since been put right on this page."""
    new = int((differences["What"] != _CHANGED).sum())
    return 0 < new < len(differences) and st.button(f"Enter only the {new} new", "trials/only new")


def _done(series: Series) -> None:
    uploaded_files.take(f"trials/file/{series.id}")
    st.rerun()
