"""Whether a browser still shows what a run of a page drew.

Its ticks cannot tell: a slow machine, a tab in the background or a wait at the turnstile holds
them up for many seconds.
"""

from collections.abc import Callable
from typing import Any

import streamlit as st
from streamlit import runtime
from streamlit.runtime.scriptrunner import get_script_run_ctx


def note_new_run() -> None:
    _latest()["run"] = object()


def of_this_run() -> Callable[[], bool]:
    """True until the tab is closed, or its next run begins. Any thread may ask."""
    context: Any = get_script_run_ctx()
    server, tab, latest = runtime.get_instance(), context.session_id, _latest()
    run = latest.get("run")
    return lambda: latest.get("run") is run and server.is_active_session(tab)


def _latest() -> dict[str, object]:
    return st.session_state.setdefault("presence", {})
