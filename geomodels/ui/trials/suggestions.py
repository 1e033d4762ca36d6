"""Which mixes would teach the model most, given those that are already under way."""

from typing import Any

import pandas as pd
import streamlit as st

from geomodels.columns.shown_tables import for_page
from geomodels.design.curves import assess
from geomodels.design.next_trials import suggest_trials
from geomodels.design.specification.strength_class import StrengthClass
from geomodels.models.base import Regressor
from geomodels.serialization import digest
from geomodels.ui.common import planning, provisional_mark, widgets
from geomodels.ui.common.menus import column_labels
from geomodels.ui.common.new_lab import for_own_materials
from geomodels.ui.common.session import Session
from geomodels.ui.design.form import Form
from geomodels.ui.design.needed_models import search
from geomodels.ui.design.request import ask
from geomodels.ui.trials import opened, papers
from geomodels.workspace.trials.standing import Standing


def show_suggestions(me: Session, standing: Standing) -> None:
    me = me.about(me.whole_data.target.key)
    with st.container():
        model, data = me.model(), me.data
    if not me.model_reads_data:
        st.info("A correction has changed what the active model reads. Use the automatic one.")
        return
    asked = _ask(me, ask(me, data, model.data_.ages, has_goal=False))
    learned = {record.label for record in standing.learned if record.property == data.target.key}
    if under_way := [t for t in standing.series.trials if t.open_days or t.label not in learned]:
        asked["under_way"] = papers.rows_of(me, standing, under_way)
        st.caption(
            f"They keep away from trials whose results are still to come ({len(under_way)})."
        )
    trials = search(suggest_trials, me, model, data, asked, "Choosing trials…")
    if trials is None:
        return
    if len(trials) < asked["count"]:
        st.info(f"Only {len(trials)} distinct, untested mixes lie within these limits.")
    if len(trials):
        _show(me, for_own_materials(me, model), trials)


def _ask(me: Session, request: dict[str, Any]) -> dict[str, Any]:
    """Design's request, as the arguments of `suggest_trials`."""
    asked = {name: value for name, value in request.items() if name != "margin"}
    form, target = Form(me), "the class's target mean"
    if not isinstance(asked["strength"], StrengthClass):
        asked["strength"] += request["margin"]
        target = widgets.plain(me.data.target.say(asked["strength"], ".3g"))
    with st.container(horizontal=True, vertical_alignment="bottom"):
        count = form.field("trials", 4)
        asked["count"] = st.number_input("How many trials", 1, 24, width=150, **count)
        has_oven = any(column.family == "curing" for column in me.data.columns.values())
        asked["one_oven"] = has_oven and st.toggle(
            "Share one oven setting", **form.field("one oven", False)
        )
    rest = ", are the likelier ones to meet your other rows" if request["require"] else ""
    st.caption(
        f"These mixes could fall either side of {target}, so their results teach the model most. "
        f"They keep to your limits{rest}, and may go further from tested mixes than proposals do."
    )
    return asked


def _show(me: Session, model: Regressor, trials: pd.DataFrame) -> None:
    @widgets.callback
    def plan() -> None:
        planning.plan(me, trials, provisional_mark.named(opened.NEXT))
        opened.go_to(opened.SCHEDULE)

    data, figure = me.data, me.data.target.figure
    bands = [
        f"{figure(row.low)} to {figure(row.high)}" for row in assess(model, trials).itertuples()
    ]
    differing = sorted(trials, key=lambda name: trials[name].nunique() == 1)
    table = for_page(trials, data.columns)[differing]
    table.insert(0, model.data_.heading("90% band"), bands)
    widgets.table(table, column_config=column_labels(data.columns))
    # Under its own key, so that a second click cannot plan the suggestions that follow these.
    label = "Plan this trial" if len(trials) == 1 else f"Plan these {len(trials)} trials"
    st.button(label, f"trials/plan/{digest(trials)}", type="primary", on_click=plan)
