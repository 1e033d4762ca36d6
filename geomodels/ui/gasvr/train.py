"""The GA-SVR page: start searches, and watch them converge."""

from functools import partial
from typing import Any

import pandas as pd
import streamlit as st

from geomodels.charts import gasvr as charts
from geomodels.charts.printing.printout import Printout
from geomodels.charts.printing.subjects import of_model
from geomodels.columns import display_units
from geomodels.columns.counts import say_days
from geomodels.datasets.dataset import Dataset
from geomodels.errors import InputError
from geomodels.models.gasvr.estimator import GASVR
from geomodels.models.gasvr.settings import PRESETS
from geomodels.models.gasvr.tasks import LEAST_MIXES, WARM_UP, train
from geomodels.models.metrics import metric_headings, shown_metrics
from geomodels.ui.common import run_panel, session, widgets
from geomodels.ui.common.chart import chart
from geomodels.ui.common.held_out import show_held_out
from geomodels.ui.common.kept import Kept
from geomodels.ui.common.print_button import print_button
from geomodels.ui.gasvr.form import BOUNDS, expert_settings
from geomodels.workspace.jobs.runs import Run

KIND = "gasvr"
PLANES = {"C and σ": (0, 2), "C and ε": (0, 1), "ε and σ": (1, 2)}
MAX_SIZES = 4


def show_controls(me: session.Session) -> None:
    """The choice of preset, age and population sizes, and the button that starts a run of each."""
    kept = Kept(me, KIND)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        preset = kept.control(
            "preset",
            "default",
            st.segmented_control,
            "Preset",
            list(PRESETS),
            required=True,
            format_func=str.capitalize,
            help="Paper: the operators, rates and 16/5/5 split of Al-Sodani et al. (2021). "
            "Default: a wider search, scored on five folds of whole mixes.",
        )
        age = _pick_age(kept, me.data)
        sizes = kept.control(
            "sizes",
            [50],
            st.multiselect,
            "Population sizes",
            [10, 20, 50, 100, 200, 500],
            max_selections=MAX_SIZES,
            accept_new_options=True,
            select_all=False,
            help="Each size is a run of its own, and their curves are overlaid.",
            width=330,
        )
        pressed = st.button("Train", type="primary", icon=":material/play_arrow:")
    refusal = st.container()  # beside the button, as the settings can fill a screen
    data = me.data.at_age(age) if age else me.data
    changes = expert_settings(Kept(me, f"{KIND}/{preset}"), preset, data)
    if pressed:
        try:
            _start(data, preset, sizes, changes)
        except InputError as error:
            with refusal:
                widgets.show_error(error)


def show_runs() -> None:
    if run_panel.show(KIND, train, _draw, preload=WARM_UP) is None:
        st.info(
            "Press **Train**. A genetic algorithm breeds the three settings of a support vector "
            "regression (C, ε and σ), and you watch the error fall. You can stop at any time and "
            "keep the best model so far.",
            icon=":material/genetics:",
        )


def _pick_age(kept: Kept, data: Dataset) -> float | None:
    if data.age is None or len(data.ages) < 2:
        return None
    mixes = data.mix.groupby(data.age).nunique()
    names = {0: "All ages"} | {
        age: f"{say_days(age)} only" for age in data.ages if age and mixes[age] >= LEAST_MIXES
    }
    options: dict[str, Any] = {"among": names, "format_func": names.__getitem__, "width": 170}
    return kept.control("age", 0, st.selectbox, "Age", list(names), **options) or None


def _start(data: Dataset, preset: Any, sizes: list[Any], changes: dict[str, Any]) -> None:
    if not sizes or not all(str(size).strip().isdecimal() for size in sizes):
        raise InputError("Give one or more population sizes, as whole numbers.")
    models = [GASVR(int(size), preset=preset, **changes) for size in sizes]
    for model in models:
        model.settings(data)
    # A title is saved, so it gives the stored unit.
    units = {
        name: f" {unit}".rstrip()
        for name, unit in zip(BOUNDS, charts.gene_units(data.target), strict=True)
    }
    words = [
        *(["paper preset"] if preset == "paper" else []),
        *(f"{name} {value}{units.get(name, '')}" for name, value in changes.items()),
    ]
    requests = {}
    for model in models:
        title = ", ".join([data.say_age(GASVR.LABEL), f"population {model.population}", *words])
        requests[title] = {"model": model, "data": data}
    run_panel.start_together(KIND, train, requests)


def _draw(run: Run) -> None:
    left, right = st.columns(2, gap="medium")
    with left:
        _convergence(run)
    with right:
        _population(run)
    error = run.arguments["data"].say_age("Error")
    st.subheader(f"{error} on mixes that neither the fit nor the search saw", anchor=False)
    if run.update and run.update.model:
        _errors(run.update.model)
        if run.state == "done":
            print_button(partial(_printout, run, run.update.model), "GA-SVR")
    else:
        st.caption("It is measured once the first generation has run in every fold.")


def _printout(run: Run, model: GASVR) -> Printout:
    data, frames = run.arguments["data"], run.result.frames
    others = _histories(run) if st.session_state.get("gasvr/overlay", True) else {}
    histories = others | {model.population: run.result.history}
    caption = (
        "The best and the mean fitness of each generation of the genetic algorithm. The settings "
        "were picked for their fitness, so it is lower than the error on new mixes."
    )
    figures = {"Convergence": (charts.convergence(histories, model.population, data), caption)}
    figures["Population"] = (
        charts.population(frames, max(frames), model.settings(data), 0, 2, data.target),
        "The last generation in the plane of C and σ, over the trail of those before it.",
    )
    return of_model(model, figures)


def _histories(run: Run) -> dict[int, pd.DataFrame]:
    """Those of the runs that differ from this one only in their population, by its size."""
    setup = _setup(run)
    return {
        other.arguments["model"].population: other.result.history
        for other in run_panel.of(KIND)
        if other.result is not None and _setup(other) == setup
    }


def _convergence(run: Run) -> None:
    size, histories = run.arguments["model"].population, _histories(run)
    with st.container(horizontal=True, vertical_alignment="center", height=44, border=False):
        st.markdown("**Convergence**", width="stretch")
        if len(histories) < 2 or not st.toggle("Overlay other sizes", True, key="gasvr/overlay"):
            histories = {size: run.result.history}
    chart(charts.convergence(histories, size, run.arguments["data"]), "gasvr-convergence")
    st.caption(_best_settings(run) + _shortcuts(run))


def _best_settings(run: Run) -> str:
    """Those of the model that is kept, which Stop can leave some generations behind the search."""
    history, lead = run.result.history, "Best"
    model = run.update.model if run.update and not run.live else None
    if model and model.best_rmse_ > history["best"].iloc[-1]:
        history, lead = model.history_, f"Kept, from generation {len(model.history_)}"
    best, target = history.iloc[-1], run.arguments["data"].target
    say = partial(display_units.say, si_unit=charts.gene_units(target)[0], difference=True)
    genes = f"C = {say(best['C'], form='.4g')}, ε = {say(best['epsilon'], form='.3g')}"
    fitness = widgets.plain(target.say_error(best["best"]))
    return (
        f"{lead}: {widgets.plain(genes)}, σ = {best['sigma']:.3g}. "
        f"They were picked for their fitness of {fitness}, so that figure flatters "
        "them. Quote the error below."
    )


def _shortcuts(run: Run) -> str:
    """How the search has saved time, if it has."""
    data, history = run.arguments["data"], run.result.history
    settings, words = run.arguments["model"].settings(data), ""
    if len(data) > settings.max_rows:
        words += " Fitness is measured on a random sample of the results."
    flat = int((history["best"] == history["best"].iloc[-1]).sum()) - 1
    if run.state == "done" and len(history) < settings.generations and flat < settings.patience:
        words += " The search ended early, as its population had converged."
    return words


def _setup(run: Run) -> tuple[Any, ...]:
    """What runs must share to be overlaid: all but the population size."""
    data, model = run.arguments["data"], run.arguments["model"]
    return data.revision, data.ages, data.y.tolist(), model.get_params() | {"population": None}


def _population(run: Run) -> None:
    frames = run.result.frames
    with st.container(horizontal=True, vertical_alignment="center", height=44, border=False):
        st.markdown("**Population**", width="stretch")
        plane = st.segmented_control(
            "Genes shown",
            list(PLANES),
            default=next(iter(PLANES)),
            required=True,
            key="gasvr/plane",
            label_visibility="collapsed",
        )
    place, generation = st.container(), max(frames)
    if not run.live and len(frames) > 1:
        key = f"gasvr/replay/{run.item.id}/{generation}"
        generation = st.select_slider("Replay generation", list(frames), generation, key=key)
    settings = run.arguments["model"].settings(run.arguments["data"])
    target = run.arguments["data"].target
    figure = charts.population(frames, generation, settings, *PLANES[plane], target)
    with place:
        chart(figure, "gasvr-population")


def _errors(model: GASVR) -> None:
    validation = model.validate()
    st.caption(
        f"The whole search is repeated {validation.fold.max() + 1} times, each time without a "
        "share of the mixes, which its best model then predicts."
    )
    show_held_out(model, GASVR.LABEL, "gasvr")
    if (stages := model.stage_metrics()) is not None:
        _stages(stages, model)


def _stages(stages: pd.DataFrame, model: GASVR) -> None:
    st.subheader("Training, testing and validation", anchor=False)
    st.caption(
        "The paper's table, for this one random split. The model is fitted to the training mixes "
        "and its settings are picked on the testing mixes, so only the validation row is an honest "
        "error, and on few mixes it is largely luck."
    )
    target = model.data_.target
    table = shown_metrics(stages, target).round(max(2, target.error_decimals))
    table = table.reset_index(names="Stage")
    table.insert(1, "Mixes", model.data_.mix.groupby(model.stage_).nunique().to_numpy())
    widgets.table(table.rename(columns=metric_headings(model.data_)), "gasvr-stages.csv")
