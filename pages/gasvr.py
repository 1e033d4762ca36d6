"""Train GA-SVR and watch it converge."""

import streamlit as st

from geomodels.ui.common import session, widgets
from geomodels.ui.gasvr import train

widgets.heading("GA-SVR", "Tune a support vector regression by evolution, and watch it converge.")
with st.container():
    train.show_controls(session.current())
train.show_runs()
