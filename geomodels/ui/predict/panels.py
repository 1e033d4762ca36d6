"""What the Predict page says around its sliders."""

import streamlit as st

from geomodels.design.shared_sliders import borrowed_by
from geomodels.models.base import Regressor
from geomodels.models.folds import UNITS
from geomodels.models.new_lab import say_whose_error
from geomodels.ui.common import widgets


def show_trust(model: Regressor, name: str) -> None:
    """How far the model missed on mixes that it never saw, and its name, which the header cuts."""
    target = model.data_.target
    scale = widgets.plain(f"{target.noun} ({target.shown_unit})".removesuffix(" ()"))
    key = f"The curves show {scale} on one scale: solid close to tested mixes, dotted for guesses."
    key = f"{key} {borrowed_by(model)}".strip()
    if model.data_.mix.nunique() < 2:
        st.warning("One mix is too few to measure this model's error. Treat it as a guess.")
        return
    if (validation := model.validation_) is None:
        st.caption(f"{key} The model's error on held-out mixes is still being measured…")
        return
    if validation.is_of_the_mean:
        st.caption(f"{key} {say_whose_error(validation)} Model: {widgets.plain(name)}.")
        return
    error = widgets.plain(validation.target.say(validation.metrics["rmse"]))
    mean = widgets.plain(validation.target.say(validation.baseline_metrics["rmse"]))
    whose = " Bands are for another lab's materials." if validation.by == "study" else ""
    st.caption(
        f"{key} On held-out {UNITS[validation.by]} this model misses by "
        f"**{error}** (RMSE); predicting the mean misses by "
        f"{mean}.{whose} Model: {widgets.plain(name)}."
    )
    widgets.warn_if_useless(validation)
