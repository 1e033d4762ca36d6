"""Boosted trees with `Ramps` for splits. They follow what one series of mixes does on its own.

A mix on a ramp goes partly down each branch. Age is split sharply, between the knots, because
`ageing` joins those up afterwards.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from sklearn import config_context

from geomodels.models.strength.ramps import Ramps

DEEPEST = 8
MOST_NODES = 100_000
ROWS_AT_ONCE = 128


class Boosting(NamedTuple):
    """One sequence of trees. A leaf of ``damping`` mixes moves half as far as they ask."""

    trees: int
    rate: float
    splitter: str
    depth: int
    share_of_features: float
    share_of_mixes: float
    damping: float


# Chosen splits and random ones err differently, so their mean is better than either.
FULL = (Boosting(60, 0.22, "best", 5, 0.3, 0.8, 1), Boosting(40, 0.3, "random", DEEPEST, 1, 1, 2))
# Enough to tell how well trees suit a table.
PROBE = (Boosting(10, 0.45, "best", 5, 0.3, 1, 1), Boosting(8, 0.5, "random", DEEPEST, 1, 1, 1))


class Nodes(NamedTuple):
    """For each node: its ramp, its lower and upper child (-1 for a leaf), and a leaf's value."""

    ramp: np.ndarray
    lower: np.ndarray
    upper: np.ndarray
    value: np.ndarray

    def leaves(
        self, roots: np.ndarray, gates: np.ndarray
    ) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        """Depth by depth, the leaves that may be reached and how much of each row reaches them.

        ``gates`` has the share of each row that each ramp sends down, and then that it sends up.
        """
        ramps, rows = len(gates) // 2, gates.shape[1]
        reach = np.ones((len(roots), rows), np.float32)
        forks = np.count_nonzero(self.lower[roots] >= 0)
        nodes = roots[np.argsort(self.lower[roots] < 0, kind="stable")]  # forks come first
        for _ in range(DEEPEST + 1):
            yield nodes[forks:], reach[forks:]
            parents = np.flatnonzero(reach[:forks] @ np.ones(rows, np.float32))
            if not len(parents):
                return
            above = nodes[parents]
            children = np.concatenate([self.lower[above], self.upper[above]])
            gate = np.concatenate([self.ramp[above], self.ramp[above] + ramps])
            is_leaf = self.lower[children] < 0
            order, forks = np.argsort(is_leaf, kind="stable"), np.count_nonzero(~is_leaf)
            nodes, reach = children[order], reach.take(parents[order % len(parents)], axis=0)
            reach *= gates.take(gate[order], axis=0)


class Grower:
    """Grows trees on one table, whose rows have ``recipes`` and lie at these ``knots`` of age.

    A result counts by its ``trust``, so that trees do not follow a mistyped one.
    """

    def __init__(
        self,
        recipes: np.ndarray,
        knots: np.ndarray,
        y: np.ndarray,
        mix: np.ndarray,
        trust: np.ndarray,
        seed: int,
    ) -> None:
        self._ramps, self._y, self._mix = Ramps.fit(recipes), y, mix
        self._random = np.random.RandomState(seed)
        self._ranks = np.c_[self._ramps.ranks(recipes), knots].astype(np.float32)
        self._first_ramp = np.searchsorted(self._ramps.source, np.arange(self._ranks.shape[1]))
        up = np.vstack([self._ramps.heights(recipes), _older(knots, knots.max())])
        self._gates = np.vstack([1 - up, up])
        # Many results of one mix say more than one does, but less than as many mixes would.
        self._weight = trust / np.sqrt(np.bincount(mix)[mix])

    def held_out(self, fold: np.ndarray) -> np.ndarray:
        """Each row as it is predicted by a few trees that were grown without its fold."""
        predicted = np.zeros(len(fold))
        for number in np.unique(fold):
            is_held = fold == number
            sequences = [self._boost(plan, ~is_held)[1] for plan in PROBE]
            predicted[is_held] = np.mean(sequences, axis=0)[is_held]
        return predicted

    def forest(self, knots: int) -> "Forest":
        everything = np.ones(len(self._y), bool)
        trees = [tree for plan in FULL for tree in self._boost(plan, everything)[0]]
        roots = np.cumsum([0, *(len(tree.value) for tree in trees[:-1])])
        ramp, lower, upper, value = map(np.concatenate, zip(*trees, strict=True))
        shift = np.repeat(roots, [len(tree.value) for tree in trees]) * (lower >= 0)
        links = (part.astype(np.int32) for part in (roots, ramp, lower + shift, upper + shift))
        return Forest(self._ramps, knots, self._mean(everything), value / len(FULL), *links)

    def _mean(self, rows: np.ndarray) -> float:
        return float(np.average(self._y[rows], weights=self._weight[rows]))

    def _boost(self, plan: Boosting, rows: np.ndarray) -> tuple[Sequence[Nodes], np.ndarray]:
        predicted, trees = np.full(len(rows), self._mean(rows)), []
        for _ in range(plan.trees):
            is_drawn = self._random.rand(self._mix.max() + 1) < plan.share_of_mixes
            tree = self._grow(plan, self._y - predicted, self._weight * rows * is_drawn[self._mix])
            for leaves, reach in tree.leaves(np.zeros(1, int), self._gates):
                predicted += tree.value[leaves] @ reach
            trees.append(tree)
        return trees, predicted

    def _grow(self, plan: Boosting, residuals: np.ndarray, weight: np.ndarray) -> Nodes:
        from sklearn.tree import DecisionTreeRegressor  # slow to import; predicting needs none

        learner = DecisionTreeRegressor(
            splitter=plan.splitter,
            max_depth=plan.depth,
            max_features=float(plan.share_of_features),
            random_state=self._random,
        )
        with config_context(skip_parameter_validation=True):  # it takes as long as the tree
            tree = learner.fit(self._ranks, residuals, weight, check_input=False).tree_
        support = tree.weighted_n_node_samples
        value = plan.rate * tree.value[:, 0, 0] * support / (support + plan.damping)
        ramp = self._first_ramp[tree.feature] + tree.threshold.astype(int)
        return Nodes(ramp, tree.children_left, tree.children_right, value.astype(np.float32))


@dataclass(frozen=True, eq=False)
class Forest:
    """The `Nodes` of all the trees, end to end. Ramps past the last of ``ramps`` split ages."""

    ramps: Ramps
    knots: int
    mean: float
    value: np.ndarray
    roots: np.ndarray
    ramp: np.ndarray
    lower: np.ndarray
    upper: np.ndarray

    def __post_init__(self) -> None:
        # A small file could otherwise ask for any amount of memory.
        sizes = (len(self.value), len(self.roots) * 2**DEEPEST, self.ramps.source.size * 10)
        if max(*sizes, self.knots * 1000) > MOST_NODES:
            raise ValueError("the forest is larger than any that is grown")

    def at_knots(self, recipes: np.ndarray) -> np.ndarray:
        """The prediction by recipe and knot of age."""
        curves = np.full((len(recipes), self.knots), self.mean)
        for start in range(0, len(recipes), ROWS_AT_ONCE):
            rows = slice(start, start + ROWS_AT_ONCE)
            heights = self.ramps.heights(recipes[rows])
            any_age = np.ones((self.knots, heights.shape[1]), np.float32)
            gates = np.vstack([1 - heights, any_age, heights, any_age])
            for leaves, reach in self._nodes.leaves(self.roots, gates):
                # In single precision, a mix's sum would depend on which others came with it.
                curves[rows] += (self._by_knot[leaves].T @ reach.astype(float)).T
        return curves

    @property
    def _nodes(self) -> Nodes:
        return Nodes(self.ramp, self.lower, self.upper, self.value)

    @cached_property
    def _by_knot(self) -> np.ndarray:
        """Each leaf's value at the knots that lead to it, and 0 at the others."""
        older = _older(np.arange(self.knots), self.knots)
        any_recipe = np.ones((self.ramps.source.size, self.knots), np.float32)
        gates = np.vstack([any_recipe, 1 - older, any_recipe, older])
        values = np.zeros((len(self.value), self.knots))
        for leaves, reach in self._nodes.leaves(self.roots, gates):
            values[leaves] = self.value[leaves, None] * reach
        return values


def _older(knots: np.ndarray, splits: int) -> np.ndarray:
    """By split of age and row: 1 where the row's knot lies beyond the split."""
    return (knots > np.arange(splits)[:, None]).astype(np.float32)
