"""One mix's CO₂ and cost, beside a Portland concrete of similar strength."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
import streamlit as st

from geomodels.charts.design import co2_bars
from geomodels.chemistry.footprint import Footprint, without
from geomodels.columns import display_units
from geomodels.columns.counts import say_days
from geomodels.columns.properties import STRENGTH
from geomodels.datasets.dataset import Dataset
from geomodels.design.portland_reference import similar_portland
from geomodels.design.shared_sliders import as_read_by
from geomodels.models.base import Regressor
from geomodels.ui.common import session
from geomodels.ui.common.chart import chart
from geomodels.ui.common.material_forms import ask_for_missing, recipe_of
from geomodels.ui.common.widgets import plain


def show_footprint(data: Dataset, mix: pd.DataFrame, models: Sequence[Regressor]) -> None:
    """``mix`` is one row with the columns of ``data.X``. A model may give its strength."""
    me = session.current()
    recipe = recipe_of(me, data)
    if recipe.missing:
        ask_for_missing(me, recipe, "footprint")
        return
    materials, mixes = recipe.materials, recipe.mixes(mix[list(data.X)])
    co2, cost = mixes.co2, mixes.cost
    if not mixes.possible[0]:
        st.info(mixes.why_impossible(0))
        return
    portland = None
    if model := next((each for each in models if each.data_.target == STRENGTH), None):
        predicted = float(model.predict(as_read_by(model, mix))[0])
        age = float(mixes.known["age"][0]) if "age" in mixes.known else None
        portland = similar_portland(predicted, age, materials)
    currency, volume = plain(materials.currency), display_units.unit("m³")
    figures, bars = st.columns([2, 3])
    with figures:
        with st.container(horizontal=True):
            dosage = display_units.unit("kg/m³")
            _metric(
                f"CO₂{without(co2.left_out)}, {dosage}",
                "kg/m³",
                co2,
                portland.co2 if portland else None,
            )
            if not cost.unpriced:
                label = f"Cost{without(cost.left_out)}, {materials.currency}/{volume}"
                _metric(label, "per m³", cost, portland.cost if portland else None)
        if portland:
            cement = display_units.say(portland.cement, "kg/m³", ".0f")
            emitted = display_units.say(portland.co2, "kg/m³", ".0f")
            costs = display_units.shown(portland.cost, "per m³")
            price = "" if np.isnan(costs) else f" and costs {costs:,.0f} {currency}/{volume}"
            st.caption(
                f"A tested Portland concrete of {STRENGTH.say(portland.strength, '.0f')} at "
                f"{say_days(portland.age)} ({cement} of cement) has "
                f"**{emitted}** of CO₂{price}."
            )
        notes = [f"No cost until you price: {', '.join(cost.unpriced)}"] if cost.unpriced else []
        if not np.any(mixes.known.get("coarse_aggregate", 0)):
            notes.append(
                f"Without coarse aggregate, a mix holds more binder a {volume} than concrete"
            )
        if abs(mixes.volume[0] - 1) > 0.05:
            notes.append(f"These masses fill {mixes.volume[0]:.2f} {volume}")
        if recipe.assumptions:
            notes.append(f"Assumed: {'; '.join(recipe.assumptions).replace(': ', ' ')}")
        st.caption(plain(". ".join([*notes, "Factors and prices are under Materials."])))
    with bars:
        chart(co2_bars({name: part[0] for name, part in co2.parts.items()}), "CO2 by ingredient")


def _metric(words: str, unit: str, found: Footprint, portland: float | None) -> None:
    """``unit`` is that of both stored figures."""
    label, value = plain(words), found.counted[0]
    if np.isnan(value):
        st.metric(label, "–", border=True)
        return
    # A part of this mix's figure is no match for the whole of Portland's.
    against = None
    if portland is not None and portland > 0 and not found.left_out:
        against = f"{value / portland - 1:+.0%} on Portland"
    st.metric(label, display_units.figure(value, unit, ",.0f"), against, "inverse", border=True)
