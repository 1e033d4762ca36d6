"""From whichever masses and ratios of a mix are known to all that follow."""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from geomodels.chemistry.activators import K2O_AS_NA2O, K2O_IN_KOH, MOLAR_MASS
from geomodels.chemistry.relations import KOH_SHARE, Relations
from geomodels.columns.activator_names import AS_KOH
from geomodels.columns.material_kinds import binders
from geomodels.columns.quantities import ACTIVATOR_SIGNS, is_amount

Values = dict[str, np.ndarray]
Stated = Mapping[str, Any]

_SOLUTION_OXIDES = ("sio2", "na2o", "k2o", "h2o")
_RECIPROCALS = {
    "naoh_silicate": "silicate_naoh",
    "binder_activator": "activator_binder",
    "binder_sand": "sand_binder",
}
# Unknown for a mix with a dry activator, whose composition no table gives.
_OF_THE_WHOLE_ACTIVATOR = (
    "activator_binder", "na2o_dosage", "silica_modulus", "h2o_na2o", "si_al", "water_solids",
    "solids_aggregate",
)  # fmt: skip


def solve(known: Values, shares: Values, stated: Stated | None = None) -> Values:
    """The mass balance, from quantities by key and amounts that are ``shares`` of the binder."""
    if not known and not shares:
        return {}
    one = np.ones(len(next(iter((known | shares).values()))))
    for key, value in (stated or {}).items():
        if key in known or key in shares or isinstance(value, str):
            continue
        if is_amount(key) and key != "binder":
            shares[key] = one * value / 100
        else:
            known[key] = one * value
    given = set(known)
    with np.errstate(all="ignore"):
        known = {_RECIPROCALS[k]: 1 / v for k, v in known.items() if k in _RECIPROCALS} | known
        if "k2o_dosage" in known:
            known.setdefault("na2o_dosage", known["k2o_dosage"] * K2O_AS_NA2O)
        relations = Relations.among({*known, *shares})
        _find_binder(known, shares, one)
        _find_fractions(known, shares, relations)
        _find_water(known, shares)
        _split_solution(known)
        known["hundred"] = 100 * one
        _propagate(known, shares, relations)
        for absent in _left_out(known, relations):
            if zeros := {key: 0 * one for key in absent if key not in known}:
                known |= zeros
                _propagate(known, shares, relations)
        _finish(known, relations)
    if "dry_activator" in known:
        for key in (known.keys() - given) & set(_OF_THE_WHOLE_ACTIVATOR):
            known[key] = np.where(known["dry_activator"] > 0, np.nan, known[key])
    return known


def binder_masses(known: Values, shares: Values) -> Values:
    """The binder and each of its parts, which need none of the other equations."""
    with np.errstate(all="ignore"):
        _find_binder(known, shares, np.ones(len(next(iter((known | shares).values())))))
    return {key: share * known["binder"] for key, share in shares.items()} | known


def _find_fractions(known: Values, shares: Values, relations: Relations) -> None:
    """The share of solids in each hydroxide solution, from its strength in any unit."""
    for hydroxide in relations.hydroxides:
        molarity, percent, per_litre = map(known.get, hydroxide.strengths)
        if molarity is None and per_litre is not None:
            molarity = per_litre / hydroxide.molar_mass
        if molarity is not None:
            known.setdefault(hydroxide.key("fraction"), hydroxide.fraction_at(molarity))
        elif percent is not None:
            exists = (percent >= 0) & (percent <= 100 * hydroxide.strongest)
            known.setdefault(hydroxide.key("fraction"), np.where(exists, percent / 100, np.nan))
    amounts = {key for key in AS_KOH if is_amount(key)}
    has_amount = (amounts | {AS_KOH[key] for key in amounts}) & {*known, *shares}
    if {"naoh_fraction", "koh_fraction"} <= known.keys() and not has_amount:
        # A table of ratios shows which hydroxide a mix has by giving only that one a strength.
        has_naoh, has_koh = known["naoh_fraction"] > 0, known["koh_fraction"] > 0
        known.setdefault(KOH_SHARE, np.where(has_naoh & has_koh, np.nan, has_koh))


def _find_binder(known: Values, shares: Values, one: np.ndarray) -> None:
    masses = [known[key] for key in binders() if key in known]
    if "binder" in known:
        return
    if masses:
        rest = 1 - sum(shares[key] for key in binders() if key in shares and key not in known)
        known["binder"] = sum(masses) / rest * one
    elif not any(map(is_amount, known)):
        known["binder"] = one


def _find_water(known: Values, shares: Values) -> None:
    """From water/cement, but only as a last resort: labs also write that for water/binder."""
    others = {"water", "total_water", "water_binder"} & {*known, *shares}
    if {"water_cement", "cement"} <= known.keys() and not others:
        known["total_water"] = known["water_cement"] * known["cement"]


def _split_solution(known: Values) -> None:
    """The masses in an activator that is given by its molar composition."""
    if not {"solution_na2o", "solution_h2o", "activator_binder", "binder"} <= known.keys():
        return
    mass = {k: known.get(f"solution_{k}", 0.0) * MOLAR_MASS[k] for k in _SOLUTION_OXIDES}
    scale = known["activator_binder"] * known["binder"] / sum(mass.values())
    known["alkali"] = (mass["na2o"] + mass["k2o"] * K2O_AS_NA2O) * scale
    known["silicate_sio2_mass"] = mass["sio2"] * scale
    if "solution_k2o" in known:
        known["koh_solids"] = mass["k2o"] * scale / K2O_IN_KOH
    # Not "activator": this liquid holds the mixing water too.
    known["solution"] = known.pop("activator_binder") * known["binder"]
    if "silicate_sio2" not in known:
        known["total_water"] = mass["h2o"] * scale


def _propagate(known: Values, shares: Values, relations: Relations) -> None:
    hydroxide, count = relations.hydroxide("solution"), -1
    while count != len(known):
        count = len(known)
        if "binder" in known:
            known |= {k: v * known["binder"] for k, v in shares.items() if k not in known}
        if hydroxide not in known and {"activator", "silicate_naoh"} <= known.keys():
            known[hydroxide] = known["activator"] / (1 + known["silicate_naoh"])
        for silicate in relations.silicates:
            alkali, modulus, solids = map(silicate.key, (silicate.oxide, "modulus", "solid_share"))
            if alkali not in known and modulus in known and solids in known:
                known[alkali] = known[solids] / (1 + known[modulus] * silicate.silica_per_modulus)
        for relation in relations.products:
            _solve_product(known, *relation)
        for whole, parts in relations.sums:
            _solve_sum(known, whole, parts)


def _solve_product(known: Values, whole: str, first: str, second: str, factor: float) -> None:
    if whole not in known:
        if first in known and second in known:
            # None of a solution holds no solids, whether or not its strength was written down.
            product = factor * known[first] * known[second]
            known[whole] = np.where(known[second] == 0, 0.0, product)
    elif (first in known) != (second in known):
        given, wanted = (first, second) if first in known else (second, first)
        known[wanted] = known[whole] / (factor * known[given])


def _solve_sum(known: Values, whole: str, parts: dict[str, float]) -> None:
    unknown = [key for key in (whole, *parts) if key not in known]
    if len(unknown) == 1:
        rest: Any = sum(weight * known[key] for key, weight in parts.items() if key in known)
        key = unknown[0]
        known[key] = rest if key == whole else (known[whole] - rest) / parts[key]


def _left_out(known: Values, relations: Relations) -> Iterator[list[str]]:
    """In turn, each group of masses that is zero since the table speaks of it nowhere."""
    if "aggregate" not in known and {"fine_aggregate", "coarse_aggregate"} & known.keys():
        yield ["fine_aggregate", "coarse_aggregate"]
    hydroxides, silicates = relations.hydroxides, relations.silicates
    no_hydroxide = [h.key(part) for h in hydroxides for part in ("solution", "solids")]
    no_silicate = [
        s.key(part) for s in silicates for part in ("solution", f"{s.oxide}_mass", "sio2_mass")
    ]
    solutions = [h.key("solution") for h in hydroxides] + [s.key("solution") for s in silicates]
    has_hydroxide = bool(known.keys() & set(no_hydroxide))
    has_strength = any(h.key("fraction") in known for h in hydroxides)
    has_silicate = bool({*no_silicate, "silicate_naoh", "silica_modulus"} & known.keys())
    if not ACTIVATOR_SIGNS & known.keys():
        if {"water", "total_water"} & known.keys():
            yield no_silicate + no_hydroxide
        return
    if has_hydroxide and not has_silicate:
        yield no_silicate
    if relations.silicate("solution") in known and not has_hydroxide and not has_strength:
        yield no_hydroxide
    if "solution" in known and "naoh_solids" in known and "naoh_solution" not in known:
        parts = ("naoh_solids", "koh_solids", "silicate_solution")
        others = sum(known.get(key, 0) for key in parts)
        known["water"] = known.get("water", 0) + known["solution"] - others
    for hydroxide in hydroxides:
        if hydroxide.key("solids") in known and hydroxide.key("solution") not in known:
            yield [hydroxide.key("water")]  # the solids are dissolved in the mixing water
    if known.keys() & set(solutions) and "total_water" not in known:
        yield ["water"]


def _finish(known: Values, relations: Relations) -> None:
    if "solution" in known:
        known["activator_binder"] = known["solution"] / known["binder"]
    for hydroxide in relations.hydroxides:
        if (fraction := known.get(hydroxide.key("fraction"))) is not None:
            fraction = np.where(fraction < 0.6, fraction, np.nan)  # and not the solid
            molarity = known.setdefault(hydroxide.molarity, hydroxide.molarity_at(fraction))
            known.setdefault(hydroxide.key("percent"), 100 * fraction)
            known.setdefault(hydroxide.key("per_litre"), molarity * hydroxide.molar_mass)
    if {"sio2", "al2o3", "binder"} <= known.keys():
        soluble = known.get(relations.silicate("sio2_mass"))
        if soluble is not None:
            silicon = (known["sio2"] + 100 * soluble / known["binder"]) / MOLAR_MASS["sio2"]
            known.setdefault("si_al", silicon / (2 * known["al2o3"] / MOLAR_MASS["al2o3"]))
