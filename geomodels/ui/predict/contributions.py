"""Each input's contribution to the prediction on screen."""

import pandas as pd
import streamlit as st

from geomodels.columns import display_units
from geomodels.design.shared_sliders import as_read_by
from geomodels.design.slider_space import space_of
from geomodels.evaluation.contributions import contributions
from geomodels.models.base import Regressor
from geomodels.ui.common.chart import chart
from geomodels.ui.common.widgets import plain


def show_contributions(model: Regressor, mix: pd.DataFrame) -> None:
    """Bars from the tested mixes' average to the prediction for the one row of ``mix``."""
    from geomodels.charts import comparison as charts  # with every rival: too slow for a launch

    space, mix = space_of(model.data_), as_read_by(model, mix)
    found = contributions(model, mix, space.links)
    if found.by_input.empty:
        st.info("No input varies in this table, so none can explain a difference.")
        return
    target = model.data_.target
    reference = plain(target.say(found.reference))
    prediction = model.data_.say_age(f"**{plain(target.say(found.prediction))}**")
    gain = found.prediction - found.reference
    added = display_units.say(gain, target.unit, f"+z{target.form()}", difference=True)
    st.markdown(
        f"The model gives **{reference}** on average for {found.references} tested "
        f"results, spread from low to high. This mix's inputs add "
        f"**{plain(added)}**, to give {prediction}."
    )
    labelled = found.by_input.rename(lambda name: space.phrase(name, mix[name].iloc[0]))
    chart(charts.contributions(labelled, model.data_), "contributions")
    st.caption(
        "Sampled Shapley values. They explain the model, not the chemistry: inputs that vary "
        "together share their credit."
    )
