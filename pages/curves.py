"""How does strength respond to one input, at several levels of another?"""

import streamlit as st

from geomodels.ui import curves
from geomodels.ui.common import session, widgets
from geomodels.ui.common.lots_line import show_lots
from geomodels.ui.common.new_lab import ask_whose_materials
from geomodels.ui.common.terms import space_in_terms, terms_switch

me = session.current()
target = me.data.target
noun, label = map(widgets.plain, (target.noun, target.label))
top = st.container(horizontal=True, vertical_alignment="bottom")
with top.container():
    question = f"How does {noun} respond to one input, at several levels of another?"
    widgets.heading("Curves", question)
with st.container():
    model = ask_whose_materials(me, me.model(first_look=True))
    widgets.warn_if_changed(model)

space = space_in_terms(me, model.data_)
with top:
    terms_switch(me, model.data_)
with st.container():
    show_lots(me, model.data_, has_sliders=True)
views = {
    "Curves": lambda: curves.show_curves(me, model, space),
    "Surface": lambda: curves.show_surface(me, model, space),
}
if target.changes_with_age:
    views[f"{label} gain with age"] = lambda: curves.show_ages(me, model, space)
if space.numeric:
    widgets.tabs(curves.TABS, views)
else:
    st.info("No numeric input varies in this table, so there is no curve to draw.")
if model.validation_:
    widgets.warn_if_useless(model.validation_)
curves.show_paper_views(me)
