"""GA-SVR as a scikit-learn estimator."""

from collections.abc import Sequence
from copy import copy
from numbers import Integral
from typing import Any, Literal, Self

import numpy as np
import pandas as pd
from sklearn.base import clone

from geomodels.datasets.dataset import Dataset
from geomodels.models.base import Regressor
from geomodels.models.checks import Preset
from geomodels.models.gasvr.magnitude import magnitude
from geomodels.models.gasvr.settings import Bounds, GASVRSettings, resolve
from geomodels.models.gasvr.splits import Folds, names_rows, stage_metrics
from geomodels.models.gasvr.svr import Machine
from geomodels.models.gasvr.tuning import Search
from geomodels.models.nature import from_scale
from geomodels.models.seeds import Seed


class GASVR(Regressor):
    """Support vector regression whose C, ε and σ are chosen by a genetic algorithm.

    A setting left as None comes from the preset. Where the presets differ, both values are given:
    the default's, and then the paper's.

    Parameters
    ----------
    population : int, default 50
        Chromosomes in a generation.
    generations : int, default 200
        The most generations, the first, random one included.
    patience : int, default 60
        Stop after this many generations without a better fitness.
    cv : int, scikit-learn splitter or iterable of splits, optional
        Fitness is the mean RMSE of these folds; a number holds out whole mixes. 5; none.
    random_state : int, RandomState or None, default 0
        A whole number gives the same history at every fit.
    preset : {"default", "paper"}, default "default"
        "paper" follows [1]_.
    split : (float, float, float), optional
        In place of ``cv``: the shares of mixes that train the model, give its fitness, and stay
        untouched. None; (0.6, 0.2, 0.2), which is 16/5/5 for 26 mixes.
    kernel : {"gaussian", "exponential", "polynomial", "sigmoid"}, optional
        "gaussian"; "exponential", which the paper calls Gaussian.
    degree : int, optional
        The polynomial kernel's power. 3.
    coef0 : float, optional
        The constant of the polynomial and sigmoid kernels. 1.
    ridge : float, optional
        Added to the kernel's diagonal: the paper's lambda. 0; 0.1.
    scaling : {"standard", "minmax"}, optional
        Of the inputs, inside each fold. "standard"; "minmax".
    c_bounds, epsilon_bounds : (float, float), optional
        The ranges of C and ε, in the unit of the results. Equal ends fix a gene. For strength,
        0.1–3,000 and 0.01–10 MPa; 1–1,000 and 0.002–1 MPa. For another property these move by the
        power of ten that suits the spread of its results. For a multiplicative one they are in
        natural logarithms of the results.
    sigma_bounds : (float, float), optional
        The range of σ, in scaled inputs. 0.1–30; 0.001–2.
    log_genes : bool, optional
        Search each range on a logarithmic scale. True; False.
    resolution : float, optional
        Genes are rounded to this share of their range; 0 rounds nothing. 0.01; 0.
    founders : {"spread", "random"}, optional
        The first generation: a Latin hypercube, or independent draws. "spread"; "random".
    tournament : int, optional
        Entrants in a tournament. 3; 2.
    selection_rate : float, optional
        The chance that the fittest entrant wins. 0.9; 0.8.
    crossover : {"blend", "swap"}, optional
        How two parents mate. "blend"; "swap".
    crossover_rate : float, optional
        The chance that they do. 0.9; 0.65.
    mutation : {"creep", "reset"}, optional
        How a child's gene changes. "creep"; "reset".
    mutation_rate : float, optional
        The chance that one does. 0.3; 0.009.
    brood : int, optional
        Children bred for each place in the population. 2; 1.
    elitism : bool, optional
        Parents keep their places until fitter children take them. True; False.
    max_rows : int, optional
        On a larger table, fitness is measured on this many random rows. 1,200; 1,500.
    convergence : float, optional
        Stop once the population's mean fitness is within this share of the best; 0 never does.
        0.005 on a table of 200 rows or more, else 0; 0.
    n_jobs : int, optional
        Threads. None and -1 are one a core, -2 one fewer, and so on. They never change the result.

    Attributes
    ----------
    machine_ : Machine
        The fitted support vector regression.
    history_ : DataFrame
        A row a generation: ``generation``, ``best`` and ``mean`` fitness, and the best ``C``,
        ``epsilon`` and ``sigma`` so far.
    best_params_ : dict
        The chosen ``C``, ``epsilon`` and ``sigma``.
    best_rmse_ : float
        Their fitness, in the unit of the results. The search chose them for it, so it flatters
        the model: `validate` gives the error on mixes that the search never saw.
    n_candidates_ : int
        Distinct chromosomes scored.
    stage_ : ndarray or None
        With ``split``, each row's stage: 0 training, 1 testing, 2 validation.

    See Also
    --------
    Regressor : The methods and attributes that every estimator has.

    References
    ----------
    .. [1] Al-Sodani et al., Materials 14(11), 3049 (2021).

    Examples
    --------
    >>> import geomodels as gm
    >>> data = gm.example("mortar").at_age(28)
    >>> model = gm.GASVR(population=10, generations=5).fit_dataset(data)
    >>> list(model.best_params_), len(model.history_)
    (['C', 'epsilon', 'sigma'], 5)
    >>> held_out = model.validate()  # the error to quote
    >>> held_out.metrics["rmse"] > model.best_rmse_
    True
    """

    LABEL = "GA-SVR"
    _SCALES_ITSELF = True
    machine_: Machine
    history_: pd.DataFrame
    best_params_: dict[str, float]
    best_rmse_: float
    n_candidates_: int
    stage_: np.ndarray | None

    def __init__(
        self,
        population: int = 50,
        generations: int = 200,
        patience: int = 60,
        cv: Folds | None = None,
        random_state: Seed = 0,
        *,
        preset: Preset = "default",
        split: tuple[float, float, float] | None = None,
        kernel: Literal["gaussian", "exponential", "polynomial", "sigmoid"] | None = None,
        degree: int | None = None,
        coef0: float | None = None,
        ridge: float | None = None,
        scaling: Literal["standard", "minmax"] | None = None,
        c_bounds: Bounds | None = None,
        epsilon_bounds: Bounds | None = None,
        sigma_bounds: Bounds | None = None,
        log_genes: bool | None = None,
        resolution: float | None = None,
        founders: Literal["spread", "random"] | None = None,
        tournament: int | None = None,
        selection_rate: float | None = None,
        crossover: Literal["blend", "swap"] | None = None,
        crossover_rate: float | None = None,
        mutation: Literal["creep", "reset"] | None = None,
        mutation_rate: float | None = None,
        brood: int | None = None,
        elitism: bool | None = None,
        max_rows: int | None = None,
        convergence: float | None = None,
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
        self.founders = founders
        self.tournament = tournament
        self.selection_rate = selection_rate
        self.crossover = crossover
        self.crossover_rate = crossover_rate
        self.mutation = mutation
        self.mutation_rate = mutation_rate
        self.brood = brood
        self.elitism = elitism
        self.max_rows = max_rows
        self.convergence = convergence
        self.n_jobs = n_jobs

    def settings(self, data: Dataset | None = None) -> GASVRSettings:
        """Every setting, checked, with the value that it takes on ``data``, or a few strengths."""
        size, rows = (1.0, 0) if data is None else (magnitude(data), len(data))
        return resolve(magnitude=size, rows=rows, **self._settings_of(GASVR))

    def for_parts(self) -> Self:
        """An unfitted copy for part of the table, where listed splits would name other rows."""
        if not names_rows(self.cv):
            return clone(self)
        spare = copy(self)
        spare.cv = GASVRSettings.cv  # before cloning too, since a generator cannot be cloned
        spare = clone(spare)
        spare.cv = GASVRSettings.cv
        return spare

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
        is_plain = isinstance(self.get_params(deep=False).get("cv"), Integral | None)
        return super().__stored__() | ({} if is_plain else {"cv": GASVRSettings.cv})

    def _fit(self) -> None:
        self.fit_search(Search(self.data_, self.settings(self.data_)).run())

    def _predict(self, X: pd.DataFrame) -> np.ndarray:
        return from_scale(self.machine_.predict(X), self.data_.target)
