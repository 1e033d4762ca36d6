"""On a shared server: the way back to this browser's work, or word that none can be kept."""

from urllib.parse import urljoin

import streamlit as st

from geomodels.ui.common import session, widgets
from geomodels.ui.server.access import HOST, browser_key
from geomodels.ui.server.lifespan import server

FOUND_EMPTY = "private link/found empty"  # the page that says so, until it is left
NOTHING_KEPT = (
    "**Nothing can be kept here.** This browser refuses the cookie that ties it to your work, so "
    "uploads and downloads fail, and all else is lost when you reload. Allow cookies for this "
    "site or, if it is inside another site's page, [open it in a tab of its own](./)."
)
ABOUT = (
    "Your work is tied to this browser. This link opens it in another, or after cookies are "
    "cleared or the server's address changes. **Whoever has it can see and change your work.**"
)


def show(page: str) -> None:
    desk = session.current().desk
    if not server().settings.shared or desk.owner == HOST:
        return
    key = browser_key(st.context.cookies)
    if not key:
        st.warning(NOTHING_KEPT, icon=":material/cookie_off:")
        return
    if FOUND_EMPTY not in st.session_state:
        st.session_state[FOUND_EMPTY] = "" if desk.work() else page
    # Markdown's links open a new tab, which inside another site's frame has other cookies.
    paste = '<a href="return" style="color: inherit">Open work from a private link</a>'
    with st.sidebar.popover("Your private link", icon=":material/key:", width="stretch"):
        link = urljoin(st.context.url or "", f"{server().settings.prefix}/return#{key}")
        st.markdown(ABOUT, width=400)
        st.code(link, language=None, wrap_lines=True, width=400)
        widgets.download("Save it as a file", f"{link}\n".encode, "geomodels private link.txt")
        st.html(f'{paste}<br><a href="return#replace" style="color: inherit">Replace this link</a>')
    if st.session_state[FOUND_EMPTY] == page:
        st.html(f"<small>This browser had no saved work here. Been here before? {paste}.</small>")
    else:
        st.session_state[FOUND_EMPTY] = ""
