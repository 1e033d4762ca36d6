"""Pinned mixes, and the buttons under the sliders.

A value that is typed just before a click arrives with it. So each callback looks up the mix or
the pin that it acts on, and is not handed those of the run before. Pins are saved in lasting terms,
so that they follow a corrected header or unit.
"""

from collections.abc import Sequence
from typing import Any

import pandas as pd
import streamlit as st

from geomodels.columns.properties import Property
from geomodels.columns.schema import Column
from geomodels.design.curves import assess
from geomodels.design.input_words import shown_text
from geomodels.design.shared_sliders import BAND, as_read_by, doubt_about, title_of
from geomodels.design.slider_space import MixSpace
from geomodels.errors import InputError
from geomodels.exports import csv_bytes
from geomodels.models.base import Regressor
from geomodels.ui.common import planning, predictor_file, widgets
from geomodels.ui.common.menus import column_labels, menu
from geomodels.ui.common.profile import tidied
from geomodels.ui.common.session import Session
from geomodels.ui.common.sliders import latest_mix, warn_if_replaced
from geomodels.workspace.names import unused

MAX_PINS = 12
_PICKED = "pin/picked"
Pins = dict[str, dict[str, Any]]


def show_actions(me: Session, space: MixSpace) -> None:
    arguments = (me, space)
    with st.container(horizontal=True):
        st.button("Pin this mix", icon=":material/keep:", on_click=_pin, args=arguments)
        st.button("Plan this trial", icon=planning.ICON, on_click=_plan, args=arguments)
        st.button(
            "Reset",
            icon=":material/restart_alt:",
            help="Back to the tested mix in the middle of the table",
            on_click=_set_sliders,
            args=(*arguments, {}),
        )
        predictor_file.show_button()


def show_pins(me: Session, space: MixSpace, models: Sequence[Regressor]) -> None:
    """Pinned mixes side by side, as ``models`` see them: the active one, then the others."""
    if not (pins := me.recall("pins", {})):
        return
    st.subheader("Pinned mixes", anchor=False)
    translation = me.model_translation
    shown = {name: translation.shown(saved) for name, saved in pins.items()}
    table = _side_by_side(space, models, shown)
    in_markdown = table.map(widgets.plain).rename(columns=widgets.plain)
    st.table(in_markdown, hide_index=True)  # its cells wrap, so that no pin is cut off
    widgets.download("CSV", lambda: csv_bytes(table), "pinned mixes.csv", type="tertiary")
    for pin, values in shown.items():
        warn_if_replaced(space, pin, values)
    if st.session_state.get(_PICKED) not in pins:
        _pick(next(iter(pins)))
    name = st.session_state[_PICKED]
    with st.container(horizontal=True, vertical_alignment="bottom"):
        menu("Pinned mix", {pin: pin for pin in pins}, name, _pick, "pins", width=200)
        st.button("Set the sliders to it", on_click=_open, args=(me, space))
        st.button("Unpin", on_click=_unpin, args=(me,))
        key = f"pin/name/{name}"
        st.text_input("Rename it", name, 40, key, on_change=_rename, args=(me, name), width=200)


def _side_by_side(space: MixSpace, models: Sequence[Regressor], pins: Pins) -> pd.DataFrame:
    mixes = pd.concat([space.mix(values) for values in pins.values()], ignore_index=True)
    results = _predicted(models[0], mixes)
    for model in models[1:]:
        results |= _other_property(model, space, mixes)
    labels = column_labels(space.columns, reserved=results)
    changed_first = sorted(space.stops, key=lambda name: mixes[name].nunique() == 1)
    inputs = {
        labels[name]: [_in_words(space.columns[name], value) for value in mixes[name]]
        for name in changed_first
    }
    return pd.DataFrame(results | inputs).set_axis(list(pins)).T.reset_index(names=" ")


def _in_words(column: Column, value: Any) -> str:
    return shown_text(column, tidied(column, value))


def _predicted(model: Regressor, mixes: pd.DataFrame) -> dict[str, list[str]]:
    found, target = assess(model, as_read_by(model, mixes)), model.data_.target
    return {
        model.data_.heading("Predicted"): [target.figure(value) for value in found.strength],
        target.with_unit(BAND): [_band(target, row) for row in found.itertuples()],
        "Near tested mixes": ["No: a guess" if far else "Yes" for far in found.far],
    }


def _other_property(model: Regressor, space: MixSpace, mixes: pd.DataFrame) -> dict[str, list[str]]:
    target, doubt = model.data_.target, doubt_about(model)
    cells = []
    for row in assess(model, as_read_by(model, mixes)).itertuples():
        caution = doubt or ("A guess" if row.far else "")
        figures = f"{target.figure(row.strength)} ({_band(target, row)})"
        cells.append(f"{figures}, {caution.lower()}" if caution else figures)
    return {f"{target.with_unit(title_of(model, space, mixes))} ({BAND})": cells}


def _band(target: Property, row: Any) -> str:
    return f"{target.figure(row.low)} to {target.figure(row.high)}"


def _pick(name: str) -> None:
    st.session_state[_PICKED] = name


@widgets.callback
def _set_sliders(me: Session, space: MixSpace, values: dict[str, Any]) -> None:
    latest_mix(me, space)  # or a change that came with the click would undo this
    me.choose("mix", values, me.dataset_id)


def _open(me: Session, space: MixSpace) -> None:
    if values := me.recall("pins", {}).get(st.session_state[_PICKED]):
        _set_sliders(me, space, values)


@widgets.callback
def _pin(me: Session, space: MixSpace) -> None:
    def with_it(pins: Pins) -> Pins:
        if len(pins) >= MAX_PINS:
            raise InputError(f"{MAX_PINS} mixes are pinned, which is the most. Unpin one first.")
        name = next(name for n in range(1, MAX_PINS + 1) if (name := f"Pin {n}") not in pins)
        return pins | {name: mix}

    mix = me.model_translation.lasting(space.stored(latest_mix(me, space)))
    me.update("pins", with_it, {})


@widgets.callback
def _plan(me: Session, space: MixSpace) -> None:
    planning.plan(me, latest_mix(me, space), "The sliders")


@widgets.callback
def _unpin(me: Session) -> None:
    picked = st.session_state[_PICKED]
    me.update("pins", lambda pins: {name: pins[name] for name in pins if name != picked}, {})


@widgets.callback
def _rename(me: Session, old: str) -> None:
    def renamed(pins: Pins) -> Pins:
        new = unused(typed, pins.keys() - {old})
        if st.session_state[_PICKED] == old:
            _pick(new)
        return {new if name == old else name: values for name, values in pins.items()}

    typed = st.session_state[f"pin/name/{old}"]
    if not typed.strip():
        raise InputError("Each pinned mix needs a name of its own.")
    me.update("pins", renamed, {})
