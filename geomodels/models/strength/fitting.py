"""Fits processes to parts of one table, and gives each the partner that suits its size."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np
import pandas as pd

from geomodels.chemistry.recipe import Recipe
from geomodels.datasets.dataset import Dataset
from geomodels.models.folds import Split, group_splits
from geomodels.models.nature import to_scale
from geomodels.models.strength.gaussian_process import Checks, Process
from geomodels.models.strength.literature import lab
from geomodels.models.strength.literature.shipped import experience_without, study_of_recipes
from geomodels.models.strength.shares import inner_folds, partner_share
from geomodels.models.strength.trees import Grower

FOLDS = 5
TREE_MIXES = 60  # with fewer, held-out mixes cannot tell a good tree from a lucky one
TREE_ROWS = 4000
USUAL_TREE_SHARE = 0.4
LEAST_TREE_SHARE = 0.1  # less is not worth its ripples or its time
# The probe is a tenth of the forest, and the process chose its kernel on the very mixes that it
# holds out. Both make trees look worse than they prove.
TREE_ALLOWANCE = 0.87
ROUGH_ROWS = 800  # the most that a rough process learns from, and the most that it is tested on
ROUGH_FROM_ROWS = 150  # a smaller table has its whole model within a second or so
ROUGH_FROM_MIXES = 25
ROUGH_TEST_MIXES = 100  # a band that is sized on a few dozen is often too narrow


class Fitting:
    """One table's process, first alone or with the literature, and on request with trees.

    Everything is decided from ``data``, so a fit to a training fold knows nothing of the rest.
    ``recipe`` only saves working out again how the table's columns are weighed.
    """

    def __init__(self, data: Dataset, seed: int, recipe: Recipe | None = None) -> None:
        self.data, self._seed, self._recipe = data, seed, recipe
        self._mix = pd.factorize(data.mix, use_na_sentinel=False)[0]
        self._count = self._mix.max() + 1
        self._fold = inner_folds(self._mix, seed)
        self._alone: tuple[Process, Callable[[], Checks]] | None = None

    @cached_property
    def likeness(self) -> lab.Likeness | None:
        return lab.Likeness.of(self.data, self._recipe)

    @cached_property
    def folds(self) -> list[tuple[Split, "Fitting"]]:
        """Those that size the band, each with the fitting of its training rows."""
        splits = group_splits(self.data.mix, FOLDS, self._seed) if self._count > 1 else []
        recipe = self.likeness.recipe if self._is_small and self.likeness else None
        return [(split, Fitting(self.data.take(split[0]), self._seed, recipe)) for split in splits]

    @property
    def _is_small(self) -> bool:
        return self._count < lab.FADED and len(self.data) <= lab.MOST_ROWS

    @property
    def tries_literature(self) -> bool:
        return self._is_small and self.likeness is not None and self.likeness.is_alike

    @property
    def tries_trees(self) -> bool:
        return self._count >= TREE_MIXES

    def process(self, studies: set[int], *, trees: bool = True) -> Process:
        """``studies`` are those of the literature that must play no part: see `studies_among`."""
        if self._alone is None:
            self._alone = Process.fit(self.data, self._seed, self._fold)
        process, check = self._alone
        if self.tries_trees and trees:
            return self._with_trees(process, check())
        if self.tries_literature:
            return self._with_literature(process, check(), studies)
        return process

    def rough_splits(self) -> list[Split]:
        """Folds of bounded size, as many as hold out enough mixes. None for a small table."""
        if len(self.data) < ROUGH_FROM_ROWS or self._count < ROUGH_FROM_MIXES:
            return []
        place = np.random.default_rng(self._seed).permutation(self._count)[self._mix]
        splits, held_mixes = list[Split](), 0
        while len(splits) < FOLDS and held_mixes < ROUGH_TEST_MIXES:
            is_held = place % FOLDS == len(splits)
            train, test = (_first_rows(place, rows, ROUGH_ROWS) for rows in (~is_held, is_held))
            splits.append((train, test))
            held_mixes += len(np.unique(place[test]))
        return splits

    def rough(self, rows: np.ndarray) -> Process:
        """An untuned process of these rows."""
        return Process.fit(self.data.take(rows), self._seed, self._fold[rows], tune=False)[0]

    def _with_literature(self, process: Process, checks: Checks, studies: set[int]) -> Process:
        if self.likeness is None or (known := experience_without(studies)) is None:
            return process
        ages, knots = checks.ages, process.knots
        if process.features.encoder.age is None:
            one_age = np.log1p(self.likeness.recipe.age or lab.USUAL_AGE_DAYS)
            ages, knots = np.full_like(ages, one_age), np.full_like(knots, one_age)
        model, its_errors = lab.LabModel.fit(
            known, self.data, self.likeness, ages, knots, self._fold
        )
        usual = lab.usual_share(self._count)
        share = min(partner_share(checks.errors, its_errors, usual, self._count), usual)
        return replace(process, literature=model, share=share) if share else process

    def _with_trees(self, process: Process, checks: Checks) -> Process:
        by_random_mix = np.random.default_rng(self._seed).permutation(self._count)[self._mix]
        rows = np.sort(np.argsort(by_random_mix, kind="stable")[:TREE_ROWS])
        recipes, ages = checks.recipes[rows], checks.ages[rows]
        knot = np.abs(ages[:, None] - process.knots[:-1]).argmin(axis=1)
        y, mix = to_scale(self.data.y, self.data.target)[rows], pd.factorize(self._mix[rows])[0]
        if mix.max() + 1 < TREE_MIXES:
            return process
        errors, trust = checks.errors[rows], checks.trust[rows]
        grower = Grower(recipes, knot, y, mix, trust, self._seed)
        its_errors = TREE_ALLOWANCE * (y - grower.held_out(self._fold[rows]))
        share = partner_share(trust * errors, trust * its_errors, USUAL_TREE_SHARE, mix.max() + 1)
        if share < LEAST_TREE_SHARE:
            return process
        return replace(process, trees=grower.forest(len(process.knots)), share=share)


def _first_rows(place: np.ndarray, among: np.ndarray, most: int) -> np.ndarray:
    """The positions of the rows under the mask ``among`` whose mixes have the first places."""
    rows = np.flatnonzero(among)
    return np.sort(rows[np.argsort(place[rows], kind="stable")[:most]])


def studies_among(fittings: Sequence[Fitting]) -> set[int]:
    """The literature's studies that any of these tables holds results of, if that matters.

    The folds of one table are asked together, since each one's held-out rows are in the others.
    """
    if not any(fitting.tries_literature for fitting in fittings):
        return set()
    tables = [fitting.likeness for fitting in fittings if fitting.likeness]
    certain = set().union(*(table.studies for table in tables))
    return certain or study_of_recipes([table.mixes for table in tables])
