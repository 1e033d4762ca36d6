"""The lecturer's page, and the handout as students see it."""

import segno
import streamlit as st

from geomodels.ui.common import session
from geomodels.ui.common.widgets import callback, plain
from geomodels.ui.server.access import HOST
from geomodels.ui.server.lifespan import server
from geomodels.workspace import handout
from geomodels.workspace.join_tokens import DAMAGED, LINKS_CHANGED, Tokens, link, roots


def is_lecturer() -> bool:
    return server().settings.classroom and session.current().desk.owner == HOST


def show_join_link() -> None:
    if (news := server().settings.home / DAMAGED).exists():
        st.warning(plain(LINKS_CHANGED))
        st.button("Got it", on_click=news.unlink, kwargs={"missing_ok": True})
    addresses = roots(server().settings.public, st.get_option("server.port"))
    address = st.selectbox("Network address", addresses) if addresses[1:] else addresses[0]
    join = link(address, server().tokens.student)
    st.image(segno.make(join).png_data_uri(scale=10), width=380)
    st.code(join, language=None, wrap_lines=True)
    about = "The old link stops working. Students keep their work when they join again."
    st.button("Make a new join link", icon=":material/refresh:", help=about, on_click=_renew)


def show_giving(me: session.Session) -> None:
    dataset = me.desk.dataset_names()[me.dataset_id]
    st.write(
        f"Hand **{plain(dataset)}**, its materials and **{plain(me.model_name)}** to everyone."
    )
    if st.button("Hand out", icon=":material/send:", type="primary"):
        callback(handout.give)(me.desk, me.dataset_id, me.model_id if me.has_own_model else None)
    if given := handout.offered(me.desk):
        st.success(f"Students are offered {plain(given.name)} at the top of their next page.")
        st.button("Withdraw it", on_click=handout.withdraw, args=(me.desk,))


def show_offer() -> None:
    """Offer a student the lecturer's handout, until they have taken it: if not now, then aside."""
    me = session.current()
    if not server().settings.classroom or me.desk.owner == HOST:
        return
    given = handout.offered(me.desk)
    if not given or me.choice("handout") == given.created:
        return
    if me.choice("handout put off") == given.created:
        label, icon = "Open the handout", ":material/inbox:"
        st.sidebar.button(label, icon=icon, on_click=_take, args=(me, given.created))
    else:
        with st.container(horizontal=True, vertical_alignment="center", border=True):
            st.markdown(f"The lecturer has handed out **{plain(given.name)}**.", width="stretch")
            st.button("Open it", type="primary", on_click=_take, args=(me, given.created))
            st.button("Not now", on_click=me.choose, args=("handout put off", given.created))


@callback
def _take(me: session.Session, created: float) -> None:
    dataset, model = handout.take(me.desk)
    me.use_dataset(dataset)
    me.use_model(model or session.DEFAULT)
    me.choose("handout", created)


@callback
def _renew() -> None:
    server().tokens = Tokens.renew(server().settings.home, server().tokens.lecturer)
