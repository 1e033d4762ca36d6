"""A box for each specimen of one test day. Whatever is typed is saved at once."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

import streamlit as st

from geomodels.columns.counts import say_days
from geomodels.columns.display_units import system
from geomodels.columns.properties import STRENGTH, Property
from geomodels.datasets.trial import OLDEST_DAYS, Entry, Place, Result, Series, Trial
from geomodels.design.moulds import mould_label, moulds_on_offer
from geomodels.design.typed_results import as_typed, load_unit, read_result
from geomodels.evaluation.trial_forecast import forecast_trials
from geomodels.ui.common import widgets
from geomodels.ui.common.menus import menu
from geomodels.ui.common.session import Session
from geomodels.ui.common.typed_boxes import text_box
from geomodels.ui.trials import opened
from geomodels.ui.trials.schedule import forecast_words
from geomodels.workspace.trials import book
from geomodels.workspace.trials.standing import Standing

AT_ONCE = 25  # trials
_FRESH = "Fresh mix"
_LABEL_WIDTH, _BOX_WIDTH, _AGE_WIDTH = 60, 125, 90
_DAYS = Property("age", "Age", "days", most=OLDEST_DAYS)
_AS_CAST = "As cast"


def show_boxes(me: Session, standing: Standing) -> None:
    series = standing.series
    with st.container(horizontal=True, vertical_alignment="bottom"):
        day = _ask_day(series)
        tests = _ask_tests(me, series, day)
        size = _ask_size(me) if tests == [STRENGTH] else None
        trials = _ask_page(series, day)
    forecasts = {}
    if tests == [STRENGTH]:
        forecasts = forecast_trials(series, standing.data, standing.doubts)
    most = max(_specimens(trial, day) for trial in trials)
    _show_headings(tests, day, most, size is not None)
    with st.container(gap="xsmall"):
        for trial in trials:
            with _row():
                st.markdown(f"**{trial.label}**", width=_LABEL_WIDTH)
                for measured in tests:
                    for number in range(1, most + 1):
                        _result_box(me, series, trial, (measured.key, day, number), size)
                if day is not None:
                    _age_box(me, series, trial, day, most)
                    forecast = forecasts.get(trial.label)
                    is_of_it = forecast and forecast.estimate and forecast.age == trial.age(day, 1)
                    words = [_from_loads(trial, day), forecast_words(forecast) if is_of_it else ""]
                    st.caption(" ".join(filter(None, words)))
    lacking = [forecasts.get(trial.label) for trial in trials]
    reasons = (forecast_words(each) for each in lacking if each and not each.estimate)
    st.caption(" ".join(dict.fromkeys(map(str, reasons))))


def _row() -> st.delta_generator.DeltaGenerator:
    return st.container(horizontal=True, vertical_alignment="center", gap="xsmall")


def _ask_day(series: Series) -> float | None:
    """It opens on the test that is due first, and then stays where it is."""
    days = {say_days(d): d for d in sorted({d for t in series.trials for d in t.days})}
    slot, options = f"trials/{series.id}/day", [_FRESH, *days]
    if st.session_state.get(f"{slot}/last") not in options:
        waiting = [(not t.cast, str(t.date_of(d)), d) for t in series.trials for d in t.open_days]
        first = min(waiting)[2] if waiting else max(days.values())
        st.session_state[f"{slot}/last"] = next(name for name in days if days[name] == first)
    if st.session_state.get(slot) not in options:
        st.session_state[slot] = st.session_state[f"{slot}/last"]
    chosen = st.segmented_control("Tested at", options, key=slot, required=True)
    st.session_state[f"{slot}/last"] = chosen
    return days.get(str(chosen))


def _ask_tests(me: Session, series: Series, day: float | None) -> list[Property]:
    offered = {p.key: p for p in opened.usual_tests(series)} | series.properties
    offered = {key: p for key, p in offered.items() if p.changes_with_age == (day is not None)}
    names = {key: measured.label for key, measured in offered.items()}
    if day is None:
        usual = [p.key for p in opened.usual_tests(series) if p.key in offered]
        extra = me.choice("fresh test")
        others = {"": "None"} | {key: name for key, name in names.items() if key not in usual}
        extra = extra if extra in others else ""
        menu(
            "Another test",
            others,
            extra,
            partial(me.choose, "fresh test"),
            "trials/fresh",
            width=200,
        )
        return [offered[key] for key in [*usual, extra] if key]
    key = me.choice("hardened test") if me.choice("hardened test") in offered else STRENGTH.key
    menu("Test", names, key, partial(me.choose, "hardened test"), "trials/test", width=200)
    return [offered[key]]


def _ask_size(me: Session) -> str | None:
    """The specimen that loads are typed for, or None where strengths are typed."""
    ways = {"": f"Strength, {STRENGTH.shown_unit}", _AS_CAST: f"Load, {load_unit()}, on its mould"}
    for mould in (mould for mould in moulds_on_offer() if "beam" not in mould):
        ways[mould] = f"Load, {load_unit()}, on a {mould_label(mould)}"
    way = me.choice("typed as") if me.choice("typed as") in ways else ""
    menu("Typed as", ways, way, partial(me.choose, "typed as"), "trials/way", width=290)
    return way or None


def _ask_page(series: Series, day: float | None) -> Sequence[Trial]:
    trials = [trial for trial in series.trials if day is None or day in trial.days]
    pages = [trials[start : start + AT_ONCE] for start in range(0, len(trials), AT_ONCE)]
    if len(pages) == 1:
        return trials
    names = {f"{page[0].label} to {page[-1].label}": page for page in pages}
    key = f"trials/{series.id}/page/{day}"
    if st.session_state.get(key) not in names:
        open_ = (name for name, page in names.items() if any(t.open_days for t in page))
        st.session_state[key] = next(open_, list(names)[-1])
    return names[st.selectbox("Trials", list(names), key=key, width=160)]


def _specimens(trial: Trial, day: float | None) -> int:
    if day is None:
        return 1
    return max([trial.casting.specimens, *(r.specimen for r in trial.results if r.day == day)])


def _show_headings(tests: list[Property], day: float | None, most: int, as_load: bool) -> None:
    headings = [measured.with_unit() for measured in tests]
    if day is not None:
        unit = load_unit() if as_load else tests[0].shown_unit
        headings = [f"No. {number} · {unit}".strip(" ·") for number in range(1, most + 1)]
    with _row():
        st.caption("Trial", width=_LABEL_WIDTH)
        for heading in headings:
            st.caption(widgets.plain(heading), width=_BOX_WIDTH)
        if day is not None:
            st.caption("Age, days", width=_AGE_WIDTH)


def _result_box(me: Session, series: Series, trial: Trial, place: Place, size: str | None) -> None:
    key, day, number = place
    measured = series.properties[key]
    specimen = trial.casting.mould if size in (None, _AS_CAST) else str(size)

    def save(text: str) -> None:
        result = read_result(text, measured, place, specimen, load_unit() if size else "")
        book.enter_results(me.desk, series.id, {trial.label: Entry((result,))})

    name = f"{trial.label} {measured.noun}" if day is None else trial.specimen_label(day, number)
    stored = as_typed(trial.result(place), measured, specimen if size else "")
    slot = f"trials/{series.id}/{trial.label}/{key}/{day}/{number}/{size}/{system()}"
    _box(name, slot, stored, save, _BOX_WIDTH)


def _age_box(me: Session, series: Series, trial: Trial, day: float, most: int) -> None:
    def save(text: str) -> None:
        age = read_result(text, _DAYS, ("", day, 1), "").value if text.strip() else day
        entry = Entry(tested_at={(day, number): age for number in range(1, most + 1)})
        book.enter_results(me.desk, series.id, {trial.label: entry})

    ages = dict.fromkeys(f"{trial.age(day, number):g}" for number in range(1, most + 1))
    slot = f"trials/{series.id}/{trial.label}/age/{day}"
    _box(f"{trial.label} age at the {day:g}-day test", slot, "; ".join(ages), save, _AGE_WIDTH)


def _box(label: str, key: str, stored: str, save: Callable[[str], None], width: int) -> None:
    look = {"max_chars": 60, "label_visibility": "collapsed", "width": width}
    text_box(widgets.plain(label), key, stored, save, **look)


def _from_loads(trial: Trial, day: float) -> str:
    crushed = [result for result in trial.results if result.day == day and result.load]
    figures = ", ".join(STRENGTH.figure(result.value) for result in crushed)
    return f"From loads: {figures} {STRENGTH.shown_unit}." if crushed else ""


def show_doubts(me: Session, standing: Standing) -> None:
    series = standing.series

    @widgets.callback
    def accept(label: str, result: Result) -> None:
        if book.series_of(me.desk, series.id).trial(label).result(result.place()) == result:
            entry = Entry((replace(result, is_accepted=True),))
            book.enter_results(me.desk, series.id, {label: entry})

    for (label, place), doubt in standing.doubts.items():
        trial, measured = series.trial(label), series.properties[place[0]]
        if (result := trial.result(place)) is None:
            continue
        name = label if result.day is None else trial.specimen_label(result.day, result.specimen)
        value = f"“{result.unread}”" if result.unread else measured.say(result.value, ".6g")
        words = widgets.plain(f"{name}: {value} {doubt.why}. It is left out until you correct it")
        with st.container(horizontal=True, vertical_alignment="center"):
            st.warning(
                words + (" or confirm it." if doubt.could_be else "."), icon=":material/help:"
            )
            if doubt.could_be:
                key = f"trials/accept/{label}/{place}/{result.value}"
                st.button("It is right", key, on_click=accept, args=(label, result))
