"""The Compare page: its settings, and a comparison as it fills in."""

from typing import Any

import pandas as pd
import streamlit as st

from geomodels.charts import comparison as charts
from geomodels.charts.report import report
from geomodels.charts.validation import parity, residuals
from geomodels.datasets.dataset import Dataset
from geomodels.errors import InputError
from geomodels.evaluation import comparison_tables, findings
from geomodels.evaluation.baselines import MEAN
from geomodels.evaluation.comparison import MODELS, OWN, Comparison, check, compare
from geomodels.ui.common import run_panel, session, widgets
from geomodels.ui.common.chart import chart
from geomodels.workspace.jobs.runs import Run

KIND = "compare"
MAX_FOLDS = 30


def show_controls(me: session.Session) -> None:
    """The button, with the settings folded beside it; or why this table cannot be compared."""
    try:
        check(me.data)
    except InputError as error:
        st.info(widgets.plain(error))
        st.button("Try it on the bundled mortars", on_click=me.use_dataset, args=["mortar"])
        st.stop()
    with st.container(horizontal=True):
        pressed = st.button("Compare models", type="primary", icon=":material/play_arrow:")
        with st.popover("Settings", icon=":material/tune:"):
            settings = _settings(me)
    if not pressed:
        return
    try:
        check(me.data, settings["folds"], settings["by"])
    except InputError as error:
        widgets.show_error(error)
        return
    held_out = findings.HELD_OUT[settings["by"]].lower()
    models = me.data.say_age(f"{len(settings['models'])} models")
    title = f"{models}, {settings['folds']} folds of {held_out}, seed {settings['seed']}"
    run_panel.start(KIND, title, compare, data=me.data, **settings)


def show_run() -> None:
    if run_panel.show(KIND, compare, _draw) is None:
        st.info(
            f"Press **Compare models**. {len(MODELS)} models, from the plain mean to the CNN, "
            "predict mixes that they never saw, all on the same folds. You get their errors, a "
            "verdict in words, figures, and a report to hand in. The quick models come first."
        )


def show_table(found: Comparison, data: Dataset, waiting: str) -> None:
    """Every model's metrics and intervals; those to come, and any that failed, are at the foot."""
    table = comparison_tables.summary(found, data)
    unscored = [name for name in found.settings if name not in found.scores]
    states = ["Failed" if name in found.remarks else waiting for name in unscored]
    table = pd.concat([table, pd.DataFrame({"Model": unscored, table.columns[1]: states})])
    widgets.table(table.fillna(""), height="content")
    st.caption(findings.NOTES["table"])
    for name, remark in found.remarks.items():
        st.warning(f"**{name}:** {widgets.plain(remark)}")


def _settings(me: session.Session) -> dict[str, Any]:
    others = [name for name in MODELS if name != MEAN]
    picked = st.pills("Models, besides the mean", others, selection_mode="multi", default=others)
    models = [MEAN, *(name for name in others if name in picked)]
    units = [by for by in ("mix", "row", "study") if by != "study" or me.data.study is not None]
    by = st.radio(
        "Hold out",
        units,
        format_func=findings.HELD_OUT.__getitem__,
        captions=[findings.MEANING[by] for by in units],
    )
    with st.container(horizontal=True):
        folds = st.number_input("Folds", 2, MAX_FOLDS, 5)
        seed = st.number_input("Seed", 0, 999_999, 0, help="Another seed deals other folds.")
    own_first = [name for name in OWN if name in models] + [n for n in models[::-1] if n not in OWN]
    examine = st.selectbox("Measure leakage and importance for", own_first)
    return {"models": models, "folds": folds, "by": by, "seed": seed, "examine": examine}


def _draw(run: Run) -> None:
    found, data = run.result, run.arguments["data"]
    if not run.live and found.scores:
        _verdict(found, data)
    waiting = "Waiting…" if run.live else "Not run"
    if not found.scores:
        show_table(found, data, waiting)
        return
    later = f"This comes once {found.examined} has been scored and examined."
    widgets.tabs(
        "comparison",
        {
            "Ranking": lambda: _ranking(found, data, waiting),
            "Predictions and bands": lambda: _predictions(found, data),
            "Leakage": lambda: _leakage(found, data, later),
            f"What drives {widgets.plain_label(data.target.noun)}": lambda: _importance(
                found, data, later
            ),
            "Methods": lambda: _methods(found, data),
        },
    )


def _verdict(found: Comparison, data: Dataset) -> None:
    headline, reasons = findings.verdict(found)
    with st.container(border=True):
        st.subheader(headline, anchor=False)
        st.markdown(widgets.plain(reasons))
        for sentence in findings.leakage_warnings(found):
            st.warning(widgets.plain(sentence))
        with st.container(horizontal=True):
            about = "One file with every figure. Open it in a browser; print it for a PDF."
            widgets.download(
                "Report (HTML)", lambda: report(found, data), "comparison.html", help=about
            )
            about = "Folds, predictions, seeds, versions, the data's hash and the methods."
            widgets.download(
                "Workbook (Excel)",
                lambda: comparison_tables.workbook(found, data),
                "comparison.xlsx",
                help=about,
            )


def _ranking(found: Comparison, data: Dataset, waiting: str) -> None:
    show_table(found, data, waiting)
    left, right = st.columns(2, gap="large")
    with left:
        chart(charts.errors(found, data), "comparison errors")
        st.caption(findings.NOTES["errors"])
    with right:
        chart(charts.radar(found.rank_scores(), data), "rank scores")
        st.caption(findings.NOTES["ranks"])
    with st.expander("Rank scores as a table"):
        widgets.table(
            comparison_tables.ranks(found, data),
            "rank scores.csv",
            height="content",
            width="content",
        )


def _predictions(found: Comparison, data: Dataset) -> None:
    name = st.selectbox("Model", found.ranking, key="comparison/model", width=280)
    score = found.scores[name]
    if not score.lead_over_mean().is_clear and name != MEAN:
        st.warning(f"{name} is {findings.against_mean(score).lower()}.")
    left, right = st.columns(2, gap="large")
    with left:
        chart(parity(score.validation, name, data), "comparison parity")
    with right:
        chart(residuals(score.validation, name, data), "comparison residuals")
    st.caption(findings.NOTES["bands"])
    bands = comparison_tables.bands(found, data)
    _, coverage, width = bands.columns
    formats = {
        coverage: st.column_config.NumberColumn(format="%.1f"),
        width: st.column_config.NumberColumn(format=f"%{data.target.form()}"),
    }
    widgets.table(bands, "bands.csv", height="content", width="content", column_config=formats)


def _leakage(found: Comparison, data: Dataset, later: str) -> None:
    if not found.leakage:
        st.info(later)
        return
    st.markdown(f"One model, **{found.examined}**. Its error depends on what it has not seen.")
    widgets.table(comparison_tables.leakage(found, data), "leakage.csv")
    chart(charts.leakage(found, data), "leakage")
    for sentence in findings.leakage_findings(found, data):
        st.markdown(widgets.plain(sentence))


def _importance(found: Comparison, data: Dataset, later: str) -> None:
    if found.importance is None or found.importance.empty:
        st.info(later if found.importance is None else "No input varies in this table.")
        return
    st.markdown(f"According to **{found.examined}**.")
    chart(charts.importance(found.importance, str(found.examined), data), "importance")
    st.caption(findings.NOTES["importance"])


def _methods(found: Comparison, data: Dataset) -> None:
    st.code(findings.methods(found, data), language=None, wrap_lines=True)
    with st.expander("Data, seeds and versions"):
        facts = comparison_tables.provenance(found, data).itertuples(index=False)
        lines = [f"- **{widgets.plain(item)}:** {widgets.plain(value)}" for item, value in facts]
        st.markdown("\n".join(lines))
