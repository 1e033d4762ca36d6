"""Corrections that are typed but not yet applied. They last through tabs, reloads and restarts."""

from collections.abc import Callable, Mapping
from typing import Any, Literal

import pandas as pd
import streamlit as st

from geomodels.columns.display_units import system
from geomodels.columns.schema import Columns
from geomodels.columns.shown_tables import for_page
from geomodels.ui.common.session import Session

Edits = dict[tuple[Any, str], Any]  # by row and column
COLUMNS, CELLS, ADDED = "How it was read", "Cells", "Added from trials"
_KEY = "unapplied"


def pending(me: Session, form: str) -> Edits:
    return dict((me.choice(_KEY, me.dataset_id) or {}).get(form, {}))


def keep(me: Session, form: str, edits: Edits, originals: Mapping[tuple[Any, str], Any]) -> None:
    """Add to a form's draft. A value that is put back as it was is no longer an edit."""
    undone = {at for at, value in edits.items() if _is_same(value, originals[at])}
    draft = {at: value for at, value in (pending(me, form) | edits).items() if at not in undone}
    me.change(_KEY, {form: draft})


def discard(me: Session, form: str) -> None:
    me.change(_KEY, {form: {}})
    st.session_state["data/discarded"] = st.session_state.get("data/discarded", 0) + 1


def widget_key(me: Session, name: str) -> str:
    """A key that changes whenever the widget must forget what was typed in it."""
    return f"data/{name}/{me.dataset_id}/{me.revision}/{st.session_state.get('data/discarded', 0)}"


def editor(
    me: Session,
    form: str,
    table: pd.DataFrame,
    columns: Columns | None = None,
    part: int = 0,
    **options: Any,
) -> None:
    """An editable table with the draft in it. Its index says which row an edit is of.

    Stored values under ``columns`` are shown and typed in the user's units. The draft is in SI.
    Where ``table`` is a ``part`` of a longer one, all the parts share one draft.
    """
    key, shown, columns = widget_key(me, form), table, columns or {}
    if part:
        key += f"/from {part}"
    if columns:
        key += f"/{system()}"

    def edited() -> None:
        rows = st.session_state[key]["edited_rows"].items()
        edits = {(table.index[at], name): value for at, row in rows for name, value in row.items()}
        for (row, name), value in edits.items():
            if name in columns and isinstance(value, int | float):
                edits[row, name] = columns[name].stored(value)
        keep(me, form, edits, {at: table.loc[at] for at in edits})

    # The table that a widget is given must not change under it, or it loses its place.
    slot = f"data/draft/{form}"
    if key not in st.session_state or st.session_state.get(slot, [None])[0] != key:
        st.session_state[slot] = (key, pending(me, form))
    if draft := st.session_state[slot][1]:
        shown = table.copy()
        for (row, name), value in draft.items():
            if row in table.index and name in table:
                shown.loc[row, name] = value
    st.data_editor(for_page(shown, columns), key=key, on_change=edited, **options)


def apply_button(me: Session, form: str, apply: Callable[..., None], *arguments: Any) -> None:
    """Below the form, so that nothing moves while it is typed in."""
    with st.container(horizontal=True, vertical_alignment="center"):
        label = "Apply to the added results" if form == ADDED else "Apply changes"
        kind: Literal["primary", "secondary"] = "secondary" if form == ADDED else "primary"
        st.button(label, type=kind, on_click=apply, args=arguments)
        if count := len(pending(me, form)):
            st.badge(f"{count} not applied yet", icon=":material/edit:", color="orange")
            st.button("Discard", f"data/discard/{form}", None, discard, (me, form), type="tertiary")


def show_unapplied(me: Session, open_tab: str | None) -> None:
    """A reminder of the drafts in tabs that are not open."""
    tabs = {COLUMNS: COLUMNS, CELLS: CELLS, ADDED: CELLS}
    closed = {tab for form, tab in tabs.items() if pending(me, form)} - {open_tab or COLUMNS}
    if closed:
        places = " and ".join(f"“{tab}”" for tab in sorted(closed))
        st.warning(f"Your changes under {places} are not applied yet.", icon=":material/edit:")


def _is_same(value: Any, original: Any) -> bool:
    def is_blank(cell: Any) -> bool:
        return not isinstance(cell, list) and (pd.isna(cell) or cell == "")

    return is_blank(original) if is_blank(value) else bool(value == original)
