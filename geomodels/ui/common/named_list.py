"""A list of a person's things, which folds away if it is long."""

from collections.abc import Sequence

import streamlit as st

from geomodels.ui.common.widgets import plain

IN_VIEW = 8


def show_names(heading: str, names: Sequence[str]) -> None:
    lines = [f"- {plain(name[:1].upper() + name[1:])}" for name in names]
    if lines:
        st.markdown("\n".join([f"**{heading}**", *lines[:IN_VIEW]]))
    if more := lines[IN_VIEW:]:
        st.expander(f"{len(more)} more").markdown("\n".join(more))
