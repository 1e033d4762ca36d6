"""Closing the loop: which mixes to cast next, their results, and a table of candidates."""

from functools import lru_cache
from typing import Any

import pandas as pd
import streamlit as st

from geomodels.datasets.add_results import (
    MAX_MPA,
    MEASURED,
    add_results,
    read_results,
    results_form,
    trial_names,
)
from geomodels.datasets.dataset import Dataset
from geomodels.datasets.reader.api import read_candidates
from geomodels.design.curves import assess
from geomodels.design.next_trials import suggest_trials
from geomodels.design.predict_table import predict_table
from geomodels.exports import xlsx_bytes
from geomodels.models.base import StrengthRegressor
from geomodels.serialization import pack, unpack
from geomodels.ui.common import widgets
from geomodels.ui.common.batch_sheet import open_batch
from geomodels.ui.common.material_forms import materials_of
from geomodels.ui.common.menus import column_labels
from geomodels.ui.common.session import Session

_TYPES = ["xlsx", "xls", "ods", "csv", "tsv", "txt"]


def show_trials(
    me: Session, model: StrengthRegressor, data: Dataset, request: dict[str, Any]
) -> None:
    target = request["strength"] + request["margin"]
    st.caption(
        f"These mixes could fall either side of {target:.3g} MPa, so their results teach the model "
        "most. They keep to your limits, and may go further from tested mixes than proposals do."
    )
    asked = {name: request[name] for name in ("age", "limits", "like")}
    asked |= {"strength": target, "materials": materials_of(me)}
    with st.container(horizontal=True, vertical_alignment="bottom"):
        asked["count"] = st.number_input("How many trials", 1, 24, 4, width=150)
        has_oven = any(column.family == "curing" for column in data.columns.values())
        asked["one_oven"] = has_oven and st.toggle("Share one oven setting")
    with st.spinner("Choosing trials…"):
        trials = _suggest(model, data, pack(asked))
    if len(trials) < asked["count"]:
        st.info(f"Only {len(trials)} distinct, untested mixes lie within these limits.")
    if len(trials):
        _enter_results(me, model, data, trials, key=f"trials/{hash(pack(trials))}")
    _upload_results(me, data)


def show_candidates(me: Session, model: StrengthRegressor, data: Dataset) -> None:
    st.caption("Upload mixes with the same columns as your table. They need no strengths.")
    upload = st.file_uploader("Mixes to predict", _TYPES, key=f"candidates/{me.dataset_id}")
    if upload is not None:
        mixes = read_candidates(upload.getvalue(), data)
    elif len(data.untested):
        mixes = data.untested.set_axis([f"Untested {n + 1}" for n in range(len(data.untested))])
        st.caption("Until then, these are the rows of your table that have no strength.")
    else:
        example = data.X.drop_duplicates().head(3)
        widgets.download("A table to fill in", lambda: xlsx_bytes({"Mixes": example}), "mixes.xlsx")
        return
    _show_notes(mixes)
    table = predict_table(model, data, mixes, materials_of(me))
    widgets.download("Workbook", lambda: xlsx_bytes({"Predictions": table}), "predictions.xlsx")
    widgets.table(table, "predictions.csv", column_config=_labels(data))


@lru_cache(maxsize=32)
def _suggest(model: StrengthRegressor, data: Dataset, request: bytes) -> pd.DataFrame:
    return suggest_trials(model, data, **unpack(request))


def _enter_results(
    me: Session, model: StrengthRegressor, data: Dataset, trials: pd.DataFrame, key: str
) -> None:
    names = trial_names(data, len(trials))
    form = results_form(trials, names)
    bands = [f"{row.low:.1f} to {row.high:.1f}" for row in assess(model, trials).itertuples()]
    band = f"{model.data_.say_age('90% band')}, MPa"
    differing = sorted(trials, key=lambda name: trials[name].nunique() == 1)
    strength = st.column_config.NumberColumn(
        model.data_.say_age("Measured, MPa"),
        help="Type each result here",
        min_value=0.0,
        max_value=MAX_MPA,
        step=0.01,
    )
    filled = st.data_editor(
        form.assign(**{band: bands})[[form.columns[0], MEASURED, band, *differing]],
        hide_index=True,
        column_config=_labels(data) | {MEASURED: strength},
        disabled=[form.columns[0], band, *trials],
        placeholder="Type it here",
        key=key,
    )
    with st.container(horizontal=True):
        _add_button(me, data, filled, "typed")
        widgets.download("Sheet to fill in", lambda: xlsx_bytes({"Results": form}), "trials.xlsx")
        if name := st.menu_button("Batch sheet for", names, icon=":material/print:"):
            open_batch(me.data, trials.iloc[[names.index(name)]], name)


def _upload_results(me: Session, data: Dataset) -> None:
    label = "Or upload a filled-in sheet, or a batch sheet's workbook"
    if (upload := st.file_uploader(label, _TYPES, key=f"results/{me.dataset_id}")) is not None:
        form = read_results(upload.getvalue(), data)
        _show_notes(form)
        widgets.table(form[[MEASURED, *data.X]], column_config=_labels(data))
        _add_button(me, data, form, "uploaded")


def _add_button(me: Session, data: Dataset, form: pd.DataFrame, key: str) -> None:
    count = form[MEASURED].notna().sum()
    pressed = st.button(
        f"Add {count or 'the'} result{'s' * int(count != 1)} and retrain",
        f"add/{key}",
        "Saves a longer copy of the dataset, and switches to it",
        type="primary",
    )
    if pressed:
        _add(me, data, form)


@widgets.callback
def _add(me: Session, data: Dataset, form: pd.DataFrame) -> None:
    request, longer = me.choice("design", me.dataset_id), add_results(data, form)
    me.add_dataset(longer)
    me.choose("design", request, me.dataset_id)
    st.toast(f"The dataset now has {len(longer):,} results.")
    st.rerun()


def _labels(data: Dataset) -> dict[str, Any]:
    return dict(column_labels(data.columns))


def _show_notes(table: pd.DataFrame) -> None:
    if notes := table.attrs.get("notes"):
        with st.expander(f"How the file was read ({len(notes)})"):
            st.text("\n".join(notes))
