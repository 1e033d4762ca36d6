"""The controls that set up a GA-SVR run."""

from typing import Any

import streamlit as st

from geomodels.charts.gasvr import gene_labels, gene_units
from geomodels.datasets.dataset import Dataset
from geomodels.models.gasvr.estimator import GASVR
from geomodels.models.gasvr.settings import CHOICES, GENE_LIMITS, LIMITS, Bounds, GASVRSettings
from geomodels.ui.common.kept import Kept
from geomodels.ui.common.widgets import plain

GROUPS = {
    "Search": {
        "generations": "Most generations",
        "patience": "Stop after flat generations",
        "convergence": "Or once mean is this share over best",
        "random_state": "Seed",
        "max_rows": "Most results used in tuning",
        "resolution": "Gene resolution, share of range",
        "brood": "Children for each place",
        "elitism": "Survival",
        "log_genes": "Scale of the genes",
    },
    "Breeding": {
        "founders": "First generation",
        "tournament": "Tournament size",
        "selection_rate": "Chance that the fittest wins",
        "crossover": "Crossover",
        "crossover_rate": "Chance of crossover",
        "mutation": "Mutation",
        "mutation_rate": "Chance of mutation",
    },
    "Support vector regression": {
        "kernel": "Kernel",
        "scaling": "Scaling of inputs",
        "ridge": "Ridge λ",
        "degree": "Polynomial degree p",
        "coef0": "Kernel constant c",
    },
}
BOUNDS = ("c_bounds", "epsilon_bounds", "sigma_bounds")
WIDTH = 235


def expert_settings(kept: Kept, preset: Any, data: Dataset) -> dict[str, Any]:
    """Every setting, folded away. Returns those that differ from the preset's."""
    values: dict[str, Any] = {}
    usual = GASVR(preset=preset).settings(data)
    with st.expander("Expert settings"):
        for group, labels in GROUPS.items():
            st.markdown(f"**{group}**")
            with st.container(horizontal=True):
                for name, label in labels.items():
                    values[name] = _setting(kept, name, label, getattr(usual, name))
        st.markdown("**Ranges searched**")
        genes = zip(BOUNDS, gene_labels(data.target), gene_units(data.target), strict=True)
        for name, label, unit in genes:
            of_property = f"{data.target.key}/{name}"  # the ranges are in its unit
            values[name] = _bounds(kept, of_property, label, unit, getattr(usual, name))
        st.markdown("**Fitness**")
        values |= _fitness(kept, usual)
    changes = {name: value for name, value in values.items() if value != getattr(usual, name)}
    kept.show_changes(len(changes))
    return changes


def _setting(kept: Kept, name: str, label: str, usual: Any) -> Any:
    if name in CHOICES:
        words = CHOICES[name]
        options: dict[str, Any] = {"format_func": words.__getitem__, "width": WIDTH}
        return kept.control(name, usual, st.selectbox, label, list(words), **options)
    if isinstance(usual, int):
        return kept.control(name, usual, st.number_input, label, *LIMITS[name], width=WIDTH)
    return kept.decimal(name, usual, label, LIMITS[name], width=WIDTH)


def _bounds(kept: Kept, name: str, label: str, unit: str, ends: Bounds) -> tuple[float, ...]:
    label = plain(label)
    with st.container(horizontal=True):
        return tuple(
            kept.decimal(f"{name}/{end}", usual, f"{label}: {end}", GENE_LIMITS, unit, width=WIDTH)
            for end, usual in zip(("from", "to"), ends, strict=True)
        )


def _fitness(kept: Kept, usual: GASVRSettings) -> dict[str, Any]:
    ways = ["Folds of whole mixes", "One three-way split"]
    way = ways[usual.split is not None]
    with st.container(horizontal=True):
        if kept.control("fitness", way, st.selectbox, "Measured on", ways, width=WIDTH) == ways[0]:
            return {"cv": kept.control("folds", 5, st.number_input, "Folds", 2, 10, width=WIDTH)}
        testing, validation = (
            kept.control(
                stage, 20, st.number_input, f"{stage} mixes, %", 5, 40, step=5, width=WIDTH
            )
            for stage in ("Testing", "Validation")
        )
    return {"split": ((100 - testing - validation) / 100, testing / 100, validation / 100)}
