"""A mix from the user's lots and its ratios. It needs no dataset, and all pages share the one."""

import math
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import streamlit as st

from geomodels.chemistry.activators import HYDROXIDES, SILICATES
from geomodels.chemistry.cure import ROOM_C, WARMEST_ROOM_C, Cure
from geomodels.chemistry.materials import Material
from geomodels.chemistry.mix import Mix
from geomodels.chemistry.proportioning import USUAL_AIR, proportion
from geomodels.columns import display_units
from geomodels.columns.material_kinds import KINDS, UNFAMILIAR, binders
from geomodels.columns.quantities import QUANTITIES
from geomodels.design.lot_columns import is_anonymous
from geomodels.errors import InputError
from geomodels.ui.common import widgets
from geomodels.ui.common.session import Session
from geomodels.ui.common.typed_boxes import number_box
from geomodels.workspace.lots import ADDED_WATER, SOLUTION
from geomodels.workspace.names import distinct

SAVED = "calculator"
_WAYS = {
    "Ratios": {"activator_binder": 0.45, "silicate_naoh": 2.0, "molarity": 12.0},
    "Chemistry": {"na2o_dosage": 5.0, "silica_modulus": 1.2, "water_solids": 0.35},
    "Water only": {"water_binder": 0.45},
}
_AGGREGATES = ("coarse_aggregate", "fine_aggregate", "aggregate")
_NARROW, _WIDE = 170, 356
_PERCENT = (0.0, 100.0)


def ask_mix(me: Session, key: str) -> Mix | None:
    """Show the form, and give its mix; or say why there is none. ``key`` names its widgets."""
    form = _Form(me, key)
    arguments = _binder(form) | _activator(form) | _aggregate(form) | _water(form)
    with st.container(horizontal=True):
        celsius = form.number("celsius", "Cured at", "°C", ROOM_C, (-20.0, 300.0))
        oven = {}
        if celsius > WARMEST_ROOM_C:
            oven["hours"] = form.number("hours", "Time in the oven", "h", 24.0)
            oven["rest"] = form.number("rest", "Rest before it", "h", 24.0)
    try:
        for family in ("binders", "aggregates"):
            if arguments[family] and arguments[family][0][1] < 0:
                first, rest = arguments[family][0]
                raise InputError(f"The {family} besides {first.name} come to {100 - rest:g}%.")
        return proportion(**arguments, cure=Cure(celsius, **oven))
    except InputError as error:
        widgets.show_error(error)
        return None


class _Form:
    """Lots are saved by key. A kind, or a removed lot, stands for the current lot of the kind."""

    def __init__(self, me: Session, key: str) -> None:
        self.me, self.key, self.shelf = me, key, me.desk.shelf()
        self.saved: dict[str, Any] = me.recall(SAVED, {}, per_dataset=False)
        usual = {k: kind.label for k, kind in KINDS.items() if k not in self.shelf.current}
        names = distinct({key: lot.name for key, lot in self.shelf.lots.items()} | usual)
        self.materials = {key: lot.material for key, lot in self.shelf.lots.items()}
        self.materials |= {kind: Material(names[kind], kind) for kind in usual}

    def number(
        self,
        name: str,
        label: str,
        unit: str,
        usual: float,
        limits: tuple[float, float] = (0, math.inf),
    ) -> float:
        """A box that is emptied goes back to the ``usual``."""
        value = usual if self.saved.get(name) is None else self.saved[name]
        label = f"{label}, {display_units.unit(unit)}".removesuffix(", ")
        number_box(
            widgets.plain(label),
            f"{self.key}/{name}",
            value,
            lambda typed: self._save({name: typed}),
            unit,
            limits=limits,
            width=_NARROW,
        )
        return value

    def field(self, name: str, value: Any) -> dict[str, Any]:
        slot = f"{self.key}/{name}"
        st.session_state[slot] = value
        save = widgets.callback(lambda: self._save({name: st.session_state[slot]}))
        return {"key": slot, "on_change": save}

    def several(
        self, name: str, label: str, kinds: list[str], usual: list[str], none: str
    ) -> list[str]:
        names = self._names(kinds)
        chosen = dict.fromkeys(map(self._found, self.saved.get(name, usual)))
        field = self.field(name, [key for key in chosen if key in names])
        return st.multiselect(
            label,
            names,
            format_func=names.__getitem__,
            placeholder=none,
            select_all=False,
            width=_WIDE,
            **field,
        )

    def one(self, name: str, label: str, kinds: list[str]) -> Material:
        names = self._names(kinds)
        field = self.field(name, self._found(self.saved.get(name, kinds[0])))
        key = st.selectbox(label, names, format_func=names.__getitem__, width=_NARROW, **field)
        return self.materials[key]

    def shares(self, keys: list[str], of: str, usual: float) -> list[tuple[Material, float]]:
        """The first takes the rest, and the others start with the ``usual`` % between them."""
        others = [self.part(key, of, round(usual / (len(keys) - 1), 1)) for key in keys[1:]]
        rest = round(100 - sum(share for _, share in others), 9)
        return [(self.materials[keys[0]], rest), *others] if keys else []

    def part(self, key: str, of: str, usual: float) -> tuple[Material, float]:
        material = self.materials[key]
        # A kind's share carries over to its first lot.
        usual = self.saved.get(f"share/{material.kind}") or usual
        return material, self.number(f"share/{key}", material.name, f"% of {of}", usual, _PERCENT)

    def _names(self, kinds: list[str]) -> dict[str, str]:
        return {key: lot.name for key, lot in self.materials.items() if lot.kind in kinds}

    def _found(self, key: str) -> str:
        kind = key.partition("/")[0]
        return key if key in self.materials else self.shelf.current.get(kind, kind)

    def _save(self, changes: Mapping[str, Any]) -> None:
        self.me.update(SAVED, lambda saved: {**saved, **changes}, {}, per_dataset=False)


def _binder(form: _Form) -> dict[str, Any]:
    with st.container(horizontal=True):
        keys = form.several("binders", "Binders", binders(), ["fly_ash", "slag"], "Choose one")
        content = form.number("binder", "Binder content", "kg/m³", 400.0, (1.0, 3000.0))
        return {"binder": content, "binders": form.shares(keys, "binder", 30)}


def _activator(form: _Form) -> dict[str, Any]:
    with st.container(horizontal=True):
        field = form.field("way", form.saved.get("way", "Ratios"))
        way = st.segmented_control("Activator, by", _WAYS, required=True, width=_WIDE, **field)
        arguments: dict[str, Any] = {}
        if way != "Water only":
            arguments["hydroxide"] = form.one("hydroxide", "Hydroxide", list(HYDROXIDES))
            arguments["silicate"] = form.one("silicate", "Silicate", list(SILICATES))
    with st.container(horizontal=True):
        for term, usual in _WAYS[way].items():
            label = QUANTITIES[term].label
            if "hydroxide" in arguments:
                label = label.replace("NaOH", HYDROXIDES[arguments["hydroxide"].kind].formula)
            arguments[term] = form.number(term, label, QUANTITIES[term].unit, usual)
        if way == "Ratios":
            arguments["added_water"] = form.number("added_water", "Added water", "% of binder", 0.0)
            solid = arguments["hydroxide"]
            arguments["hydroxide"] = replace(solid, name=solid.name + SOLUTION)
    return arguments


def _water(form: _Form) -> dict[str, Any]:
    water = form.materials[form.shelf.current.get("water", "water")]
    return {"water": replace(water, name=ADDED_WATER) if is_anonymous(water) else water}


def _aggregate(form: _Form) -> dict[str, Any]:
    dosed = [key for key, kind in KINDS.items() if kind.family == "admixture" and key != "fibre"]
    dosed += ["dry_activator", UNFAMILIAR.key]
    with st.container(horizontal=True):
        usual = list(_AGGREGATES[:2])
        keys = form.several("aggregates", "Aggregates", list(_AGGREGATES), usual, "None: a paste")
        aggregates = form.shares(keys, "aggregate", 35)
        air = form.number("air", "Air", "%", USUAL_AIR, (0.0, 50.0))
    with st.container(horizontal=True):
        keys = form.several(
            "admixtures", "Admixtures, fibres and dry activators", dosed, [], "None"
        )
        admixtures = [form.part(key, "binder", 1.0) for key in keys]
    return {"aggregates": aggregates, "air": air, "admixtures": admixtures}
