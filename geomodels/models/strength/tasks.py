"""StrengthModel's long work, as a task."""

from collections.abc import Iterator
from copy import copy

from geomodels.datasets.dataset import Dataset
from geomodels.models.strength.estimator import StrengthModel
from geomodels.progress import Update


def fit_default(data: Dataset) -> Iterator[Update]:
    """Task: StrengthModel. A large table's is usable before its error has been measured."""
    model = StrengthModel(random_state=0).fit_dataset(data)
    if model.validation_ is None and data.mix.nunique() > 1:
        yield Update(0.5, "Measuring its error", model=copy(model))
        model.validate()
    yield Update(1.0, "Ready", model=model)
