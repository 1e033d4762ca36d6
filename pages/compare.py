"""Which model should I trust, and how far?"""

import streamlit as st

from geomodels.ui import compare
from geomodels.ui.common import session, widgets

me = session.current()
widgets.heading("Compare", "Which model should I trust, and how far?")
with st.container():
    compare.show_controls(me)
compare.show_run()
