"""GA-SVR as a scikit-learn estimator."""

from collections.abc import Sequence
from numbers import Integral
from typing import Any, Self

import numpy as np
import pandas as pd

from geomodels.datasets.dataset import Dataset
from geomodels.models.base import StrengthRegressor
from geomodels.models.gasvr.settings import Bounds, GASVRSettings, resolve
from geomodels.models.gasvr.splits import names_rows, stage_metrics
from geomodels.models.gasvr.tuning import Search


class GASVR(StrengthRegressor):
    """Support vector regression whose C, ε and σ are chosen by a genetic algorithm.

    A setting left as None comes from the preset. Two values below are the default's and the
    paper's.

    Parameters
    ----------
    population : int
        Chromosomes in a generation.
    generations : int
        The most generations, the first, random one included.
    patience : int
        Stop after this many generations without a better fitness.
    cv : int, scikit-learn splitter or iterable of splits
        Fitness is the mean RMSE of these folds; a number holds out whole mixes. 5; none.
    random_state : int or None
        The same seed gives the same history.
    preset : {"default", "paper"}
        "paper" follows Al-Sodani et al. (2021).
    split : (float, float, float)
        In place of ``cv``: the shares of mixes that train the model, give its fitness, and stay
        untouched. None; (0.6, 0.2, 0.2), which is 16/5/5 for 26 mixes.
    kernel : {"gaussian", "exponential", "polynomial", "sigmoid"}
        "gaussian"; "exponential", which the paper calls Gaussian.
    degree, coef0 : int, float
        The polynomial kernel's power (3), and its and the sigmoid's constant (1).
    ridge : float
        Added to the kernel's diagonal: the paper's lambda. 0; 0.1.
    scaling : {"standard", "minmax"}
        Of the inputs, inside each fold. "standard"; "minmax".
    c_bounds, epsilon_bounds, sigma_bounds : (float, float)
        Each gene's range, with C and ε in MPa. Equal ends fix a gene.
    log_genes : bool
        Search each range on a logarithmic scale. True; False.
    resolution : float
        Genes are rounded to this share of their range; 0 rounds nothing. 0.01; 0.
    tournament, selection_rate : int, float
        Entrants in a tournament (3; 2), and the chance that the fittest wins (0.9; 0.8).
    crossover, crossover_rate : {"blend", "swap"}, float
        How two parents mate, and the chance that they do. "blend", 0.9; "swap", 0.65.
    mutation, mutation_rate : {"creep", "reset"}, float
        How a child's gene changes, and the chance that one does. "creep", 0.3; "reset", 0.009.
    brood : int
        Children bred for each place in the population. 2; 1.
    elitism : bool
        Parents keep their places until fitter children take them. True; False.
    max_rows : int
        On a larger table, fitness is measured on this many random rows. 1,500.
    n_jobs : int
        Threads, or -1 for one a core. They never change the result.

    Attributes
    ----------
    history_ : DataFrame
        A row a generation: ``generation``, ``best`` and ``mean`` fitness in MPa, and the best
        ``C``, ``epsilon`` and ``sigma`` so far.
    best_params_ : dict
        The chosen ``C``, ``epsilon`` and ``sigma``.
    best_rmse_ : float
        Their fitness, in MPa. The search chose them for it, so it flatters the model:
        `validate` gives the error on mixes that the search never saw.
    n_candidates_ : int
        Distinct chromosomes scored.
    stage_ : ndarray or None
        With ``split``, each row's stage: 0 training, 1 testing, 2 validation.
    """

    LABEL = "GA-SVR"

    def __init__(
        self,
        population: int = 50,
        generations: int = 200,
        patience: int = 60,
        cv: Any = None,
        random_state: int | None = 0,
        *,
        preset: str = "default",
        split: tuple[float, float, float] | None = None,
        kernel: str | None = None,
        degree: int | None = None,
        coef0: float | None = None,
        ridge: float | None = None,
        scaling: str | None = None,
        c_bounds: Bounds | None = None,
        epsilon_bounds: Bounds | None = None,
        sigma_bounds: Bounds | None = None,
        log_genes: bool | None = None,
        resolution: float | None = None,
        tournament: int | None = None,
        selection_rate: float | None = None,
        crossover: str | None = None,
        crossover_rate: float | None = None,
        mutation: str | None = None,
        mutation_rate: float | None = None,
        brood: int | None = None,
        elitism: bool | None = None,
        max_rows: int | None = None,
        n_jobs: int | None = None,
    ) -> None:
        self.population = population
        self.generations = generations
        self.patience = patience
        self.cv = cv
        self.random_state = random_state
        self.preset = preset
        self.split = split
        self.kernel = kernel
        self.degree = degree
        self.coef0 = coef0
        self.ridge = ridge
        self.scaling = scaling
        self.c_bounds = c_bounds
        self.epsilon_bounds = epsilon_bounds
        self.sigma_bounds = sigma_bounds
        self.log_genes = log_genes
        self.resolution = resolution
        self.tournament = tournament
        self.selection_rate = selection_rate
        self.crossover = crossover
        self.crossover_rate = crossover_rate
        self.mutation = mutation
        self.mutation_rate = mutation_rate
        self.brood = brood
        self.elitism = elitism
        self.max_rows = max_rows
        self.n_jobs = n_jobs

    def settings(self) -> GASVRSettings:
        """Every setting with the value that it takes, checked."""
        return resolve(**self.get_params(deep=False))

    def for_parts(self) -> Self:
        """An unfitted copy for part of the table, where listed splits would name other rows."""
        params = self.get_params(deep=False)
        return type(self)(**params | ({"cv": GASVRSettings.cv} if names_rows(self.cv) else {}))

    def fit_each(self, parts: Sequence[Dataset]) -> list[Self]:
        return [self.for_parts().fit_dataset(part) for part in parts]

    def fit_search(self, search: Search) -> Self:
        """Become the best model that ``search`` has found so far."""
        self._adopt(search.data)
        self.machine_ = search.machine()
        self.history_ = search.history
        self.best_params_ = search.best._asdict()
        self.best_rmse_ = search.best_rmse
        self.n_candidates_ = len(search.fitness.errors)
        self.stage_ = search.stage
        return self

    def stage_metrics(self) -> pd.DataFrame | None:
        """With ``split``, the paper's table: the errors in training, testing and validation."""
        if self.stage_ is None:
            return None
        return stage_metrics(self.data_.y, self.predict(self.data_.X), self.stage_)

    def __stored__(self) -> dict[str, Any]:
        """A splitter is code and listed splits are spent, so a model file holds neither."""
        is_plain = self.cv is None or isinstance(self.cv, Integral)
        return {"cv": self.cv if is_plain else GASVRSettings.cv}

    def _fit(self) -> None:
        self.fit_search(Search(self.data_, self.settings()).run())

    def _predict(self, X: pd.DataFrame) -> np.ndarray:
        return self.machine_.predict(X)
