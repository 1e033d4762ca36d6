"""What is in my table, and how was it read?"""

import streamlit as st

from geomodels.ui.common import session, widgets
from geomodels.ui.data import corrections, explore, history, sources

widgets.heading("Data", "What is in my table, and how was it read?")
sources.show_sources()
if not sources.show_trouble():
    me = session.current()
    overview = st.container()
    history.show_history(me)  # first, so that a damaged revision can be left
    with overview:
        corrections.show_overview(me)
    widgets.tabs(
        "data",
        {
            "How it was read": lambda: corrections.show_reading(me),
            "Results": lambda: corrections.show_results(me),
            "Cells": lambda: corrections.show_cells(me),
            "Statistics": lambda: explore.show_statistics(me),
            "Distributions": lambda: explore.show_distributions(me),
            "Correlations": lambda: explore.show_correlations(me),
            widgets.plain(f"Against {me.data.target.noun}"): lambda: explore.show_trends(me),
            "Outliers": lambda: explore.show_outliers(me),
        },
    )
