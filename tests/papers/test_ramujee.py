import numpy as np
import pandas as pd
import pytest

import geomodels as gm
from geomodels.evaluation.bootstrap_scores import Score
from geomodels.evaluation.comparison import Comparison
from geomodels.models.folds import dataset_splits
from geomodels.models.validation import Validation
from geomodels.papers.ramujee import ways_of_scoring
from geomodels.papers.verdicts import cnn_finding

Y = pd.Series(np.linspace(20, 60, 40))
DATA = gm.Dataset(pd.DataFrame({"x": Y}), Y, pd.Series(range(40)))
SPLITS = dataset_splits(DATA, 2)


def comparison(**misses):
    """Models that miss by the given MPa in each of two folds."""
    scores = {}
    for name, by_fold in misses.items():
        predicted = [Y[test] + miss for (_, test), miss in zip(SPLITS, by_fold, strict=True)]
        scores[name] = Score.of(Validation.of(DATA, SPLITS, predicted), DATA.mix, 0)
    return Comparison(2, "mix", 0, {}, {}, scores=scores)


def test_the_mean_over_folds_is_kinder_than_the_pooled_error():
    assert ways_of_scoring(comparison(CNN=(1, 7)))["rmse"].tolist() == pytest.approx([5, 4, 1])


@pytest.mark.parametrize(
    ("cnn", "verdict"),
    [((1, 1), "**Reproduced"), ((9, 9), "**Not reproduced"), ((5, 3.1), "**Too close")],
)
def test_the_verdict_follows_the_paired_difference(cnn, verdict):
    assert cnn_finding(comparison(CNN=cnn, Forest=(3, 5))).startswith(verdict)
