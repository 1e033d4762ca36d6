"""Uploaded files, which Streamlit would hold in memory until their tab is closed."""

from typing import Any

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx
from streamlit.runtime.uploaded_file_manager import UploadedFile


def key(name: str) -> str:
    """The key for an uploader that `take` empties."""
    return f"{name}/{st.session_state.get(f'{name}/taken', 0)}"


def take(name: str) -> UploadedFile | None:
    """An uploader's file. It is then empty, so the same file can be dropped again once edited."""
    if (file := st.session_state.get(key(name))) is not None:
        st.session_state[f"{name}/taken"] = st.session_state.get(f"{name}/taken", 0) + 1
        run: Any = get_script_run_ctx()
        run.uploaded_file_mgr.remove_file(run.session_id, file.file_id)
    return file
