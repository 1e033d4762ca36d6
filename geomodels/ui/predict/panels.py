"""What the Predict page says around its sliders."""

import pandas as pd
import streamlit as st

from geomodels.design.slider_space import space_of
from geomodels.models.base import Regressor
from geomodels.models.folds import UNITS
from geomodels.ui.common import widgets


def show_trust(model: Regressor, name: str) -> None:
    """How far the model missed on mixes that it never saw, and its name, which the header cuts."""
    key = "Solid curves are close to tested mixes; dotted ones are guesses."
    if model.data_.mix.nunique() < 2:
        st.warning("One mix is too few to measure this model's error. Treat it as a guess.")
        return
    if (validation := model.validation_) is None:
        st.caption(f"{key} The model's error on held-out mixes is still being measured…")
        return
    error = widgets.plain(validation.target.say(validation.metrics["rmse"]))
    mean = widgets.plain(validation.target.say(validation.baseline_metrics["rmse"]))
    st.caption(
        f"{key} On held-out {UNITS[validation.by]} this model misses by "
        f"**{error}** (RMSE); predicting the mean misses by "
        f"{mean}. Model: {widgets.plain(name)}."
    )
    widgets.warn_if_useless(validation)


def show_nearest(model: Regressor, mix: pd.DataFrame) -> None:
    """The nearest tested mixes, and how each differs from this one."""
    data, space = model.data_, space_of(model.data_)
    rows = space.support.nearest(mix, 5)[0]
    names = sorted(space.stops, key=lambda name: space.columns[name].is_of_materials)
    differs = {name: ~space.at_level(name, mix[name].iloc[0])[rows] for name in names}
    changes = [
        "; ".join(space.phrase(n, data.X[n].iloc[row]) for n in differs if differs[n][place])
        for place, row in enumerate(rows)
    ]
    measured = data.heading("Measured")
    nearest = {
        "Mix": data.mix.iloc[rows].astype(str).to_numpy(),
        measured: data.y.iloc[rows].to_numpy(),
        "Where it differs": [change or "Nowhere: this is the mix" for change in changes],
    }
    layout = {
        "Mix": st.column_config.TextColumn(width=90),
        measured: st.column_config.NumberColumn(format=f"%{data.target.form()}"),
        "Where it differs": st.column_config.TextColumn(width=700),
    }
    widgets.table(pd.DataFrame(nearest), column_config=layout)
