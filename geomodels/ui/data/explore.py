"""The views that explore a dataset."""

from collections.abc import Callable

import numpy as np
import pandas as pd
import plotly.graph_objects as go
import streamlit as st

from geomodels.charts import explore
from geomodels.charts.validation import MAX_POINTS
from geomodels.columns.counts import say_days
from geomodels.datasets import statistics
from geomodels.datasets.dataset import Dataset
from geomodels.ui.common import session, widgets
from geomodels.ui.common.chart import chart
from geomodels.ui.common.widgets import plain

_PER_PAGE = 9
_MOST_CORRELATED = 45


def show_statistics(me: session.Session) -> None:
    data = _at_chosen_age(me)
    table = statistics.statistics(data).round(3).rename_axis("Variable").reset_index()
    widgets.table(table, "statistics.csv", height=min(len(table), 20) * 35 + 38)
    st.caption(
        "Derived rows are worked out from your columns. SD is that of a sample, kurtosis is the "
        "excess over a normal distribution's, and r is Pearson's correlation."
    )
    for name, sources in statistics.dependencies(me.data).items():
        st.caption(
            plain(f"{name} follows from {', '.join(sources)}; sliders keep them consistent.")
        )


def show_distributions(me: session.Session) -> None:
    table = statistics.variables(_at_chosen_age(me))
    _show_grid("histogram", _plotted(table), lambda name: explore.histogram(table[name]))
    st.caption(
        "Bars count results; the line is a kernel density estimate. Constants are not drawn."
    )


def show_correlations(me: session.Session) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        data = _at_chosen_age(me)
        method = st.segmented_control(
            "Correlation",
            ["Pearson", "Spearman"],
            default="Pearson",
            required=True,
            help="Pearson measures a straight-line trend; Spearman any steady rise or fall.",
        )
    numbers = statistics.varying(statistics.variables(data))
    if numbers.shape[1] > _MOST_CORRELATED:
        noun = plain(data.target.noun)
        st.caption(f"The {_MOST_CORRELATED} variables that correlate most with {noun}.")
        closest = numbers.corrwith(data.y).abs().nlargest(_MOST_CORRELATED)
        numbers = numbers[closest.index]
    chart(explore.heatmap(numbers.corr(str(method).lower()), str(method)), "correlations")


def show_trends(me: session.Session) -> None:
    data = _at_chosen_age(me)
    table, outliers = statistics.variables(data), statistics.outliers(data)
    result, noun = data.heading(), plain(data.target.noun)

    def draw(name: str) -> go.Figure:
        rows = outliers.index[outliers["Variable"].isin([name, result])]
        flagged = np.isin(np.arange(len(data)), rows)
        return explore.against(table[name], data, flagged)

    _show_grid(data.target.key, [name for name in _plotted(table) if name != result], draw)
    thinned = f" At most {MAX_POINTS:,} of the others are drawn." if len(data) > MAX_POINTS else ""
    st.caption(f"Orange diamonds are outliers, in {noun} or in the variable.{thinned}")


def show_outliers(me: session.Session) -> None:
    data = _at_chosen_age(me)
    outliers = statistics.outliers(data)
    st.caption(
        f"Values more than {statistics.FENCE:g} interquartile ranges beyond the quartiles. "
        "They stay in the data: check them against your records, and correct any slip under Cells."
    )
    if outliers.empty:
        st.success("No value stands out.", icon=":material/check:")
    else:
        widgets.table(outliers.round(3), "outliers.csv")


def _at_chosen_age(me: session.Session) -> Dataset:
    data = me.data
    if len(data.ages) < 2:
        return data
    options = {"All ages": None} | {say_days(age): age for age in data.ages}
    key = f"explore/{me.dataset_id}/{me.property_key}"
    age = options[st.selectbox("Age", list(options), key=key, width=160)]
    return data if age is None else data.at_age(age)


def _plotted(table: pd.DataFrame) -> list[str]:
    moving = statistics.varying(table)
    return [n for n in table if n in moving or (table[n].dtype != float and table[n].nunique() > 1)]


def _show_grid(kind: str, names: list[str], draw: Callable[[str], go.Figure]) -> None:
    """Small charts, three abreast and a page at a time."""
    pages = {}
    for at in range(0, len(names), _PER_PAGE):
        first, last = at + 1, min(at + _PER_PAGE, len(names))
        pages[str(first) if first == last else f"{first}–{last}"] = names[at:last]
    if len(pages) > 1:
        page = st.segmented_control(
            "Variables", list(pages), default=next(iter(pages)), required=True
        )
        names = pages[str(page)]
    for start in range(0, len(names), 3):
        for at, (column, name) in enumerate(zip(st.columns(3), names[start:], strict=False)):
            with column:
                chart(draw(name), f"{kind}-{start + at + 1}")
