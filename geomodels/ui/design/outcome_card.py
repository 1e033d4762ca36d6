"""What one proposal is expected to do, and what the nearest tested mixes did."""

import math
from collections.abc import Iterator
from functools import partial
from typing import Any

import pandas as pd
import streamlit as st

from geomodels.chemistry.footprint import without
from geomodels.columns.display_units import shown, unit
from geomodels.columns.properties import Property
from geomodels.datasets.dataset import Dataset
from geomodels.design.nearest_cast import nearest_cast
from geomodels.design.search_result import Design
from geomodels.design.slider_space import space_of
from geomodels.design.specification.appraisal import band_ends, predicted
from geomodels.design.specification.relaxation import rounded_outwards
from geomodels.design.specification.rows import say_briefly
from geomodels.ui.common import planning, provisional_mark, widgets
from geomodels.ui.common.batch_sheet import open_batch
from geomodels.ui.common.material_forms import materials_of
from geomodels.ui.common.session import Session
from geomodels.ui.common.widgets import plain
from geomodels.ui.design.shared_parts import once

NEAREST = 2
_BREAK = "  \n"


def show_card(me: Session, data: Dataset, found: Design, row: int, name: str) -> None:
    mix, outcome = found.mixes.iloc[[row]], found.outcomes.iloc[row]
    per_volume = f"{materials_of(me).currency}/{unit('m³')}"
    figures = {
        f"{unit('kg/m³')} CO₂{without(found.left_out)}": shown(outcome.counted_co2, "kg/m³"),
        f"{per_volume}{without(found.left_out_of_cost)}": shown(outcome.cost, "per m³"),
    }
    with st.container(border=True, height="stretch", gap="xsmall"):
        st.markdown(f"##### {name}")
        if priced := [f"**{n:,.0f}** {plain(u)}" for u, n in figures.items() if pd.notna(n)]:
            st.markdown(" · ".join(priced))
        if found.specification.is_simple:
            _promise(found, outcome)
        else:
            _chances(found, row)
        if others := list(_only_shown(found, outcome)):
            st.markdown(_BREAK.join(others))
        st.caption(once(found, ("nearest", row), lambda: _nearest(data, mix)))
        with st.container(
            horizontal=True, vertical_alignment="bottom", height="stretch", gap="xsmall"
        ):
            kind: Any = "primary" if row == 0 else "secondary"
            if st.button("Batch sheet", f"sheet/{name}", type=kind, icon=":material/print:"):
                open_batch(data, mix, name)
            if st.button("Plan this trial", f"plan/{name}", icon=planning.ICON):
                widgets.callback(planning.plan)(me, mix, provisional_mark.named(f"Design, {name}"))
            if st.button("Sliders", f"sliders/{name}", "Open this mix on Predict", type="tertiary"):
                me.set_mix(mix.iloc[0].to_dict(), me.translation)
                st.switch_page("pages/predict.py")


def _promise(found: Design, outcome: pd.Series) -> None:
    """The one lower bound of a card. The 90% band's low end would be a second, at 95%."""
    say = found.measured.say
    least = rounded_outwards(found.measured, outcome.promised, 1, coarser=0)
    is_rounded_short = least < found.target <= outcome.promised
    promised = say_briefly(found.measured, found.target) if is_rounded_short else say(least)
    st.markdown(
        f"At least **{plain(promised)}**{found.when} with {found.probability:.0%} probability"
        f"{_BREAK}{_small(f'Predicted mean {say(outcome.strength)}')}"
    )


def _chances(found: Design, position: int) -> None:
    outcome, chances = found.outcomes.iloc[position], found.chances.iloc[position]
    st.markdown(f"**{_percent(outcome.chance)}** chance of meeting every row")
    lines = []
    for number, chance in chances.items():
        row = found.specification.rows[number]
        binds = " :orange-badge[binds]" * (len(chances) > 1 and number == chances.idxmin())
        lines.append(f"{plain(row)}: **{_percent(chance)}**")
        lines.append(_small(f"Predicted {row.measured.say(outcome[predicted(number)])}") + binds)
    st.markdown(_BREAK.join(lines))


def _only_shown(found: Design, outcome: pd.Series) -> Iterator[str]:
    specification = found.specification
    for number, row in enumerate(specification.rows):
        if number not in specification.required:
            measured, (low, high) = row.measured, outcome[list(band_ends(number))]
            yield f"{plain(row.title)}: **{plain(measured.say(outcome[predicted(number)]))}**"
            yield _small(f"90% band {measured.figure(low)} to {measured.say(high)}")


def _nearest(data: Dataset, mix: pd.DataFrame) -> str:
    nearest = nearest_cast(space_of(data), data, mix, NEAREST)
    tested = map(partial(_tested, data), nearest.mixes, nearest.names)
    return _BREAK.join(["Nearest tested mixes:", *tested])


def _tested(data: Dataset, mix: str, name: str) -> str:
    """A tested mix's name, and all its results."""
    results, parts = data.results_of(mix), []
    for key, of_property in results.groupby("property", sort=False):
        measured, by_age = data.properties[key], of_property.groupby("age", dropna=False).value
        values = ", ".join(_listed(measured, found) for _, found in by_age)
        ages = ", ".join("an unstated age" if pd.isna(age) else f"{age:g} d" for age, _ in by_age)
        noun = measured.noun * (key != data.target.key)
        when = f"at {ages}" * bool(of_property.age.notna().any())
        parts.append(" ".join(filter(None, [noun, values, measured.shown_unit, when])))
    return f"**{'No. ' * name.isdigit()}{plain(name)}:** {plain('; '.join(parts))}"


def _listed(measured: Property, values: pd.Series) -> str:
    """The one result, or the range of several."""
    ends = (f"{float(measured.figure(end)):g}" for end in (values.min(), values.max()))
    return " to ".join(dict.fromkeys(ends))


def _percent(chance: float) -> str:
    """Rounded down, and never to certainty either way."""
    percent = math.floor(100 * chance + 1e-6)
    return "Slight" if percent < 1 else f"{min(percent, 99)}%"


def _small(words: str) -> str:
    return f":small[:gray[{plain(words)}]]"
