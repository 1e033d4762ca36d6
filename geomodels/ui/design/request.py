"""What the user asks of a design: the target, the limits and the margin."""

from collections.abc import Callable, Collection
from functools import lru_cache
from typing import Any

import numpy as np
import streamlit as st
from pandas.api.types import is_numeric_dtype

from geomodels.columns.properties import STRENGTH, Property
from geomodels.datasets.dataset import Dataset
from geomodels.design.search.cure_choices import no_oven
from geomodels.design.search.held_materials import descriptors, stocks
from geomodels.design.search.user_limits import Limits, design_age, nearest_age
from geomodels.ui.common.menus import column_labels
from geomodels.ui.common.session import Session
from geomodels.ui.common.widgets import plain

_PROBABILITY = (
    "The chance that a trial of the mix reaches the {}, allowing for the model's uncertainty."
)
_no_oven = lru_cache(maxsize=32)(no_oven)


class _Form:
    """Widgets whose values last through page changes, restarts and revisions, for each dataset.

    A field for an input is saved under its lasting header, and in its lasting unit.
    """

    def __init__(self, me: Session) -> None:
        self.me, self.translation = me, me.translation
        self.saved = me.choice("design", me.dataset_id) or {}

    def field(self, name: str, default: Any, valid: Any = None) -> dict[str, Any]:
        """A widget's arguments. A saved value that is not among the ``valid`` is dropped."""
        return self._widget(name, self.saved.get(name, default), default, valid, lambda new: new)

    def limit(self, end: str, header: str, default: Any, valid: Any = None) -> dict[str, Any]:
        """As `field`, for what an input ``is``, or its ``least`` or ``most``."""
        lasting = self.translation.lasting_header(header)
        name = f"{end}/{lasting}"
        value = self.translation.shown({lasting: self.saved.get(name)}).get(header)
        return self._widget(
            name,
            value,
            default,
            valid,
            lambda new: self.translation.lasting({header: new})[lasting],
        )

    @property
    def limited(self) -> list[str]:
        """The headers of the inputs that are limited."""
        return list(self.translation.shown(dict.fromkeys(self.saved.get("limited", []))))

    def limited_field(self, offered: Collection[str]) -> dict[str, Any]:
        """Saves only what is added or removed, so that another tab's limits stay."""

        def edited(saved: dict[str, Any]) -> dict[str, Any]:
            was, now = (
                [self.translation.lasting_header(header) for header in headers]
                for headers in (chosen, st.session_state[key])
            )
            kept = [name for name in saved.get("limited", []) if name in now or name not in was]
            return saved | {"limited": kept + [name for name in now if name not in was + kept]}

        key, chosen = self._key("limited"), [name for name in self.limited if name in offered]
        st.session_state[key] = chosen
        return {"key": key, "on_change": lambda: self.me.edit("design", edited)}

    def _key(self, name: str) -> str:
        return f"design/{self.me.dataset_id}/{self.me.revision}/{name}"

    def _widget(
        self, name: str, value: Any, default: Any, valid: Any, as_saved: Callable[[Any], Any]
    ) -> dict[str, Any]:
        def save() -> None:
            self.me.change("design", {name: as_saved(st.session_state[key])})

        key = self._key(name)
        st.session_state[key] = value if valid is None or value in valid else default
        return {"key": key, "on_change": save}


def revise(me: Session, **changes: Any) -> None:
    me.change("design", changes)


def ask(me: Session, data: Dataset, ages: list[float]) -> dict[str, Any]:
    """Show the controls, and return them as arguments of `design`."""
    form, request, target = _Form(me), dict[str, Any](), data.target
    most = "Strongest" if target == STRENGTH else plain(f"Most {target.noun}")
    goals = {"co2": "Least CO₂", "cost": "Least cost", "strength": most}
    with st.container(horizontal=True, vertical_alignment="bottom"):
        usual = form.field("strength", _usual_value(data))
        request["strength"] = _amount(target, target.label, 10, width=150, **usual)
        request["age"] = _age(form, ages)
        about = plain(_PROBABILITY.format(target.noun))
        percent = st.number_input(
            "Probability, %", 50, 99, step=5, help=about, width=150, **form.field("p", 90)
        )
        request["objective"] = st.segmented_control(
            "Goal", goals, format_func=goals.__getitem__, required=True, **form.field("goal", "co2")
        )
        cold = _no_oven(data)
        if cold and not st.toggle("No oven", **form.field("cold", False)):
            cold = {}
    count = len(form.limited)
    label = "Limits, materials and production margin" + f" ({count} limited)" * bool(count)
    with st.expander(label, icon=":material/tune:", key="design-limits"):
        request["like"] = _stock(form, data)
        limits = _limits(form, data)
        request["margin"] = _margin(form, target)
    for name, (_, room) in cold.items():
        least, most = limits.get(name, (None, None))
        limits[name] = (least, room if most is None else min(most, room))
    Limits.read(data, limits)
    return request | {"probability": percent / 100, "limits": limits}


def _amount(target: Property, words: str, steps: int, **options: Any) -> float:
    """A field in the target's unit. It moves by ``steps`` of the last decimal that is shown."""
    most = float(target.most) if target.most < np.inf else None
    label = ", ".join(plain(part) for part in (words, target.unit) if part)
    return st.number_input(
        label, 0.0, most, step=steps / 10**target.decimals, format="%g", **options
    )


def _usual_value(data: Dataset) -> float:
    """A round value in the middle of those tested near 28 days."""
    step, median = 10 / 10**data.target.decimals, nearest_age(data, None).y.median()
    return round(float(max(step, 5 * step * np.floor(median / (5 * step)))), 9)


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
        **form.limited_field(labels),
    )
    limits, held = dict[str, Any](), descriptors(data)
    for name in chosen:
        tested, label = data.X[name].dropna(), plain(labels[name])
        with st.container(horizontal=True, vertical_alignment="bottom"):
            if not is_numeric_dtype(tested):
                levels = tested.value_counts().index.tolist()
                limits[name] = st.selectbox(
                    label, levels, width=300, **form.limit("is", name, levels[0], levels)
                )
            elif name in held:
                limits[name] = _number(form, f"{label}: your value", "is", name, tested.median())
            else:
                limits[name] = (
                    _number(form, f"{label}: at least", "least", name, tested.min()),
                    _number(form, f"{label}: at most", "most", name, tested.max()),
                )
    if set(chosen) - set(held):
        st.caption("Give the same value twice to lock an input.")
    return {name: limit for name, limit in limits.items() if limit is not None}


def _number(form: _Form, label: str, end: str, header: str, tested: float) -> float | None:
    options = {
        "placeholder": f"Tested: {tested:.4g}",
        "width": 300,
        **form.limit(end, header, None),
    }
    return st.number_input(label, value=None, step=1.0, format="%g", **options)


def _margin(form: _Form, target: Property) -> float:
    about = plain(
        "Production scatters from batch to batch, which is not the model's uncertainty. With this "
        f"on, the {target.noun} above is a characteristic {target.noun}, and the mix is designed "
        "for a mean that is k × s higher. k = 1.64 leaves 5% of results below it."
    )
    with st.container(horizontal=True, vertical_alignment="bottom"):
        if not st.toggle(
            "Add a margin for production scatter", help=about, **form.field("margin", False)
        ):
            return 0.0
        k = st.number_input(
            "k", 0.0, 5.0, step=0.1, format="%g", width=140, **form.field("k", 1.64)
        )
        usual = form.field("s", 50 / 10**target.decimals)
        s = _amount(target, "Standard deviation s", 5, width=200, **usual)
    return k * s
