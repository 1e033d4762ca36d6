"""What is made ready behind the first page, so that the next step has no wait."""

import threading

import streamlit as st

from geomodels.models.gasvr.tasks import WARM_UP, train
from geomodels.models.strength.tasks import fit_default
from geomodels.ui.server.lifespan import server
from geomodels.workspace.jobs.runs import DEFAULT_MODEL
from geomodels.workspace.revisions import BUNDLED, bundled

DRAWING_SECONDS = 1.0  # left to the browser first


def start() -> None:
    if "warmed" not in st.session_state:
        st.session_state["warmed"] = True
        threading.Timer(DRAWING_SECONDS, _prepare).start()


def _prepare() -> None:
    from geomodels.ui.design.proposals import design_unasked  # too slow for the first page

    server().runs.preload([fit_default.__module__], DEFAULT_MODEL)
    server().runs.preload([train.__module__, *WARM_UP])
    design_unasked(server().desk("server"), BUNDLED[0])
    for key in BUNDLED:  # an upload is held against each
        bundled(key)
