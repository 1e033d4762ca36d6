"""The default estimator."""

from collections.abc import Sequence
from contextlib import AbstractContextManager
from functools import cache
from numbers import Integral
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import clone
from sklearn.utils.validation import check_is_fitted
from threadpoolctl import ThreadpoolController

from geomodels.datasets.dataset import Dataset
from geomodels.errors import InputError
from geomodels.models.base import StrengthRegressor
from geomodels.models.folds import group_splits
from geomodels.models.strength.band import LEVELS, multipliers
from geomodels.models.strength.gaussian_process import Process
from geomodels.models.validation import Validation

FOLDS = 5
# Held-out mixes times their results. Past this, another fold barely moves the band.
ENOUGH = 100_000


class StrengthModel(StrengthRegressor):
    """A strength model with nothing to set.

    A Gaussian process over the inputs and the proportions that follow from them, with a random
    effect for each mix and heavy-tailed noise. Its band widens away from the tested mixes, and
    is sized by refitting the whole model without each fifth of them.

    Parameters
    ----------
    random_state : int or None
        Seeds the folds that size the band, and the sampling of very large tables.

    Attributes
    ----------
    process_ : Process
    multipliers_ : ndarray or None
        The band's half-width at each level, in the process's standard deviations.
    validation_ : Validation or None
        The held-out predictions that sized the band, if that took every fold.
    """

    LABEL = "StrengthModel"

    def __init__(self, random_state: int | None = 0) -> None:
        self.random_state = random_state

    def fit_each(self, parts: Sequence[Dataset]) -> list[Self]:
        """A fitted copy for each dataset, whose band is sized only if it is asked for."""
        return [clone(self)._adopt(part)._learn() for part in parts]

    def validate(self) -> Validation:
        """The held-out errors, which unless the table is large are those that sized the band."""
        check_is_fitted(self)
        if self.multipliers_ is None:
            self._calibrate()
        return super().validate()

    def _fit(self) -> None:
        self._learn()._calibrate()

    def _learn(self) -> Self:
        seed = self.random_state
        if seed is not None and not (isinstance(seed, Integral) and 0 <= int(seed) < 2**32):
            raise InputError(f"random_state must be a whole number, 0 or more, not {seed!r}.")
        with _one_thread():
            self.process_ = Process.fit(self.data_, seed)
        self.multipliers_: np.ndarray | None = None
        return self

    def _calibrate(self) -> np.ndarray:
        data, seed = self.data_, self.random_state
        splits = group_splits(data.mix, FOLDS, seed) if data.mix.nunique() > 1 else []
        predicted, scores, mixes = [], [], 0
        with _one_thread():
            for train, test in splits:
                process = Process.fit(data.take(train), seed)
                strength, spread = process.predict(data.X.iloc[test], spread=True)
                predicted.append(strength)
                scores.extend((data.y.to_numpy()[test] - strength) / spread)
                mixes += data.mix.iloc[test].nunique()
                if mixes * len(scores) >= ENOUGH:
                    break
            self.process_.predict(data.X.head(1), spread=True)  # so the first band is quick too
        if splits and len(predicted) == len(splits):
            self.validation_ = Validation.of(data, splits, predicted)
        self.multipliers_ = multipliers(np.array(scores), mixes)
        return self.multipliers_

    def _predict(self, X: pd.DataFrame) -> np.ndarray:
        with _one_thread():
            return self.process_.predict(X)[0]

    def _band(self, X: pd.DataFrame, level: float) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        widths = self._calibrate() if self.multipliers_ is None else self.multipliers_
        with _one_thread():
            strength, spread = self.process_.predict(X, spread=True)
        width = np.interp(level, LEVELS, widths) * spread
        return strength, strength - width, strength + width


def _one_thread() -> AbstractContextManager[Any]:
    """NumPy and SciPy each bring a pool of threads, which fight over matrices this small."""
    return _thread_pools().limit(limits=1, user_api="blas")


@cache
def _thread_pools() -> ThreadpoolController:
    return ThreadpoolController()
