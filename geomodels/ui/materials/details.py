"""One lot in full: its name, its analysis and its other values."""

from dataclasses import replace

import streamlit as st

from geomodels.chemistry.activators import SILICATES
from geomodels.chemistry.materials import (
    BASES,
    OXIDES,
    PROPERTIES,
    kind_of,
    material_label,
    oxide_label,
)
from geomodels.chemistry.oxide_analysis import read_analysis
from geomodels.columns.counts import counted
from geomodels.errors import InputError
from geomodels.ui.common import widgets
from geomodels.ui.common.material_forms import per_mass
from geomodels.ui.common.menus import menu
from geomodels.ui.common.new_lot import OPEN
from geomodels.ui.common.session import Session
from geomodels.ui.common.typed_boxes import text_box
from geomodels.ui.common.widgets import plain
from geomodels.ui.materials import undo
from geomodels.ui.materials.shown import Shown, heading
from geomodels.workspace import lots
from geomodels.workspace.names import distinct
from geomodels.workspace.shelf import LONGEST_NAME, Shelf

_EXAMPLE = "SiO₂  55,2\nAl₂O₃  26,1\nCaO  4,0"


def show_details(me: Session, shelf: Shelf, uses: list[str]) -> None:
    names = {
        key: f"{lot.name} ({kind_of(lot.kind).label.lower()})" for key, lot in shelf.lots.items()
    }
    names |= {
        use: f"{material_label(use)} (usual values)" for use in uses if use not in shelf.current
    }
    # A use stays chosen once it has a lot, so that its boxes keep what is being typed in them.
    chosen = me.choice(OPEN)
    chosen = chosen if chosen in (*names, *shelf.current) else uses[0]
    shown, key = Shown.of(me, shelf, chosen), f"details/{chosen}"
    with st.container(horizontal=True, vertical_alignment="bottom"):
        menu(
            "Lot",
            distinct(names),
            shown.key or chosen,
            lambda other: me.choose(OPEN, other),
            "details",
            width=320,
        )
        _ask_name(shown, key)
        if lot_key := shown.key:
            words = f"{shown.lot.name} was removed. Trials and results are as they were."
            removal = (me, words, lambda now: now.without(lot_key))
            st.button(
                "Remove",
                icon=":material/delete:",
                type="tertiary",
                on_click=undo.change,
                args=removal,
            )
    if shown.lot.kind in SILICATES or kind_of(shown.lot.kind).family == "binder":
        paste, boxes = st.columns([1, 2])
        with paste:
            _ask_analysis(shown, key)
        with boxes:
            _oxide_boxes(shown, key)
    with st.container(horizontal=True):
        for name in (*PROPERTIES, "co2_basis", "price_basis"):
            if name.endswith("basis") and shown.has(name):
                _ask_basis(shown, name, key)
            elif shown.has(name) and name.upper() not in ("NA2O", "K2O", "SIO2"):
                shown.box(name, heading(name), key, width=140)


def _ask_name(shown: Shown, key: str) -> None:
    def rename(name: str) -> None:
        if not name:
            raise InputError("A lot needs a name.")
        desk = shown.me.desk
        lot_key = shown.key or lots.set_values(desk, shown.me.dataset_id, shown.use, {})
        lots.change(desk, lambda now: now.with_lot(lot_key, replace(now.lot(lot_key), name=name)))

    name = shown.lot.name if shown.key else ""
    options = {"max_chars": LONGEST_NAME, "placeholder": "Name your lot", "width": 260}
    text_box("Its name", f"{key}/name", name, rename, **options)


def _ask_analysis(shown: Shown, key: str) -> None:
    me, slot = shown.me, f"{key}/analysis"

    def keep() -> None:
        me.choose(slot, st.session_state[slot])

    def read() -> None:
        try:
            notes = _take_analysis(shown, st.session_state[slot])
        except InputError as error:
            st.session_state[f"{slot}/said"] = (widgets.show_error, f"Nothing was changed. {error}")
            return
        st.session_state[f"{slot}/said"] = (lambda words: st.success(plain(words)), notes)
        st.session_state[slot] = ""
        keep()

    st.session_state.setdefault(slot, me.choice(slot) or "")
    label = "Paste its XRF analysis, as a row or a column"
    st.text_area(label, key=slot, on_change=keep, placeholder=_EXAMPLE, max_chars=5000, height=130)
    st.button("Read the analysis", on_click=read)
    with st.container():
        if said := st.session_state.get(f"{slot}/said"):
            say, words = said
            say(words)


def _take_analysis(shown: Shown, text: str) -> str:
    """Put it in place of the lot's own, and say what was read."""
    oxides, notes = read_analysis(text)
    if silicate := SILICATES.get(shown.lot.kind):
        if absent := [f for f in silicate.oxides if not oxides.get(f)]:
            raise InputError(f"The analysis of this silicate has no {oxide_label(absent[0])}.")
        oxides, notes = {f: oxides[f] for f in silicate.oxides}, ["The rest is taken to be water."]
    values = dict.fromkeys(shown.lot.oxides) | oxides
    if shown.lot.oxides and (key := shown.key):
        words = f"The analysis of {shown.lot.name} was replaced."
        undo.change(shown.me, words, lambda now: now.with_values(key, values))
    else:
        shown.save(values)
    return " ".join(
        [f"Read {counted(len(oxides), 'value')}, {sum(oxides.values()):.4g}% in all.", *notes]
    )


def _oxide_boxes(shown: Shown, key: str) -> None:
    silicate = SILICATES.get(shown.lot.kind)
    formulas = silicate.oxides if silicate else dict.fromkeys([*OXIDES, *shown.lot.oxides])
    grid, refusals = st.container(horizontal=True), st.container()
    with grid:
        for formula in formulas:
            shown.box(formula, f"{oxide_label(formula)}, %", key, width=80, refusals=refusals)


def _ask_basis(shown: Shown, name: str, key: str) -> None:
    slot = f"{key}/{name}"
    st.session_state[slot] = shown.lot.values.get(name) or shown.usual.get(shown.use, name)
    st.selectbox(
        "Its CO₂ is" if name == "co2_basis" else "Its price is",
        BASES,
        format_func=per_mass,
        key=slot,
        on_change=widgets.callback(lambda: shown.save({name: st.session_state[slot]})),
        width=190,
    )
