"""How strong is this mix?"""

import streamlit as st

from geomodels.columns.properties import STRENGTH
from geomodels.ui.common import session, share_link, widgets
from geomodels.ui.common.batch_sheet import show_batch
from geomodels.ui.common.sliders import show_mixer
from geomodels.ui.predict import panels, pins
from geomodels.ui.predict.contributions import show_contributions
from geomodels.ui.predict.footprint import show_footprint

me = session.current()
target = me.data.target
question = "How strong is" if target == STRENGTH else f"What is the {widgets.plain(target.noun)} of"
widgets.heading("Predict", f"{question} this mix? Drag a slider, or type a value.")
with st.container():
    share_link.follow(me)
    model = me.model()

mix, strength = show_mixer(me, model)
panels.show_trust(model, me.model_name)
pins.show_actions(me, model)
pins.show_pins(me, model)
widgets.tabs(
    "about-this-mix",
    {
        "Nearest tested mixes": lambda: panels.show_nearest(model, mix),
        "CO₂ and cost": lambda: show_footprint(model.data_, mix, strength),
        "What drives it": lambda: show_contributions(model, mix),
        "Batch sheet": lambda: show_batch(model.data_, mix),
    },
)
