"""What a table of several studies can promise to a lab whose materials none of them used."""

from dataclasses import replace
from functools import lru_cache

import numpy as np
from scipy.special import stdtrit

from geomodels.datasets.add_results import NEW_STUDY
from geomodels.datasets.dataset import Dataset
from geomodels.errors import InputError
from geomodels.models.folds import dataset_splits
from geomodels.models.nature import from_scale, to_scale
from geomodels.models.validation import Validation

FOLDS = 5
LEAST_FREEDOM = 3  # much of the error lies within studies, and is known even from two of them


def pools_studies(data: Dataset) -> bool:
    """Whether it names two or more. A lab's table does not once its own trials are added."""
    return data.study is not None and data.study[data.study != NEW_STUDY].nunique() > 1


def study_folds(data: Dataset) -> int:
    if data.study is None or not pools_studies(data):
        raise InputError("The table does not name two studies or more, so none can be held out.")
    return min(FOLDS, data.study.nunique())


def errors_of_the_mean(data: Dataset) -> Validation:
    """By study, for a model that knows nothing: what may be promised until more is measured."""
    splits = dataset_splits(data, study_folds(data), "study")
    nothing = Validation.of(data, splits, [np.zeros(len(test)) for _, test in splits], "study")
    return replace(nothing, predictions=nothing.baseline)


def say_whose_error(errors: Validation) -> str:
    """For errors with whole studies held out."""
    if errors.is_of_the_mean:
        return (
            "This model's error for another lab's materials is not known, so its bands span the "
            "results of all the studies. Only the automatic model measures it, after it is fitted."
        )
    error = errors.target.say_error(errors.metrics["rmse"])
    return f"Chances are for another lab's materials: on held-out studies the error is {error}."


def new_lab_band(
    errors: Validation, prediction: np.ndarray, level: float
) -> tuple[np.ndarray, np.ndarray]:
    """Where a new lab's result falls with probability ``level``, given its mix's ``prediction``.

    A mix that looks strong owes some of that to the materials of the study that it resembles, and
    a search picks just those mixes. So the band is about a line from held-out studies' predictions
    to their results, which is flatter than 1. Each study counts once, whatever its size.
    """
    mean_predicted, mean_measured, slope, spread, freedom = _line_of_studies(errors)
    reach = spread * stdtrit(freedom, (1 + level) / 2)
    centre = mean_measured + slope * (to_scale(prediction, errors.target) - mean_predicted)
    return from_scale(centre - reach, errors.target), from_scale(centre + reach, errors.target)


@lru_cache(maxsize=32)
def _line_of_studies(errors: Validation) -> tuple[float, float, float, float, int]:
    """The line's middle and slope; a new study's spread about it, and its degrees of freedom."""
    assert errors.study is not None
    pairs = to_scale([errors.predictions, errors.measured], errors.target)[:, errors.held_out]
    _, study, sizes = np.unique(errors.study[errors.held_out], False, True, True)
    weights = 1 / sizes[study]
    means = np.average(pairs, axis=1, weights=weights)
    predicted, measured = pairs - means[:, None]
    variance = weights @ predicted**2
    slope = np.clip(weights @ (predicted * measured) / variance, 0, 1) if variance else 0.0
    misses = np.average((measured - slope * predicted) ** 2, weights=weights)
    count = len(sizes)
    spread = np.sqrt(misses * (count + 1) / (count - 1))
    return means[0], means[1], slope, spread, max(count - 1, LEAST_FREEDOM)
