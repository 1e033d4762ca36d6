"""One mix's CO₂ and cost, beside a Portland concrete of similar strength."""

import numpy as np
import pandas as pd
import streamlit as st

from geomodels.charts.design import co2_bars
from geomodels.chemistry import footprint
from geomodels.datasets.dataset import Dataset
from geomodels.design.portland_reference import similar_portland
from geomodels.ui.common import session
from geomodels.ui.common.chart import chart
from geomodels.ui.common.material_forms import ask_for_missing, recipe_of
from geomodels.ui.common.widgets import plain


def show_footprint(data: Dataset, mix: pd.DataFrame, strength: float) -> None:
    """``mix`` is one row with the columns of ``data.X``, predicted at ``strength`` MPa."""
    me = session.current()
    recipe = recipe_of(me, data)
    if recipe.missing:
        ask_for_missing(me, recipe, "footprint")
        return
    materials, contents = recipe.materials, recipe.contents(mix)
    co2, cost = footprint.co2(contents, materials), footprint.cost(contents, materials)
    if not contents.possible[0]:
        st.info(contents.why_impossible(0))
        return
    age = float(contents.known["age"][0]) if "age" in contents.known else None
    portland = similar_portland(strength, age, materials)
    left_out, currency = footprint.left_out(contents, materials), plain(materials.currency)
    figures, bars = st.columns([2, 3])
    with figures:
        with st.container(horizontal=True):
            # A part of this mix's CO₂ is no match for the whole of Portland's.
            label = plain(f"CO₂{footprint.without(left_out)}, kg/m³")
            _metric(label, co2.counted[0], np.nan if left_out else portland.co2)
            if not cost.unpriced:
                lacking = footprint.left_out_of_cost(contents)
                label = plain(f"Cost{footprint.without(lacking)}") + f", {currency}/m³"
                _metric(label, cost.total[0], np.nan if lacking else portland.cost)
        price = "" if np.isnan(portland.cost) else f" and costs {portland.cost:,.0f} {currency}/m³"
        st.caption(
            f"A tested Portland concrete of {portland.strength:.0f} MPa at {portland.age:g} days "
            f"({portland.cement:.0f} kg/m³ of cement) has **{portland.co2:.0f} kg/m³** of "
            f"CO₂{price}."
        )
        notes = [f"No cost until you price: {', '.join(cost.unpriced)}"] if cost.unpriced else []
        if not np.any(contents.known.get("coarse_aggregate", 0)):
            notes.append("Without coarse aggregate, a mix holds more binder a m³ than concrete")
        if abs(contents.volume[0] - 1) > 0.05:
            notes.append(f"These masses fill {contents.volume[0]:.2f} m³")
        if recipe.assumptions:
            notes.append(f"Assumed: {'; '.join(recipe.assumptions).replace(': ', ' ')}")
        st.caption(plain(". ".join([*notes, "Factors and prices are under Design, Materials."])))
    with bars:
        chart(co2_bars({name: part[0] for name, part in co2.parts.items()}), "CO2 by ingredient")


def _metric(label: str, value: float, portland: float) -> None:
    if np.isnan(value):
        st.metric(label, "–", border=True)
        return
    against = f"{value / portland - 1:+.0%} on Portland" if portland > 0 else None
    st.metric(label, f"{value:,.0f}", against, "inverse", border=True)
