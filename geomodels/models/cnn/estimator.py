"""The CNN as a scikit-learn estimator."""

import warnings
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, Self

import numpy as np
import pandas as pd
from sklearn.base import clone
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils import check_random_state
from sklearn.utils.validation import check_is_fitted

from geomodels.datasets.dataset import Dataset
from geomodels.errors import InputError
from geomodels.models.base import StrengthRegressor
from geomodels.models.cnn.ensemble import HEALTH, Ensemble
from geomodels.models.cnn.settings import CNNSettings, resolve

if TYPE_CHECKING:
    from geomodels.models.cnn.parallel_fits import Fit

MAX_SEED = 2**32 - 1


class CNN(StrengthRegressor):
    """The one-dimensional convolutional network of Ramujee et al. (2024).

    It trains in Keras on TensorFlow and predicts without either. A setting left at None takes
    the preset's value.

    Parameters
    ----------
    preset : {"default", "paper"}
        "paper" is the published recipe: 5,000 epochs of binary cross-entropy at a learning rate
        of 0.01, through a sigmoid that cannot leave the range of the training strengths.
    epochs : int
        Passes through the training rows; with early stopping, the most that are made.
    batch_size : int
    kernels, width : int
        The convolution's kernels, and how many neighbouring inputs each reads.
    dense : tuple of int
        The sizes of the hidden dense layers.
    learning_rate : float
        Of the Adam optimiser.
    loss : {"mse", "mae", "huber", "binary_crossentropy"}
    scaling : {"standard", "range"}
        Zero mean and unit variance with a linear output, or 0 to 1 with a sigmoid.
    early_stopping : bool
        Set a fifth of the training mixes aside, and keep the weights that predict them best.
    networks : int
        How many networks to average, each stopped on different mixes. By default five, falling
        to one on large tables.
    random_state : int or None

    Attributes
    ----------
    ensemble_ : Ensemble
        The architecture, scaling, weights and health of the trained networks.

    Raises
    ------
    InputError
        From `fit`, for a bad setting, or if the network diverges or dies.
    """

    LABEL = "CNN"

    def __init__(
        self,
        *,
        preset: str = "default",
        epochs: int | None = None,
        batch_size: int | None = None,
        kernels: int | None = None,
        width: int | None = None,
        dense: Sequence[int] | None = None,
        learning_rate: float | None = None,
        loss: str | None = None,
        scaling: str | None = None,
        early_stopping: bool | None = None,
        networks: int | None = None,
        random_state: int | None = 0,
    ) -> None:
        self.preset = preset
        self.epochs = epochs
        self.batch_size = batch_size
        self.kernels = kernels
        self.width = width
        self.dense = dense
        self.learning_rate = learning_rate
        self.loss = loss
        self.scaling = scaling
        self.early_stopping = early_stopping
        self.networks = networks
        self.random_state = random_state

    def settings(self) -> CNNSettings:
        """The checked settings, with the preset's values filled in."""
        given = self.get_params()
        seed = given.pop("random_state")
        if not (seed is None or (isinstance(seed, int | np.integer) and 0 <= seed <= MAX_SEED)):
            raise InputError(f"random_state must be a whole number, 0 to {MAX_SEED}, not {seed!r}.")
        return resolve(given.pop("preset"), given)

    def start(self, data: Dataset) -> "Fit":
        """Untrained networks for ``data``, for a caller that owns the loop. Loads Keras."""
        settings = self.settings()
        from geomodels.models.cnn.parallel_fits import Fit

        return Fit.start(data, settings, check_random_state(self.random_state).randint(2**31))

    def fitted(self, data: Dataset, ensemble: Ensemble) -> Self:
        """A copy that predicts with ``ensemble``, which was trained on ``data``."""
        model = clone(self)._adopt(data)
        model.ensemble_ = ensemble
        return model

    def fit_each(self, parts: Sequence[Dataset]) -> list[Self]:
        """A fitted copy for each dataset, trained side by side.

        A fold that dies or diverges is kept, with a warning: its errors belong in the score.
        """
        ensembles = self._train(parts)
        if failed := [e.health for e in ensembles if e.health != "sound"]:
            text = f"In {len(failed)} of {len(parts)} folds: {HEALTH[failed[0]]}"
            warnings.warn(text, ConvergenceWarning, stacklevel=2)
        return [self.fitted(*pair) for pair in zip(parts, ensembles, strict=True)]

    def to_keras(self) -> Any:
        """A ``keras.Model`` from raw inputs to MPa, ready for ``.save("name.keras")``."""
        check_is_fitted(self)
        from geomodels.models.cnn.export import raw_model

        return raw_model(self.ensemble_)

    def _fit(self) -> None:
        [ensemble] = self._train([self.data_])
        if ensemble.health != "sound":
            raise InputError(HEALTH[ensemble.health])
        self.ensemble_ = ensemble

    def _train(self, parts: Sequence[Dataset]) -> list[Ensemble]:
        epochs = self.settings().epochs
        from geomodels.models.cnn.parallel_fits import advance, one_blas_thread

        with one_blas_thread():
            fits = [self.start(part) for part in parts]
            advance(fits, epochs)
            return [fit.ensemble() for fit in fits]

    def _predict(self, X: pd.DataFrame) -> np.ndarray:
        return self.ensemble_.predict(X)

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "ensemble_")
