import numpy as np
import pytest
from scipy.special import ndtri

from geomodels.design.search.goals import Front, Goal, Leanest, Marks
from geomodels.design.search.guess import Guess
from geomodels.design.search.picks import distinct
from geomodels.design.search.scout import Scout


def marks(values, misses, edge=None):
    count = len(values)
    edge = np.full(count, -0.5) if edge is None else np.array(edge, float)
    scores = ndtri(np.array(misses, float)).reshape(count, -1)
    return Marks(edge, np.array(values, float).reshape(count, -1), scores, np.zeros(count))


def test_allowed_mixes_lead_then_those_that_meet_the_bounds_and_then_the_leanest():
    seen = marks([90, 100, 120, 110, 80], [0.01, 0.2, 0.05, 0.09, 0.6], edge=[0.1, 0, 0, 0, 0])
    assert Goal({"co2": 1}, [0], 0.9).order(np.zeros((5, 1)), seen).tolist() == [3, 2, 1, 4, 0]


def test_a_mix_that_really_differs_is_built_on_before_near_copies_of_the_best():
    points = np.array([[0.0], [0.01], [0.02], [0.9]])
    goal = Leanest({"co2": 1}, [0], 0.9, np.array([0.25]))
    assert goal.order(points, marks([100, 101, 102, 150], [0.01] * 4)).tolist() == [0, 3, 1, 2]


def test_the_front_is_pushed_at_every_strength():
    weak, beaten, middling, strong = [-20, 100], [-19, 110], [-30, 120], [-40, 200]
    seen = marks([beaten, strong, weak, middling], np.empty((4, 0)))
    order = Front({"reach 0": -1, "co2": 1}, [], 0.9).order(np.zeros((4, 1)), seen)
    assert order.tolist()[:3] == [2, 3, 1]


def test_distinct_mixes_differ_on_an_axis_that_counts():
    points = np.array([[0, 0], [0.1, 0.9], [0.5, 0], [0.6, 0], [1, 0]])
    queues = distinct(points, np.arange(5), np.array([0.25, np.inf]), 4)
    assert [queue[0] for queue in queues] == [0, 2, 4]


def test_a_guess_follows_a_smooth_surface_and_passes_over_blanks():
    known, new = np.random.default_rng(0).random((2, 80, 3))

    def surface(points):
        return 100 + 40 * points[:, 0] - 30 * (points[:, 1] - 0.5) ** 2

    values = np.where(np.arange(80) % 4 == 0, np.nan, surface(known))
    guess = Guess(known, marks(values, [0.1] * 80), known).marks(new)
    assert np.abs(guess.values[:, 0] - surface(new)).mean() < 0.3
    assert guess.scores == pytest.approx(np.full((80, 1), ndtri(0.1)))


@pytest.mark.parametrize("seed", range(3))
def test_a_scout_finds_the_lowest_point_of_a_ball_and_asks_for_none_twice(seed):
    class Grid:
        def rounded(self, points):
            return points.round(2)

    def figures(points):
        return {"edge": np.linalg.norm(points - 0.5, axis=1) - 0.4, "sum": points.sum(axis=1)}

    rng = np.random.default_rng(seed)
    scout, asked = Scout(Goal({"sum": 1}, [], 0.9), Grid(), rng), [rng.random((200, 4)).round(2)]
    for _ in range(7):
        scout.tell(asked[-1], figures(asked[-1]))
        asked.append(scout.ask(60))
    assert scout.least_loss == pytest.approx(2 - 0.4 * np.sqrt(4), abs=0.015)
    assert len(np.unique(np.vstack(asked), axis=0)) == 200 + 7 * 60
