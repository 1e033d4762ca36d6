"""How strong is this mix?"""

import streamlit as st

from geomodels.columns.properties import STRENGTH
from geomodels.ui.common import predictor_file, session, share_link, widgets
from geomodels.ui.common.batch_sheet import show_batch
from geomodels.ui.common.lots_line import show_lots
from geomodels.ui.common.new_lab import ask_whose_materials
from geomodels.ui.common.sliders import show_mixer
from geomodels.ui.common.terms import get_sliders_ready, space_for, terms_switch
from geomodels.ui.predict import panels, pins
from geomodels.ui.predict.contributions import show_contributions
from geomodels.ui.predict.footprint import show_footprint
from geomodels.ui.predict.nearest import show_nearest
from geomodels.ui.predict.properties import predictors

me = session.current()
target = me.data.target
question = "How strong is" if target == STRENGTH else f"What is the {widgets.plain(target.noun)} of"
top = st.container(horizontal=True, vertical_alignment="bottom")
with top.container():
    widgets.heading("Predict", f"{question} this mix? Drag a slider, or type a value.")
with st.container():
    share_link.follow(me)
    get_sliders_ready(me)
    model = ask_whose_materials(me, me.model(first_look=True))
    widgets.warn_if_changed(model)

space = space_for(me, model)
models, absent = predictors(me, model, space)
with top:
    terms_switch(me, space.data)
mix = show_mixer(me, space, models, absent)
with st.container():
    show_lots(me, space.data, has_sliders=True)
panels.show_trust(model, me.model_name)
pins.show_actions(me, space)
pins.show_pins(me, space, models)
widgets.tabs(
    "about-this-mix",
    {
        "Nearest tested mixes": lambda: show_nearest(me, space, mix),
        "CO₂ and cost": lambda: show_footprint(space.data, mix, models),
        "What drives it": lambda: show_contributions(model, mix),
        "Batch sheet": lambda: show_batch(space.data, mix[list(space.data.X)]),
    },
)
predictor_file.show_dialog()
