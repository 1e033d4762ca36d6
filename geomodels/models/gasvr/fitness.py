"""A chromosome's fitness: the RMSE of its SVR on held-out rows, averaged over the folds."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import chain

import numpy as np

from geomodels.datasets.dataset import Dataset
from geomodels.errors import InputError
from geomodels.models.checks import thread_count
from geomodels.models.folds import Split
from geomodels.models.gasvr.magnitude import magnitude
from geomodels.models.gasvr.settings import GASVRSettings
from geomodels.models.gasvr.solver import compiled, solve
from geomodels.models.gasvr.svr import Genes, Trainer
from geomodels.models.nature import from_scale, to_scale

MAX_CELLS = 75_000_000  # distances kept, at four bytes each
# These two hold at a `magnitude` of 1.
DECIMALS = 3  # finer gains are the solver's noise, and would keep a stalled search going
LEAST_TOLERANCE = 1e-4
STEPS_PER_ROW = 300
WARM_STARTS = 200  # recent solutions kept to start from
REACH = 1.5  # beyond this distance in `_place`, a solution is a worse start than none
MARGIN = 0.5  # over √rows: a little under the relative standard error of an RMSE
ROWS_WORTH_THREADS = 200


class Fold:
    """One split, scaled by its own training rows, with the distances that all candidates share."""

    def __init__(self, data: Dataset, split: Split, settings: GASVRSettings) -> None:
        train, test = split
        y, self.target = to_scale(data.y, data.target), data.target
        trainer = Trainer(
            data.X.iloc[train], data.columns, y[train], settings.kernel_function, settings.scaling
        )
        points = np.vstack([trainer.points, trainer.scaler.transform(data.X.iloc[test])])
        self.geometry = trainer.kernel.coarse_geometry(points, trainer.points)
        self.kernel = trainer.kernel
        self.y, self.measured = trainer.y, data.y.to_numpy(float)[test]
        tolerance = max(settings.tolerance * float(self.y.std()), LEAST_TOLERANCE * magnitude(data))
        steps = STEPS_PER_ROW * len(self.y)
        self._solver_options = (float(settings.ridge), tolerance, steps, settings.stride)

    def rmse(self, family: list["Candidate"]) -> np.ndarray:
        """Solve and score candidates of one σ, which share a kernel matrix."""
        n = len(self.y)
        with np.errstate(over="ignore", invalid="ignore"):  # a polynomial can overflow
            matrix = self.kernel.values(self.geometry, family[0].genes.sigma)
            predicted = np.empty((len(family), len(self.measured)), np.float32)
            for row, candidate in zip(predicted, family, strict=True):
                (C, epsilon, _), beta = candidate.genes, candidate.next_beta(n)
                level = solve(matrix[:n], self.y, beta, C, epsilon, *self._solver_options)
                row[:] = np.einsum("ij,j->i", matrix[n:], beta.astype(np.float32)) + level
            errors = from_scale(predicted, self.target) - self.measured
            return np.sqrt(np.einsum("ij,ij->i", errors, errors) / len(self.measured))


@dataclass(eq=False)
class Candidate:
    """A chromosome, with its error and its solution in each fold that it has run.

    It starts from the solutions of ``neighbour``, if it has one.
    """

    genes: Genes
    neighbour: "Candidate | None"
    errors: list[float] = field(default_factory=list)
    betas: list[np.ndarray] = field(default_factory=list)

    def next_beta(self, rows: int) -> np.ndarray:
        """The start in the next fold, which the solver turns into the solution there."""
        if self.neighbour is None:
            self.betas.append(np.zeros(rows))
        else:
            # Scaling keeps a solution feasible, and those rows at the bound that were there.
            scale = self.genes.C / self.neighbour.genes.C
            self.betas.append(self.neighbour.betas[len(self.betas)] * scale)
        return self.betas[-1]


class Fitness:
    """Scores candidates, each once, from the solution of the nearest one scored before.

    A batch depends only on earlier batches, so the number of threads never changes a score.

    Attributes
    ----------
    errors : dict
        Each candidate's RMSE in every fold; infinite for one that was dropped.
    """

    def __init__(self, data: Dataset, splits: list[Split], settings: GASVRSettings) -> None:
        if sum(len(train) * (len(train) + len(test)) for train, test in splits) > MAX_CELLS:
            raise InputError(
                f"{len(splits)} folds of {len(splits[0][0]):,} rows need too much memory. "
                "Use fewer folds, or a lower max_rows."
            )
        self.folds = [Fold(data, split, settings) for split in splits]
        large = len(self.folds[0].y) >= ROWS_WORTH_THREADS
        self.threads = thread_count(settings.n_jobs) if large else 1
        self.errors: dict[Genes, np.ndarray] = {}
        self._recent: list[Candidate] = []
        self._spread = max(float(self.folds[0].y.std()), LEAST_TOLERANCE * magnitude(data))
        # Fitness is in the unit of the results, even where their logarithms are learned.
        unscaled = replace(data, target=replace(data.target, multiplicative=False))
        self._decimals = DECIMALS - round(np.log10(magnitude(unscaled)))
        compiled()  # before any thread starts, or each would compile its own

    def __call__(self, candidates: np.ndarray, rivals: np.ndarray | None = None) -> np.ndarray:
        """The fitness of each row of genes, in the unit of the results.

        A candidate that falls well behind all the ``rivals``, which were scored before, is
        dropped without running its other folds, and its fitness is infinite.
        """
        batch = [Genes(*row) for row in candidates.tolist()]
        new = [genes for genes in dict.fromkeys(batch) if genes not in self.errors]
        entrants = list(map(Candidate, new, self._nearest(new)))
        families: dict[float, list[Candidate]] = {}
        for entrant in entrants:
            families.setdefault(entrant.genes.sigma, []).append(entrant)
        # The longest jobs go first, so that no thread is left to finish one alone.
        jobs = sorted(families.values(), key=lambda family: -sum(c.genes.C**0.5 for c in family))
        race = partial(self._race, bar=self._bar(rivals))
        if self.threads > 1:
            with ThreadPoolExecutor(self.threads) as pool:
                finished = set(chain.from_iterable(pool.map(race, jobs)))
        else:
            finished = set(chain.from_iterable(map(race, jobs)))
        for entrant in entrants:
            errors = entrant.errors if entrant in finished else [np.inf] * len(self.folds)
            self.errors[entrant.genes] = np.array(errors)
            entrant.neighbour = None  # or every ancestor's solutions would stay in memory
        self._recent = [*self._recent, *(c for c in entrants if c in finished)][-WARM_STARTS:]
        return np.mean([self.errors[genes] for genes in batch], axis=1).round(self._decimals)

    def _race(self, family: list[Candidate], bar: np.ndarray) -> list[Candidate]:
        """Run candidates of one σ fold by fold, and return those that were never dropped."""
        for fold, most in zip(self.folds, bar, strict=True):
            for candidate, error in zip(family, fold.rmse(family).tolist(), strict=True):
                candidate.errors.append(error)
            family = [candidate for candidate in family if sum(candidate.errors) < most]
            if not family:
                break
        return family

    def _bar(self, rivals: np.ndarray | None) -> np.ndarray:
        """After each fold, the summed error at which a candidate is dropped.

        It is the worst rival's, plus a margin for luck that narrows as rows are scored.
        """
        if rivals is None:
            return np.full(len(self.folds), np.inf)
        sums = np.cumsum([self.errors[Genes(*row)] for row in rivals.tolist()], axis=1)
        rows = np.cumsum([len(fold.measured) for fold in self.folds])
        return sums.max(axis=0) * (1 + MARGIN * (1 - rows / rows[-1]) / np.sqrt(rows))

    def _nearest(self, batch: list[Genes]) -> list[Candidate | None]:
        """For each candidate, the recent solution that should be closest to its own."""
        if not (self._recent and batch):
            return [None] * len(batch)
        known = self._place([solution.genes for solution in self._recent])
        distances = np.abs(self._place(batch)[:, None] - known).sum(axis=2)
        return [self._recent[row.argmin()] if row.min() < REACH else None for row in distances]

    def _place(self, batch: list[Genes]) -> np.ndarray:
        """Coordinates in which equal steps disturb a solution about equally."""
        C, epsilon, sigma = np.array(batch).T
        return np.column_stack([np.log(C), 10 * epsilon / self._spread, 4 * np.log(sigma)])
