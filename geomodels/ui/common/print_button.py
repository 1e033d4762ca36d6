"""The offer of figures for print. A worker draws them, so the page goes on answering."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import streamlit as st

from geomodels.charts.printing.printout import DRAWER, WIDTHS, Printout, make_zip
from geomodels.columns import display_units
from geomodels.errors import InputError
from geomodels.serialization import digest
from geomodels.ui.common import run_panel, session, widgets
from geomodels.workspace.database import Item

MAKE = "Make the files"


@dataclass
class _Order:
    """What was asked for, and its run until that has given a file or an error."""

    digest: str
    run: Item | None
    file: bytes = b""
    error: str = ""

    def drop_run(self) -> None:
        """A zip is large and soon made again, so it is not kept as saved work."""
        if self.run:
            session.current().desk.runs.delete(self.run)
        self.run = None


@st.fragment
def print_button(printout: Callable[[], Printout], name: str) -> None:
    """``name`` names the file. ``printout`` is not called until the files are asked for."""
    slot = f"print/{name}"
    panel = st.popover(
        "Figures for print", icon=":material/print:", key=f"{slot}/open", on_change="rerun"
    )
    # It is filled even while shut, as its size then decides whether it opens up or down.
    with panel, st.container(width=330):
        st.caption(
            "One zip: PDF, SVG and 600 dpi PNG that read in grey, with captions and data. It also "
            "holds the tables, your dataset, and a script that rebuilds the tables."
        )
        width = st.radio(
            "Width",
            list(WIDTHS),
            format_func=WIDTHS.__getitem__,
            captions=[display_units.say(width, "mm", ".3g") for width in WIDTHS],
            key=f"{slot}/width",
            persist_state="session",
        )
        if not panel.open:
            st.button(MAKE, key=f"{slot}/make")
            return
        session.current().desk.runs.preload([DRAWER])
        file_name = f"{name} figures {width} mm.zip"
        try:
            order = _order(slot, printout, width, file_name)
        except InputError as error:
            widgets.show_error(error)
            return
        if order and order.run:
            st.fragment(_follow, run_every=run_panel.TICK_SECONDS)(order)
        elif order and order.file:
            file = order.file
            widgets.download("Download the zip", lambda: file, file_name, type="primary")
        elif order:
            widgets.show_error(st.session_state.pop(slot).error)


def _order(
    slot: str, printout: Callable[[], Printout], width: int, file_name: str
) -> _Order | None:
    """The order for what the page shows now; or else the button that places one."""
    me, order = session.current(), st.session_state.get(slot)
    if order and order.digest == digest(_arguments(printout, width)):
        return order
    if order:
        st.session_state.pop(slot).drop_run()
    place = st.empty()
    if not place.button(MAKE, key=f"{slot}/make"):
        return None
    place.empty()
    arguments = _arguments(printout, width)
    label = Item(me.desk.owner, "run/print", "", me.dataset_id, file_name)
    order = _Order(digest(arguments), me.desk.runs.start(label, make_zip, arguments))
    st.session_state[slot] = order
    return order


def _arguments(printout: Callable[[], Printout], width: int) -> dict[str, Any]:
    with st.spinner("Gathering the figures…"):
        whole, me = printout(), session.current()
        if not whole.data.name:  # a worker's model lacks the name and credit of its table
            whole = replace(
                whole, data=replace(whole.data, name=me.data.name, credit=me.data.credit)
            )
        whole = replace(whole, data=me.desk.under_its_name(whole.data, whole.data.id))
        return whole.arguments(width)


def _follow(order: _Order) -> None:
    if order.run is None:
        return
    run = session.current().desk.runs.look(order.run)
    if run.live:
        run_panel.show_progress(run)
        return
    if run.result is None:
        order.error = run.error or "It was stopped."
    else:
        order.file = run.result.tobytes()
    order.drop_run()
    st.rerun()
