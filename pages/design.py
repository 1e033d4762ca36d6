"""Which mix reaches my strength with the least CO₂ or cost, and what do I weigh out?"""

import streamlit as st

from geomodels.ui.common import session, widgets
from geomodels.ui.common.material_forms import show_materials, stated_data
from geomodels.ui.design.proposals import show_proposals
from geomodels.ui.design.request import ask
from geomodels.ui.design.trials import show_candidates, show_trials

me = session.current()
widgets.heading("Design", "Which mix reaches my strength with the least CO₂, and what do I weigh?")
with st.container():
    model = me.model()
data = stated_data(me, me.data)
request = ask(me, data, model.data_.ages)
widgets.tabs(
    "design",
    {
        "Proposals": lambda: show_proposals(me, model, data, request),
        "Next trials": lambda: show_trials(me, model, data, request),
        "Predict a table": lambda: show_candidates(me, model, data),
        "Materials": lambda: show_materials(me, data),
    },
)
