"""How strong will this mix be at 28 days, given its early tests?"""

import streamlit as st

from geomodels.evaluation.forecast import forecastable
from geomodels.ui import forecast
from geomodels.ui.common import session, widgets

me = session.current()
noun = widgets.plain(me.data.target.noun)
widgets.heading("28-day forecast", f"What {noun} will this mix reach, given its early tests?")
if ages := forecastable(me.data):
    with st.container():
        results, target = forecast.ask_results(me, ages)
    forecast.show_forecast(me, results, target)
else:
    forecast.show_no_ages(me)
