"""Train GA-SVR and watch it converge."""

import streamlit as st

from geomodels import libraries
from geomodels.ui.common import session, widgets
from geomodels.ui.gasvr import train

widgets.heading("GA-SVR", "Tune a support vector regression by evolution, and watch it converge.")
with st.container():
    if reason := libraries.missing("numba"):
        st.info(reason, icon=":material/block:")
    else:
        train.show_controls(session.current())
train.show_runs()
