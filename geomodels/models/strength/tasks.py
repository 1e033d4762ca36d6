"""StrengthModel's long work, as a task."""

from collections.abc import Iterator
from copy import copy

from geomodels.datasets.dataset import Dataset
from geomodels.models.new_lab import pools_studies
from geomodels.models.strength.estimator import StrengthModel
from geomodels.progress import Update

# How far the task has got, which also tells what its model is. Saved runs hold these figures.
ROUGH, WITHOUT_TREES, FINAL = 0.05, 0.3, 0.7


def fit_default(data: Dataset) -> Iterator[Update]:
    """Task: StrengthModel. A rough one comes first, then one without trees, then the final one."""
    model = StrengthModel(random_state=0)
    if rough := model.fit_roughly(data):
        yield Update(ROUGH, "Fitting it to every result", model=rough)
    for stage in model.fit_in_stages(data):
        if stage is not model:
            yield Update(WITHOUT_TREES, "Refining it", model=stage)
    if pools_studies(data):
        yield Update(FINAL, "Measuring its error for another lab", model=copy(model))
        model.validate_by_study()
    yield Update(1.0, "Ready", model=model)


def is_rough(update: Update | None) -> bool:
    """Whether its model is only good for a first look."""
    return update is not None and update.fraction < WITHOUT_TREES


def is_provisional(update: Update | None) -> bool:
    """Whether a model that predicts otherwise is still to follow this one."""
    return update is not None and update.fraction < FINAL
