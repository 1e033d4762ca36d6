"""How strong is this mix?"""

import streamlit as st

from geomodels.ui import mix_link, pins, prediction, session, widgets
from geomodels.ui.batch import show_batch
from geomodels.ui.contributions import show_contributions
from geomodels.ui.footprint import show_footprint
from geomodels.ui.mixer import show_mixer

me = session.current()
widgets.heading("Predict", "How strong is this mix? Drag a slider, or type a value.")
with st.container():
    mix_link.follow(me)
    model = me.model()

mix, strength = show_mixer(me, model)
prediction.show_trust(model, me.model_name)
pins.show_actions(me, model)
pins.show_pins(me, model)
widgets.tabs(
    "about-this-mix",
    {
        "Nearest tested mixes": lambda: prediction.show_nearest(model, mix),
        "CO₂ and cost": lambda: show_footprint(model.data_, mix, strength),
        "What drives it": lambda: show_contributions(model, mix),
        "Batch sheet": lambda: show_batch(model.data_, mix),
    },
)
