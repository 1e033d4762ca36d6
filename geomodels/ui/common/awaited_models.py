"""What a page shows, and how it comes back by itself, while automatic models are fitted."""

import time
from collections.abc import Callable, Mapping

import streamlit as st

from geomodels.columns.counts import counted
from geomodels.models.base import Regressor
from geomodels.models.strength.tasks import is_provisional
from geomodels.ui.common import provisional_mark
from geomodels.ui.common.widgets import show_error
from geomodels.workspace.automatic_model import AutomaticModel
from geomodels.workspace.jobs.runs import Run

REFIT_SECONDS = 2.0  # a refit that is this quick is waited for, so that the page changes only once
FIRST_SECONDS = 1.0  # a first model that is this quick is waited for, with no word of waiting
_FAR_BACK = 10
_WAITING = ":material/hourglass_top:"  # a spinner would keep a browser drawing for minutes
Fits = Mapping[str, Run | None]


def settled(automatic: AutomaticModel, *, first_look: bool = False) -> Run:
    """Its fit, after a moment's wait if that is a refit, or a ``first_look`` is about to come."""
    run = automatic.run()
    while run.state == "running" and run.update is None:
        if automatic.stand_in() is not None:
            patience = REFIT_SECONDS
        else:
            patience = FIRST_SECONDS if first_look and automatic.first_look() is None else 0.0
        if run.seconds >= patience:
            break
        time.sleep(0.03)
        run = automatic.run()
    return run


def model_or_wait(
    automatic: Callable[[], AutomaticModel], run: Run, results: int, *, first_look: bool = False
) -> Regressor:
    """The model of ``run``, or one that stands in. With neither, the page ends here for now.

    ``automatic`` is asked at each look, as another tab may change what is to be fitted. A page
    that only shows predictions can take a ``first_look`` at a rough model.
    """
    if run.update is not None:
        if is_provisional(run.update):
            provisional_mark.mark(True)
            _say_provisional("Its figures may move a little")
        if run.live:  # it is still being refined, or its errors measured
            st.fragment(_await_next, run_every=_tick(1, run))(automatic, run.update.fraction)
        return run.update.model
    stand_in = automatic().stand_in() if run.live else None
    if stand_in is None and first_look and (rough := automatic().first_look()) is not None:
        provisional_mark.mark(True)
        if run.live:
            _say_provisional("These figures are from a quick first fit, and will change")
            st.fragment(_await_next, run_every=_tick(1, run))(automatic, None)
        else:
            st.warning("These figures are provisional: the model could not be refined.")
            _show_failure(automatic, run)
        return rough
    has_stand_in = stand_in is not None
    takes_rough = first_look and not has_stand_in
    st.fragment(_await_model, run_every=_tick(0.15, run))(
        automatic, has_stand_in, results, takes_rough
    )
    if stand_in is None:
        st.stop()
    provisional_mark.mark(True)
    return stand_in


def watch(fits: Callable[[], Fits], seen: Fits) -> None:
    """Run the page again as each model arrives, and once more when the last has been refined."""
    with st.container():  # always there, so that what follows keeps its place
        is_unsaid = not provisional_mark.is_marked()
        if is_unsaid and any(run and is_provisional(run.update) for run in seen.values()):
            provisional_mark.mark(True)
            st.caption("Provisional: some of the models are still being refined.")
        if any(awaited := _awaited(seen)):
            st.fragment(_await_any, run_every=_tick(0.5, *seen.values()))(fits, awaited)


def _tick(quickest: float, *runs: Run | None) -> float:
    """Those far back in the queue ask less often, or a whole class would swamp the server."""
    place = min((run.place for run in runs if run and run.live), default=0)
    return quickest * (1 + min(place, _FAR_BACK) / 2)


def _say_provisional(words: str) -> None:
    st.info(f"**Provisional.** The model is still being refined. {words}.", icon=_WAITING)


def _awaited(fits: Fits) -> tuple[set[str], bool]:
    """The models that are still to come, and whether any is still being worked on."""
    coming = {key for key, run in fits.items() if run is None or (run.live and run.update is None)}
    return coming, any(run and run.live for run in fits.values())


def _await_any(fits: Callable[[], Fits], awaited: tuple[set[str], bool]) -> None:
    if _awaited(fits()) != awaited:
        st.rerun()


def _await_next(automatic: Callable[[], AutomaticModel], fraction: float | None) -> None:
    """``fraction`` is that of the update on the page; None for a rough one."""
    run = automatic().run()
    if not run.live or (run.update and run.update.fraction) != fraction:
        st.rerun()


def _await_model(
    automatic: Callable[[], AutomaticModel], has_stand_in: bool, results: int, first_look: bool
) -> None:
    run = automatic().run()
    has_arrived = run.update is not None or (first_look and automatic().first_look() is not None)
    if has_arrived or (has_stand_in and not run.live):
        st.rerun()
    if has_stand_in:
        doing = "The figures below are from the last fit, while the model is fitted again"
        st.info(f"{doing}… {run.seconds:.0f} s", icon="spinner")
    elif run.place:
        st.info(f"Your model is number {run.place} in the queue.", icon="spinner")
    elif run.live:
        st.info(
            f"Fitting a model to {counted(results, 'result')}… {run.seconds:.0f} s", icon="spinner"
        )
    else:
        _show_failure(automatic, run)


def _show_failure(automatic: Callable[[], AutomaticModel], run: Run) -> None:
    show_error(run.error)
    if st.button("Try again"):
        automatic().run(again=True)
        st.rerun()
