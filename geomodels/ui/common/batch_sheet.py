"""The batch sheet for one mix: its size, the page to print, and the workbook."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
import streamlit as st

from geomodels.chemistry.recipe import Recipe
from geomodels.columns.schema import find
from geomodels.datasets.dataset import Dataset
from geomodels.design.batch import MAX_LITRES, MOULDS, Size, usual_mould
from geomodels.design.curves import assess
from geomodels.design.sheet import Sheet
from geomodels.errors import InputError
from geomodels.ui.common import clicks, session, widgets
from geomodels.ui.common.material_forms import ask_for_missing, recipe_of, show_statements

_VOLUME = "A volume"


def show_batch(data: Dataset, mix: pd.DataFrame, title: str = "Trial mix") -> None:
    """``mix`` is one row with the columns of ``data.X``."""
    me = session.current()
    recipe = recipe_of(me, data)
    if recipe.missing:
        ask_for_missing(me, recipe, "batch")
        return
    controls = st.container(horizontal=True, vertical_alignment="bottom")
    if recipe.open_keys:
        assumed = f" ({len(recipe.assumed)} assumed)" * bool(recipe.assumed)
        with st.expander(f"What the table does not say{assumed}", key="batch-statements"):
            show_statements(me, recipe, "batch")
    try:
        with controls:
            size = _size(me, recipe, mix)
        sheet = Sheet.of(recipe, mix, size, title, _expectation(me, mix), data.target)
    except InputError as error:
        widgets.show_error(error)
        return
    if not me.model_reads_data:  # a printed sheet has no line above the page to say so
        caution = (
            f"This sheet follows revision {me.model_revision} of the table. Revision {me.revision} "
            "reads its columns differently: check every value before you cast."
        )
        sheet = replace(
            sheet, batch=replace(sheet.batch, cautions=[caution, *sheet.batch.cautions])
        )
    page = sheet.html()
    with controls:
        widgets.download("Workbook", sheet.xlsx, "batch sheet.xlsx")
        widgets.download("Page", page.encode, "batch sheet.html")
    st.iframe(page, alt="Batch sheet")


@st.dialog("Batch sheet", width="large", on_dismiss="rerun")
def open_batch(data: Dataset, mix: pd.DataFrame, title: str) -> None:
    clicks.guard("batch")
    show_batch(data, mix, title)


def _size(me: session.Session, recipe: Recipe, mix: pd.DataFrame) -> Size:
    name = find(recipe.columns, "specimen")
    specimen = mix[name].iloc[0] if name else recipe.stated.get("specimen")
    has_coarse = bool(np.any(recipe.mixes(mix).known.get("coarse_aggregate", 0)))
    saved: dict[str, Any] = {"mould": usual_mould(specimen, has_coarse)}
    saved |= me.choice("batch", me.dataset_id) or {}
    was, key = Size(**saved), f"batch/{me.dataset_id}"
    options = [*MOULDS, _VOLUME]
    mould = st.selectbox(
        "Batch for", options, options.index(was.mould or _VOLUME), key=f"{key}/mould", width=230
    )
    now = {"mould": None if mould == _VOLUME else mould}
    if mould == _VOLUME:
        amount = {
            "litres": st.number_input(
                "Volume, L", 0.1, MAX_LITRES / 2, was.litres, 5.0, "%g", f"{key}/litres", width=150
            )
        }
    else:
        amount = {
            "count": st.number_input("How many", 1, 5000, was.count, key=f"{key}/count", width=150)
        }
    waste = st.number_input("Waste, %", 0.0, 100.0, was.waste, 5.0, "%g", f"{key}/waste", width=150)
    saved |= now | amount | {"waste": waste}
    size = Size(**saved)
    if changes := dict(vars(size).items() - vars(was).items()):
        me.change("batch", changes)
    return size


def _expectation(me: session.Session, mix: pd.DataFrame) -> str:
    if (model := me.model_if_ready()) is None or not set(model.data_.X) <= set(mix):
        return ""
    found = assess(model, mix).iloc[0]
    target = model.data_.target
    mean = model.data_.say_age(f"Predicted mean {target.noun} {target.say(found.strength)}")
    band = f"{found.low:{target.form()}} to {target.say(found.high)}"
    words = f"{mean}; the model's 90% band is {band}."
    if me.model_revision != me.revision:
        words += f" It learned from revision {me.model_revision} of the table."
    return words + " That is a guess: no tested mix is near this one." * bool(found.far)
