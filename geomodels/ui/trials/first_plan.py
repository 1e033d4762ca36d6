"""A first series from materials alone: a mix, what to vary in it, and a design."""

from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache
from typing import Any

import pandas as pd
import streamlit as st

from geomodels.chemistry.factors import Factor, Variants
from geomodels.chemistry.mix import Mix
from geomodels.columns import display_units
from geomodels.columns.counts import counted
from geomodels.columns.material_kinds import binders
from geomodels.datasets.trial import Casting
from geomodels.design.first_plan import LAYOUTS, MOST_FACTORS, MOST_TRIALS, plan_trials
from geomodels.design.moulds import SLUMP_CONE, usual_mould
from geomodels.design.stops import to_figures
from geomodels.errors import InputError
from geomodels.models.strength.literature import ranking
from geomodels.serialization import pack, unpack
from geomodels.ui.common import simulated_mark, widgets
from geomodels.ui.common.mix_form import ask_mix
from geomodels.ui.common.session import Session
from geomodels.ui.common.typed_boxes import number_box, text_box
from geomodels.ui.trials import opened
from geomodels.ui.trials.casting_form import ask_casting
from geomodels.workspace.names import distinct
from geomodels.workspace.trials import book
from geomodels.workspace.virtual_lab import lesson as lessons
from geomodels.workspace.virtual_lab.simulator import stocked

IS_VIRTUAL = "first plan is virtual"
_SAVED = "first plan"
_VIRTUAL = {
    "count": lessons.FIRST_CASTS,
    "replicates": 1,
    **{f"from/{key}": low for key, (low, _) in lessons.FIRST_RANGES.items()},
    **{f"to/{key}": high for key, (_, high) in lessons.FIRST_RANGES.items()},
}
_DESIGNS = (
    "Space-filling teaches a model most, with any number of casts. Taguchi is an orthogonal array. "
    "Box–Behnken and central composite fit a quadratic surface."
)


class _Form:
    """Fields whose values last through page changes and restarts. The virtual lab has its own."""

    def __init__(self, me: Session, is_virtual: bool) -> None:
        self.me, self.slot = me, f"virtual {_SAVED}" if is_virtual else _SAVED
        self.saved: dict[str, Any] = (_VIRTUAL if is_virtual else {}) | (me.choice(self.slot) or {})

    def save(self, **changes: Any) -> None:
        self.me.choose(self.slot, (self.me.choice(self.slot) or {}) | changes)

    def saver(self, name: str) -> Callable[[Any], None]:
        return lambda value: self.save(**{name: value})

    def field(self, name: str, default: Any, valid: Any = None) -> dict[str, Any]:
        """A widget's arguments. Of a list, only what is among the ``valid`` is kept."""
        key, value = f"{self.slot}/plan/{name}", self.saved.get(name, default)
        st.session_state[key] = value if valid is None else [one for one in value if one in valid]
        return {"key": key, "on_change": lambda: self.save(**{name: st.session_state[key]})}


def show_first_plan(me: Session) -> None:
    is_virtual = _ask_if_virtual(me)
    form = _Form(me, is_virtual)
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown("##### 1. A mix to start from")
        if not is_virtual:
            st.page_link(
                "pages/materials.py", label="Record your own lots", icon=":material/inventory_2:"
            )
    with st.container():
        mix = ask_mix(me, "first plan")
    if mix is None:
        return
    try:
        mix = stocked(mix) if is_virtual else mix
    except InputError as error:
        widgets.show_error(error)
        return
    st.markdown("##### 2. What to vary")
    factors = Variants(mix).factors
    with st.container():
        vary = _ask_ranges(form, mix, factors)
    options = _ask_design(form, len(vary))
    st.markdown("##### 3. What each batch fills")
    casting = form.saved.get("casting") or _usual_casting(mix)
    if is_virtual:
        st.caption("The virtual lab tests slump and set, and three cubes at 7 and at 28 days.")
    else:
        ask_casting(_SAVED, casting, lambda **new: form.save(casting=replace(casting, **new)))
    if not vary:
        st.info("Choose at least one factor.")
        return
    try:
        mixes = _planned(pack([mix, vary, options]), display_units.system())
    except InputError as error:
        widgets.show_error(error)
        return
    st.markdown(f"##### 4. The {len(mixes)} casts, in random order")
    st.caption("A plan explores. It promises no strength, and some of its mixes may not set well.")
    table = _table(mixes, vary, factors)
    with st.container():
        _add_hint(form, table, mixes, casting.ages[-1])
    widgets.table(table, height=35 * min(len(mixes), 8) + 38)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        name = form.saved.get("name", book.FIRST_PLAN)
        if not is_virtual:
            slot = f"{_SAVED}/plan/name"
            text_box("Name", slot, name, form.saver("name"), max_chars=60, width=260)
        if st.button(f"Plan these {len(mixes)} trials", "first plan/plan", type="primary"):
            _plan(me, None if is_virtual else name, mixes, casting)


@widgets.callback
def _plan(me: Session, name: str | None, mixes: list[Mix], casting: Casting) -> None:
    """With no ``name``, it is for the virtual lab."""
    if name is None:
        opened.use(me, lessons.plan_first(me.desk, mixes))
        me.choose(IS_VIRTUAL, None)
    else:
        opened.use(me, book.plan_first(me.desk, name, mixes, casting))
    opened.go_to(opened.SCHEDULE)
    st.rerun()


def _ask_if_virtual(me: Session) -> bool:
    """Only those who have casts left in the virtual lab are asked."""
    lesson = lessons.lesson_of(me.desk)
    if lesson is None or not lesson.left:
        return False
    chosen = me.choice(IS_VIRTUAL)
    st.session_state[IS_VIRTUAL] = simulated_mark.is_marked() if chosen is None else chosen
    return st.toggle(
        f"For the virtual lab, with simulated results ({counted(lesson.left, 'cast')} left)",
        key=IS_VIRTUAL,
        on_change=lambda: me.choose(IS_VIRTUAL, st.session_state[IS_VIRTUAL]),
    )


def _ask_ranges(
    form: _Form, mix: Mix, factors: dict[str, Factor]
) -> dict[str, tuple[float, float]]:
    labels = distinct({key: factor.label for key, factor in factors.items()})
    keys = st.multiselect(
        "Factors",
        list(factors),
        format_func=labels.__getitem__,
        max_selections=MOST_FACTORS,
        select_all=False,
        **form.field("factors", _usual_factors(mix, factors), factors),
    )
    ranges = {}
    with st.container(horizontal=True):
        for key in keys:
            with st.container(
                horizontal=True, vertical_alignment="bottom", gap="xsmall", width=376
            ):
                ranges[key] = _ask_range(form, key, factors[key])
    return ranges


def _ask_range(form: _Form, key: str, factor: Factor) -> tuple[float, float]:
    title, ends = ", ".join(filter(None, [factor.label, display_units.unit(factor.unit)])), []
    for word, usual in zip(("from", "to"), _usual_range(key, factor), strict=True):
        name = f"{word}/{key}"
        ends.append(float(usual if form.saved.get(name) is None else form.saved[name]))
        label, slot = widgets.plain(f"{title}, {word}"), f"{form.slot}/plan/{name}"
        number_box(
            label, slot, ends[-1], form.saver(name), factor.unit, limits=(0, 3000), width=184
        )
    return ends[0], ends[1]


def _ask_design(form: _Form, factors: int) -> dict[str, Any]:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        design = st.segmented_control(
            "Design",
            list(LAYOUTS),
            format_func=LAYOUTS.__getitem__,
            required=True,
            help=_DESIGNS,
            **form.field("design", "space_filling"),
        )
        options: dict[str, Any] = {"design": design}
        if design == "space_filling":
            usual = form.field("count", max(4 * factors, 6) + form.saved.get("replicates", 3))
            options["count"] = st.number_input("Casts in all", 2, MOST_TRIALS, width=140, **usual)
        if design == "taguchi":
            options["levels"] = st.number_input(
                "Levels", 2, 5, width=140, **form.field("levels", 3)
            )
        about = "How often the centre is cast. Its results show your lab's own scatter."
        options["replicates"] = st.number_input(
            "Centre casts", 0, 20, help=about, width=140, **form.field("replicates", 3)
        )
    return options


def _add_hint(form: _Form, table: pd.DataFrame, mixes: list[Mix], age: float) -> None:
    """A column of ranks, if it is wanted. Casts of one recipe share theirs, and the order stays."""
    recipes = list(dict.fromkeys(mixes))
    if (order := ranking.rank_by_literature(recipes, age)) is None:
        return
    if st.toggle("Rank them by other labs' experience", **form.field("hint", False)):
        st.caption(f"{ranking.LABEL} Cast them in the random order all the same.")
        ranks = {recipes[position]: rank for rank, position in enumerate(order, 1)}
        table.insert(1, "Hint: rank", [ranks[mix] for mix in mixes])


def _usual_factors(mix: Mix, factors: dict[str, Factor]) -> list[str]:
    """The share of a second binder, and two things of the activator, in the way it is made."""
    powders = [material.name for material in mix.amounts if material.kind in binders()]
    ways = (
        ("activator_binder", "molarity")
        if "molarity" in factors
        else ("na2o_dosage", "water_solids")
    )
    return [key for key in (*powders[1:2], *ways, "water_binder") if key in factors]


def _usual_range(key: str, factor: Factor) -> tuple[float, float]:
    """About the mix's own value."""
    if key == "curing_temp" and factor.value < 40:
        return factor.value, 60.0
    if key == "molarity" and factor.value > 4:
        return round(factor.value) - 2, round(factor.value) + 2
    if factor.term.endswith("_share"):
        return max(round(factor.value) - 20, 0), min(round(factor.value) + 20, 100)
    spread = 0.1 if key in ("binder", "water_solids", "water_binder") else 0.2
    ends = [factor.value * (1 - spread), factor.value * (1 + spread)] if factor.value else [0, 5]
    shown = to_figures(display_units.shown(pd.Series(ends, dtype=float), factor.unit), 2)
    low, high = display_units.stored(shown, factor.unit)
    return low, high


def _usual_casting(mix: Mix) -> Casting:
    has_coarse = any(m.kind == "coarse_aggregate" and mass for m, mass in mix.amounts.items())
    return Casting(usual_mould("", has_coarse), also=((SLUMP_CONE, 1),) if has_coarse else ())


@lru_cache(maxsize=32)
def _planned(asked: bytes, _units: str) -> list[Mix]:
    mix, vary, options = unpack(asked)
    return plan_trials(mix, vary, **options)


def _table(mixes: list[Mix], vary: dict[str, Any], factors: dict[str, Factor]) -> pd.DataFrame:
    def heading(words: str, unit: str) -> str:
        return ", ".join(filter(None, [words, display_units.unit(unit)]))

    rows = []
    for number, mix in enumerate(mixes, 1):
        own = Variants(mix).factors
        figures = [
            (factors[key].label, factors[key].unit, own[key].value) for key in vary if key in own
        ]
        figures += [(name, "kg/m³", mass) for name, mass in mix.masses.items()]
        figures.append(("CO₂", "kg/m³", mix.co2))
        shown = {
            heading(n, unit): float(f"{display_units.shown(v, unit):.4g}") for n, unit, v in figures
        }
        rows.append({"Cast": number} | shown)
    return pd.DataFrame(rows).dropna(axis=1, how="all")
