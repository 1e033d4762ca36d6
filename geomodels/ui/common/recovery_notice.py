"""Tells each person, above any page, what a damaged workspace has cost them."""

import contextlib
import datetime
from collections.abc import Iterator

import streamlit as st

from geomodels.ui.common import session
from geomodels.ui.common.named_list import show_names
from geomodels.ui.common.widgets import plain
from geomodels.ui.server.access import HOST
from geomodels.ui.server.lifespan import server
from geomodels.workspace.recovery.news import Report, reports
from geomodels.workspace.recovery.report import LOST, OLDER, UNSURE

_SEEN = "recovery seen"


@contextlib.contextmanager
def shown() -> Iterator[None]:
    """Around a page, which is run again if it met damage, so that its user hears of it at once."""
    me, repairs = session.current(), server().store.repairs
    is_host = me.desk.owner == HOST
    with st.container():
        for report in reports(me.desk.store, me.desk.owner, me.choice(_SEEN) or 0.0, is_host):
            _show(me, report, is_host)
    try:
        yield
    finally:
        if server().store.repairs != repairs:
            st.rerun()


def _show(me: session.Session, report: Report, is_host: bool) -> None:
    rescue = report.rescue
    headings = {
        LOST: "Lost",
        OLDER: "Back at an earlier state",
        UNSURE: "Taken from the backup, which undoes any later change or deletion",
    }
    words = f"The file of saved work was found damaged on {_date(rescue.when)}, and was repaired. "
    if not rescue.is_accounted_for:
        since = f" since {_date(rescue.backed_up)}" if rescue.backed_up else ""
        words += f"Work that you saved{since} may be missing, even if it is not named here."
    elif not report.fates:
        words += "Nothing of yours was lost."
    else:
        words += "All of yours is as you left it, but for what follows."
    is_harmless = rescue.is_accounted_for and not report.fates
    with st.container(border=True):
        (st.info if is_harmless else st.warning)(words, icon=":material/healing:")
        for fate, heading in headings.items():
            show_names(heading, report.fates.get(fate, []))
        if is_host and rescue.kept_as:
            st.caption(
                f"The damaged file is kept: {plain(server().settings.home / rescue.kept_as)}"
            )
        st.button(
            "Got it", f"recovery/{rescue.when}", on_click=me.choose, args=(_SEEN, rescue.when)
        )


def _date(when: float) -> str:
    return f"{datetime.datetime.fromtimestamp(when):%d %b %Y at %H:%M}"
