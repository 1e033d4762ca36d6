"""Train the convolutional network, and repeat its paper's study."""

import streamlit as st

from geomodels import libraries
from geomodels.ui.cnn import studies, train
from geomodels.ui.common import widgets

widgets.heading("CNN", "Train a convolutional neural network and watch it converge.")
if reason := libraries.missing("tensorflow"):
    st.info(reason, icon=":material/block:")
    st.page_link(
        "pages/compare.py", label="Compare the other models", icon=":material/leaderboard:"
    )
    st.stop()
widgets.tabs(
    "cnn/tab",
    {
        "Train": train.show,
        "Repeated validation": studies.show_repeats,
        "The paper's sweep": studies.show_sweep,
        "Input groups": studies.show_groups,
    },
)
