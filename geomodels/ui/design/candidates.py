"""Predictions for a whole table of mixes."""

import pandas as pd
import streamlit as st

from geomodels.columns.shown_tables import for_file
from geomodels.datasets.dataset import Dataset
from geomodels.datasets.reader.api import read_candidates
from geomodels.datasets.reader.size_limits import MAX_BYTES
from geomodels.design.predict_table import predict_table
from geomodels.exports import xlsx_bytes
from geomodels.models.base import Regressor
from geomodels.ui.common import widgets
from geomodels.ui.common.material_forms import materials_of
from geomodels.ui.common.menus import column_labels
from geomodels.ui.common.session import Session
from geomodels.ui.design.needed_models import other_models

FILE_TYPES = ["xlsx", "xls", "ods", "csv", "tsv", "txt"]


def show_candidates(me: Session, model: Regressor, data: Dataset) -> None:
    st.caption("Upload mixes with the same columns as your table. They need no results.")
    upload = st.file_uploader(
        "Mixes to predict",
        FILE_TYPES,
        key=f"candidates/{me.dataset_id}",
        max_upload_size=MAX_BYTES // 2**20,
    )
    if upload is not None:
        mixes = read_candidates(upload.getvalue(), data)
    elif len(data.untested):
        mixes = data.untested.set_axis([f"Untested {n + 1}" for n in range(len(data.untested))])
        st.caption("Until then, these are the rows of your table that have no result.")
    else:
        example = for_file(data.X.drop_duplicates().head(3), data.columns)
        widgets.download("A table to fill in", lambda: xlsx_bytes({"Mixes": example}), "mixes.xlsx")
        return
    show_notes(mixes)
    table = predict_table(model, data, mixes, materials_of(me), other_models(me, data))
    widgets.download("Workbook", lambda: xlsx_bytes({"Predictions": table}), "predictions.xlsx")
    widgets.table(table, "predictions.csv", column_config=dict(column_labels(data.columns)))


def show_notes(table: pd.DataFrame) -> None:
    if notes := table.attrs.get("notes"):
        with st.expander(f"How the file was read ({len(notes)})"):
            st.text("\n".join(notes))
