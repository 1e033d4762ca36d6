"""The forecast for any mix: early results in, a later one out."""

import math
from typing import Any

import pandas as pd
import streamlit as st

from geomodels.charts.forecast import later_against_early
from geomodels.columns.properties import STRENGTH
from geomodels.datasets.dataset import Dataset
from geomodels.errors import InputError
from geomodels.evaluation import forecast as forecasts
from geomodels.evaluation.forecast import Estimate, Forecast, result_name
from geomodels.models.gasvr.tasks import WARM_UP
from geomodels.ui.common import run_panel, session, widgets
from geomodels.ui.common.chart import chart
from geomodels.ui.common.typed_boxes import number_box
from geomodels.workspace.jobs.runs import Run

QUICK_MIXES = 150  # up to here GA-SVR is tuned in seconds, and so unasked
_ABOUT = "It takes the place of the straight line if its held-out error is lower."


def show(me: session.Session) -> None:
    noun = widgets.plain(me.data.target.noun)
    st.caption(f"What {noun} will a mix reach, given its early tests? It need not be a trial.")
    if ages := forecasts.forecastable(me.data):
        with st.container():
            results, target = ask_results(me, ages)
        show_forecast(me, results, target)
    else:
        _show_no_ages(me)


def _entry(me: session.Session) -> str:
    """The name under which what is typed here is saved. Each property has its own."""
    key = me.data.target.key
    return "forecast" if key == STRENGTH.key else f"forecast/{key}"


def _show_no_ages(me: session.Session) -> None:
    if not (measured := me.data.target).changes_with_age:
        st.info(widgets.plain(f"{measured.label} does not change with age, so has no forecast."))
    else:
        st.info(
            f"A forecast is learned from at least {forecasts.LEAST_MIXES} mixes that were each "
            "tested at two ages, and this table does not have them."
        )
    st.button("Try it on the bundled mortars", on_click=me.use_dataset, args=["mortar"])


def ask_results(
    me: session.Session, ages: dict[float, list[float]]
) -> tuple[dict[float, float], float]:
    """The early results that are ticked and typed in, by age, and the age to forecast.

    Ticks and results are saved, those that are out of view for now too.
    """
    target = min(ages, key=lambda age: abs(age - 28))
    week = min(ages[target], key=lambda age: abs(age - 7))
    blank: dict[str, Any] = {"target": target, "ticked": [week], "results": {}}
    saved = blank | (me.choice(_entry(me), me.dataset_id) or {})
    with st.container(horizontal=True, vertical_alignment="bottom"):
        target = st.selectbox(
            "Forecast at, days",
            list(ages),
            format_func="{:g}".format,
            key=_starting_at(me, "target", saved["target"]),
            width=150,
        )
        offered = ages[target]
        ticked = st.pills(
            "Tested at, days",
            offered,
            selection_mode="multi",
            format_func="{:g}".format,
            key=_starting_at(me, f"ticked/{target}", sorted({*saved["ticked"]} & {*offered})),
        )
        results = {age: saved["results"].get(age) for age in sorted(ticked)}
        for age, result in results.items():
            _ask_result(me, age, result)
    entry = {"target": target, "ticked": sorted({*ticked} | ({*saved["ticked"]} - {*offered}))}
    if changes := {name: value for name, value in entry.items() if value != saved[name]}:
        me.change(_entry(me), changes)
    return _filled(results), target


def _ask_result(me: session.Session, age: float, saved: float | None) -> None:
    def save(result: float | None) -> None:
        results = (me.choice(_entry(me), me.dataset_id) or {}).get("results", {})
        me.change(_entry(me), {"results": _filled(results | {age: result})})

    measured = me.data.target
    number_box(
        widgets.plain(measured.with_unit(result_name(measured, age))),
        f"{_entry(me)}/{me.dataset_id}/result/{age}",
        saved,
        save,
        measured.unit,
        limits=(-math.inf, math.inf),
        placeholder="Your result",
        width=170,
    )


def _starting_at(me: session.Session, name: str, value: Any) -> str:
    """The key for a widget that holds ``value`` when it comes into view."""
    key = f"{_entry(me)}/{me.dataset_id}/{name}"
    if key not in st.session_state:
        st.session_state[key] = value
    return key


def _filled(results: dict[float, float | None]) -> dict[float, float]:
    return {age: result for age, result in results.items() if result is not None}


def show_forecast(me: session.Session, results: dict[float, float], target: float) -> None:
    """The line at once; GA-SVR is tuned in a worker, once for each choice of ages."""
    if not results:
        st.info("Tick the ages at which you tested this mix, and type its results.")
        return
    # Not left to the field's own limits: it would go on with the number before.
    measured = me.data.target
    for age, result in results.items():
        if not measured.least <= result <= measured.most:
            plausible = (
                f"from {measured.figure(measured.least, 'g')} to {measured.say(measured.most, 'g')}"
            )
            widgets.show_error(f"The {result_name(measured, age)} must be {plausible}.")
            return
    try:
        line = Forecast.by_line(me.data, list(results), target)
    except InputError as error:
        widgets.show_error(f"{error} Choose fewer ages.")
        return
    ages = " and ".join(f"{age:g}" for age in results)
    kind, task = f"forecast/{target:g}/{ages}", forecasts.fit_forecast
    place, offer = st.container(), st.empty()
    if _run_on(me.data, kind) is None:
        title = f"Tuning GA-SVR: day {ages} to day {target:g}"
        request = {"data": me.data, "early": line.early, "target": target}
        if len(line.table) <= QUICK_MIXES:
            run_panel.start_unasked(kind, title, task, **request)
        elif offer.button("Try GA-SVR too", icon=":material/genetics:", help=_ABOUT):
            offer.empty()
            run_panel.start(kind, title, task, **request)
    run_panel.show(kind, task, lambda run: None, preload=WARM_UP)
    run = _run_on(me.data, kind)
    with place:
        _draw(run.result if run and run.result and not run.live else line, results)


def _run_on(data: Dataset, kind: str) -> Run | None:
    """The run that learned from these very results, and not from another revision of them."""
    rows = data.fingerprint()
    runs = reversed(run_panel.of(kind))
    return next((run for run in runs if run.arguments["data"].fingerprint() == rows), None)


def _draw(forecast: Forecast, results: dict[float, float]) -> None:
    estimate = forecast.estimate(results)
    left, right = st.columns([2, 3], gap="large")
    with left:
        _headline(forecast, estimate)
        say = forecast.measured.say
        used = ", ".join(f"{say(result, 'g')} at day {age:g}" for age, result in results.items())
        st.caption(f"From your {widgets.plain(used)}.")
        _methods(forecast, results)
    with right:
        chart(later_against_early(forecast, results, estimate), "forecast")


def _headline(forecast: Forecast, estimate: Estimate) -> None:
    measured = forecast.measured
    with st.container(horizontal=True):
        label = widgets.plain(result_name(measured, forecast.target))
        st.metric(label, widgets.plain(measured.say(estimate.value)), border=True)
        if estimate.is_tested:
            band = widgets.plain(f"{measured.figure(estimate.low)}–{measured.say(estimate.high)}")
            about = "From the errors on mixes that were held out of the fit."
            st.metric(f"{estimate.level:.0%} band", band, help=about, border=True)
    if not estimate.is_tested:
        st.warning(
            "No mix in the table had early results like these. The figure extends the straight "
            "line, and no band can be given for it."
        )
        return
    reason = ", which has the lower held-out error of the two" if forecast.gasvr else ""
    st.markdown(f"Method used: **{estimate.method}**{reason}.")
    widgets.warn_if_useless(forecast.validations[estimate.method])


def _methods(forecast: Forecast, results: dict[float, float]) -> None:
    rows = [
        (method, forecast.estimate(results, method).value, validation.metrics["rmse"])
        for method, validation in forecast.validations.items()
    ]
    mean = ("Mean", forecast.table.y.mean(), forecast.line_validation.baseline_metrics["rmse"])
    measured = forecast.measured
    figures = [f"{forecast.target:g}-day forecast", "Held-out RMSE"]
    columns = ["Method", *map(measured.with_unit, figures)]
    number = st.column_config.NumberColumn(format=f"%{measured.form(1)}")
    formats = dict.fromkeys(columns[1:], number)
    shown = [
        (method, measured.shown(value), measured.shown(rmse, difference=True))
        for method, value, rmse in [*rows, mean]
    ]
    table = pd.DataFrame(shown, columns=columns)
    widgets.table(table, "forecast.csv", column_config=formats)
    st.caption(
        f"Learned from {forecast.table.mix.nunique():,} mixes. It holds for materials and curing "
        "like theirs."
    )
