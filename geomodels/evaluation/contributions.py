"""Why one mix is predicted to test higher or lower than the tested ones."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from geomodels.chemistry.dependent_columns.links import Links
from geomodels.models.base import Regressor

MAX_PREDICTIONS = 900


@dataclass(frozen=True)
class Contributions:
    """``reference`` plus the sum of ``by_input`` is ``prediction``, all in the target's unit.

    The reference is the mean prediction for ``references`` tested results, spread evenly from the
    lowest to the highest.
    """

    reference: float
    references: int
    by_input: pd.Series
    prediction: float


def contributions(model: Regressor, mix: pd.DataFrame, links: Links) -> Contributions:
    """Sampled Shapley values of the one row of ``mix``, largest first.

    Each reference is turned into ``mix`` one input at a time, in a random order and in its
    reverse, and each input is credited with the change that its turn makes. Inputs that follow
    from others by ``links`` move with them and get no credit of their own.
    """
    X = model.data_.X
    both = pd.concat([X, mix[X.columns]], ignore_index=True)
    inputs = [n for n in X if n not in links.dependent and both[n].nunique(dropna=False) > 1]
    count = min(len(X), max(1, MAX_PREDICTIONS // (2 * len(inputs) + 2)))
    by_result = np.argsort(model.data_.y.to_numpy(), kind="stable")
    starts = np.tile(by_result[((np.arange(count) + 0.5) * len(X) / count).astype(int)], 2)
    turn = np.random.default_rng(0).random((count, len(inputs))).argsort(axis=1)
    turn = np.vstack([turn, len(inputs) - 1 - turn])

    steps = np.arange(len(inputs))
    rows = {
        name: np.where(turn[:, [place]] < steps, len(X), starts[:, None]).ravel()
        for place, name in enumerate(inputs)
    }
    unmoved = np.repeat(starts, len(steps))
    paths = pd.DataFrame({name: both[name].array[rows.get(name, unmoved)] for name in X})
    predicted = model.predict(pd.concat([links.apply(paths), both.tail(1)]))
    prediction = float(predicted[-1])
    along = np.c_[predicted[:-1].reshape(turn.shape), np.full(len(turn), prediction)]
    credit = pd.Series(np.take_along_axis(np.diff(along), turn, axis=1).mean(axis=0), inputs)
    ordered = credit.sort_values(key=abs, ascending=False)
    return Contributions(float(along[:, 0].mean()), count, ordered, prediction)
