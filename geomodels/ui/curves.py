"""The controls and charts of the Curves page."""

from collections.abc import Sequence
from typing import Any

import pandas as pd
import plotly.graph_objects as go
import streamlit as st

from geomodels.charts.curves import curves_figure, surface_figure
from geomodels.charts.printing.subjects import of_model
from geomodels.columns.schema import find
from geomodels.design.curves import Curve, response_curves, response_surface
from geomodels.design.slider_space import MixSpace
from geomodels.models.base import Regressor
from geomodels.papers.figure_presets import VIEWS
from geomodels.ui import curve_choices as choices
from geomodels.ui.common import provisional_mark, session
from geomodels.ui.common.chart import chart
from geomodels.ui.common.print_button import print_button
from geomodels.ui.common.sliders import show_held
from geomodels.ui.common.terms import space_for
from geomodels.ui.common.widgets import plain
from geomodels.ui.curve_choices import ONE_CURVE, pick

TABS = "curves-view"
PAPERS_DATASET = "mortar"
_KEY = "Dots are test results. Thick lines are close to tested mixes; dotted lines are guesses."


def show_paper_views(me: session.Session) -> None:
    if me.dataset_id == PAPERS_DATASET:
        label = "Figures of Al-Sodani et al. (2021)"
        st.pills(label, list(VIEWS), key="paper-view", on_change=_open_paper_view, args=(me,))


def show_curves(me: session.Session, model: Regressor, space: MixSpace) -> None:
    with st.container(horizontal=True):
        against = plain(f"{model.data_.target.label} against")
        x = pick(me, space, against, "x", choices.across_first(space))
        others = [*(name for name in space.stops if name != x), ONE_CURVE]
        by = pick(me, space, "One curve for each", "by", choices.molarity_first(space, others))
        levels = choices.pick_levels(me, space, by) if by else []
    _draw_curves(me, model, space, x, by if levels else None, levels)


def show_ages(me: session.Session, model: Regressor, space: MixSpace) -> None:
    if space.age is None:
        noun = plain(model.data_.target.noun)
        st.info(
            f"This model predicts {model.data_.say_age(noun)}. To see {noun} gain, use "
            "a model that has age as an input, from results at several ages."
        )
        return
    with st.container(horizontal=True):
        others = [name for name in space.stops if name != space.age]
        by = pick(me, space, "One curve for each", "age-by", [ONE_CURVE, *others])
        levels = choices.pick_levels(me, space, by) if by else []
    _draw_curves(me, model, space, space.age, by if levels else None, levels)


def show_surface(me: session.Session, model: Regressor, space: MixSpace) -> None:
    if len(space.numeric) < 2:
        st.info("A surface needs two numeric inputs that vary.")
        return
    with st.container(horizontal=True, vertical_alignment="bottom"):
        x = pick(me, space, "Across", "x", choices.across_first(space))
        others = [name for name in space.numeric if name != x]
        y = pick(me, space, "Up", "y", choices.molarity_first(space, others))
        solid = st.toggle("In three dimensions")
    place, mix = _beside_held_mix(me, model, space, (x, y))
    surface = response_surface(model, space, mix, x, y)
    key = "Dots are test results. Grey regions are far from any tested mix: guesses."
    with place:
        figure, gaps = surface_figure(space, mix, surface, x, y, solid), _gaps(surface[1])
        chart(figure, "surface")
        st.caption(f"{key} {plain(gaps)}")
        if not solid:
            _offer_print(model, "Surface", figure, f"{key.replace('Grey', 'Hatched')} {gaps}")


def _draw_curves(
    me: session.Session,
    model: Regressor,
    space: MixSpace,
    x: str,
    by: str | None,
    levels: list[Any],
) -> None:
    place, mix = _beside_held_mix(me, model, space, (x, by or x))
    curves = response_curves(model, space, mix, x, by, levels)
    with place:
        figure, gaps = curves_figure(space, mix, curves, x, by, levels), _gaps(curves)
        chart(figure, "response curves")
        st.caption(f"{_KEY} {plain(gaps)}")
        _offer_print(model, "Curves", figure, f"{_KEY.replace('Dots', 'Symbols')} {gaps}")


def _offer_print(model: Regressor, name: str, figure: go.Figure, key: str) -> None:
    """Only once the model is final and its errors are known, since they go with the figure."""
    if provisional_mark.is_marked():
        return
    if model.validation_ is None or model.validation_.is_of_the_mean:
        return
    subject = f"{model.data_.target.full_name} as predicted by {model.LABEL}."
    held = "; ".join(
        f"{label}: {value:g}" if isinstance(value, float) else f"{label}: {value}"
        for label, value in figure.layout.meta["held"].items()
    )
    caption = f"{subject} {key.strip()}" + (f" The rest is held at {held}." if held else "")
    print_button(lambda: of_model(model, {name: (figure, caption)}), name.lower())


def _gaps(curves: Sequence[Curve]) -> str:
    reasons = dict.fromkeys(why for curve in curves for why in curve.why if why)
    words = " ".join(["Nothing is drawn where the mix could not be made.", *reasons])
    return words if reasons else ""


def _beside_held_mix(
    me: session.Session, model: Regressor, space: MixSpace, varied: tuple[str, ...]
) -> tuple[Any, pd.DataFrame]:
    """The mix is that of Predict, though a further property has fewer inputs and mixes."""
    whole = space_for(me, model)
    place, side = st.columns([5, 2], gap="medium")
    with side.container(height=540, border=False):
        st.markdown("**The rest held at**")
        return place, show_held(me, space, varied, whole.stored(whole.mix({})))


def _open_paper_view(me: session.Session) -> None:
    view = VIEWS[st.session_state["paper-view"]]
    st.session_state["paper-view"] = None
    names = {quantity: find(me.data.columns, quantity) for quantity in view.held}
    held = {name: view.held[quantity] for quantity, name in names.items() if name}
    me.set_mix(held, me.translation)
    me.choose("terms", "table", me.dataset_id)
    st.session_state[TABS] = "Curves"
    levels = {choices.levels_key(str(names[view.by])): list(map(float, view.levels))}
    me.change(choices.SAVED, {"x": names[view.x], "by": names[view.by], **levels})
