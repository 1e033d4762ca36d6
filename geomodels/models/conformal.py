"""A band around a prediction, sized by errors that a model made on results it never saw."""

import numpy as np
from numpy.typing import ArrayLike

BAND_LEVEL = 0.9  # the share of new results that a band holds, unless another is asked for
Band = tuple[np.ndarray, np.ndarray, np.ndarray]  # the prediction, its low end and its high end


def conformal_quantile(scores: np.ndarray, level: float) -> float:
    """The score that a new result stays under with probability ``level``, allowing for few."""
    rank = min(len(scores), int(np.ceil((len(scores) + 1) * level)))
    return float(np.sort(scores)[rank - 1])


def conformal_band(predicted: ArrayLike, errors: ArrayLike, level: float = BAND_LEVEL) -> Band:
    """The prediction, and it less and plus the width of held-out ``errors``; none below 0.

    The sign of an error plays no part.
    """
    prediction = np.maximum(np.asarray(predicted, float), 0.0)
    width = conformal_quantile(np.abs(errors), level)
    return prediction, np.maximum(prediction - width, 0.0), prediction + width
