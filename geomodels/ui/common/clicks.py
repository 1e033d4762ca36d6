"""Makes every button act on what is on screen, Enter or no Enter. See ``assets/clicks.js``.

The newest values reach the server in the same run as a click. A callback's ``args`` are those of
the run before, so look the values up in the callback, or act under ``if st.button(...)``.
"""

import streamlit as st

from geomodels.ui.common.components import mount


def guard(place: str = "page") -> None:
    """Call it once on a page, and once at the top of a dialog, which runs on its own."""
    mount("clicks", f"clicks-{place}", {"answered": answered(place)}, on_asked_change=lambda: None)


def answered(place: str = "page") -> str:
    """The browser's latest question. Whatever is drawn with it has seen every value before it."""
    return st.session_state.get(f"clicks-{place}", {}).get("asked") or ""
