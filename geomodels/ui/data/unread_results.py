"""Results that a dataset's file holds, but that the release which saved it did not keep."""

import streamlit as st

from geomodels.ui.common.session import Session
from geomodels.ui.common.widgets import plain
from geomodels.ui.data import revising


def offer_unread_results(me: Session) -> None:
    """They come as a new revision, since saved models and runs belong to the rows as they are."""
    upload, outline = revising.file_of(me)
    kept = me.whole_data.properties
    unread = [held.noun for key, held in outline.properties.items() if key not in kept]
    if not unread:
        return
    listed = ", ".join(unread)
    with st.container(horizontal=True, vertical_alignment="center", border=True):
        st.markdown(f"Your file also has results that are not read yet: **{plain(listed)}**.")
        st.button(
            "Read them",
            help="Makes a new revision, which can be undone",
            on_click=revising.correct,
            args=(me, upload, [f"{listed} read from the file"]),
        )
