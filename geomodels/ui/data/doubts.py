"""The step after an upload: only what the reader is not sure of, each with a one-click answer."""

import streamlit as st

from geomodels.datasets.reader.doubts import Answer, Doubt, answer_for
from geomodels.datasets.reader.values.column_roles import Role, role_labels
from geomodels.datasets.upload import Upload
from geomodels.ui.common.material_forms import recipe_of
from geomodels.ui.common.session import Session
from geomodels.ui.common.widgets import plain
from geomodels.ui.data import revising
from geomodels.workspace.names import distinct
from geomodels.workspace.outline import Outline

_MOST_SHOWN = 12


def show_doubts(me: Session) -> None:
    """Nothing, for a clean file."""
    upload, outline = revising.file_of(me)
    doubts = outline.doubts
    fault = outline.fault and recipe_of(me, me.whole_data).fault  # a statement may settle it
    if not doubts and not fault:
        return
    with st.container(border=True):
        st.subheader("Please check", anchor=False)
        if fault:
            _show_fault(me, upload, outline, fault)
        if not doubts:
            return
        st.caption(_until_then(me, outline))
        key = f"data/doubt/{me.dataset_id}/{me.revision}"
        for number, doubt in enumerate(doubts[:_MOST_SHOWN]):
            _show_doubt(me, upload, doubt, f"{key}/{number}")
        if len(doubts) > _MOST_SHOWN:
            st.caption(f"{len(doubts) - _MOST_SHOWN} more follow once these are answered.")
        if len(doubts) > 1:
            best = [(doubt.place, doubt.answers[0]) for doubt in doubts[:_MOST_SHOWN]]
            label = f"Take all {len(best)} best guesses"
            st.button(label, f"{key}/all", on_click=_answer, args=(me, upload, best))


def _until_then(me: Session, outline: Outline) -> str:
    words = "The best guess is first."
    is_set_aside = all(
        any(s.words[:-1] in note for note in me.whole_data.notes) for s in outline.slips
    )
    if not is_set_aside:  # the table was stored before slips were looked for
        words += " The values below still count in this revision, until you answer any of these."
    return f"{words} What you say of a column is remembered for your next file with its header."


def _show_fault(me: Session, upload: Upload, outline: Outline, fault: str) -> None:
    st.warning(
        plain(
            f"No CO₂, cost or batch sheet is given for this table, since {fault}. Say what its "
            "columns hold, here or under “How it was read”."
        )
    )
    if batch := outline.as_a_batch:
        st.button(batch.label, on_click=_answer, args=(me, upload, [("The amounts", batch)]))


def _show_doubt(me: Session, upload: Upload, doubt: Doubt, key: str) -> None:
    left, right = st.columns([2, 3], vertical_alignment="center")
    with left.container(gap=None):
        st.markdown(f"**{plain(doubt.place)}**")
        st.caption(plain(doubt.words))
    with right.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        for at, answer in enumerate(doubt.answers):
            st.button(
                plain(answer.label),
                f"{key}/{at}",
                type="secondary" if at else "primary",
                on_click=_answer,
                args=(me, upload, [(doubt.place, answer)]),
            )
        if doubt.column:
            _show_other_roles(me, upload, doubt.column, f"{key}/other")


def _show_other_roles(me: Session, upload: Upload, column: str, key: str) -> None:
    def chosen() -> None:
        if role := st.session_state[key]:
            _answer(me, upload, [(column, answer_for(column, Role(role)))])

    labels = distinct({role: label for role, label in role_labels().items() if role != "strength"})
    st.selectbox(
        plain(f"What else {column} holds"),
        list(labels),
        None,
        labels.__getitem__,
        key,
        on_change=chosen,
        placeholder="Something else",
        label_visibility="collapsed",
        width=170,
    )


def _answer(me: Session, upload: Upload, answers: list[tuple[str, Answer]]) -> None:
    for _, answer in answers:
        upload = upload.answering(**answer.choices)
    revising.correct(me, upload, [f"{place}: {answer.label}" for place, answer in answers])
