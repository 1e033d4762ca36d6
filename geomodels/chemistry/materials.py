"""A lot of material, and a user's own values for each kind."""

import math
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass, field
from numbers import Real
from typing import Any, Literal

from geomodels.chemistry.naoh_solution import naoh_density, naoh_fraction
from geomodels.columns.material_kinds import KINDS, UNFAMILIAR, MaterialKind, Sourced
from geomodels.errors import InputError

EDITED = "Your value"
BASES = ("dry", "solution")
Basis = Literal["dry", "solution"]
SILICATE_OXIDES = {"Na2O": "na2o", "SiO2": "sio2"}
MOST_OXIDES = 102.0  # %; an analysis may add up to a little over 100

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
_OWN_VALUES = (*PROPERTIES.keys() - SILICATE_OXIDES.values(), "co2_basis", "price_basis")


@dataclass(frozen=True)
class Material:
    """A named lot of material. Whatever is left as None is taken from its kind.

    Parameters
    ----------
    name : str
    kind : str
        Such as "fly_ash", "slag", "cement", "naoh", "silicate", "water" or "fine_aggregate"; or
        "other", for anything that is only weighed.
    specific_gravity : float, optional
    oxides : dict, optional
        % by mass, by formula: ``{"SiO2": 55, "Al2O3": 26}``. A silicate has only Na2O and SiO2,
        and the rest of it is water.
    co2, price : float, optional
        For a kg. Each stays None if the kind has none.
    moisture, absorption : float, optional
        Of an aggregate, % of its dry mass.
    purity : float, optional
        Of NaOH pellets, %.
    concentration : float, optional
        Of a NaOH solution, % by mass; see `naoh_solution`. Without it, NaOH is pellets.
    co2_basis, price_basis : {"dry", "solution"}, optional
        For NaOH and silicate, what the kg is of.

    Examples
    --------
    >>> ash = Material("Ash A", "fly_ash", specific_gravity=2.2, oxides={"SiO2": 55, "CaO": 4})
    >>> ash.specific_gravity, ash.co2
    (2.2, 0.004)
    """

    name: str
    kind: str
    specific_gravity: float | None = None
    oxides: Mapping[str, float] = field(default_factory=dict, hash=False)
    co2: float | None = None
    price: float | None = None
    moisture: float | None = None
    absorption: float | None = None
    purity: float | None = None
    concentration: float | None = None
    co2_basis: Basis | None = None
    price_basis: Basis | None = None

    def __post_init__(self) -> None:
        if self.kind not in (*KINDS, UNFAMILIAR.key):
            raise InputError(f"{self.kind!r} is no kind of material. Use: {', '.join(KINDS)}.")
        defaults = _kind(self.kind).defaults
        for name in _OWN_VALUES:
            if (value := getattr(self, name)) is not None:
                _check(self.kind, name, value, self.name)
            elif name in defaults and not _is_blank(default := defaults[name][0]):
                object.__setattr__(self, name, default)
        usual = {
            oxide: defaults[key][0] for oxide, key in SILICATE_OXIDES.items() if key in defaults
        }
        oxides = usual | {_formula(oxide): share for oxide, share in self.oxides.items()}
        object.__setattr__(self, "oxides", oxides)
        if usual and (others := oxides.keys() - usual.keys()):
            raise InputError(
                f"{self.name}: give a sodium silicate's Na2O and SiO2, and no {min(others)}. The "
                "rest of it is taken to be water."
            )
        shares = oxides.values()
        is_share = all(isinstance(share, Real) and float(share) >= 0 for share in shares)
        if not is_share or sum(shares) > MOST_OXIDES:
            raise InputError(f"{self.name}: oxides are % by mass, and cannot add up to over 100.")
        if self.concentration is not None and not (
            self.kind == "naoh" and 0 <= self.concentration <= 100
        ):
            raise InputError(f"{self.name}: only NaOH has a concentration, from 0 to 100%.")

    @classmethod
    def naoh_solution(
        cls, molarity: float, name: str = "NaOH solution", **values: Any
    ) -> "Material":
        """A NaOH solution of this many mol/L. ``values`` are any others of a `Material`."""
        if math.isnan(fraction := float(naoh_fraction(molarity))):
            raise InputError(f"No NaOH solution has {molarity:g} mol/L.")
        return cls(name, "naoh", concentration=100 * fraction, **values)

    @property
    def solids(self) -> float:
        """The share of its mass that is not the water of a solution."""
        if self.kind == "silicate":
            return sum(self.oxides.values()) / 100
        return 1.0 if self.concentration is None else self.concentration / 100

    @property
    def density(self) -> float:
        """Kg/m³, without voids."""
        if self.concentration is not None:
            return float(naoh_density(self.solids))
        return 1000 * float(self.specific_gravity or math.nan)


@dataclass(frozen=True)
class Materials:
    """The defaults, with a user's own values over them.

    Parameters
    ----------
    edits : dict
        By material, then by property: ``{"slag": {"co2": 0.08}}``. Materials are the keys of
        the kinds, or the header of an ingredient that is not among them. Properties are the keys
        of `PROPERTIES`, and for NaOH and silicate ``co2_basis`` and ``price_basis``: whether the
        figure is for a kg of "dry" solids or of "solution".
    currency : str
        Only a label for the prices in ``edits``; there are no others.

    Examples
    --------
    >>> mine = Materials({"slag": {"co2": 0.08, "price": 4.5}}, currency="INR")
    >>> mine.lot("slag").price
    4.5
    """

    edits: dict[str, dict[str, Any]] = field(default_factory=dict)
    currency: str = "USD"

    def __post_init__(self) -> None:
        for material, values in self.edits.items():
            for name, value in values.items():
                _check(material, name, value, material_label(material))
        if self.get("silicate", "na2o") + self.get("silicate", "sio2") > 100:
            raise InputError("Na₂O and SiO₂ together cannot be over 100% of the silicate.")

    def get(self, material: str, name: str) -> Any:
        """A property's value; None if the material has no such property."""
        return self.sourced(material).get(name, (None,))[0]

    def sourced(self, material: str) -> Sourced:
        """Each of a material's properties, with where its value comes from."""
        own = {name: (value, EDITED) for name, value in self.edits.get(material, {}).items()}
        return _kind(material).defaults | own

    def lot(self, material: str, name: str | None = None) -> Material:
        """The user's lot of a kind, or of an unfamiliar ingredient by its header."""
        own = dict(self.edits.get(material, {}))
        oxides = {oxide: own.pop(key) for oxide, key in SILICATE_OXIDES.items() if key in own}
        return Material(name or material_label(material), _kind(material).key, oxides=oxides, **own)

    def with_value(self, material: str, name: str, value: Any) -> "Materials":
        """A copy with one value changed; None brings back its default."""
        values = self.edits.get(material, {}) | {name: value}
        kept = {key: item for key, item in values.items() if item is not None}
        return Materials(self.edits | {material: kept}, self.currency)


def material_label(material: str) -> str:
    return KINDS[material].label if material in KINDS else material


def _kind(material: str) -> MaterialKind:
    return KINDS.get(material, UNFAMILIAR)


def _formula(oxide: str) -> str:
    """As ratios look for it: "SiO₂" and "sio2" are "SiO2"."""
    plain = unicodedata.normalize("NFKC", str(oxide)).strip()
    known = (*SILICATE_OXIDES, "Al2O3", "Fe2O3", "CaO", "MgO", "K2O", "SO3", "TiO2", "P2O5", "LOI")
    return next((formula for formula in known if formula.lower() == plain.lower()), plain)


def _is_blank(value: Any) -> bool:
    return isinstance(value, float) and math.isnan(value)


def _check(material: str, name: str, value: Any, label: str) -> None:
    if name not in _kind(material).defaults:
        about = PROPERTIES[name][0] if name in PROPERTIES else name.replace("_", " ")
        raise InputError(f"“{about}” does not apply to {label}.")
    if name not in PROPERTIES:
        if value not in BASES:
            raise InputError(f"{label}: the basis must be dry or solution, not {value!r}.")
        return
    about, least, most = PROPERTIES[name]
    if not isinstance(value, Real) or not least <= float(value) <= most:
        raise InputError(f"{label}: “{about}” must lie between {least:g} and {most:g}.")
