"""The Backup tab of the Saved work page."""

import threading
from functools import partial

import streamlit as st

from geomodels.errors import InputError
from geomodels.ui.common import session, uploaded_files, widgets
from geomodels.ui.common.named_list import show_names
from geomodels.workspace import backup_file
from geomodels.workspace.restore import restore

_FILE, _OUTCOME = "backup/file", "backup/outcome"
_ONE_AT_A_TIME = threading.Lock()  # a restore takes several times its file's size in memory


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
    st.file_uploader(
        "Open a .geobackup file. It adds to what is here, and replaces nothing.",
        key=uploaded_files.key(_FILE),
        on_change=_restore,
    )
    outcome = st.session_state.get(_OUTCOME)
    if isinstance(outcome, str):
        widgets.show_error(f"Nothing was restored. {outcome}")
    elif outcome:
        st.success("The backup is restored." if outcome.added else "There was nothing to add.")
        show_names("Added", outcome.added)
        show_names("Different in the backup, and kept as it was here", outcome.differs)


def _restore() -> None:
    if (upload := uploaded_files.take(_FILE)) is None:
        return
    me = session.current()
    try:
        with _ONE_AT_A_TIME:
            st.session_state[_OUTCOME] = restore(
                me.desk, backup_file.from_bytes(upload.getvalue(), upload.name, me.desk)
            )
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
