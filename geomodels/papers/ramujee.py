"""What Ramujee et al. (2024) printed, and its comparison of a CNN with seven other models."""

import pandas as pd

from geomodels.datasets.dataset import Dataset
from geomodels.datasets.examples import example
from geomodels.evaluation.baselines import BASELINES
from geomodels.evaluation.comparison import Comparison
from geomodels.evaluation.input_groups import InputGroups
from geomodels.models.base import Regressor
from geomodels.models.cnn.estimator import CNN

CITATION = "Ramujee et al., *CMES* 139(2), 1455–1486 (2024)"
# The CNN on the paper's own 162 mixes: a mean over 29 folds, and its total rank score.
PRINTED = {"r": 0.939, "rmse": 3.083, "mae": 2.509, "mape": 6.222}
PRINTED_SCORE = 32
PRINTED_FOLDS = 29


def stand_in() -> Dataset:
    """Other Class F mixes, with inputs like those of the paper's first combination. A download."""
    groups = InputGroups.of(example("class_f"))
    return groups.data.with_inputs(groups.members["G1"])


def contestants(epochs: int) -> list[str | Regressor]:
    """The paper's eight models, as `compare` takes them."""
    return [*BASELINES, CNN(preset="paper", epochs=epochs)]


def ways_of_scoring(found: Comparison) -> pd.DataFrame:
    """The CNN's one set of predictions, scored three ways, a row each."""
    validation = found.scores[CNN.LABEL].validation
    folds = validation.fold_metrics
    rows = {
        "Ours, all held-out results pooled": validation.metrics,
        "Ours, mean over folds, as the paper scores": folds.mean().to_dict(),
        "Ours, the luckiest fold": folds.loc[folds["rmse"].idxmin()].to_dict(),
    }
    return pd.DataFrame.from_dict(rows, orient="index")[list(PRINTED)]
