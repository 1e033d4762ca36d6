import numpy as np
import pytest

from geomodels.models.gasvr.svr import Genes
from geomodels.papers import lessons


@pytest.mark.parametrize("kernel", ["gaussian", "exponential"])
@pytest.mark.parametrize("epsilon", [0.5, 4, 11])
def test_support_vectors_are_the_results_on_or_outside_the_tube(kernel, epsilon):
    fit = lessons.tube(Genes(10, epsilon, 0.3), kernel)
    assert fit.y.tolist() == [8.9, 22.6, 25.0, 27.0, 15.7, 6.3]
    misses = np.abs(np.interp(fit.x, fit.grid, fit.curve) - fit.y)
    assert (fit.is_support == (misses > epsilon - 0.01)).all()


def test_the_suggested_overfit_is_perfect_and_useless():
    fit = lessons.tube(Genes(1000, 0, 0.02), "gaussian")
    assert fit.fitted_rmse < 0.01 and fit.held_out_rmse > fit.y.std()


def test_each_generation_is_the_last_ones_children_and_they_improve():
    first, second, *_, last = lessons.generations(0, 15)
    assert sorted(map(tuple, first.brood.mutated)) == sorted(map(tuple, second.population))
    assert set(map(tuple, first.brood.selected)) <= set(map(tuple, first.population))
    assert last.fitness.mean() < first.fitness.mean()


def test_redrawn_splits_have_the_known_spread():
    scores = [lessons.draw(seed).rmse for seed in range(200)]
    np.testing.assert_allclose(np.percentile(scores, [5, 50, 95]), [3.2, 5.4, 7.8], atol=0.5)
