"""What each material weighs, emits and costs, and where every default comes from."""

import math
from dataclasses import dataclass, field
from typing import Any

from geomodels.columns.quantities import QUANTITIES
from geomodels.errors import InputError

ASSUMED = "Assumption"
EDITED = "Your value"
NOT_GIVEN = "Yours to enter"
BASES = ("dry", "solution")
_VOLKER = "Völker et al. 2022"
_ICE = "ICE v2.0, University of Bath"
_MDPI = "Materials 13(7), 1505, 2020"
_PREPRINT = "Research Square rs-1624889"

# label, least, most
PROPERTIES = {
    "specific_gravity": ("Specific gravity", 0.01, 25.0),
    "co2": ("CO₂, kg/kg", 0.0, 1000.0),
    "price": ("Price per kg", 0.0, 1e9),
    "moisture": ("Moisture, %", 0.0, 100.0),
    "absorption": ("Absorption, %", 0.0, 100.0),
    "na2o": ("Na₂O, %", 0.1, 60.0),
    "sio2": ("SiO₂, %", 0.1, 80.0),
    "purity": ("Purity, %", 55.0, 100.0),
}
Sourced = dict[str, tuple[Any, str]]


def _row(gravity: Any, co2: Any, **more: Any) -> Sourced:
    """A bare value is an assumption; a pair gives its source.

    Nothing has a default price: prices differ between places even in their order.
    """
    values = {"specific_gravity": gravity, "co2": co2, "price": (math.nan, NOT_GIVEN), **more}
    return {k: v if isinstance(v, tuple) else (v, ASSUMED) for k, v in values.items()}


_DAMP = {"moisture": 1.0, "absorption": 1.0}
DEFAULTS = {
    "fly_ash": _row((2.15, _PREPRINT), (0.004, _VOLKER)),
    "slag": _row((2.86, _MDPI), (0.052, _VOLKER)),
    "cement": _row((3.15, _MDPI), (0.84, _VOLKER)),
    "metakaolin": _row((2.6, "Shinde and Pawade 2018"), (0.33, _VOLKER)),
    "silica_fume": _row((2.2, _PREPRINT), (0.014, _VOLKER)),
    "limestone": _row(2.7, (0.032, _ICE)),
    "pozzolan": _row(2.4, 0.03),
    "other_binder": _row(2.4, 0.05),
    # A NaOH solution's density follows from its molarity; this is the solid's.
    "naoh": _row(
        2.13, (1.915, _VOLKER), co2_basis=("dry", _VOLKER), price_basis="dry", purity=98.0,
    ),
    "silicate": _row(
        (1.53, f"Median in {_VOLKER}"), (0.36, _VOLKER),
        co2_basis=("solution", _VOLKER), price_basis="solution", na2o=14.7, sio2=29.4,
    ),
    "dry_activator": _row(2.5, 1.8),
    "koh": _row(2.04, 1.9),
    "water": _row((0.998, "Water at 20 °C"), (0.001, _ICE)),
    "superplasticizer": _row((1.26, _MDPI), (1.88, _VOLKER)),
    "fine_aggregate": _row((2.6, _PREPRINT), (0.0048, _VOLKER), **_DAMP),
    "coarse_aggregate": _row((2.65, _PREPRINT), (0.0048, _VOLKER), **_DAMP),
    "aggregate": _row(2.63, (0.0048, _VOLKER), **_DAMP),
}  # fmt: skip
_UNFAMILIAR = _row(2.4, (math.nan, NOT_GIVEN))
_LABELS = {"naoh": "NaOH", "silicate": "Sodium silicate", "koh": "KOH", "water": "Water"}


@dataclass(frozen=True)
class Materials:
    """The defaults, with a user's own values over them.

    Parameters
    ----------
    edits : dict
        By material, then by property: ``{"slag": {"co2": 0.08}}``. Materials are the keys of
        `DEFAULTS`, or the header of an ingredient that is not among them. Properties are the keys
        of `PROPERTIES`, and for NaOH and silicate ``co2_basis`` and ``price_basis``: whether the
        figure is for a kg of "dry" solids or of "solution".
    currency : str
        Only a label for the prices in ``edits``; there are no others.
    """

    edits: dict[str, dict[str, Any]] = field(default_factory=dict)
    currency: str = "USD"

    def __post_init__(self) -> None:
        for material, values in self.edits.items():
            for name, value in values.items():
                _check(material, name, value)
        if self.get("silicate", "na2o") + self.get("silicate", "sio2") > 100:
            raise InputError("Na₂O and SiO₂ together cannot be over 100% of the silicate.")

    def get(self, material: str, name: str) -> Any:
        """A property's value; None if the material has no such property."""
        return self.sourced(material).get(name, (None,))[0]

    def sourced(self, material: str) -> Sourced:
        """Each of a material's properties, with where its value comes from."""
        own = {name: (value, EDITED) for name, value in self.edits.get(material, {}).items()}
        return DEFAULTS.get(material, _UNFAMILIAR) | own

    def with_value(self, material: str, name: str, value: Any) -> "Materials":
        """A copy with one value changed; None brings back its default."""
        values = self.edits.get(material, {}) | {name: value}
        kept = {key: item for key, item in values.items() if item is not None}
        return Materials(self.edits | {material: kept}, self.currency)


def material_label(material: str) -> str:
    known = QUANTITIES[material].label if material in QUANTITIES else material
    return _LABELS.get(material, known)


def _check(material: str, name: str, value: Any) -> None:
    label = material_label(material)
    if name not in DEFAULTS.get(material, _UNFAMILIAR):
        about = PROPERTIES[name][0] if name in PROPERTIES else name.replace("_", " ")
        raise InputError(f"“{about}” does not apply to {label}.")
    if name not in PROPERTIES:
        if value not in BASES:
            raise InputError(f"{label}: the basis must be dry or solution, not {value!r}.")
        return
    about, least, most = PROPERTIES[name]
    if not isinstance(value, int | float) or not least <= value <= most:
        raise InputError(f"{label}: “{about}” must lie between {least:g} and {most:g}.")
