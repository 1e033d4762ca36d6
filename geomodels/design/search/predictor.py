"""What a model can promise of a mix."""

from typing import Any

import numpy as np
import pandas as pd

from geomodels.datasets.dataset import Dataset
from geomodels.models.conformal import Band, conformal_band
from geomodels.models.validation import cross_validate


class Predictor:
    """Any trained regressor, with a band. One that has none gets its held-out errors as one."""

    def __init__(self, model: Any, data: Dataset) -> None:
        self.model = model
        self.inputs = list(getattr(model, "feature_names_in_", data.X.columns))
        if not hasattr(model, "predict_band"):
            folds = max(2, min(5, data.mix.nunique()))
            self._errors = np.abs(
                cross_validate(model, data.with_inputs(self.inputs), folds).errors
            )

    def band(self, mixes: pd.DataFrame, level: float) -> Band:
        """The prediction, and the two ends of the band that holds a share ``level`` of results."""
        if mixes.empty:
            return np.empty(0), np.empty(0), np.empty(0)
        if hasattr(self.model, "predict_band"):
            return self.model.predict_band(mixes, level)
        predicted = np.ravel(self.model.predict(mixes[self.inputs]))
        return conformal_band(predicted, self._errors, level)

    def promise(self, mixes: pd.DataFrame, probability: float) -> tuple[np.ndarray, np.ndarray]:
        """Strength, and what a result reaches with this probability.

        A band misses as often above as below, so its low end at level 2p − 1 is reached at p.
        """
        strength, low, _ = self.band(mixes, max(2 * probability - 1, 1e-6))
        return strength, low
