"""One mix's CO₂ and cost, beside a Portland concrete of similar strength."""

import numpy as np
import pandas as pd
import streamlit as st

from geomodels.charts.design import co2_bars
from geomodels.chemistry.footprint import Footprint, without
from geomodels.columns.properties import STRENGTH
from geomodels.datasets.dataset import Dataset
from geomodels.design.portland_reference import similar_portland
from geomodels.ui.common import session
from geomodels.ui.common.chart import chart
from geomodels.ui.common.material_forms import ask_for_missing, recipe_of
from geomodels.ui.common.widgets import plain


def show_footprint(data: Dataset, mix: pd.DataFrame, predicted: float) -> None:
    """``mix`` is one row with the columns of ``data.X``, and ``predicted`` its strength."""
    me = session.current()
    recipe = recipe_of(me, data)
    if recipe.missing:
        ask_for_missing(me, recipe, "footprint")
        return
    materials, mixes = recipe.materials, recipe.mixes(mix)
    co2, cost = mixes.co2, mixes.cost
    if not mixes.possible[0]:
        st.info(mixes.why_impossible(0))
        return
    portland = None
    if data.target == STRENGTH:
        age = float(mixes.known["age"][0]) if "age" in mixes.known else None
        portland = similar_portland(predicted, age, materials)
    currency = plain(materials.currency)
    figures, bars = st.columns([2, 3])
    with figures:
        with st.container(horizontal=True):
            _metric("CO₂", "kg/m³", co2, portland.co2 if portland else np.nan)
            if not cost.unpriced:
                _metric(
                    "Cost", f"{materials.currency}/m³", cost, portland.cost if portland else np.nan
                )
        if portland:
            price = (
                "" if np.isnan(portland.cost) else f" and costs {portland.cost:,.0f} {currency}/m³"
            )
            st.caption(
                f"A tested Portland concrete of {STRENGTH.say(portland.strength, '.0f')} at "
                f"{portland.age:g} days ({portland.cement:.0f} kg/m³ of cement) has "
                f"**{portland.co2:.0f} kg/m³** of CO₂{price}."
            )
        notes = [f"No cost until you price: {', '.join(cost.unpriced)}"] if cost.unpriced else []
        if not np.any(mixes.known.get("coarse_aggregate", 0)):
            notes.append("Without coarse aggregate, a mix holds more binder a m³ than concrete")
        if abs(mixes.volume[0] - 1) > 0.05:
            notes.append(f"These masses fill {mixes.volume[0]:.2f} m³")
        if recipe.assumptions:
            notes.append(f"Assumed: {'; '.join(recipe.assumptions).replace(': ', ' ')}")
        st.caption(plain(". ".join([*notes, "Factors and prices are under Design, Materials."])))
    with bars:
        chart(co2_bars({name: part[0] for name, part in co2.parts.items()}), "CO2 by ingredient")


def _metric(name: str, unit: str, found: Footprint, portland: float) -> None:
    label, value = plain(f"{name}{without(found.left_out)}, {unit}"), found.counted[0]
    if np.isnan(value):
        st.metric(label, "–", border=True)
        return
    # A part of this mix's figure is no match for the whole of Portland's.
    is_comparable = portland > 0 and not found.left_out
    against = f"{value / portland - 1:+.0%} on Portland" if is_comparable else None
    st.metric(label, f"{value:,.0f}", against, "inverse", border=True)
