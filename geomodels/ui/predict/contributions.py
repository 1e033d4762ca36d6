"""Each input's contribution to the prediction on screen."""

import pandas as pd
import streamlit as st

from geomodels.charts import comparison as charts
from geomodels.design.slider_space import space_of
from geomodels.evaluation.contributions import contributions
from geomodels.models.base import StrengthRegressor
from geomodels.ui.common.chart import chart


def show_contributions(model: StrengthRegressor, mix: pd.DataFrame) -> None:
    """Bars from the tested mixes' average to the prediction for the one row of ``mix``."""
    space = space_of(model.data_)
    found = contributions(model, mix, space.links)
    if found.by_input.empty:
        st.info("No input varies in this table, so none can explain a difference.")
        return
    prediction = model.data_.say_age(f"**{found.prediction:.1f} MPa**")
    st.markdown(
        f"The model gives **{found.reference:.1f} MPa** on average for {found.references} tested "
        f"results, spread from weak to strong. This mix's inputs add "
        f"**{found.prediction - found.reference:+z.1f}**, to give {prediction}."
    )
    labelled = found.by_input.rename(lambda name: space.phrase(name, mix[name].iloc[0]))
    chart(charts.contributions(labelled, model.data_), "contributions")
    st.caption(
        "Sampled Shapley values. They explain the model, not the chemistry: inputs that vary "
        "together share their credit."
    )
