"""The Backup tab of the Saved work page."""

from functools import partial

import streamlit as st

from geomodels.errors import InputError
from geomodels.ui.common import session, widgets
from geomodels.ui.common.named_list import show_names
from geomodels.workspace import backup_file
from geomodels.workspace.restore import restore

_FILES, _OUTCOME = "backup/files", "backup/outcome"


def show_backup(me: session.Session) -> None:
    saving, restoring = st.columns(2, gap="large")
    with saving:
        _show_saving(me)
    with restoring:
        _show_restoring()


def _show_saving(me: session.Session) -> None:
    st.subheader("Back up", anchor=False)
    st.write(
        "One file holds your datasets with their revisions and uploads, and your models, "
        "materials, trials, pinned mixes and settings. The Runs tab and a virtual lab's score "
        "are not in it."
    )
    items = backup_file.contents(me.desk)
    megabytes = sum(item.size for item in items) / 1e6
    if megabytes > backup_file.MOST_MB or len(items) > backup_file.MOST_ITEMS:
        st.warning(
            f"Your work takes {megabytes:.0f} MB in {len(items):,} items, and a backup holds up to "
            f"{backup_file.MOST_MB} MB in {backup_file.MOST_ITEMS:,}. "
            "Delete models or unused revisions, or stop the server and copy its home folder."
        )
        return
    label = f"Download a backup ({max(megabytes, 0.1):.1f} MB)"
    widgets.download(label, partial(backup_file.to_bytes, me.desk), "My work.geobackup")


def _show_restoring() -> None:
    st.subheader("Restore", anchor=False)
    key = f"backup/file/{st.session_state.get(_FILES, 0)}"
    st.file_uploader(
        "Open a .geobackup file. It adds to what is here, and replaces nothing.",
        key=key,
        on_change=_restore,
        args=(key,),
    )
    outcome = st.session_state.get(_OUTCOME)
    if isinstance(outcome, str):
        widgets.show_error(f"Nothing was restored. {outcome}")
    elif outcome:
        st.success("The backup is restored." if outcome.added else "There was nothing to add.")
        show_names("Added", outcome.added)
        show_names("Different in the backup, and kept as it was here", outcome.differs)


def _restore(key: str) -> None:
    if (upload := st.session_state[key]) is None:
        return
    st.session_state[_FILES] = st.session_state.get(_FILES, 0) + 1
    me = session.current()
    try:
        work = backup_file.from_bytes(upload.getvalue(), upload.name, me.desk)
        st.session_state[_OUTCOME] = restore(me.desk, work)
    except InputError as error:
        cause = str(error)
        if cause.startswith("Not saved: "):
            cause = cause.removeprefix("Not saved: ")
            cause = cause[0].upper() + cause[1:]
        st.session_state[_OUTCOME] = cause
        return
    for slot, chosen in list(st.session_state.items()):
        if str(slot).startswith("choice/") and chosen is None:  # it may now have been made
            del st.session_state[slot]
