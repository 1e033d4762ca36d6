"""What the active table holds: its counts, and its results row by row."""

from functools import lru_cache

import pandas as pd
import streamlit as st

from geomodels.columns.counts import noun_for
from geomodels.columns.display_units import system
from geomodels.columns.shown_tables import columns_for_file, for_file
from geomodels.datasets.as_rows import main_property
from geomodels.datasets.dataset import Dataset
from geomodels.datasets.template import as_shown_table
from geomodels.exports import csv_bytes
from geomodels.ui.common import session, widgets
from geomodels.ui.common.row_parts import choose_part
from geomodels.ui.common.widgets import plain


def show_overview(me: session.Session) -> None:
    data = me.data
    counts = {"result": len(data), "mix": data.mix.nunique(), "input": data.X.shape[1]}
    facts = [f"**{count:,}** {noun_for(count, noun)}" for noun, count in counts.items()]
    if data.study is not None and data.study.nunique() > 1:
        facts.append(f"**{data.study.nunique()}** studies")
    least, most = map(data.target.figure, (data.y.min(), data.y.max()))
    span = least if least == most else f"{least}–{most}"
    facts.append(f"**{span}** {plain(data.target.shown_unit)}")
    if data.ages:
        ends = dict.fromkeys(f"{age:.3g}" for age in (data.ages[0], data.ages[-1]))
        facts.append(f"at **{'–'.join(ends)}** days")
    elif data.target.changes_with_age:
        facts.append("**no age** stated")
    if len(data.untested):
        facts.append(f"**{len(data.untested):,}** more without a {plain(data.target.noun)}")
    with st.container(horizontal=True, vertical_alignment="center", border=True):
        with st.container(gap=None):
            st.subheader(plain(data.name), anchor=False)
            st.markdown(" · ".join(facts))
            if others := [f"{p.target.noun} ({len(p):,})" for p in data.further.values()]:
                st.caption(plain(f"Also {data.obtained.lower()}: {', '.join(others)}"))
        st.page_link("pages/predict.py", label="Predict with it", icon=":material/arrow_forward:")
    if data.credit:
        st.caption(plain(f"Source: {data.credit}"))


def show_results(me: session.Session) -> None:
    """Every property side by side, whichever is chosen."""
    data = main_property(me.whole_data)
    written = (data.columns | columns_for_file(data.X, data.columns)).values()
    labels = {column.name: column.label for column in written if column.unit == column.shown_unit}
    table = _flagged(me.whole_data, system())
    part = choose_part(range(1, len(table) + 1), table.shape[1], f"data/rows/{me.dataset_id}")
    widgets.table(table.iloc[part], f"{data.name}.csv", in_file=table, column_config=labels)
    if len(data.untested):
        st.markdown(f"**Mixes with no {plain(data.target.noun)} yet: {len(data.untested):,}**")
        _show_untested(data, f"data/rows/untested/{me.dataset_id}")
        st.page_link("pages/design.py", label="Rank them on Design", icon=":material/science:")


@lru_cache(maxsize=2)
def _flagged(whole: Dataset, _units: str) -> pd.DataFrame:
    """Kept, since each choice of rows is a run."""
    data = main_property(whole)
    table = as_shown_table(data)
    zero = (data.y == 0).map({True: f"Zero {data.target.noun}", False: ""})
    flags = zero.mask(data.duplicated(), "Duplicate").reindex(table.index, fill_value="")
    if flags.any():
        table.insert(1, "Flag" if "Flag" not in table else "Flag′", flags)
    return table


def _show_untested(data: Dataset, key: str) -> None:
    mixes, columns = data.untested, data.columns
    part = choose_part(range(1, len(mixes) + 1), mixes.shape[1], key)
    widgets.mixes_table(mixes.iloc[part], columns)
    name = "untested mixes.csv"
    widgets.download("CSV", lambda: csv_bytes(for_file(mixes, columns)), name, type="tertiary")
