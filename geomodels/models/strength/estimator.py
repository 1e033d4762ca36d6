"""The default estimator."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager
from copy import copy
from functools import cache, partial
from typing import Any, Self

import numpy as np
import pandas as pd
from scipy.special import ndtri
from sklearn.base import clone
from sklearn.utils.validation import check_is_fitted
from threadpoolctl import ThreadpoolController

from geomodels.datasets.dataset import Dataset
from geomodels.models.base import Regressor
from geomodels.models.conformal import Band
from geomodels.models.folds import Split
from geomodels.models.nature import from_scale, to_scale
from geomodels.models.seeds import Seed, as_seed
from geomodels.models.strength.band import LEVELS, least_spread, multipliers
from geomodels.models.strength.fitting import Fitting, studies_among
from geomodels.models.strength.gaussian_process import Process
from geomodels.models.validation import Validation

# Held-out mixes times their results. Past this, another fold barely moves the band.
ENOUGH = 100_000


class StrengthModel(Regressor):
    """The default estimator, with nothing to set.

    A Gaussian process over the inputs and the proportions that follow from them, with a random
    effect for each mix and heavy-tailed noise. With few alkali-activated mixes it leans on what
    other labs found, and with many mixes on smoothed trees, as far as held-out mixes bear that
    out. Its band widens away from the tested mixes, and is sized by refitting the whole model
    without each fifth of them.

    Parameters
    ----------
    random_state : int, RandomState or None, default 0
        Seeds the folds that size the band, and the sampling of very large tables. A whole number
        gives the same model at every fit.

    Attributes
    ----------
    process_ : Process
        The fitted Gaussian process, with its partner if it has one.
    multipliers_ : ndarray or None
        The band's half-width at each level, in the process's standard deviations.
    least_spread_ : float
        The floor under those standard deviations, for a result as large as the mean.
    validation_ : Validation or None
        The held-out predictions that sized the band, if that took every fold.

    See Also
    --------
    Regressor : The methods and attributes that every estimator has.

    Notes
    -----
    Where age is an input, it takes a strength or a stiffness to grow from 0 at casting, and to
    fall only where nearby mixes did. Any other property may rise or fall.

    References
    ----------
    .. [1] Rasmussen and Williams, Gaussian Processes for Machine Learning, MIT Press (2006).

    Examples
    --------
    >>> import geomodels as gm
    >>> data = gm.example("mortar").at_age(28)
    >>> model = gm.StrengthModel().fit_dataset(data)
    >>> mix = data.X.head(1).assign(naoh_molarity=9.0)
    >>> strength, low, high = model.predict_band(mix, level=0.9)
    >>> print(f"{strength[0]:.0f} MPa, from {low[0]:.0f} to {high[0]:.0f}")
    9 MPa, from 4 to 15
    """

    _SCALES_ITSELF = True
    process_: Process
    multipliers_: np.ndarray | None
    least_spread_: float = 0.0

    def __init__(self, random_state: Seed = 0) -> None:
        self.random_state = random_state

    def fit_each(self, parts: Sequence[Dataset]) -> list[Self]:
        """A fitted copy for each dataset, whose band is sized only if it is asked for."""
        if not self._works_as(StrengthModel):
            return super().fit_each(parts)
        models = [clone(self)._adopt(part) for part in parts]
        fittings = [model._fitting() for model in models]
        studies = studies_among(fittings)
        with _one_thread():
            for model in models:  # each fitting is let go as soon as it is done with
                model.process_, model.multipliers_ = fittings.pop(0).process(studies), None
        return models

    def fit_roughly(self, data: Dataset) -> Self | None:
        """A copy that predicts within a moment, to be shown while the model itself is fitted.

        It is untuned, and learns from only some of the mixes. Its band and its errors come from
        held-out ones. None for a table that is quick to fit anyway, or has few mixes.
        """
        model = clone(self)._adopt(data)
        fitting = model._fitting()
        if not self._works_as(StrengthModel) or not (splits := fitting.rough_splits()):
            return None
        with _one_thread():
            processes = [fitting.rough(train) for train, _ in splits]
            model.process_ = processes[0]
            model._size_band(splits, processes.__getitem__, every_fold=True)
        return model

    def fit_in_stages(self, data: Dataset) -> Iterator[Self]:
        """Fit it, yielding at once any quicker model that can stand in, and itself at the end.

        Each has a band of its own. The last is as from `fit_dataset` and then `validate`.
        """
        if not self._works_as(StrengthModel):
            yield self.fit_dataset(data)
            return
        fitting = self._adopt(data)._fitting()
        if fitting.tries_trees:
            self._learn(fitting, trees=False)
            self._calibrate(fitting, trees=False)
            yield copy(self)
        self._learn(fitting)
        self._calibrate(fitting, every_fold=True)
        yield self

    def validate(self) -> Validation:
        """The held-out errors, which unless the table is large are those that sized the band."""
        check_is_fitted(self)
        if self.multipliers_ is None and self._works_as(StrengthModel):
            self._calibrate(self._fitting())
        return super().validate()

    def _fit(self) -> None:
        fitting = self._fitting()
        self._learn(fitting)
        if self._works_as(StrengthModel):
            self._calibrate(fitting)

    def _fitting(self) -> Fitting:
        return Fitting(self.data_, as_seed(self.random_state))

    def _learn(self, fitting: Fitting, *, trees: bool = True) -> None:
        with _one_thread():
            self.process_ = fitting.process(studies_among([fitting]), trees=trees)
        self.multipliers_ = self.validation_ = None

    def _calibrate(
        self, fitting: Fitting, *, trees: bool = True, every_fold: bool = False
    ) -> np.ndarray:
        folds = fitting.folds
        studies = studies_among([part for _, part in folds])
        with _one_thread():
            return self._size_band(
                [split for split, _ in folds],
                lambda number: folds[number][1].process(studies, trees=trees),
                every_fold=every_fold,
            )

    def _size_band(
        self, splits: Sequence[Split], process_of: Callable[[int], Process], *, every_fold: bool
    ) -> np.ndarray:
        """``process_of`` gives the process of a split's training rows, by the split's number."""
        data, predicted, mixes = self.data_, [], 0
        errors, spreads, sizes = list[float](), list[float](), list[float]()
        for number, (_, test) in enumerate(splits):
            has_enough = mixes * len(errors) >= ENOUGH
            if has_enough and not every_fold:
                break
            process = process_of(number)
            prediction, spread = process.predict(data.X.iloc[test], spread=not has_enough)
            predicted.append(from_scale(prediction, data.target))
            if not has_enough:
                measured = data.y.to_numpy()[test]
                # A slump of 0 is no miss of a prediction that lies beyond 0.
                is_miss = measured != predicted[-1]
                errors.extend(is_miss * (to_scale(measured, data.target) - prediction))
                spreads.extend(spread)
                sizes.extend(process.size(prediction))
                mixes += data.mix.iloc[test].nunique()
        self.process_.predict(data.X.head(1), spread=True)  # so the first band is quick too
        if self.validation_ is None and splits and len(predicted) == len(splits):
            self.validation_ = Validation.of(data, splits, predicted)
        self.least_spread_ = least_spread(np.array(errors), np.array(spreads), data)
        floored = np.maximum(spreads, self.least_spread_ * np.sqrt(sizes))
        self.multipliers_ = multipliers(errors / floored, mixes)
        return self.multipliers_

    def _predict(self, X: pd.DataFrame) -> np.ndarray:
        with _one_thread():
            return from_scale(self.process_.predict(X)[0], self.data_.target)

    def _band(self, X: pd.DataFrame, level: float) -> Band:
        if not self._works_as(StrengthModel):
            return super()._band(X, level)
        return self._from_spread(X, [level])[0]

    def _bands(self, X: pd.DataFrame, levels: Sequence[float]) -> list[Band]:
        if self._works_as(StrengthModel) and type(self)._band is StrengthModel._band:
            return self._from_spread(X, levels)
        return super()._bands(X, levels)

    def _from_spread(self, X: pd.DataFrame, levels: Sequence[float]) -> list[Band]:
        widths = (
            self._calibrate(self._fitting()) if self.multipliers_ is None else self.multipliers_
        )
        with _one_thread():
            centre, spread = self.process_.predict(X, spread=True)
        spread = np.maximum(spread, self.least_spread_ * np.sqrt(self.process_.size(centre)))
        reaches = np.outer(np.interp(levels, LEVELS, widths), spread)
        if self.process_.literature:
            # It lessens the errors on new mixes, which size the band, but not the lab's scatter.
            normal = ndtri((1 + np.array(levels)) / 2)
            reaches = np.maximum(reaches, np.outer(normal, self.process_.scatter(centre)))
        unscaled = partial(from_scale, target=self.data_.target)
        return [
            (unscaled(centre), unscaled(centre - reach), unscaled(centre + reach))
            for reach in reaches
        ]


def _one_thread() -> AbstractContextManager[Any]:
    """NumPy and SciPy each bring a pool of threads, which fight over matrices this small."""
    return _thread_pools().limit(limits=1, user_api="blas")


@cache
def _thread_pools() -> ThreadpoolController:
    return ThreadpoolController()
