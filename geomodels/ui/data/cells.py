"""The file's cells and the results added since, to be corrected one by one."""

from typing import Any

import pandas as pd
import streamlit as st

from geomodels.columns.shown_tables import result_column
from geomodels.datasets.add_results import measured_header
from geomodels.datasets.reader.cell_corrections import refuse_mistyped
from geomodels.datasets.reader.values.column_roles import Field
from geomodels.datasets.upload import Upload
from geomodels.ui.common import widgets
from geomodels.ui.common.row_parts import choose_part
from geomodels.ui.common.session import Session
from geomodels.ui.data import drafts, revising
from geomodels.workspace import revise
from geomodels.workspace.large_files import in_turn
from geomodels.workspace.outline import Outline

_NAMED_ONE_BY_ONE = 2


def show_cells(me: Session) -> None:
    upload, outline = revising.file_of(me)
    st.caption(
        "The cells as your file has them. Double-click one to correct it; the file is not changed."
    )
    key = f"data/rows/cells/{me.dataset_id}"
    part = choose_part(outline.rows, len(outline.headers), key, outline.row_word)
    drafts.editor(me, drafts.CELLS, _as_text(outline, part), part=part.start, disabled=["_index"])
    drafts.apply_button(me, drafts.CELLS, _apply, me, upload, outline)
    if not (added := revise.added_form(me.history, me.revision)).empty:
        _show_added(me, added)


def _as_text(outline: Outline, part: slice) -> pd.DataFrame:
    """Kept between runs, since each edit is a run."""
    if st.session_state.get("data/texts", ())[:2] != (outline, part):
        st.session_state["data/texts"] = (outline, part, outline.cells(part))
    return st.session_state["data/texts"][2]


@widgets.callback
def _apply(me: Session, upload: Upload, outline: Outline) -> None:
    labels = {str(label): label for label in outline.rows.tolist()}
    edits = drafts.pending(me, drafts.CELLS).items()
    cells: drafts.Edits = {(labels.get(row, row), name): text for (row, name), text in edits}
    upload = upload.choosing(cells=cells)
    words = [
        f"{outline.row_word} {row}, {name}: {text or 'blank'}"
        for (row, name), text in cells.items()
    ]
    words = [f"{len(words)} cells corrected"] if len(words) > _NAMED_ONE_BY_ONE else words

    def check(corrected: Upload) -> None:
        for note in set(_notes_if_numbers(corrected, cells, outline.fields)) - set(outline.notes):
            if "as you typed it" in note:
                st.toast(widgets.plain(note), icon=":material/warning:", duration="long")

    revising.correct(me, upload, words, drafts.CELLS, check)


@in_turn
def _notes_if_numbers(upload: Upload, cells: drafts.Edits, before: dict[str, Field]) -> list[str]:
    """The notes on the corrected file, unless a correction is mistyped."""
    new = upload.read()
    refuse_mistyped(new.table, new.fields, cells, before)
    return new.data.notes


def _show_added(me: Session, added: pd.DataFrame) -> None:
    @widgets.callback
    def apply() -> None:
        edits: dict[int, dict[str, Any]] = {}
        for (row, name), value in drafts.pending(me, drafts.ADDED).items():
            edits.setdefault(row, {})[name] = value
        if edits:
            revise.correct_added(me.history, me.revision, edits)
            drafts.discard(me, drafts.ADDED)
            revising.announce(me)

    st.markdown(f"**{drafts.ADDED}**")
    st.caption("These are not in the file. Clear a result to remove its row.")
    data = me.whole_data
    columns = dict(data.columns)
    labels: dict[str, Any] = {name: column.label for name, column in columns.items()}
    for measured in data.properties.values():
        header, label = measured_header(measured), measured.with_unit(f"Measured {measured.noun}")
        columns |= result_column(header, measured)
        labels[header] = st.column_config.NumberColumn(label, pinned=measured == data.target)
    drafts.editor(me, drafts.ADDED, added, columns, hide_index=True, column_config=labels)
    drafts.apply_button(me, drafts.ADDED, apply)
