"""The trade-off chart, with its choice of axes and the mix that was clicked on it."""

import streamlit as st

from geomodels.charts.design import front_chart
from geomodels.datasets.dataset import Dataset
from geomodels.design.search_result import Design
from geomodels.design.specification.appraisal import predicted
from geomodels.ui.common.chart import chart
from geomodels.ui.common.material_forms import materials_of
from geomodels.ui.common.session import Session
from geomodels.ui.common.widgets import plain
from geomodels.ui.design.form import Form
from geomodels.ui.design.outcome_card import show_card
from geomodels.ui.design.shared_parts import once
from geomodels.workspace.names import distinct


def show_trade_off(me: Session, data: Dataset, found: Design) -> int | None:
    """Returns the position of the mix that was clicked, if any."""
    rows = found.specification.rows
    titles = distinct({predicted(number): row.title for number, row in enumerate(rows)})
    footprints = {"counted_co2": "CO₂", "cost": "Cost"}
    if found.objective == "cost":
        footprints = dict(reversed(footprints.items()))
    footprints = {k: title for k, title in footprints.items() if found.outcomes[k].notna().any()}
    if len(titles | footprints) < 2:
        return None
    heading = f"What more {found.measured.noun} costs" if len(rows) == 1 else "Trade-offs"
    st.subheader(plain(heading), anchor=False)
    plot, side = st.columns([3, 1])
    with side:
        form = Form(me)
        up = _axis(form, "Show", "up", titles)
        others = {name: title for name, title in (footprints | titles).items() if name != up}
        along = _axis(form, "Against", f"along/{found.objective}", others)
    was_for, picked = st.session_state.get("design/picked", (None, None))
    picked = picked if was_for is found else None
    with plot:
        view = materials_of(me).currency, along, up, picked, me.data.obtained
        figure = once(found, view, lambda: front_chart(found, *view))
        clicked = chart(figure, f"{found.measured.key} CO2 and cost", clickable=True)
    if isinstance(clicked, int) and clicked != picked and 0 <= clicked < len(found.mixes):
        st.session_state["design/picked"] = (found, clicked)
        st.rerun()
    with side:
        if picked is None:
            st.caption("Click a coloured point to see its mix and its batch sheet.")
        else:
            show_card(me, data, found, picked, "Your pick")
    return picked


def _axis(form: Form, label: str, field: str, titles: dict[str, str]) -> str:
    """It is saved by its title, since a row's position changes as rows come and go."""
    names = {title: name for name, title in titles.items()}
    first = next(iter(names))
    if len(names) == 1:
        return names[first]
    return names[st.selectbox(label, names, **form.field(field, first, names))]
