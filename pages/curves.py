"""How does strength respond to one input, at several levels of another?"""

import streamlit as st

from geomodels.design.slider_space import space_of
from geomodels.ui import curves
from geomodels.ui.common import session, widgets

me = session.current()
noun, label = map(widgets.plain, (me.data.target.noun, me.data.target.label))
widgets.heading("Curves", f"How does {noun} respond to one input, at several levels of another?")
with st.container():
    model = me.model()

if space_of(model.data_).numeric:
    widgets.tabs(
        curves.TABS,
        {
            "Curves": lambda: curves.show_curves(me, model),
            "Surface": lambda: curves.show_surface(me, model),
            f"{label} gain with age": lambda: curves.show_ages(me, model),
        },
    )
else:
    st.info("No numeric input varies in this table, so there is no curve to draw.")
curves.show_paper_views()
