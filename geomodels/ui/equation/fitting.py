"""The equation of the active table: fitted at once if the table is small, and else by a worker."""

from dataclasses import replace
from functools import lru_cache

import streamlit as st

from geomodels.datasets.dataset import Dataset
from geomodels.models.equation.estimator import Equation
from geomodels.models.equation.task import fit_equation
from geomodels.progress import finish
from geomodels.ui.common import presence, run_panel, session
from geomodels.ui.common.session import Session
from geomodels.ui.equation import form
from geomodels.workspace.database import Item
from geomodels.workspace.jobs.sharing import identified, with_words

KIND = "run/equation"
# Up to here a fit and its folds are over before a worker would have started.
QUICK_INPUTS, QUICK_RESULTS = 12, 2000


def fitted(me: Session, changed: dict[str, str]) -> Equation | None:
    """None while it is awaited. The page then comes back by itself."""
    data, runs = me.data, me.desk.runs
    if len(data.columns) <= QUICK_INPUTS and len(data) <= QUICK_RESULTS:
        return _at_once(data, **changed)
    label = Item(me.desk.owner, KIND, "", me.dataset_id, form.title(changed, data))
    label = replace(label, revision=me.revision, fingerprint=me.property_key)
    arguments = {"data": data, "settings": dict(sorted(changed.items()))}
    item = identified(label, fit_equation, arguments)
    run = runs.look(item)
    if run.state == "done":
        return _named(run.result, data)
    if run.state == "failed":
        run_panel.show_status(run)
        if not st.button("Try again"):
            return None
    item = runs.start(item, fit_equation, arguments, unasked=True)
    runs.watch(item, presence.of_this_run())
    st.fragment(_watch, run_every=run_panel.TICK_SECONDS)(item)
    return None


@lru_cache(maxsize=16)
def _at_once(data: Dataset, **settings: str) -> Equation:
    return finish(fit_equation(data, settings)).result


@lru_cache(maxsize=4)
def _named(model: Equation, data: Dataset) -> Equation:
    return with_words(model, data)


def _watch(item: Item) -> None:
    if not (run := session.current().desk.runs.look(item)).live:
        st.rerun()
    run_panel.show_progress(run)
