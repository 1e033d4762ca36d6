"""What the user asks of a design: the target, the limits and the margin."""

from functools import lru_cache
from typing import Any

import numpy as np
import streamlit as st
from pandas.api.types import is_numeric_dtype

from geomodels.datasets.dataset import Dataset
from geomodels.design.search.cure_choices import no_oven
from geomodels.design.search.held_materials import descriptors, stocks
from geomodels.design.search.user_limits import Limits, design_age, nearest_age
from geomodels.ui.common.menus import column_labels
from geomodels.ui.common.session import Session
from geomodels.ui.common.widgets import plain

GOALS = {"co2": "Least CO₂", "cost": "Least cost", "strength": "Strongest"}
_PROBABILITY = (
    "The chance that a trial of the mix reaches the strength, allowing for the model's uncertainty."
)
_no_oven = lru_cache(maxsize=32)(no_oven)


class _Form:
    """Widgets whose values last through page changes and restarts, for each dataset."""

    def __init__(self, me: Session) -> None:
        self.me, self.saved = me, me.choice("design", me.dataset_id) or {}

    def field(self, name: str, default: Any, valid: Any = None) -> dict[str, Any]:
        """A widget's arguments. A saved value that is not among the ``valid`` is dropped."""
        key, value = f"design/{self.me.dataset_id}/{name}", self.saved.get(name, default)
        st.session_state[key] = value if valid is None or value in valid else default
        return {"key": key, "on_change": lambda: revise(self.me, **{name: st.session_state[key]})}


def revise(me: Session, **changes: Any) -> None:
    me.choose("design", (me.choice("design", me.dataset_id) or {}) | changes, me.dataset_id)


def ask(me: Session, data: Dataset, ages: list[float]) -> dict[str, Any]:
    """Show the controls, and return them as arguments of `design`."""
    form, request = _Form(me), dict[str, Any]()
    with st.container(horizontal=True, vertical_alignment="bottom"):
        usual = form.field("strength", _usual_strength(data))
        request["strength"] = st.number_input(
            "Strength, MPa", 0.0, 300.0, step=1.0, format="%g", width=150, **usual
        )
        request["age"] = _age(form, ages)
        percent = st.number_input(
            "Probability, %", 50, 99, step=5, help=_PROBABILITY, width=150, **form.field("p", 90)
        )
        request["objective"] = st.segmented_control(
            "Goal", GOALS, format_func=GOALS.__getitem__, required=True, **form.field("goal", "co2")
        )
        cold = _no_oven(data)
        if cold and not st.toggle("No oven", **form.field("cold", False)):
            cold = {}
    count = len(form.saved.get("limited", []))
    label = "Limits, materials and production margin" + f" ({count} limited)" * bool(count)
    with st.expander(label, icon=":material/tune:", key="design-limits"):
        request["like"] = _stock(form, data)
        limits = _limits(form, data)
        request["margin"] = _margin(form)
    for name, (_, room) in cold.items():
        least, most = limits.get(name, (None, None))
        limits[name] = (least, room if most is None else min(most, room))
    Limits.read(data, limits)
    return request | {"probability": percent / 100, "limits": limits}


def _usual_strength(data: Dataset) -> float:
    """A round strength in the middle of those tested near 28 days."""
    return float(max(1, 5 * np.floor(nearest_age(data, None).y.median() / 5)))


def _age(form: _Form, ages: list[float]) -> float | None:
    if not ages:
        return None
    saved = form.saved.get("age", np.nan)
    field = form.field("age", design_age(ages, None), [saved] * (ages[0] <= saved <= ages[-1]))
    least, most, is_fixed = float(ages[0]), float(ages[-1]), len(ages) == 1
    return st.number_input(
        "At age, days", least, most, step=1.0, format="%g", width=150, disabled=is_fixed, **field
    )


def _stock(form: _Form, data: Dataset) -> str | None:
    found = stocks(data).head(200)
    if len(found) < 2:
        return None
    names = {
        str(row.mix): f"Those of mix {row.mix} ({row.mixes} tested)" for row in found.itertuples()
    }
    if (saved := form.saved.get("like")) in set(data.mix.astype(str)):
        names.setdefault(str(saved), f"Those of mix {saved}")
    return st.selectbox(
        "Materials and specimen",
        names,
        None,
        names.__getitem__,
        placeholder="The most tested",
        help="Oxides and other properties of your materials are held, and never optimised. To "
        "give values of your own, lock them below.",
        width=400,
        **form.field("like", None, names),
    )


def _limits(form: _Form, data: Dataset) -> dict[str, Any]:
    labels = column_labels({name: c for name, c in data.columns.items() if c.family != "age"})
    chosen = st.multiselect(
        "Lock or limit inputs",
        labels,
        format_func=labels.__getitem__,
        placeholder="Choose inputs, such as the molarity",
        **form.field("limited", []),
    )
    limits, held = dict[str, Any](), descriptors(data)
    for name in chosen:
        tested, label = data.X[name].dropna(), plain(labels[name])
        with st.container(horizontal=True, vertical_alignment="bottom"):
            if not is_numeric_dtype(tested):
                levels = tested.value_counts().index.tolist()
                limits[name] = st.selectbox(
                    label, levels, width=300, **form.field(f"is/{name}", levels[0])
                )
            elif name in held:
                limits[name] = _number(form, f"{label}: your value", f"is/{name}", tested.median())
            else:
                limits[name] = (
                    _number(form, f"{label}: at least", f"least/{name}", tested.min()),
                    _number(form, f"{label}: at most", f"most/{name}", tested.max()),
                )
    if set(chosen) - set(held):
        st.caption("Give the same value twice to lock an input.")
    return {name: limit for name, limit in limits.items() if limit is not None}


def _number(form: _Form, label: str, name: str, tested: float) -> float | None:
    options = {"placeholder": f"Tested: {tested:.4g}", "width": 300, **form.field(name, None)}
    return st.number_input(label, value=None, step=1.0, format="%g", **options)


def _margin(form: _Form) -> float:
    about = (
        "Production scatters from batch to batch, which is not the model's uncertainty. With this "
        "on, the strength above is a characteristic strength, and the mix is designed for a mean "
        "that is k × s higher. k = 1.64 leaves 5% of results below it."
    )
    with st.container(horizontal=True, vertical_alignment="bottom"):
        if not st.toggle(
            "Add a margin for production scatter", help=about, **form.field("margin", False)
        ):
            return 0.0
        k = st.number_input(
            "k", 0.0, 5.0, step=0.1, format="%g", width=140, **form.field("k", 1.64)
        )
        s = st.number_input(
            "Standard deviation s, MPa",
            0.0,
            30.0,
            step=0.5,
            format="%g",
            width=200,
            **form.field("s", 5.0),
        )
    return k * s
