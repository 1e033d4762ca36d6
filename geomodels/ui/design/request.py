"""What the user asks of a design: the target, the other requirements and the limits."""

from typing import Any

import streamlit as st

from geomodels.columns.properties import STRENGTH, Property
from geomodels.datasets.dataset import Dataset
from geomodels.design.search.user_limits import design_age
from geomodels.ui.common.session import Session
from geomodels.ui.common.widgets import plain
from geomodels.ui.design.form import Form
from geomodels.ui.design.limits import ask_limits, ask_no_oven
from geomodels.ui.design.requirements import ask_requirements
from geomodels.ui.design.strength_target import (
    ask_about_class,
    ask_margin,
    ask_strength,
    usual_value,
)

_GOAL, _PERCENT = "co2", 90
_PROBABILITY = (
    "The chance that a trial of the mix reaches the {} and meets any other requirement, all at "
    "once, allowing for the model's uncertainty."
)


def ask(me: Session, data: Dataset, ages: list[float], *, has_goal: bool = True) -> dict[str, Any]:
    """Show the controls, and return them as arguments of `design`.

    Trials have no goal and no probability.
    """
    form, request, target = Form(me), dict[str, Any](), data.target
    with st.container(horizontal=True, vertical_alignment="bottom"):
        strength = ask_strength(form, data)
        request["age"] = _age(form, ages)
        request |= _goal(form, target) if has_goal else {}
        cold = ask_no_oven(form, data)
    is_class = isinstance(strength, str)
    with st.container():
        request["strength"] = ask_about_class(form, data, str(strength)) if is_class else strength
        request |= ask_requirements(form, data, ages)
    count = len(form.limited)
    label = "Limits, materials and production margin" + f" ({count} limited)" * bool(count)
    with st.expander(label, icon=":material/tune:", key="design-limits"):
        request |= ask_limits(form, data, cold)
        request["margin"] = 0.0 if is_class else ask_margin(form, target)
    return request


def untouched(data: Dataset, ages: list[float]) -> dict[str, Any]:
    """What `ask` returns until a control is changed."""
    return {
        "strength": usual_value(data),
        "age": design_age(ages, None),
        "objective": _GOAL,
        "probability": _PERCENT / 100,
        "require": [],
        "within_cast": True,
        "like": None,
        "limits": {},
        "levels": {},
        "margin": 0.0,
    }


def _goal(form: Form, target: Property) -> dict[str, Any]:
    most = "Strongest" if target == STRENGTH else plain(f"Most {target.noun}")
    goals = {"co2": "Least CO₂", "cost": "Least cost", "strength": most}
    about = plain(_PROBABILITY.format(target.noun))
    percent = st.number_input(
        "Probability, %", 50, 99, step=5, help=about, width=140, **form.field("p", _PERCENT)
    )
    objective = st.segmented_control(
        "Goal", goals, format_func=goals.__getitem__, required=True, **form.field("goal", _GOAL)
    )
    return {"objective": objective, "probability": percent / 100}


def _age(form: Form, ages: list[float]) -> float | None:
    usual = design_age(ages, None)
    return None if usual is None else form.age("age", ages, usual)
