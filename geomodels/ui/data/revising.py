"""The active revision's reading, and making the next revision from a correction."""

from collections.abc import Callable

import streamlit as st

from geomodels.datasets.upload import Upload
from geomodels.ui.common.session import Session
from geomodels.ui.data import drafts, sources
from geomodels.workspace import revise
from geomodels.workspace.outline import Outline, outline_of
from geomodels.workspace.remembered_answers import remember_answers


def file_of(me: Session) -> tuple[Upload, Outline]:
    """The active revision's file and how it was read; only the latest is kept between runs."""
    table = me.history.table(me.revision)
    if st.session_state.get("data/reading", [None])[0] is not table:
        upload = me.history.upload(me.revision)
        with sources.saying_if_slow(upload):
            st.session_state["data/reading"] = (table, upload, outline_of(upload))
    return st.session_state["data/reading"][1:]


def correct(
    me: Session,
    upload: Upload,
    changes: list[str],
    form: str = "",
    check: Callable[[Upload], None] | None = None,
) -> None:
    """Make a revision that is named after its ``changes``.

    The draft of its ``form`` is kept until then, so that a refusal loses nothing.
    """

    def make_revision(answered: Upload) -> None:
        words, before = "; ".join(changes), me.history.upload(me.revision)
        if check:
            check(answered)
        revise.correct(me.history, me.revision, answered, words[0].upper() + words[1:])
        remember_answers(me.desk, before, answered)
        if form:
            drafts.discard(me, form)
        announce(me)

    if changes:
        sources.attempt(upload, make_revision)
    else:
        st.toast("Nothing was changed.")


def announce(me: Session) -> None:
    me.use_dataset(me.dataset_id)
    me.desk.automatic_model(me.dataset_id).run()
    st.toast(f"Saved as revision {me.revision}.", icon=":material/check:")
