"""Whether the page shows figures of a model that is being refined, so that its files can say so."""

import streamlit as st

_SLOT = "shows a provisional model"
SUFFIX = " (provisional)"
ON_A_SHEET = (
    "The model was still being refined when this sheet was made. Check the mix with the final "
    "model before you cast."
)


def mark(is_provisional: bool) -> None:
    """It holds for the rest of this run, and for the fragments and dialogs that follow."""
    st.session_state[_SLOT] = is_provisional


def is_marked() -> bool:
    return st.session_state.get(_SLOT, False)


def named(name: str) -> str:
    return name + SUFFIX if is_marked() else name


def file_name(name: str) -> str:
    stem, dot, ending = name.rpartition(".")
    return named(stem) + dot + ending
