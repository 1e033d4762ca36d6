"""GA-SVR as a live task: the search and its nested held-out error, advanced together."""

import time
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

import numpy as np
import pandas as pd

from geomodels.datasets.dataset import Dataset
from geomodels.errors import InputError
from geomodels.models.folds import dataset_splits
from geomodels.models.gasvr.estimator import GASVR
from geomodels.models.gasvr.svr import Genes
from geomodels.models.gasvr.tuning import Search
from geomodels.models.nature import from_scale, with_what_matters
from geomodels.models.validation import Validation
from geomodels.progress import Update

WARM_UP = ["geomodels.models.gasvr.precompile"]  # what a worker can import ahead of need
OUTER_FOLDS = 5
LEAST_MIXES = 4
QUIET_SECONDS = 0.4
SLOW_REFIT_SECONDS = 0.5
SEARCH_PER_REFIT = 6  # where refitting is slow, the search gets this many times as long
FRAME_GROWTH = 1.1  # populations are kept densely at first, when they move fastest


@dataclass(frozen=True, eq=False)
class Evolution:
    """A search so far.

    Attributes
    ----------
    history : DataFrame
        As `GASVR.history_`.
    frames : dict
        For some generations and the latest, the population: a row of C, ε, σ and fitness each.
    """

    history: pd.DataFrame
    frames: dict[int, np.ndarray]


class NestedSearch:
    """The search on all mixes, and one for each outer fold that never sees the fold's mixes."""

    def __init__(self, model: GASVR, data: Dataset) -> None:
        if (mixes := data.mix.nunique()) < LEAST_MIXES:
            raise InputError(
                f"Tuning GA-SVR and measuring its error takes at least {LEAST_MIXES} mixes; "
                f"there are {mixes}."
            )
        self.model, self.data = model, data
        self.final = Search(data, model.settings(data))
        self.splits = dataset_splits(data, min(OUTER_FOLDS, mixes))
        parts = [data.take(train) for train, _ in self.splits]
        self.outer = [Search(part, model.for_parts().settings(part)) for part in parts]
        self.searches = [self.final, *self.outer]
        self._predicted: dict[tuple[int, Genes], np.ndarray] = {}

    @property
    def progress(self) -> float:
        return float(np.mean([search.progress for search in self.searches]))

    def refit(self) -> Iterator[None]:
        """Fit each search's best genes so far, side by side, with a yield as each is ready."""
        with ThreadPoolExecutor(self.final.fitness.threads) as pool:
            yield from pool.map(self._refit, range(len(self.searches)))

    def _refit(self, place: int) -> None:
        search, number = self.searches[place], place - 1
        machine = search.machine()
        if search is not self.final and (number, search.best) not in self._predicted:
            predicted = machine.predict(self.data.X.iloc[self.splits[number][1]])
            self._predicted[number, search.best] = from_scale(predicted, self.data.target)

    def best_model(self) -> GASVR:
        """After `refit`, the best model, with the error of searches that have come as far."""
        held_out = [self._predicted[number, s.best] for number, s in enumerate(self.outer)]
        fitted = self.model.for_parts().fit_search(self.final)
        fitted.validation_ = Validation.of(self.data, self.splits, held_out)
        return fitted


def train(model: GASVR, data: Dataset) -> Iterator[Update]:
    """Train a copy of ``model``, with an update a generation whose result is an `Evolution`.

    An update's model has its ``validation_``. Only while a slow first generation is still
    running in the outer folds is there none.
    """
    nested, refit_due = NestedSearch(model, with_what_matters(data)), time.monotonic()
    final, fitted, frames = nested.final, None, dict[int, np.ndarray]()

    def report() -> Update:
        latest = np.column_stack([final.algorithm.population, final.algorithm.fitness])
        if final.generation >= FRAME_GROWTH * max(frames, default=0):
            frames[final.generation] = latest
        doing = "Finishing the held-out error" if final.done else f"Generation {final.generation}"
        evolution = Evolution(final.history, frames | {final.generation: latest})
        return Update(nested.progress, doing, evolution, fitted)

    def aloud(steps: Iterable[None]) -> Iterator[Update]:
        """Take the steps, reporting between those that are slow."""
        spoke = time.monotonic()
        for _ in steps:
            if time.monotonic() - spoke > QUIET_SECONDS:
                yield report()
                spoke = time.monotonic()

    while nested.progress < 1:
        yield from aloud(map(Search.step, [s for s in nested.searches if not s.done]))
        if (started := time.monotonic()) >= refit_due or nested.progress >= 1:
            yield from aloud(nested.refit())
            fitted = nested.best_model()
            # On a large table refitting is slow, and must leave time for the search.
            cost = time.monotonic() - started
            refit_due = started + cost * (1 + SEARCH_PER_REFIT * (cost > SLOW_REFIT_SECONDS))
        yield report()
