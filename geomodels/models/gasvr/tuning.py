"""One GA-SVR search on one table, advanced a generation at a time."""

import numpy as np
import pandas as pd

from geomodels.datasets.dataset import Dataset
from geomodels.errors import InputError
from geomodels.models.gasvr.fitness import Fitness
from geomodels.models.gasvr.genetics import GeneticAlgorithm
from geomodels.models.gasvr.magnitude import magnitude
from geomodels.models.gasvr.settings import GASVRSettings
from geomodels.models.gasvr.splits import cv_splits, draw_stages, thin
from geomodels.models.gasvr.svr import Genes, Machine, Trainer
from geomodels.models.nature import to_scale

LEAST_CANDIDATES = 200


class Search:
    """The genetic algorithm, the fitness that it is told, and the record of both.

    Attributes
    ----------
    stage : ndarray or None
        Under a three-way split, each row's position in `STAGES`.
    best : Genes
        The fittest chromosome so far, with the fitness ``best_rmse``.
    """

    def __init__(self, data: Dataset, settings: GASVRSettings) -> None:
        self.data, self.settings = data, settings
        rng = np.random.default_rng(settings.random_state)
        self.stage = draw_stages(data.mix, settings.split, rng) if settings.split else None
        if self.stage is None:
            rows, splits = np.arange(len(data)), cv_splits(settings.cv, data, settings.random_state)
        else:
            rows = np.flatnonzero(self.stage == 0)
            splits = [(rows, np.flatnonzero(self.stage == 1))]
        self.fitness = Fitness(data, thin(splits, len(data), settings.max_rows, rng), settings)
        self.algorithm = GeneticAlgorithm(settings, rng)
        self.best, self.best_rmse = Genes(*settings.bounds[0]), np.inf
        self._trainer = Trainer(
            data.X.iloc[rows],
            data.columns,
            to_scale(data.y, data.target)[rows],
            settings.kernel_function,
            settings.scaling,
            settings.ridge,
            magnitude(data),
        )
        self._machine: Machine | None = None
        self._records: list[tuple[float, ...]] = []
        self._stalled, self._converged = 0, 0.0

    @property
    def generation(self) -> int:
        return len(self._records)

    @property
    def progress(self) -> float:
        """The share of the search that is done, if it finds nothing better."""
        left = min(
            self.settings.generations - self.generation, self.settings.patience - self._stalled
        )
        return max(self.generation / (self.generation + left), self._converged)

    @property
    def done(self) -> bool:
        return self.progress >= 1

    @property
    def history(self) -> pd.DataFrame:
        """A row a generation: the best fitness so far, the population's mean, the best genes."""
        return pd.DataFrame(self._records, columns=["generation", "best", "mean", *Genes._fields])

    def step(self) -> None:
        """Breed and score one generation."""
        ga = self.algorithm
        # Only a child that could not have won a place is dropped, so the mean is of full scores.
        is_contest = self.settings.elitism and len(ga.fitness) == self.settings.population
        ga.tell(self.fitness(ga.ask(), ga.population if is_contest else None))
        self._stalled += 1
        if ga.fitness[0] < self.best_rmse:
            self.best, self.best_rmse = Genes(*ga.population[0].tolist()), float(ga.fitness[0])
            self._machine, self._stalled = None, 0
        solved = ga.fitness[np.isfinite(ga.fitness)]
        if not len(solved):
            raise InputError("The kernel overflows. Raise the lowest σ, or lower the degree.")
        mean = solved[0] + np.mean(solved - solved[0])  # equal scores average to themselves
        self._records.append((self.generation + 1, self.best_rmse, mean, *self.best))
        self._converged = self._convergence(mean)

    def _convergence(self, mean: float) -> float:
        """From 0 to 1 as the mean fitness closes on the best, as it does by about equal ratios."""
        if not (self.settings.convergence and self.best_rmse):
            return 0.0
        excess = max(mean / self.best_rmse - 1, self.settings.convergence)
        closed = np.log(excess) / np.log(self.settings.convergence)
        # A few members that happen to score alike are no sign that the range has been searched.
        return float(min(closed, len(self.fitness.errors) / LEAST_CANDIDATES))

    def run(self) -> "Search":
        """Go on until the last generation, or until the best fitness has stalled or converged."""
        while not self.done:
            self.step()
        return self

    def machine(self) -> Machine:
        """The SVR of the best genes so far, fitted to every row or to the training stage."""
        if self._machine is None:
            self._machine = self._trainer.fit(self.best)
        return self._machine
