"""Many fits that advance together: the folds of a validation, and the networks of each."""

import threading
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager
from dataclasses import dataclass
from typing import Any

import numpy as np
from joblib import cpu_count
from threadpoolctl import threadpool_limits

from geomodels.datasets.dataset import Dataset
from geomodels.models.checks import thread_count
from geomodels.models.cnn.ensemble import HEALTH, Ensemble
from geomodels.models.cnn.epochs import Training
from geomodels.models.cnn.scaling import Scaling
from geomodels.models.cnn.settings import CNNSettings
from geomodels.models.folds import group_splits

INNER_FOLDS = 5


@dataclass(frozen=True)
class Fit:
    """One model in the making. It knows its own training rows and nothing else."""

    scaling: Scaling
    trainings: list[Training]

    @classmethod
    def start(cls, data: Dataset, settings: CNNSettings, seed: int) -> "Fit":
        scaling = Scaling.fit(data, settings)
        x = scaling.inputs.transform(data.X).astype(np.float32)
        y = scaling.to_output(data.y.to_numpy(float)).astype(np.float32)
        shape, count = settings.architecture(x.shape[1]), settings.network_count(len(y))
        watched = np.zeros((count, len(y)), bool)
        if settings.early_stopping and data.mix.nunique() >= INNER_FOLDS:
            splits = group_splits(data.mix, max(INNER_FOLDS, count), seed)
            for number, mask in enumerate(watched):
                mask[splits[number % len(splits)][1]] = True
        starts = zip(watched, np.random.default_rng(seed).spawn(count), strict=True)
        return cls(scaling, [Training(shape, settings, x, y, *start) for start in starts])

    def ensemble(self) -> Ensemble:
        """What has been learned so far."""
        weights, health = zip(*(training.outcome() for training in self.trainings), strict=True)
        return Ensemble(
            self.trainings[0].architecture,
            self.scaling,
            list(weights),
            epochs=[training.epoch for training in self.trainings],
            health=max(health, key=list(HEALTH).index),
        )


def advance(fits: Sequence[Fit], epoch: int, n_jobs: int | None = None) -> None:
    """Train every network up to ``epoch``, by default one on each core.

    A network's weights and moments fit in a core's cache, where all folds' together do not, so
    each takes many steps in turn. Compiled steps release the GIL.
    """
    abandoned = threading.Event()

    def train(training: Training) -> None:
        while not abandoned.is_set() and training.take_turn(epoch):
            pass

    threads = cpu_count() + 1 if n_jobs is None else thread_count(n_jobs)
    with ThreadPoolExecutor(threads) as pool:
        try:
            list(pool.map(train, [training for fit in fits for training in fit.trainings]))
        finally:
            abandoned.set()  # or Ctrl-C would wait for the last epoch


def one_blas_thread() -> AbstractContextManager[Any]:
    """Hold this while training: idle BLAS threads spin, and take the cores from TensorFlow."""
    return threadpool_limits(1, user_api="blas")
