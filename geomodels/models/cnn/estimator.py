"""The CNN as a scikit-learn estimator."""

import warnings
from collections.abc import Sequence
from typing import TYPE_CHECKING, Literal, Self

import numpy as np
import pandas as pd
from sklearn.base import clone
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils.validation import check_is_fitted

from geomodels import libraries
from geomodels.datasets.dataset import Dataset
from geomodels.errors import InputError
from geomodels.models.base import Regressor
from geomodels.models.checks import Preset
from geomodels.models.cnn.ensemble import HEALTH, Ensemble
from geomodels.models.cnn.settings import CNNSettings, resolve
from geomodels.models.nature import with_what_matters
from geomodels.models.seeds import Seed, as_seed

if TYPE_CHECKING:
    import keras

    from geomodels.models.cnn.parallel_fits import Fit


class CNN(Regressor):
    """The one-dimensional convolutional network of Ramujee et al. (2024).

    It trains in Keras on TensorFlow and predicts without either. A setting left as None comes from
    the preset. Where the presets differ, both values are given: the default's, and then the
    paper's.

    Parameters
    ----------
    preset : {"default", "paper"}, default "default"
        "paper" is the recipe of [1]_, whose sigmoid cannot leave the range of the training results.
    epochs : int, optional
        Passes through the training rows; with early stopping, the most that are made. 500; 5,000.
    batch_size : int, optional
        The rows behind each update of the weights. 32.
    kernels : int, optional
        How many patterns the convolution looks for. 32.
    width : int, optional
        How many neighbouring inputs each kernel reads. 6.
    dense : sequence of int, optional
        The sizes of the hidden dense layers. (128, 64).
    learning_rate : float, optional
        Of the Adam optimiser. 0.001; 0.01.
    loss : {"mse", "mae", "huber", "binary_crossentropy"}, optional
        "mse"; "binary_crossentropy".
    scaling : {"standard", "range"}, optional
        Zero mean and unit variance with a linear output, or 0 to 1 with a sigmoid. "standard";
        "range".
    early_stopping : bool, optional
        Set a fifth of the training mixes aside, and keep the weights that predict them best. True;
        False.
    networks : int, optional
        How many networks to average, each stopped on different mixes. Five, falling to one on
        large tables; one.
    random_state : int, RandomState or None, default 0
        Sets the first weights and the order of the rows. On one machine, a whole number gives the
        same model at every fit.
    n_jobs : int, optional
        How many networks train at once. None and -1 use every core, -2 one fewer, and so on. It
        never changes the result.

    Attributes
    ----------
    ensemble_ : Ensemble
        The architecture, scaling, weights and health of the trained networks.

    Raises
    ------
    InputError
        From `fit`, for a bad setting, or if the network diverges or dies.

    See Also
    --------
    Regressor : The methods and attributes that every estimator has.

    References
    ----------
    .. [1] Ramujee et al., Computer Modeling in Engineering & Sciences 139(2), 1455–1486 (2024),
       doi:10.32604/cmes.2023.043384.

    Examples
    --------
    >>> import geomodels as gm
    >>> data = gm.example("mortar")
    >>> model = gm.CNN(epochs=20, networks=2).fit_dataset(data)
    >>> model.ensemble_.epochs, model.ensemble_.health
    ([20, 20], 'sound')
    >>> model.predict(data.X.head(3)).shape
    (3,)
    """

    _SCALES_ITSELF = True
    ensemble_: Ensemble

    def __init__(
        self,
        *,
        preset: Preset = "default",
        epochs: int | None = None,
        batch_size: int | None = None,
        kernels: int | None = None,
        width: int | None = None,
        dense: Sequence[int] | None = None,
        learning_rate: float | None = None,
        loss: Literal["mse", "mae", "huber", "binary_crossentropy"] | None = None,
        scaling: Literal["standard", "range"] | None = None,
        early_stopping: bool | None = None,
        networks: int | None = None,
        random_state: Seed = 0,
        n_jobs: int | None = None,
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
        self.n_jobs = n_jobs

    def settings(self) -> CNNSettings:
        """The checked settings, with the preset's values filled in."""
        given = self._settings_of(CNN)
        del given["random_state"]
        return resolve(given.pop("preset"), given)

    def start(self, data: Dataset) -> "Fit":
        """Untrained networks for ``data``, for a caller that owns the loop. Loads Keras."""
        settings = self.settings()
        seed = np.random.RandomState(as_seed(self.random_state)).randint(2**31)
        libraries.require("tensorflow")
        from geomodels.models.cnn.parallel_fits import Fit

        return Fit.start(with_what_matters(data), settings, seed)

    def fitted(self, data: Dataset, ensemble: Ensemble) -> Self:
        """A copy that predicts with ``ensemble``, which was trained on ``data``."""
        model = clone(self)._adopt(data)
        model.ensemble_ = ensemble
        return model

    def fit_each(self, parts: Sequence[Dataset]) -> list[Self]:
        """A fitted copy for each dataset, trained side by side.

        A fold that dies or diverges is kept, with a warning: its errors belong in the score.
        """
        if not self._works_as(CNN):
            return super().fit_each(parts)
        ensembles = clone(self)._train(parts)  # a copy, so that a RandomState is left as it is
        if failed := [e.health for e in ensembles if e.health != "sound"]:
            text = f"In {len(failed)} of {len(parts)} folds: {HEALTH[failed[0]]}"
            warnings.warn(text, ConvergenceWarning, stacklevel=2)
        return [self.fitted(*pair) for pair in zip(parts, ensembles, strict=True)]

    def to_keras(self) -> "keras.Model":
        """The network from raw inputs to predictions, ready for ``.save("name.keras")``."""
        check_is_fitted(self)
        libraries.require("tensorflow")
        from geomodels.models.cnn.export import raw_model

        return raw_model(self.ensemble_)

    def _fit(self) -> None:
        [ensemble] = self._train([self.data_])
        if ensemble.health != "sound":
            raise InputError(HEALTH[ensemble.health])
        self.ensemble_ = ensemble

    def _train(self, parts: Sequence[Dataset]) -> list[Ensemble]:
        settings = self.settings()
        libraries.require("tensorflow")
        from geomodels.models.cnn.parallel_fits import advance, one_blas_thread

        with one_blas_thread():
            fits = [self.start(part) for part in parts]
            advance(fits, settings.epochs, settings.n_jobs)
            return [fit.ensemble() for fit in fits]

    def _predict(self, X: pd.DataFrame) -> np.ndarray:
        return self.ensemble_.predict(X)
