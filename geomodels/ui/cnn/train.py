"""Train a CNN and watch its folds."""

import hashlib

import pandas as pd
import streamlit as st

from geomodels.charts import cnn as charts
from geomodels.charts.printing.printout import Printout
from geomodels.charts.printing.subjects import of_model
from geomodels.charts.validation import parity
from geomodels.columns.counts import noun_for
from geomodels.columns.display_units import shown_in
from geomodels.datasets.dataset import Dataset
from geomodels.evaluation.input_groups import AS_GIVEN, InputGroups
from geomodels.models.cnn import tasks
from geomodels.models.cnn.ensemble import HEALTH
from geomodels.models.cnn.estimator import CNN
from geomodels.models.cnn.settings import LOSSES
from geomodels.models.metrics import METRICS, metric_headings, metric_label, shown_metrics
from geomodels.models.validation import Validation
from geomodels.ui.cnn import form
from geomodels.ui.common import run_panel, session, widgets
from geomodels.ui.common.chart import chart
from geomodels.ui.common.print_button import print_button
from geomodels.workspace.jobs.runs import Run

KIND = "cnn"
ROWS_FLATTER = (
    "Single rows were held out, so a mix can be in training at another age. These errors tend "
    "to be lower than a new mix would meet."
)


def show() -> None:
    me = session.current()
    with st.container(horizontal=True, vertical_alignment="bottom"):
        preset = form.preset(KIND)
        inputs, data = _inputs(me.data)
        by = form.held_out(KIND)
        folds = form.folds(KIND, data, by)
        clicked = st.button("Train", type="primary", icon=":material/play_arrow:")
    model = form.network(KIND, preset, data)
    if clicked and model:
        title = f"{form.title(model, data)}, {folds} {'row ' * (by == 'row')}folds"
        title += "" if inputs == AS_GIVEN else f", {inputs}"
        run_panel.start(KIND, title, tasks.train, model=model, data=data, folds=folds, by=by)
    run = run_panel.show(KIND, tasks.train, _draw, preload=[tasks.TRAINER])
    if run is None:
        st.caption("Press Train to watch the losses fall and the predictions close in.")
    if run and not run.live and run.update and run.update.model:
        _offer_keras(run.update.model, run.item.name)
    elif run is None and me.has_own_model and isinstance(active := me.model(), CNN):
        _offer_keras(active, me.model_name)


def _inputs(data: Dataset) -> tuple[str, Dataset]:
    """Only combinations of the table's own columns, which are what Predict has sliders for."""
    groups = InputGroups.of(data)
    own = [c for c in groups.distinct_combinations() if c in ("G1", "G1 + G2")]
    options = [AS_GIVEN, *(c for c in own if groups.width(c) < data.X.shape[1])]
    about = "G1 is the well-known factors, and G2 the materials' composition: see Input groups."
    name = form.kept(KIND).control(
        "inputs", AS_GIVEN, st.selectbox, "Inputs", options, among=options, help=about, width=150
    )
    return name, data if name == AS_GIVEN else data.with_inputs(groups.union(name))


def _draw(run: Run) -> None:
    report: tasks.Report = run.result
    data: Dataset = run.arguments["data"]
    _show_health(report)
    what = "mixes" if report.validation.by == "mix" else "rows"
    st.markdown(f"**{data.say_age('Error')} on held-out {what}, pooled over all folds**")
    widgets.show_metrics(report.validation)
    if report.validation.by == "row":
        st.warning(f"{ROWS_FLATTER} The model's band still comes from held-out mixes.")
    left, right = st.columns(2)
    with left:
        loss = LOSSES[run.arguments["model"].settings().loss]
        chart(charts.losses(report, loss, data), "CNN loss")
    with right:
        chart(parity(report.validation, CNN.LABEL, data), "CNN parity")
    if not run.live:
        _show_folds(report.validation, data)
    if run.state == "done" and run.update and (model := run.update.model):
        print_button(lambda: _printout(report, model), "CNN")


def _printout(report: tasks.Report, model: CNN) -> Printout:
    data, loss = model.data_, LOSSES[model.settings().loss]
    figures = {
        "Loss": (
            charts.losses(report, loss, data),
            "The CNN's loss in training and on the held-out fold. Thin lines are single folds, "
            "and thick lines their means.",
        ),
        "Folds": (
            charts.fold_bars(report.validation, "rmse", data),
            "The CNN's RMSE on each held-out fold, pooled over all folds, and as their mean.",
        ),
    }
    return of_model(model, figures, report.validation)


def _show_health(report: tasks.Report) -> None:
    if report.health != "sound":
        st.error(f"{HEALTH[report.health]} No model is kept from this run.")
    for state, verb in (("dead", "died"), ("diverged", "diverged")):
        folds = [str(n) for n, health in enumerate(report.fold_health, 1) if health == state]
        if folds:
            which = f"{noun_for(len(folds), 'fold')} {', '.join(folds)}"
            st.warning(f"The network {verb} in {which}. Those errors count in the score.")


def _show_folds(validation: Validation, data: Dataset) -> None:
    left, right = st.columns(2)
    with left:
        st.subheader("Fold by fold", anchor=False)
        metric = st.segmented_control(
            "Metric",
            list(METRICS),
            default="rmse",
            required=True,
            format_func=lambda key: widgets.plain(metric_label(key, data.target)),
            label_visibility="collapsed",
        )
        chart(charts.fold_bars(validation, metric, data), "CNN folds")
    with right:
        st.subheader(f"{data.obtained} and predicted", anchor=False)
        widgets.table(_predictions(validation, data), "CNN predictions.csv", height=370)
    summary = pd.DataFrame([validation.metrics, validation.fold_metrics.mean().to_dict()])
    summary.insert(0, "Score", ["Pooled (the headline)", "Mean of folds (as in the paper)"])
    summary = shown_metrics(summary, data.target).round(max(3, data.target.decimals + 2))
    widgets.table(summary.rename(columns=metric_headings(data)))
    st.caption(
        "A mean of folds tends to give a lower RMSE than pooling, most of all in small folds."
    )


def _predictions(validation: Validation, data: Dataset) -> pd.DataFrame:
    measured, predicted = map(data.target.shown, (validation.measured, validation.predictions))
    columns = {
        "Mix": validation.mix,
        "Fold": validation.fold + 1,
        data.heading(data.obtained): measured,
        data.heading("Predicted"): predicted,
        data.heading("Error"): predicted - measured,
    }
    return pd.DataFrame(columns).round(data.target.error_decimals)


def _offer_keras(model: CNN, name: str) -> None:
    """The file is built in a worker, as the web process never loads Keras."""
    ensemble, encoder = model.ensemble_, model.ensemble_.scaling.encoder
    digest = hashlib.sha256(b"".join(weights[-2].tobytes() for weights in ensemble.weights))
    kind = f"cnn-keras-{digest.hexdigest()[:12]}"
    st.subheader("Keras file", anchor=False)
    with shown_in("si"):  # as the file takes them, whatever the pages show
        labels = {name: column.label for name, column in model.data_.columns.items()}
    order = " ".join(
        f"{what}, in order: {'; '.join(labels[name] for name in names)}."
        for what, names in (("Numbers", encoder.medians), ("Categories", encoder.levels))
        if names
    )
    target = model.data_.target
    output = model.data_.say_age(target.noun) + (f", in {target.unit}" if target.unit else "")
    st.caption(widgets.plain(f"It takes raw inputs in SI units and returns {output}. {order}"))
    label, title = "Build the .keras file", f"Keras file of {name}"
    pressed = not run_panel.of(kind) and st.button(label, icon=":material/deployed_code:")
    if pressed and run_panel.start(kind, title, tasks.keras_file, ensemble=ensemble):
        st.rerun()
    file_name = f"{model.data_.say_age('cnn')}.keras"
    run_panel.show(
        kind,
        tasks.keras_file,
        lambda run: widgets.download("Download the .keras file", run.result.tobytes, file_name),
    )
