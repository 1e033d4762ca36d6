"""The sliders. The browser reads the prediction off each input's curve during a drag."""

import secrets
from collections.abc import Mapping, Sequence
from typing import Any

import pandas as pd
import streamlit as st

from geomodels.columns import display_units
from geomodels.design.input_words import as_text, shown_text
from geomodels.design.slider_controls import SECTIONS, controls
from geomodels.design.slider_space import MixSpace
from geomodels.models.base import Regressor
from geomodels.ui.common import session, share_link, turnstile, widgets
from geomodels.ui.common.components import mount
from geomodels.ui.common.menus import column_labels
from geomodels.ui.common.profile import Profile, following
from geomodels.ui.common.slider_moves import take_moves
from geomodels.ui.server.live_curves import View


def show_mixer(
    me: session.Session, space: MixSpace, models: Sequence[Regressor], absent: Mapping[str, str]
) -> pd.DataFrame:
    """Show the predictions and the sliders, with the first model's curves; give their mix.

    ``absent`` says why each of the other properties has no figure.
    """
    mix = latest_mix(me, space)
    profile = Profile(space, mix, models[0], models[1:])
    curves = profile.curves()
    inputs = [each | curves.get(each["name"], {}) for each in _inputs(space, mix, ())]
    view = st.session_state.setdefault("mixer/view", View(me.desk.owner, profile.answer))
    view.answer = profile.answer
    headline = profile.headline() | {"link": share_link.query(me, space, mix), "view": view.key}
    _mount(me, "mixer", space, mix, inputs, {}, absent=list(absent.items()), **headline)
    return mix


def show_held(
    me: session.Session, space: MixSpace, varied: Sequence[str], start: Mapping[str, Any]
) -> pd.DataFrame:
    """Show bare sliders for the inputs that are not ``varied``, and give their mix.

    Inputs that the user has never set are those of ``start``.
    """
    mix = latest_mix(me, space, "held", start)
    _mount(me, "held", space, mix, _inputs(space, mix, varied), start, following="")
    return mix


def latest_mix(
    me: session.Session,
    space: MixSpace,
    sliders: str = "mixer",
    start: Mapping[str, Any] | None = None,
) -> pd.DataFrame:
    """The mix on screen, with any change that the browser has sent and no callback has taken.

    A button's callback can come before that of the sliders, and a quick click can cut theirs short.
    """
    key = f"{sliders}/{me.dataset_id}"
    mix = space.mix({**(start or {}), **me.mix})
    change = st.session_state.get(key, {}).get("change")
    if not change or change["turn"] <= st.session_state.get(f"{key}/turn", 0):
        return mix
    with display_units.shown_in(change.get("units") or display_units.system()):
        mix, st.session_state[f"{key}/notes"] = take_moves(space, mix, change["values"])
    # With the inputs that follow from it: in a later revision they may have sliders too.
    me.set_mix(space.stored(mix), me.model_translation)
    st.session_state[f"{key}/turn"] = change["turn"]
    return space.mix(me.mix)


def warn_if_replaced(space: MixSpace, name: str, values: Mapping[str, Any]) -> None:
    """Say which of a saved mix's values the active model cannot take, and what it is shown with."""
    shown = space.stored(space.mix(values))
    replaced = [
        f"{space.phrase(header, value)} is shown as "
        + shown_text(space.columns[header], shown[header])
        for header, value in values.items()
        if header in shown and pd.notna(value)
        if header not in space.survey.rules.dependent and header not in space.survey.of_lots
        if as_text(value) != as_text(shown[header])
    ]
    if replaced:
        words = f"{name} lies outside what this model learned from: {'; '.join(replaced)}."
        st.warning(widgets.plain(words))


def _mount(
    me: session.Session,
    sliders: str,
    space: MixSpace,
    mix: pd.DataFrame,
    inputs: list[dict],
    start: Mapping[str, Any],
    **more: Any,
) -> None:
    key = f"{sliders}/{me.dataset_id}"
    data = {
        "inputs": inputs,
        "sections": SECTIONS,
        "following": following(space, mix),
        "notes": {
            name: why for name, why in st.session_state.get(f"{key}/notes", {}).items() if why
        },
        "units": display_units.system(),
        # A browser that reconnects to a new session counts its turns afresh.
        "session": st.session_state.setdefault("mixer/session", secrets.token_hex(4)),
        "turn": st.session_state.get(f"{key}/turn", 0),
    }

    @widgets.callback
    def take_change() -> None:
        turnstile.wave_through()
        latest_mix(me, space, sliders, start)

    mount("mixer", key, data | more, on_change_change=take_change)
    with st.container():  # always there, so that what follows keeps its place
        warn_if_replaced(space, "The mix that you set", me.mix)


def _inputs(space: MixSpace, mix: pd.DataFrame, leaving: Sequence[str]) -> list[dict[str, Any]]:
    every = controls(space, mix, column_labels(space.columns))
    return [control for control in every if control["name"] not in leaving]
