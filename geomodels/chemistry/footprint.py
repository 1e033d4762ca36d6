"""The CO₂ and the cost of a cubic metre, without transport."""

from dataclasses import dataclass

import numpy as np

from geomodels.chemistry.materials import Materials
from geomodels.chemistry.recipe import Contents, Ingredient

HEAT_CURING = "Heat curing"


@dataclass(frozen=True)
class Footprint:
    """CO₂ in kg/m³, or cost per m³, for each of some mixes.

    Attributes
    ----------
    parts : dict
        By ingredient.
    counted : ndarray
        The sum of the parts; NaN for a mix that cannot be weighed out.
    total : ndarray
        The same, but NaN too for a mix that holds any of what is ``unpriced``: a few kg of fibre
        can outweigh all the rest.
    unpriced : list of str
        Ingredients in use that have no factor, or no price.
    """

    parts: dict[str, np.ndarray]
    counted: np.ndarray
    total: np.ndarray
    unpriced: list[str]


def co2(contents: Contents, materials: Materials) -> Footprint:
    """Kg of CO₂ in a cubic metre, heat curing included."""
    oven = {} if contents.cures is None else {HEAT_CURING: contents.cures.co2}
    return _footprint(contents, materials, "co2", oven)


def cost(contents: Contents, materials: Materials) -> Footprint:
    """The price of a cubic metre's materials. The oven's energy is not in it."""
    return _footprint(contents, materials, "price", {})


def left_out(contents: Contents, materials: Materials) -> list[str]:
    """What the counted CO₂ of these mixes lacks: ingredients with no factor, or never weighed."""
    return [*co2(contents, materials).unpriced, *contents.unweighed]


def left_out_of_cost(contents: Contents) -> list[str]:
    """What the cost of these mixes lacks, though every ingredient has its price."""
    is_heated = contents.cures is not None and contents.cures.in_oven.any()
    return [*contents.unweighed, *(["the oven"] if is_heated else [])]


def without(names: list[str]) -> str:
    """The words that must follow a figure which leaves these out."""
    return f" without {', '.join(names)}" if names else ""


def _footprint(
    contents: Contents, materials: Materials, factor: str, extra: dict[str, np.ndarray]
) -> Footprint:
    parts: dict[str, np.ndarray] = {}
    unpriced = []
    for ingredient in contents.ingredients:
        if not np.isnan(per_kg := materials.get(ingredient.material, factor)):
            amount = per_kg * _charged_mass(ingredient, materials, factor)
            parts[ingredient.label] = parts.get(ingredient.label, 0) + amount
        elif (ingredient.mass > 0).any():
            unpriced.append(ingredient)
    parts |= extra
    counted = np.where(contents.possible, sum(parts.values()), np.nan)
    total = np.where(sum(ingredient.mass for ingredient in unpriced) > 0, np.nan, counted)
    return Footprint(parts, counted, total, [ingredient.label for ingredient in unpriced])


def _charged_mass(ingredient: Ingredient, materials: Materials, factor: str) -> np.ndarray:
    if materials.get(ingredient.material, f"{factor}_basis") == "dry":
        return np.where(ingredient.mass == 0, 0.0, ingredient.mass * ingredient.solids)
    return ingredient.mass
