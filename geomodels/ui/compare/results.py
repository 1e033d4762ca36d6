"""A comparison as it fills in."""

import pandas as pd
import streamlit as st

from geomodels.charts import comparison as charts
from geomodels.charts.printing.subjects import of_comparison
from geomodels.charts.report import report
from geomodels.charts.taylor import taylor
from geomodels.charts.validation import parity, residuals
from geomodels.datasets.dataset import Dataset
from geomodels.evaluation import comparison_tables, findings
from geomodels.evaluation.comparison import compare
from geomodels.evaluation.comparison_record import Comparison
from geomodels.evaluation.contestants import MODELS
from geomodels.evaluation.methods import methods
from geomodels.evaluation.rivals import MEAN
from geomodels.ui.common import run_panel, widgets
from geomodels.ui.common.chart import chart
from geomodels.ui.common.print_button import print_button
from geomodels.ui.compare import examined, use
from geomodels.ui.compare.form import KIND
from geomodels.workspace.jobs.runs import Run


def show_run() -> None:
    if run_panel.show(KIND, compare, _draw) is None:
        st.info(
            f"Press **Compare models**. {len(MODELS)} models, from the plain mean to XGBoost, "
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


def _draw(run: Run) -> None:
    found, data = run.result, run.arguments["data"]
    if not run.live and found.scores:
        _verdict(found, data)
    waiting = "Waiting…" if run.live else "Not run"
    if not found.scores:
        show_table(found, data, waiting)
        return
    later = "This run does not hold it. Resume it, or press **Compare models**."
    if run.live:
        later = f"This comes once {found.examined} has been scored and examined."
    drivers = f"What drives {widgets.plain(data.target.noun)}"
    widgets.tabs(
        "comparison",
        {
            "Ranking": lambda: _ranking(found, data, waiting),
            "Predictions and bands": lambda: _predictions(found, data),
            "Leakage": lambda: examined.leakage(found, data, later),
            drivers: lambda: examined.drivers(found, data, later),
            "More mixes?": lambda: examined.more_mixes(found, data, later),
            "Methods": lambda: _methods(found, data),
            "Use a model": lambda: use.show(run),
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
            print_button(lambda: of_comparison(found, data), "comparison")


def _ranking(found: Comparison, data: Dataset, waiting: str) -> None:
    show_table(found, data, waiting)
    left, right = st.columns(2, gap="large")
    with left:
        chart(charts.errors(found, data), "comparison errors")
        st.caption(findings.NOTES["errors"])
    if len(found.scores) > 1:
        with right:
            chart(charts.gaps(found, data), "gaps to the best")
            st.caption(findings.NOTES["gaps"])
    if found.training:
        with st.expander("Training beside held-out scores"):
            table = comparison_tables.training(found, data)
            shown = comparison_tables.as_written(table)
            widgets.table(shown, "training scores.csv", in_file=table, height="content")
            chart(charts.training(found, data), "training and held-out errors")
            st.caption(findings.NOTES["training"])
    with st.expander("Rank scores"):
        st.caption(findings.NOTES["ranks"])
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
    left, right = st.columns(2, gap="large")
    with left:
        chart(taylor(found, data), "taylor diagram")
        st.caption(findings.NOTES["taylor"])
    with right:
        _bands(found, data)


def _bands(found: Comparison, data: Dataset) -> None:
    st.caption(findings.NOTES["bands"])
    bands = comparison_tables.bands(found, data)
    _, coverage, width = bands.columns
    formats = {
        coverage: st.column_config.NumberColumn(format="%.1f"),
        width: st.column_config.NumberColumn(format=f"%{data.target.form()}"),
    }
    widgets.table(bands, "bands.csv", height="content", width="content", column_config=formats)


def _methods(found: Comparison, data: Dataset) -> None:
    st.code(methods(found, data), language=None, wrap_lines=True)
    if found.tuning:
        st.markdown("**Search spaces and chosen settings**")
        widgets.table(comparison_tables.tuning(found), "tuning.csv", height="content")
    with st.expander("Data, seeds and versions"):
        facts = comparison_tables.provenance(found, data).itertuples(index=False)
        lines = [f"- **{widgets.plain(item)}:** {widgets.plain(value)}" for item, value in facts]
        st.markdown("\n".join(lines))
