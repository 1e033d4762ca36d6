"""GA-SVR's settings: the two presets, and what each setting may be."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace
from numbers import Real
from typing import Any

import numpy as np

from geomodels.errors import InputError
from geomodels.models.checks import require_between, require_choice, thread_count
from geomodels.models.gasvr.kernels import KERNELS, Kernel
from geomodels.models.gasvr.solver import LONG_STRIDE, MAX_ROWS
from geomodels.models.gasvr.svr import SCALINGS
from geomodels.models.seeds import MAX_SEED, as_seed

Bounds = tuple[float, float]


@dataclass(frozen=True)
class GASVRSettings:
    """Every setting with its value. `GASVR` describes them, but for the last two.

    Those are the solver's while it scores candidates, and come with the preset. ``tolerance`` is
    a share of the results' standard deviation; 0.02 moves a fold's RMSE by about 0.2%.
    """

    population: int = 50
    generations: int = 200
    patience: int = 60
    cv: Any = 5
    split: tuple[float, float, float] | None = None
    kernel: str = "gaussian"
    degree: int = 3
    coef0: float = 1.0
    ridge: float = 0.0
    scaling: str = "standard"
    c_bounds: Bounds = (0.1, 3000.0)
    epsilon_bounds: Bounds = (0.01, 10.0)
    sigma_bounds: Bounds = (0.1, 30.0)
    log_genes: bool = True
    resolution: float = 0.01
    founders: str = "spread"
    tournament: int = 3
    selection_rate: float = 0.9
    crossover: str = "blend"
    crossover_rate: float = 0.9
    mutation: str = "creep"
    mutation_rate: float = 0.3
    brood: int = 2
    elitism: bool = True
    max_rows: int = 1200
    convergence: float = 0.005
    n_jobs: int = -1
    random_state: int = 0
    tolerance: float = 0.02
    stride: float = LONG_STRIDE

    @property
    def bounds(self) -> np.ndarray:
        """The lowest C, ε and σ in one row, and the highest in another."""
        return np.array([self.c_bounds, self.epsilon_bounds, self.sigma_bounds], float).T

    @property
    def kernel_function(self) -> Kernel:
        return Kernel(self.kernel, int(self.degree), float(self.coef0))


PRESETS = {
    "default": GASVRSettings(),
    # The paper's bounds for ε and σ exclude its own optima, so they are widened to hold them.
    "paper": GASVRSettings(
        cv=None,
        split=(0.6, 0.2, 0.2),
        kernel="exponential",
        ridge=0.1,
        scaling="minmax",
        c_bounds=(1.0, 1000.0),
        epsilon_bounds=(0.002, 1.0),
        sigma_bounds=(0.001, 2.0),
        log_genes=False,
        resolution=0.0,
        founders="random",
        tournament=2,
        selection_rate=0.8,
        crossover="swap",
        crossover_rate=0.65,
        mutation="reset",
        mutation_rate=0.009,
        brood=1,
        elitism=False,
        max_rows=1500,
        convergence=0.0,
        tolerance=0.004,
        stride=1.0,
    ),
}
CHOICES: dict[str, Mapping[Any, str]] = {
    "kernel": KERNELS,
    "scaling": SCALINGS,
    "founders": {"spread": "Spread over every range", "random": "Drawn at random"},
    "crossover": {"blend": "Blend the parents' genes", "swap": "Swap genes after a cut"},
    "mutation": {"creep": "Nudge a gene", "reset": "Draw a gene afresh"},
    "log_genes": {True: "Logarithmic", False: "Linear"},
    "elitism": {True: "Parents compete with children", False: "Children replace parents"},
}
# Whole-number limits mark a setting that must be a whole number.
LIMITS: dict[str, Bounds] = {
    "population": (2, 1000),
    "generations": (1, 10_000),
    "patience": (1, 10**9),
    "degree": (1, 5),
    "coef0": (-100.0, 100.0),
    "ridge": (0.0, 100.0),
    "resolution": (0.0, 0.5),
    "tournament": (1, 1000),
    "selection_rate": (0.0, 1.0),
    "crossover_rate": (0.0, 1.0),
    "mutation_rate": (0.0, 1.0),
    "brood": (1, 10),
    "max_rows": (20, MAX_ROWS),
    "convergence": (0.0, 0.5),
    "random_state": (0, MAX_SEED),
}
GENE_LIMITS = (1e-6, 1e6)
SMALL_TABLE_ROWS = 200


def resolve(
    preset: str | None = None, *, magnitude: float = 1.0, rows: int = 0, **given: Any
) -> GASVRSettings:
    """The preset's settings, overridden by each one that is not None, and checked.

    The preset's ranges of C and ε are multiplied by ``magnitude``; those that are given are not.
    Its ``convergence`` is for tables of many ``rows``. A small one's fitness is rugged, so a long
    search may yet find another valley, and takes only seconds.
    """
    preset = "default" if preset is None else preset
    require_choice("preset", preset, PRESETS)
    if "random_state" in given:
        given["random_state"] = as_seed(given["random_state"])
    named = {name: value for name, value in given.items() if value is not None}
    if "cv" in named and "split" in named:
        raise InputError("Give cv or split, not both: each says how fitness is measured.")
    for name, value in named.items():
        _check(name, value)
    if "cv" in named or "split" in named:
        named = {"cv": None, "split": None} | named
    for name in ("c_bounds", "epsilon_bounds"):
        least, most = getattr(PRESETS[preset], name)
        named.setdefault(name, (least * magnitude, most * magnitude))
    if rows < SMALL_TABLE_ROWS:
        named.setdefault("convergence", 0.0)
    return replace(PRESETS[preset], **named)


def _check(name: str, value: Any) -> None:
    if name in CHOICES:
        require_choice(name, value, CHOICES[name])
    elif name in LIMITS:
        require_between(name, value, *LIMITS[name])
    elif name == "n_jobs":
        thread_count(value)
    elif name.endswith("_bounds"):
        least, most = GENE_LIMITS
        if not (_are_numbers(value, 2) and least <= value[0] <= value[1] <= most):
            raise InputError(
                f"{name} must be a lowest and a highest value, in that order, between {least:g} "
                f"and {most:g}, not {value!r}."
            )
    elif name == "split" and not (_are_numbers(value, 3) and min(value) > 0):
        raise InputError(
            f"split must be three positive shares (training, testing, validation), not {value!r}."
        )


def _are_numbers(value: Any, count: int) -> bool:
    return (
        isinstance(value, tuple | list | np.ndarray)
        and len(value) == count
        and all(isinstance(item, Real) and math.isfinite(item) for item in value)
    )
