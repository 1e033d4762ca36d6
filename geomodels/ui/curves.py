"""The controls and charts of the Curves page."""

import contextlib
from typing import Any

import pandas as pd
import streamlit as st

from geomodels.charts.curves import curves_figure, surface_figure
from geomodels.columns.properties import STRENGTH
from geomodels.columns.schema import find
from geomodels.design.curves import response_curves, response_surface
from geomodels.design.slider_space import MixSpace, space_of
from geomodels.errors import InputError
from geomodels.models.base import Regressor
from geomodels.papers.figure_presets import VIEWS
from geomodels.ui.common import session
from geomodels.ui.common.chart import chart
from geomodels.ui.common.menus import column_labels
from geomodels.ui.common.sliders import show_held
from geomodels.ui.common.widgets import plain, plain_label

MAX_CURVES = 10
TABS = "curves-view"
_ONE_CURVE = "Nothing: one curve, with its band"
_KEY = "Dots were measured. Thick lines are close to tested mixes; dotted lines are guesses."


def show_paper_views() -> None:
    st.pills(
        "Figures of Al-Sodani et al. (2021)",
        list(VIEWS),
        key="paper-view",
        on_change=_open_paper_view,
        help="Opens the paper's mortars, unless your table has the same inputs.",
    )


def show_curves(me: session.Session, model: Regressor) -> None:
    space = space_of(model.data_)
    with st.container(horizontal=True):
        x = _pick(me, space, plain_label(f"{model.data_.target.label} against"), "x", space.numeric)
        others = [name for name in space.stops if name != x]
        by = _pick(me, space, "One curve for each", "by", [*others, None])
        levels = _pick_levels(me, space, by) if by else []
    _draw_curves(me, model, x, by if levels else None, levels)


def show_ages(me: session.Session, model: Regressor) -> None:
    space = space_of(model.data_)
    target, noun = model.data_.target, plain(model.data_.target.noun)
    if space.age is None and not target.changes_with_age:
        st.info(f"This model predicts {noun}, which does not change with age.")
        return
    if space.age is None:
        st.info(
            f"This model predicts {model.data_.say_age(noun)}. To see {noun} gain, use "
            "a model that has age as an input, from results at several ages."
        )
        return
    with st.container(horizontal=True):
        others = [name for name in space.stops if name != space.age]
        by = _pick(me, space, "One curve for each", "age-by", [None, *others])
        levels = _pick_levels(me, space, by) if by else []
    _draw_curves(me, model, space.age, by if levels else None, levels)


def show_surface(me: session.Session, model: Regressor) -> None:
    space = space_of(model.data_)
    if len(space.numeric) < 2:
        st.info("A surface needs two numeric inputs that vary.")
        return
    with st.container(horizontal=True, vertical_alignment="bottom"):
        x = _pick(me, space, "Across", "x", space.numeric)
        y = _pick(me, space, "Up", "y", [name for name in space.numeric if name != x])
        solid = st.toggle("In three dimensions")
    place, mix = _beside_held_mix(me, model, (x, y))
    with place:
        chart(
            surface_figure(space, mix, response_surface(model, mix, x, y), x, y, solid), "surface"
        )
        st.caption("Dots were measured. Grey regions are far from any tested mix: guesses.")


def _draw_curves(
    me: session.Session, model: Regressor, x: str, by: str | None, levels: list[Any]
) -> None:
    place, mix = _beside_held_mix(me, model, (x, by or x))
    curves = response_curves(model, mix, x, by, levels)
    with place:
        chart(curves_figure(space_of(model.data_), mix, curves, x, by, levels), "response curves")
        st.caption(_KEY)


def _beside_held_mix(
    me: session.Session, model: Regressor, varied: tuple[str, ...]
) -> tuple[Any, pd.DataFrame]:
    place, side = st.columns([5, 2], gap="medium")
    with side.container(height=540, border=False):
        st.markdown("**The rest held at**")
        return place, show_held(me, space_of(model.data_), varied)


def _pick(me: session.Session, space: MixSpace, label: str, key: str, names: list[Any]) -> Any:
    labels = column_labels(space.columns, [_ONE_CURVE])

    def named(name: str | None) -> str:
        return _ONE_CURVE if name is None else labels[name]

    slot = f"curves/{me.dataset_id}/{key}"
    return st.selectbox(
        label, names, format_func=named, key=slot, persist_state="session", width=250
    )


def _pick_levels(me: session.Session, space: MixSpace, by: str) -> list[Any]:
    numeric, slot = by in space.numeric, _levels_slot(me, by)
    usual = [f"{level:g}" if numeric else level for level in space.levels(by)]
    st.session_state.setdefault(slot, usual)
    picked = st.multiselect(
        "At these levels",
        list(dict.fromkeys([*usual, *(f"{s:g}" if numeric else s for s in space.stops[by])])),
        key=slot,
        accept_new_options=numeric,
        max_selections=MAX_CURVES,
        persist_state="session",
    )
    return sorted({_level(space, by, text) for text in picked}) if numeric else picked


def _level(space: MixSpace, name: str, text: str) -> float:
    low, high = space.limits(name)
    with contextlib.suppress(ValueError):
        if low <= (level := float(text.replace(",", "."))) <= high:
            return level
    raise InputError(f"A level must be a number from {low:g} to {high:g}, not {text}.")


def _levels_slot(me: session.Session, by: str) -> str:
    return f"curves/{me.dataset_id}/levels/{by}"


def _open_paper_view() -> None:
    view, me = VIEWS[st.session_state["paper-view"]], session.current()
    st.session_state["paper-view"] = None
    columns = me.data.columns
    names = {quantity: find(columns, quantity) for quantity in view.held if quantity != "age"}
    is_alike = all(names.values()) and columns[str(names["limestone"])].unit == "fraction"
    if not is_alike or me.data.target != STRENGTH:
        me.use_dataset("mortar")
    names = {quantity: find(me.data.columns, quantity) for quantity in view.held}
    held = {name: view.held[quantity] for quantity, name in names.items() if name}
    me.set_mix(held, me.translation)
    st.session_state[TABS] = "Curves"
    st.session_state[f"curves/{me.dataset_id}/x"] = names[view.x]
    st.session_state[f"curves/{me.dataset_id}/by"] = by = str(names[view.by])
    st.session_state[_levels_slot(me, by)] = [f"{level:g}" for level in view.levels]
