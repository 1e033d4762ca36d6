"""A long table, a part at a time, so that no browser is sent tens of megabytes."""

from collections.abc import Sequence

import streamlit as st

MOST_CELLS = 50_000


def choose_part(rows: Sequence[object], columns: int, key: str, word: str = "row") -> slice:
    """The positions of the rows to show. A table that fits gets no menu."""
    size = max(1, MOST_CELLS // max(columns, 1) // 100) * 100
    if len(rows) <= size:
        return slice(0, len(rows))

    def span(at: int) -> str:
        part = rows[at : at + size]
        return str(part[0]) if len(part) == 1 else f"{part[0]} to {part[-1]}"

    start = st.selectbox(
        f"{word.capitalize()}s shown, of {len(rows):,}",
        range(0, len(rows), size),
        format_func=span,
        key=f"{key}/{len(rows)}/{size}",
        help="Sorting and searching act on those that are shown.",
        width=240,
        persist_state="session",
    )
    return slice(start, min(start + size, len(rows)))
