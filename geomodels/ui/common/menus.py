"""Menus of things that users name. Streamlit knows an option only by its label."""

import hashlib
from collections.abc import Callable, Iterable, Mapping
from typing import Any

import streamlit as st

from geomodels.columns.schema import Columns
from geomodels.workspace.names import distinct


def menu(
    label: str,
    names: Mapping[str, str],
    active: str,
    use: Callable[[str], None],
    key: str,
    *,
    ticks: bool = False,
    **options: Any,
) -> None:
    """Show the name of ``active``, and call ``use`` with the id that is picked instead.

    A menu in a fragment that ``ticks`` is written to only when it is wrong. A tick that is under
    way would otherwise undo the pick that its user has made meanwhile.
    """
    labels = distinct(names)
    # After a rename or a deletion, the label that a browser holds may be another thing's.
    latest = f"menu/{key}"
    key = f"{key}/{hashlib.sha256(repr(labels).encode()).hexdigest()[:12]}"
    st.session_state[latest] = key
    if not ticks or st.session_state.get(key) != active:
        st.session_state[key] = active

    def pick() -> None:
        # A browser that lags sends the value of the menu before, which then counts as a change.
        if st.session_state[latest] == key:
            use(st.session_state[key])

    st.selectbox(
        label,
        list(labels),
        format_func=labels.__getitem__,
        key=key,
        on_change=pick,
        **options,
    )


def column_labels(columns: Columns, reserved: Iterable[str] = ()) -> dict[str, str]:
    """Each column's label by its header, no two alike."""
    return distinct({name: column.label for name, column in columns.items()}, reserved)
