"""The batch sheet for one mix: its size, the page to print, and the workbook."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
import streamlit as st

from geomodels.chemistry.recipe import Recipe
from geomodels.columns import display_units
from geomodels.columns.schema import find
from geomodels.datasets import simulated
from geomodels.datasets.dataset import Dataset
from geomodels.design.curves import assess
from geomodels.design.moulds import (
    MAX_LITRES,
    SLUMP_CONE,
    Size,
    mould_label,
    moulds_on_offer,
    usual_mould,
)
from geomodels.design.sheet import Sheet
from geomodels.errors import InputError
from geomodels.ui.common import clicks, provisional_mark, session, widgets
from geomodels.ui.common.lots_line import sheet_cautions
from geomodels.ui.common.material_forms import ask_for_missing, recipe_of, show_statements
from geomodels.ui.common.new_lab import for_own_materials
from geomodels.ui.common.typed_boxes import number_box

_VOLUME = "A volume"
Moulds = tuple[tuple[str, int], ...]


def show_batch(data: Dataset, mix: pd.DataFrame, title: str = "Trial mix") -> None:
    """``mix`` is one row with the columns of ``data.X``."""
    me = session.current()
    if data.target.key in me.whole_data.properties:
        me = me.about(data.target.key)  # the sheet's own property, whichever is switched to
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
    cautions = sheet_cautions(me, data, mix)
    if data.is_simulated:
        sheet = replace(sheet, title=simulated.named(title))
        cautions = [f"{simulated.CREDIT} Do not cast from this sheet.", *cautions]
    if provisional_mark.is_marked():
        cautions.append(provisional_mark.ON_A_SHEET)
    if not me.model_reads_data:  # a printed sheet has no line above the page to say so
        cautions.append(
            f"This sheet follows revision {me.model_revision} of the table. Revision {me.revision} "
            "reads its columns differently: check every value before you cast."
        )
    batch = replace(sheet.batch, cautions=[*cautions, *sheet.batch.cautions])
    others = tuple(held for key, held in me.whole_data.properties.items() if key != data.target.key)
    show_sheet(replace(sheet, batch=batch, also_measured=others), controls)


def show_sheet(sheet: Sheet, controls: Any) -> None:
    """The page, with its downloads in the container of its ``controls``."""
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
    return ask_size(me, usual_mould(specimen, has_coarse), "batch")


def ask_size(me: session.Session, mould: str | None, saved_as: str) -> Size:
    """What a batch fills: the usual ``mould``, until its user says otherwise."""
    saved = vars(Size(mould)) | (me.choice(saved_as, me.dataset_id) or {})
    slot = f"{saved_as}/{me.dataset_id}"

    def field(name: str, shown: Any, stored: Callable[[Any], Any] = lambda v: v) -> dict[str, Any]:
        """Saved by a callback, which runs even when the next click is on another page."""
        key = f"{slot}/{name}/{display_units.system()}"
        st.session_state[key] = shown
        return {
            "key": key,
            "on_change": lambda: me.change(saved_as, {name: stored(st.session_state[key])}),
        }

    st.selectbox(
        "Batch for",
        [*moulds_on_offer(), _VOLUME],
        format_func=lambda mould: mould if mould == _VOLUME else mould_label(mould),
        width=260,
        **field("mould", saved["mould"] or _VOLUME, lambda m: None if m == _VOLUME else m),
    )
    if saved["mould"]:
        st.number_input("How many", 1, 5000, width=150, **field("count", saved["count"]))
    else:
        number_box(
            f"Volume, {display_units.unit('L')}",
            f"{slot}/litres",
            saved["litres"],
            lambda litres: me.change(saved_as, {"litres": litres or Size(mould).litres}),
            "L",
            limits=(0.01, MAX_LITRES / 2),
            width=150,
        )
    ask_waste(slot, saved["waste"], lambda waste: me.change(saved_as, {"waste": waste}))
    saved["also"] = ask_more_moulds(
        slot,
        saved["also"],
        lambda also: me.change(saved_as, {"also": also}),
    )
    return Size(**saved)


def ask_waste(key: str, waste: float, save: Callable[[float], None]) -> None:
    """A blank is no waste."""
    number_box(
        "Waste, %", f"{key}/waste", waste, lambda new: save(new or 0.0), limits=(0, 100), width=140
    )


def ask_more_moulds(key: str, also: Moulds, save: Callable[[Moulds], None]) -> Moulds:
    """What a batch fills besides its main mould: other moulds, and a slump cone."""
    counts, slot = dict(also), f"{key}/also"

    def save_kinds() -> None:
        save(tuple((mould, counts.get(mould, 1)) for mould in st.session_state[slot]))

    def save_count(mould: str) -> None:
        save(tuple((counts | {mould: st.session_state[f"{slot}/{mould}"]}).items()))

    st.session_state[slot] = list(counts)
    st.multiselect(
        "Also fill",
        [SLUMP_CONE, *moulds_on_offer()],
        format_func=mould_label,
        key=slot,
        on_change=save_kinds,
        placeholder="Nothing else",
        select_all=False,
        width=260,
    )
    for mould, count in counts.items():
        st.session_state[f"{slot}/{mould}"] = count
        st.number_input(
            f"{mould_label(mould)}s",
            1,
            5000,
            key=f"{slot}/{mould}",
            on_change=save_count,
            args=(mould,),
            width=190,
        )
    return also


def _expectation(me: session.Session, mix: pd.DataFrame) -> str:
    if (model := me.model_if_ready()) is None or not set(model.data_.X) <= set(mix):
        return ""
    promising = for_own_materials(me, model)
    found = assess(promising, mix).iloc[0]
    target = model.data_.target
    mean = model.data_.say_age(f"Predicted mean {target.noun} {target.say(found.strength)}")
    band = f"{target.figure(found.low)} to {target.say(found.high)}"
    whose = "" if promising is model else " for another lab's materials"
    words = f"{mean}; the model's 90% band{whose} is {band}."
    if me.model_revision != me.revision:
        words += f" It learned from revision {me.model_revision} of the table."
    return words + " That is a guess: no tested mix is near this one." * bool(found.far)
