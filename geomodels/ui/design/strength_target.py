"""The strength to design for: a value with or without a margin, or a class."""

from functools import lru_cache

import numpy as np
import streamlit as st

from geomodels.columns.properties import STRENGTH, Property
from geomodels.datasets.dataset import Dataset
from geomodels.design.search.user_limits import nearest_age
from geomodels.design.specification.lab_scatter import (
    one_of_each_specimen,
    repeat_scatter,
    specimen_of,
)
from geomodels.design.specification.strength_class import LEAST_TESTS, StrengthClass
from geomodels.ui.common.widgets import plain
from geomodels.ui.design.form import Form

_EN_PAIRS = "20/25 25/30 30/37 35/45 40/50 45/55 50/60 55/67 60/75"
CLASSES = [
    *(f"C{pair}" for pair in _EN_PAIRS.split()),
    *(f"M{grade}" for grade in range(15, 65, 5)),
    *(f"{psi:,} psi" for psi in range(3000, 9000, 1000)),
]


def ask_strength(form: Form, data: Dataset) -> float | str:
    """A value, or the name of a class."""
    target = data.target
    chosen = form.saved.get("class") if target == STRENGTH else None
    with st.container(width="content"):
        if not chosen:
            value = form.amount("strength", target, target.label, usual_value(data), width=150)
    if target == STRENGTH:
        st.selectbox(
            "Strength class" if chosen else "Or a class",
            dict.fromkeys([*CLASSES, chosen] if chosen else CLASSES),
            None,
            placeholder="None",
            accept_new_options=True,
            help="EN, Indian or ACI. The mix is designed for the mean that its code calls for.",
            width=150,
            **form.field("class", None),
        )
    return chosen or value or 0.0


def ask_about_class(form: Form, data: Dataset, name: str) -> StrengthClass:
    """With what the table cannot say: the specimen, and the scatter between batches."""
    lacks_specimen, has_repeats = _what_it_says(data)
    specimen, separate = None, False
    with st.container(horizontal=True, vertical_alignment="bottom"):
        if lacks_specimen:
            specimen = st.segmented_control(
                "Your strengths are of",
                ["cube", "cylinder"],
                format_func=lambda shape: f"{shape.capitalize()}s",
                **form.field("specimen", None),
            )
        s = form.amount(
            "class s",
            STRENGTH,
            "Your s between batches",
            None,
            placeholder="Not known",
            help="The standard deviation of 30 batches or more of one mix.",
            width=230,
        )
        if has_repeats and not s:
            separate = st.toggle(
                "Repeats in my table are separate batches",
                help="Specimens of one batch scatter less than batches do, so they are never "
                "allowed to lower the margin.",
                **form.field("batches", False),
            )
    return StrengthClass(name, specimen=specimen, s=s or None, separate_batches=separate)


def ask_margin(form: Form, target: Property) -> float:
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
        k = form.number("k", "k", 1.64, (0.0, 5.0), width=140)
        usual = 50 * target.resolution
        s = form.amount("s", target, "Standard deviation s", usual, width=200)
    return k * (s or 0.0)


def usual_value(data: Dataset) -> float:
    """A round value in the middle of those tested near 28 days."""
    step, median = 10 * data.target.resolution, nearest_age(data, None).y.median()
    return round(float(max(step, 5 * step * np.floor(median / (5 * step)))), 9)


@lru_cache(maxsize=32)
def _what_it_says(data: Dataset) -> tuple[bool, bool]:
    """Whether any result's specimen is unknown, and whether enough results are repeats."""
    rows = one_of_each_specimen(data)
    repeats = (repeat_scatter(data, row, 0.0) for row in rows)
    return (
        any(specimen_of(data, row) is None for row in rows),
        any(scatter and scatter.tests >= LEAST_TESTS for scatter in repeats),
    )
