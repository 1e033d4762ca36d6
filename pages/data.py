"""What is in my table, and how was it read?"""

from geomodels.ui.common import session, widgets
from geomodels.ui.data import corrections, explore, sources

widgets.heading("Data", "What is in my table, and how was it read?")
sources.show_sources()
if not sources.show_trouble():
    me = session.current()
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
            "Against strength": lambda: explore.show_trends(me),
            "Outliers": lambda: explore.show_outliers(me),
        },
    )
