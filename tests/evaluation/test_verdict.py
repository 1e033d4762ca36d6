"""Every sentence of a verdict is true, however the models stand to the mean."""

import numpy as np
import pytest

from geomodels.evaluation import bootstrap_scores, findings
from geomodels.evaluation.comparison import Comparison
from geomodels.models.validation import Validation

MIXES = np.arange(20)
MEAN_MISSES = np.tile([4.0, -4.0], 10)


def verdict(**misses):
    """The verdict on models that miss by this much, where the mean misses by 4 MPa."""
    measured = 30 + MEAN_MISSES
    scored = {}
    for name, missed in {"Mean": MEAN_MISSES, **misses}.items():
        held_out = Validation(measured, measured - missed, np.full(20, 30.0), MIXES % 5, MIXES)
        scored[name] = bootstrap_scores.Score.of(held_out, MIXES, seed=0)
    return findings.verdict(Comparison(5, "mix", 0, dict.fromkeys(scored, ""), {}, scores=scored))


@pytest.fixture(autouse=True)
def fewer_resamples(monkeypatch):
    monkeypatch.setattr(bootstrap_scores, "RESAMPLES", 100)


def test_the_mean_is_named_when_it_has_the_lowest_error():
    headline, reasons = verdict(Linear=2 * MEAN_MISSES, Tree=1.5 * MEAN_MISSES)
    assert headline == "No model beats the mean"
    assert reasons.startswith(
        "Predicting the mean has the lowest error on held-out mixes: an RMSE of 4.00 MPa. "
        "Tree comes next, with 6.00 MPa"
    )
    assert "lead" not in reasons


def test_a_tie_with_the_mean_is_called_one():
    headline, reasons = verdict(Tree=MEAN_MISSES)
    assert headline == "No model beats the mean"
    assert reasons.startswith("Tree ties with predicting the mean")


def test_a_steady_lead_over_the_mean_counts_though_the_lowest_error_is_erratic():
    erratic = np.where(MIXES == 0, 15.0, 0.0)
    assert verdict(Tree=erratic)[0] == "No model is clearly better than the mean"
    headline, reasons = verdict(Tree=erratic, Ridge=0.9 * MEAN_MISSES)
    assert headline == "Ridge is clearly better than the mean"
    assert reasons.startswith("Tree has the lowest error")
