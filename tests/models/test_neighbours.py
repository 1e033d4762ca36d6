import numpy as np
import pytest
from scipy.spatial.distance import cdist

from geomodels.models.neighbours import Neighbours


@pytest.mark.parametrize(("recipes", "inputs"), [(1, 2), (7, 3), (300, 1), (2501, 6)])
def test_it_finds_what_measuring_every_distance_finds(recipes, inputs):
    rng = np.random.default_rng(recipes)
    tested = rng.random((recipes, inputs))
    points = np.vstack([rng.uniform(-0.5, 1.5, (200, inputs)), tested[:5]])
    distances, search = cdist(points, tested), Neighbours(tested)
    near = search.nearest(points, 3)
    assert (near == distances.argsort(axis=1)[:, :3]).all()

    back = tested[near[:, 0]] - points
    is_opposite = np.einsum("nij,nj->ni", tested - points[:, None], back) < 0
    nearest_opposite = np.where(is_opposite, distances, np.inf).argmin(axis=1)
    expected = np.where(is_opposite.any(axis=1), nearest_opposite, near[:, 0])
    assert (search.opposite(points, near) == expected).all()


def test_no_points_have_no_neighbours():
    search, none = Neighbours(np.random.default_rng(0).random((900, 2))), np.empty((0, 2))
    assert search.opposite(none, search.nearest(none, 3)).shape == (0,)


def test_an_absurd_amount_of_a_rare_ingredient_is_nearest_to_those_that_have_it():
    tested = np.random.default_rng(0).random((301, 3))
    tested[:, 0] = np.arange(301) < 3
    assert set(Neighbours(tested).nearest(np.array([[1e15, 0.5, 0.5]]), 3)[0]) == {0, 1, 2}
