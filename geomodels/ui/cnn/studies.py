"""Many validations at once: repeats, the paper's sweep and its input groups."""

from collections.abc import Callable

import pandas as pd
import streamlit as st
from joblib import cpu_count

from geomodels import server_settings
from geomodels.charts import cnn as charts
from geomodels.columns.counts import counted
from geomodels.datasets.dataset import Dataset
from geomodels.errors import InputError
from geomodels.evaluation import cluster
from geomodels.evaluation.input_groups import AS_GIVEN, GROUPS, TOP, InputGroups
from geomodels.evaluation.sweep import (
    MAX_REPEATS,
    PAPER_EPOCHS,
    PAPER_FOLDS,
    Plan,
    estimate_seconds,
    sweep,
)
from geomodels.models.cnn.tasks import TRAINER
from geomodels.models.metrics import METRICS, metric_headings, metric_label, shown_metrics
from geomodels.progress import duration
from geomodels.ui.cnn import form, train
from geomodels.ui.common import run_panel, session, widgets
from geomodels.ui.common.chart import chart
from geomodels.workspace.jobs.runs import Run

QUICK, FULL, OWN = "Quick", "The paper's", "Custom"
GRIDS = {QUICK: ((2, 3, 5, 10), (100, 500, 1000)), FULL: (PAPER_FOLDS, PAPER_EPOCHS)}
OWN_EPOCHS = (50, 100, 200, 500, 1000, 2000, 5000, 10_000)
EVERY = "Every combination"
SCORES = {"": "Pooled", "fold_": "Mean of folds (as in the paper)"}
HEADINGS = {
    "inputs": "Inputs",
    "folds": "Folds",
    "repeat": "Repeat",
    "epochs": "Epochs",
    "failed": "Dead or diverged folds",
}
MAX_BARS = 25


def show_repeats() -> None:
    kind, data = "cnn-repeats", session.current().data
    st.caption("How much of a score is the luck of the folds? Each repeat draws them afresh.")
    with st.container(horizontal=True, vertical_alignment="bottom"):
        preset, by = form.preset(train.KIND), form.held_out(train.KIND)
        folds, repeats = form.folds(train.KIND, data, by), _repeats(kind, 5)
    if model := form.network(train.KIND, preset, data):
        plan = Plan(model, (folds,), (model.settings().epochs,), repeats=repeats, by=by)
        _offer_start(kind, f"{repeats} × {folds} folds", plan, data)
    _watch(kind, _draw_repeats)


def show_sweep() -> None:
    kind, data = "cnn-sweep", session.current().data
    st.caption("The paper tries 2 to 30 folds at 500, 2,000 and 5,000 epochs, and keeps the best.")
    usable = InputGroups.of(data).distinct_combinations()
    with st.container(horizontal=True, vertical_alignment="bottom"):
        preset = form.preset(kind, "paper")
        kept, grids = form.kept(kind), [*GRIDS, OWN]
        grid = kept.control("grid", QUICK, st.segmented_control, "Grid", grids, required=True)
        options = [AS_GIVEN, *usable, EVERY]
        inputs = kept.control(
            "inputs", AS_GIVEN, st.selectbox, "Inputs", options, among=options, width=190
        )
        by = form.held_out(kind)
    folds, epochs = _grid(kind, grid, form.most_folds(data, by))
    if model := form.network(kind, preset, data, epochs=False):
        plan = Plan(model, folds, epochs, tuple(usable) if inputs == EVERY else (inputs,), by=by)
        reach = f"k up to {max(folds, default=0)}, up to {max(epochs, default=0):,} epochs"
        _offer_start(kind, f"{reach}, {inputs}", plan, data)
    _watch(kind, _draw_sweep)


def show_groups() -> None:
    kind, data = "cnn-groups", session.current().data
    groups = InputGroups.of(data)
    _list_groups(groups)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        preset, folds, repeats = form.preset(kind), form.folds(kind, data), _repeats(kind, 1)
    if model := form.network(kind, preset, data):
        usable = tuple(groups.distinct_combinations())
        plan = Plan(model, (folds,), (model.settings().epochs,), usable, repeats)
        _offer_start(
            kind, f"{counted(len(usable), 'combination')}, {repeats} × {folds} folds", plan, data
        )
    _watch(kind, _draw_groups)


def _repeats(kind: str, usual: int) -> int:
    return form.kept(kind).control(
        "repeats", usual, st.number_input, "Repeats", 1, MAX_REPEATS, width=130
    )


def _grid(kind: str, name: str, most: int) -> tuple[tuple[int, ...], tuple[int, ...]]:
    if name in GRIDS:
        folds, epochs = GRIDS[name]
        if folds[-1] > most:
            st.caption(f"This table has enough for {most} folds at most.")
        return tuple(k for k in folds if k <= most), epochs
    kept, (left, right) = form.kept(kind), st.columns(2)
    chosen = kept.control(f"k/{most}", [2], left.multiselect, "Folds, k", range(2, most + 1))
    lengths = kept.control("epochs", [50, 100], right.multiselect, "Epochs", OWN_EPOCHS)
    return tuple(sorted(chosen)), tuple(sorted(lengths))


@st.cache_data(ttl=30, show_spinner="Asking the cluster…")
def _cluster_threads(address: str) -> int:
    return cluster.check(address)


def _offer_start(kind: str, title: str, plan: Plan, data: Dataset) -> None:
    """The Start button beside what the plan will cost, or the reason why it cannot run."""
    scheduler = server_settings.current().scheduler
    try:
        threads = _cluster_threads(scheduler) if scheduler else cpu_count()
        seconds = estimate_seconds(plan, data, max(1, threads))
    except InputError as error:
        widgets.show_error(error)
        return
    where = f"this machine's {counted(threads, 'core')}"
    if scheduler:
        where = f"the cluster's {counted(threads, 'thread')}"
    early = ", or less as networks stop early" if plan.model.settings().early_stopping else ""
    cost = (
        f"{counted(len(plan.pieces), 'training')} on {where}: roughly {duration(seconds)}{early}."
    )
    with st.container(horizontal=True, vertical_alignment="center"):
        clicked = st.button("Start", type="primary", icon=":material/play_arrow:", key=f"go/{kind}")
        st.caption(cost, width="stretch")
    if clicked:
        title = f"{form.title(plan.model, data)}: {title}{', row folds' * (plan.by == 'row')}"
        run_panel.start(kind, title, sweep, plan=plan, data=data, scheduler=scheduler)


def _watch(kind: str, draw: Callable[[Run], None]) -> None:
    run_panel.show(
        kind, sweep, draw, preload=[] if server_settings.current().scheduler else [TRAINER]
    )


def _scores(run: Run) -> pd.DataFrame:
    """A run's scores so far, after the warnings that go with them."""
    scores = run.result.scores
    if run.arguments["plan"].by == "row":
        st.warning(train.ROWS_FLATTER)
    if len(scores) and (failed := (scores["failed"] > 0).sum()):
        st.warning(f"In {failed} of these scores a fold's network died or diverged: see the table.")
    return scores


def _show_table(run: Run, scores: pd.DataFrame, name: str) -> None:
    if run.live:
        return
    data = run.arguments["data"]
    of_folds = {
        f"fold_{key}": f"{metric_label(key, data.target)} (mean of folds)" for key in METRICS
    }
    table = shown_metrics(shown_metrics(scores, data.target), data.target, "fold_")
    table = table.assign(repeat=scores["repeat"] + 1).round(max(3, data.target.decimals + 2))
    headings = HEADINGS | metric_headings(data) | of_folds
    widgets.table(table.rename(columns=headings), f"CNN {name}.csv")


def _error(value: float, data: Dataset) -> str:
    return widgets.plain(data.target.say_error(value))


def _draw_repeats(run: Run) -> None:
    if (scores := _scores(run)).empty:
        return
    data, rmse = run.arguments["data"], scores["rmse"]
    repeats = run.arguments["plan"].repeats
    average = data.say_age(f"**Pooled RMSE {_error(rmse.mean(), data)}**")
    st.markdown(
        f"{average} on average, and from {data.target.error_figure(rmse.min())} to "
        f"{_error(rmse.max(), data)} over {len(rmse)} of {counted(repeats, 'repeat')}."
    )
    numbered = scores.assign(n=scores["repeat"] + 1)
    chart(charts.repeats(numbered, "n", "Repeat", data), "CNN repeats")
    _show_table(run, scores, "repeats")


def _draw_sweep(run: Run) -> None:
    if (scores := _scores(run)).empty:
        return
    prefix = st.radio("Score", list(SCORES), format_func=SCORES.__getitem__, horizontal=True)
    data, rmse = run.arguments["data"], scores[f"{prefix}rmse"]
    best = scores.loc[rmse.idxmin()]
    st.info(
        f"**{data.say_age('Selected score')}: RMSE {_error(rmse.min(), data)}**, "
        f"at k = {best['folds']} and {best['epochs']:,} epochs ({best['inputs']}). "
        f"It is the lowest of {counted(len(scores), 'setting')}, and picking it flatters it. "
        f"Their median is {_error(rmse.median(), data)}."
    )
    for pair in (("r", "rmse"), ("mae", "mape")):
        for column, metric in zip(st.columns(2), pair, strict=True):
            with column:
                chart(charts.against_folds(scores, metric, prefix, data), f"CNN sweep {metric}")
    _show_table(run, scores, "sweep")


def _list_groups(groups: InputGroups) -> None:
    columns = groups.data.columns
    for box, (name, about) in zip(st.columns(4, border=True), GROUPS.items(), strict=True):
        titles = [columns[n].title or n for n in groups.members.get(name, [])]
        ranked = "From G1, G2 and G3, by random forest, CART and XGBoost inside each training fold."
        box.markdown(f"**{name}** · {about}")
        box.caption(ranked if name == "G4" else widgets.plain(", ".join(titles) or "None here."))
    st.caption(
        "The paper's combinations are G1, G1 + G2, G1 + G3, G1 + G2 + G3 and G4; the second and "
        "third are our reading of its text. Any that are the same for this table are run once."
    )


def _draw_groups(run: Run) -> None:
    groups = InputGroups.of(run.arguments["data"])
    scores, shares = _scores(run), run.result.importance
    left, right = st.columns(2)
    if shares is not None:
        with left:
            st.subheader("Importance", anchor=False)
            chart(charts.importance(shares.head(MAX_BARS), groups.data), "CNN importance")
            st.caption(f"Over the whole table, by mean share. The first {TOP} make up G4.")
    if len(scores):
        with right:
            st.subheader("Combinations compared", anchor=False)
            chart(charts.repeats(scores, "inputs", "Inputs", groups.data), "CNN combinations")
            st.caption("All meet the same folds. Picking the lowest score flatters it.")
        _show_table(run, scores, "combinations")
