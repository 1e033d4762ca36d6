"""The proposals of a design, side by side, and the front that they lie on."""

from typing import Any

import streamlit as st

from geomodels.charts.design import front_chart, letter
from geomodels.columns.properties import STRENGTH
from geomodels.datasets.dataset import Dataset
from geomodels.design.optimiser import design
from geomodels.design.search_result import Design
from geomodels.models.base import Regressor
from geomodels.ui.common.material_forms import ask_for_missing, recipe_of, show_prices
from geomodels.ui.common.new_lab import has_same_materials
from geomodels.ui.common.session import Session
from geomodels.ui.design.needed_models import search, shared
from geomodels.ui.design.outcome_card import show_card
from geomodels.ui.design.recipe_card import show_recipes
from geomodels.ui.design.request import untouched
from geomodels.ui.design.trade_off import show_trade_off
from geomodels.ui.design.verdict import show_verdict
from geomodels.workspace.user_work import Desk


def show_proposals(me: Session, model: Regressor, data: Dataset, request: dict[str, Any]) -> None:
    if request["objective"] == "cost":
        with st.expander("Your prices", icon=":material/payments:", expanded=True):
            show_prices(me, data)
    asked = request | {"same_materials": has_same_materials(me)}
    found = search(design, me, model, data, asked, "Searching the tested region…")
    if found is None:
        return
    if (recipe := recipe_of(me, data)).missing:
        ask_for_missing(me, recipe, "proposals")
    show_verdict(me, found, request)
    if found.mixes.empty:
        return
    names = {row: f"Mix {letter(row)}" for row in range(found.count)} or {0: _closest(found)}
    for column, (row, name) in zip(st.columns(max(len(names), 3)), names.items(), strict=False):
        with column:
            show_card(me, data, found, row, name)
    table, front = st.container(), st.container()
    with front:
        picked = show_trade_off(me, data, found)
    with table:
        names |= {} if picked is None else {picked: "Your pick"}
        show_recipes(me, data, found.mixes.iloc[list(names)].set_axis(list(names.values())))


def design_unasked(desk: Desk, dataset: str) -> None:
    """Search ahead for what the page opens on, with a table of one property that is fitted."""
    data, materials = desk.dataset(dataset), desk.materials(dataset)
    if update := desk.automatic_model(dataset).final().update:
        request = untouched(data, data.ages) | {"same_materials": False, "materials": materials}
        found = shared(design, update.model, data, {}, request, lambda: None)
        # Plotly is slow at its first figure of a kind.
        front_chart(found, materials.currency, "counted_co2", "strength", None)


def _closest(found: Design) -> str:
    """The name of the first mix, where it is no proposal."""
    if not found.specification.is_simple:
        return "Closest allowed"
    return "Strongest allowed" if found.measured == STRENGTH else "Highest allowed"
