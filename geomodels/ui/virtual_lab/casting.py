"""The one button that casts and tests, and the table of what was cast."""

from collections.abc import Sequence
from typing import Any

import pandas as pd
import streamlit as st

from geomodels.columns.properties import PROPERTIES
from geomodels.datasets.trial import Series
from geomodels.ui.common import widgets
from geomodels.ui.common.session import Session
from geomodels.ui.trials import opened
from geomodels.workspace.virtual_lab import lesson as lessons
from geomodels.workspace.virtual_lab.class_table import figures
from geomodels.workspace.virtual_lab.lesson import CASTS, Cast, Lesson

_SHORT = {"strength": "too weak", "slump": "too stiff", "initial_set": "sets too soon"}


def offer_casting(me: Session, lesson: Lesson, series: Series) -> None:
    """Nothing is shown unless a trial can be cast."""
    planned = len(lessons.waiting(series))
    if count := min(planned, lesson.left):
        label = "the planned trial" if planned == 1 else f"the {planned} planned trials"
        label = f"the first {count} of {label}" if count < planned else label
        look: dict[str, Any] = {"type": "primary", "icon": ":material/compress:"}
        st.button(
            f"Cast and test {label}",
            "virtual lab/cast",
            on_click=_cast,
            args=(me, series.id),
            **look,
        )


def show_on_trials(me: Session, series: Series) -> None:
    lesson = lessons.lesson_of(me.desk)
    if lesson is None or series.id not in lesson.series:
        st.caption("These trials are not of your virtual lab, so they cannot be cast.")
        return
    with st.container(horizontal=True, vertical_alignment="center"):
        offer_casting(me, lesson, series)
        st.markdown(f"**{lesson.left} of {CASTS}** casts left.")


def show_casts(casts: Sequence[Cast]) -> None:
    rows = [{"Trial": c.label, **figures(c.tested), "Verdict": _verdict(c)} for c in casts]
    height = 35 * len(rows) + 38
    widgets.table(pd.DataFrame(rows), "virtual lab (simulated).csv", height=height)


def _verdict(cast: Cast) -> str:
    return ", ".join(_SHORT[key] for key in cast.tested.misses).capitalize() or "Qualifies"


@widgets.callback
def _cast(me: Session, key: str) -> None:
    has_dataset = key in me.desk.dataset_names()
    update = me.desk.automatic_model(key).final().update if has_dataset else None
    casts = lessons.cast(me.desk, key, update.model if update else None)
    opened.use(me, key)
    if key in me.desk.dataset_names():
        me.desk.automatic_model(key).run()
    if len(casts) == 1:
        strength = PROPERTIES["strength"].say(casts[0].strength)
        st.toast(f"{casts[0].label}: {strength}. {_verdict(casts[0])}.")
    elif casts:
        qualifying = sum(not cast.tested.misses for cast in casts)
        st.toast(f"{len(casts)} simulated mixes were tested. Qualifying: {qualifying}.")
