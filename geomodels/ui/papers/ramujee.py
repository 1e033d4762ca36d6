"""The Papers page's second half: Ramujee et al.'s comparison of a CNN with seven models."""

from collections.abc import Callable

import pandas as pd
import streamlit as st

from geomodels import libraries
from geomodels.charts.comparison import radar
from geomodels.charts.printing.subjects import of_comparison
from geomodels.columns.properties import STRENGTH
from geomodels.datasets.dataset import Dataset
from geomodels.datasets.examples import example
from geomodels.errors import InputError
from geomodels.evaluation import comparison_tables, findings
from geomodels.evaluation.comparison import Comparison, check, compare
from geomodels.evaluation.contestants import by_name
from geomodels.evaluation.sweep import PAPER_EPOCHS
from geomodels.models.cnn.estimator import CNN
from geomodels.models.metrics import METRICS, metric_label, shown_metrics
from geomodels.papers import ramujee
from geomodels.papers.verdicts import CNN_LIMITS, cnn_finding
from geomodels.ui.common import run_panel, session, widgets
from geomodels.ui.common.chart import chart
from geomodels.ui.common.print_button import print_button
from geomodels.ui.compare import show_table
from geomodels.ui.papers.al_sodani import say_if_converted
from geomodels.ui.papers.whole_table import whole_table
from geomodels.workspace.jobs.runs import Run

KIND = f"{run_panel.ANY_DATASET}paper-cnn"
STAND_IN = "Class F stand-in"
PRINTED_ROW = "Printed, on the paper's own mixes"


def show() -> None:
    st.markdown(
        f"{ramujee.CITATION} finds that a one-dimensional CNN beats seven other models, on 162 "
        "geopolymer mixes and on Yeh's 1,030 Portland cement results. We run the same eight."
    )
    with st.container():
        if reason := libraries.missing("tensorflow"):
            st.info(reason, icon=":material/block:")
        else:
            _controls()
    with st.container():
        if run_panel.show(KIND, compare, _draw) is None:
            _scores(pd.DataFrame([ramujee.PRINTED], index=[PRINTED_ROW]))
    st.subheader("What cannot be matched, and why", anchor=False)
    st.markdown("\n".join(f"- {limit}" for limit in CNN_LIMITS))


def _controls() -> None:
    tables: dict[str, Callable[[], Dataset]] = {
        "Yeh's concrete": lambda: example("concrete"),
        STAND_IN: ramujee.stand_in,
        "The active dataset": lambda: session.current().whole_data,
    }
    with st.container(horizontal=True, vertical_alignment="bottom"):
        about = "The stand-in is downloaded from GitHub the first time that it is run."
        name = st.selectbox("Table", list(tables), help=about, width=200)
        by = st.selectbox(
            "Hold out", ["mix", "row"], format_func=findings.HELD_OUT.__getitem__, width=170
        )
        about = f"The paper's figures are for {ramujee.PRINTED_FOLDS} folds and 5,000 epochs."
        folds = st.selectbox("Folds", [5, 10, ramujee.PRINTED_FOLDS], help=about, width=110)
        epochs = st.selectbox("Epochs", PAPER_EPOCHS[::-1], format_func="{:,}".format, width=120)
        pressed = st.button("Run the comparison", type="primary", icon=":material/play_arrow:")
    if not pressed:
        return
    try:
        with st.spinner("Fetching the table…"):
            data = tables[name]()
        if data.target != STRENGTH:
            raise InputError(
                f"The paper is about compressive strength, not {data.target.noun}. "
                "Use the Compare page for it."
            )
        check(data, folds, by)
    except InputError as error:
        widgets.show_error(error)
        st.caption("Yeh's concrete is bundled. A table that you upload becomes the active dataset.")
        return
    held_out = findings.HELD_OUT[by].lower()
    source = STAND_IN if name == STAND_IN else data.name
    title = f"{data.say_age(source)}: {folds} folds of {held_out}, {epochs:,} epochs"
    models = ramujee.contestants(epochs)
    run_panel.start(KIND, title, compare, data=data, models=models, folds=folds, by=by)


def _draw(run: Run) -> None:
    found: Comparison = run.result
    data: Dataset = run.arguments["data"]
    if CNN.LABEL in found.scores:
        st.markdown(cnn_finding(found))
    if found.scores and not run.live:
        asked = by_name(run.arguments["models"])
        print_button(lambda: of_comparison(found, data, asked), "CNN paper")
    st.subheader("Comparison", anchor=False)
    show_table(found, data, "Waiting…" if run.live else "Not run")
    if found.scores:
        st.subheader("Score analysis", anchor=False)
        left, right = st.columns(2, gap="large")
        with left:
            whole_table(comparison_tables.ranks(found, data), "paper-rank-scores.csv", decimals=1)
            st.caption(findings.NOTES["ranks"])
        with right:
            chart(radar(found.rank_scores(), data), "paper-rank-scores")
    if CNN.LABEL in found.scores:
        st.subheader("The CNN, scored three ways", anchor=False)
        ours = ramujee.ways_of_scoring(found)
        _scores(pd.concat([ours, pd.DataFrame([ramujee.PRINTED], index=[PRINTED_ROW])]))
        st.caption("The printed row is for other data, so it is context and not a target.")


def _scores(rows: pd.DataFrame) -> None:
    labels = {key: metric_label(key, STRENGTH) for key in METRICS}
    shown = shown_metrics(rows, STRENGTH).rename(columns=labels)
    whole_table(shown.reset_index(names="The CNN's score"), decimals=3)
    say_if_converted()
