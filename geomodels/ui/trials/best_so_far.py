"""The best trial by each round, for the target that the Design page has."""

import math
from collections.abc import Sequence

import streamlit as st

from geomodels.columns import display_units
from geomodels.columns.counts import say_days
from geomodels.columns.properties import STRENGTH
from geomodels.datasets.trial import Round, Series
from geomodels.design.specification.rows import say_range
from geomodels.errors import InputError
from geomodels.ui.common import widgets
from geomodels.ui.common.material_forms import recipe_of
from geomodels.ui.common.session import Session
from geomodels.ui.design.form import Form
from geomodels.ui.design.requirements import saved_rows
from geomodels.ui.design.strength_target import ask_about_class, ask_margin, ask_strength
from geomodels.ui.trials.papers import rows_of
from geomodels.workspace.trials.best import Best, Bounds, best_by_round
from geomodels.workspace.trials.standing import Standing


def show_best(me: Session, standing: Standing, rounds: Sequence[Round]) -> list[Best | None]:
    """Shows that of the last round, and gives that of each."""
    me, none = me.about(me.whole_data.target.key), list[Best | None]([None] * len(rounds))
    if me.data.target != STRENGTH:
        return none
    try:
        target = _ask_target(me, standing.series)
    except InputError as error:
        widgets.show_error(error)
        return none
    found = best_by_round(standing, rounds, target, _co2(me, standing))
    if best := found[-1]:
        wanted = "; ".join(_say_bounds(standing, bounds) for bounds in target)
        verdict = "Of the trials that met the target, it is the strongest"
        if not best.meets:
            verdict = "No trial has met the target yet, and this is the strongest"
        elif not math.isnan(best.co2):
            verdict = "Of the trials that met the target, it has the least CO₂"
        with st.container(border=True, gap="xsmall"):
            st.markdown(f"##### Best mix so far: {say_best(best)}")
            st.caption(widgets.plain(f"{verdict}. The target is Design's: {wanted}."))
    return found


def say_best(best: Best) -> str:
    words = f"{' and '.join(best.labels)}, {STRENGTH.say(best.strength)} at {best.age:g} d"
    if math.isnan(best.co2):
        return words
    return f"{words}, CO₂ {display_units.say(best.co2, 'kg/m³', '.0f')}"


def _ask_target(me: Session, series: Series) -> list[Bounds]:
    form, data = Form(me), me.data
    with st.container(horizontal=True, vertical_alignment="bottom"):
        strength = ask_strength(form, data)
        if isinstance(strength, str):
            least = ask_about_class(form, data, strength).target_mean(data).value
        else:
            least = strength + ask_margin(form, data.target)
    age = form.saved.get("age") or series.usual_age
    if len(data.ages) == 1 and not series.is_from_plan:
        age = data.ages[0]
    rows = [Bounds(*row) for row in saved_rows(form.saved) if row[0] in data.properties]
    return [Bounds(STRENGTH.key, least, None, age), *rows]


def _say_bounds(standing: Standing, bounds: Bounds) -> str:
    measured = standing.series.properties[bounds.property]
    when = f" at {say_days(bounds.age)}" if bounds.age else ""
    return f"{measured.noun} {say_range(measured, bounds.least, bounds.most)}{when}"


def _co2(me: Session, standing: Standing) -> dict[str, float]:
    """By today's factors, as Design counts it."""
    trials, recipe = standing.series.trials, recipe_of(me, me.whole_data)
    totals = [math.nan] * len(trials)
    if trials and not recipe.missing:
        totals = recipe.mixes(rows_of(me, standing, trials)).co2.total.tolist()
    return {trial.label: total for trial, total in zip(trials, totals, strict=True)}
