"""The fitted Gaussian process: a prediction and its spread for any mix.

"Strength" here stands for whichever property was measured, on the scale that it is modelled on.
Nothing depends on its unit.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import linalg

from geomodels.columns.properties import Property
from geomodels.datasets.dataset import Dataset
from geomodels.models.nature import grows_like_strength, to_scale
from geomodels.models.strength import ageing
from geomodels.models.strength.basis_functions import Basis
from geomodels.models.strength.covariance import BASES, LEAST_NOISE, Likeness, RecipeKernel
from geomodels.models.strength.features import Features
from geomodels.models.strength.likelihood import Block, errors_by_fold, learn
from geomodels.models.strength.literature.lab import LabModel
from geomodels.models.strength.posterior import EXACT_ROWS, solve
from geomodels.models.strength.trees import Forest

CHUNK_CELLS = 100_000  # mixes × sites at once: small enough to stay in the processor's cache
USUAL_VARIATION = 0.3  # between mixes, as a share of mean strength; counts as one more mix
UNTRIED = 4.0  # the most variance that an untested value adds, in variances of strength
AGE_DOUBT = 0.1  # of mean strength, for each unit of log age from the nearest tested age
# The same two for a property whose size says nothing of its spread, as a density's does not.
LEAST_VARIATION = 0.02
AGE_DOUBT_IN_SD = 1 / 3
STRAY = 2.0  # times the usual noise, from which a result is trusted less


class Checks(NamedTuple):
    """For each result: its features and held-out error, and a weight that is low if it strays."""

    recipes: np.ndarray
    ages: np.ndarray
    errors: np.ndarray
    trust: np.ndarray


@dataclass(frozen=True, eq=False)
class Process:
    """Predicts from a weighted sum of likenesses to tested recipes, its *sites*.

    Attributes
    ----------
    mean, sd : float
        In the unit of the results. The kernel, weights and base are for strength less ``mean``,
        over ``sd``.
    weights : ndarray
        By recipe term, site and age knot.
    base : ndarray
        The part of each knot's strength that all mixes share.
    gains : ndarray
        What each site was measured to gain from knot to knot, in the unit of the results.
    site_noise : ndarray
        The variance of each site's mean result.
    pivot : int
        The knot with most results.
    grows : bool
        Whether the property behaves as strength does: see `grows_like_strength`.
    trees, literature : Forest, LabModel or None
        A partner, if it has one.
    share : float
        The partner's part in the strength at each knot.
    """

    features: Features
    bases: list[Basis]
    kernel: RecipeKernel
    mean: float
    sd: float
    sites: np.ndarray
    site_noise: np.ndarray
    knots: np.ndarray
    pivot: int
    weights: np.ndarray
    base: np.ndarray
    gains: np.ndarray
    grows: bool = True
    trees: Forest | None = None
    literature: LabModel | None = None
    share: float = 0.0

    def __post_init__(self) -> None:
        # A small file could otherwise ask for any amount of memory.
        sites, features = self.sites.shape
        if sites > EXACT_ROWS or sum(basis.source.size for basis in self.bases) > 30 * features:
            raise ValueError("the process is larger than any that is fitted")

    @classmethod
    def fit(
        cls, data: Dataset, seed: int, fold: np.ndarray, *, tune: bool = True
    ) -> tuple["Process", Callable[[], Checks]]:
        """The process alone, and a function that checks each row with its ``fold`` held out.

        Only a partner needs the checks, so a first prediction does not wait for them.
        """
        rng = np.random.default_rng(seed)
        features = Features.fit(data)
        recipes, ages, _ = features.transform(data.X)
        y, mix = to_scale(data.y, data.target), pd.factorize(data.mix, use_na_sentinel=False)[0]
        sd = np.sqrt(y.var() + _usual_spread(y, data.target) ** 2 / (mix.max() + 1)) or 1.0
        bases = [Basis.fit(shape, recipes) for shape in BASES]
        points = [basis.expand(recipes) for basis in bases]
        results = Block(points, ages, (y - y.mean()) / sd, mix, *np.ones((2, len(y))))
        kernel, results = learn(results, bases, rng, tune=tune)
        sources = [basis.source for basis in bases]
        anchors, alpha = solve(kernel, results, sources, rng)

        distinct, recipe, repeats = np.unique(
            recipes, axis=0, return_inverse=True, return_counts=True
        )
        sites, site = np.unique(recipe[anchors], return_inverse=True)
        knots = ageing.choose_knots(ages)
        by_anchor = alpha[:, None] * kernel.over_ages(ages[anchors], knots)[0]
        by_site = np.zeros((len(sites), len(by_anchor), len(knots)))
        np.add.at(by_site, site, by_anchor.swapaxes(0, 1))
        process = cls(
            features,
            bases,
            kernel,
            y.mean(),
            sd,
            sites=distinct[sites],
            site_noise=kernel.batch + kernel.noise / repeats[sites] + LEAST_NOISE,
            knots=knots,
            pivot=int(np.bincount(np.abs(ages[:, None] - knots).argmin(axis=1)).argmax()),
            weights=by_site[:, :-1].swapaxes(0, 1).copy(),
            base=alpha.sum() + by_anchor[-1].sum(axis=0),
            gains=ageing.measured_gains(recipe, ages, y, knots)[sites],
            grows=grows_like_strength(data.target),
        )
        results = replace(results, points=[])  # too large to keep for every fold

        def check() -> Checks:
            whole = replace(results, points=[basis.expand(recipes) for basis in bases])
            trust = np.minimum(STRAY / np.maximum(whole.row_noise, whole.mix_noise), 1)
            return Checks(recipes, ages, sd * errors_by_fold(kernel, whole, sources, fold), trust)

        return process, check

    def predict(self, X: pd.DataFrame, *, spread: bool = False) -> tuple[np.ndarray, np.ndarray]:
        """The prediction and, if asked, the standard deviation of a new batch's result."""
        if not len(X):
            return np.empty(0), np.empty(0)
        recipes, ages, novelty = self.features.transform(X)
        chunks = np.array_split(recipes, 1 + len(X) * len(self.sites) // CHUNK_CELLS)
        parts = [self._at_knots(chunk, spread) for chunk in chunks]
        curves, gains, unknown = map(np.concatenate, zip(*parts, strict=True))
        curves = self.mean + self.sd * curves
        if self.trees:
            curves += self.share * (self.trees.at_knots(recipes) - curves)
        elif self.literature:
            curves += self.share * (self.literature.at_knots(X) - curves)
        if self.grows:
            curves = ageing.without_false_falls(curves, gains, self.pivot)
        strength = ageing.read_off(curves, self.knots, ages, from_zero=self.grows)
        if not spread:
            return strength, np.empty(0)
        modelled = self._variance(strength, unknown)
        # The kernel cannot know what an input does where it was never tried.
        untried = UNTRIED * novelty**2 / (1 + novelty**2)
        age_gap = np.abs(ages[:, None] - self.knots[:-1]).min(axis=1)
        variance = self.sd**2 * (modelled + untried)
        doubt = AGE_DOUBT * self.mean if self.grows else AGE_DOUBT_IN_SD * self.sd
        return strength, np.sqrt(variance + (doubt * age_gap) ** 2)

    def scatter(self, strength: np.ndarray) -> np.ndarray:
        """The standard deviation of new batches of mixes whose true ``strength`` is known."""
        return self.sd * np.sqrt(self._variance(strength, np.zeros(len(strength))))

    def size(self, strength: np.ndarray) -> np.ndarray:
        """The variance over that at the mean: strong mixes scatter, and are missed, by more."""
        return (
            (strength + self.sd) / (self.mean + self.sd) if self.grows else np.ones(len(strength))
        )

    def _variance(self, strength: np.ndarray, unknown: np.ndarray) -> np.ndarray:
        return (self.kernel.noise + self.kernel.batch + LEAST_NOISE + unknown) * self.size(strength)

    def _at_knots(self, recipes: np.ndarray, spread: bool) -> tuple[np.ndarray, ...]:
        """Scaled strength at each knot, the gains of nearby sites, and the posterior variance."""
        points = self._stretch(recipes)
        likeness = Likeness(points, self._site_points)
        curves = self.base + sum(map(np.matmul, likeness.terms, self.weights))
        closeness = 1 / (np.square(likeness.squares) + 1e-18)
        gains = closeness @ self.gains / closeness.sum(axis=1, keepdims=True)
        if not spread:
            return curves, gains, np.empty(0)
        covariance = self._at_one_age(likeness).T
        explained = linalg.blas.dtrmm(1.0, self._whitener, covariance, lower=True, overwrite_b=True)
        unknown = self.kernel.own_variance(points) - np.einsum("ij,ij->j", explained, explained)
        return curves, gains, np.maximum(unknown, 0)

    def _stretch(self, recipes: np.ndarray) -> list[np.ndarray]:
        points = [basis.expand(recipes) for basis in self.bases]
        return self.kernel.stretch(points, [basis.source for basis in self.bases])

    def _at_one_age(self, likeness: Likeness) -> np.ndarray:
        """The covariance of results of equal age. It uses up ``likeness``."""
        total = np.full_like(likeness.squares, 1 + self.kernel.variance[-1])
        for term, variance in zip(likeness.terms, self.kernel.variance, strict=False):
            total += np.multiply(term, variance, out=term)
        return total

    @cached_property
    def _site_points(self) -> list[np.ndarray]:
        return self._stretch(self.sites)

    @cached_property
    def _whitener(self) -> np.ndarray:
        covariance = self._at_one_age(Likeness(self._site_points, self._site_points))
        factor = linalg.cholesky(covariance + np.diag(self.site_noise), lower=True)
        return linalg.lapack.dtrtri(factor, lower=True)[0]


def _usual_spread(results: np.ndarray, target: Property) -> float:
    """Between mixes, before any has been seen."""
    if target.multiplicative:
        return USUAL_VARIATION  # a share is a difference of logarithms
    return (USUAL_VARIATION if grows_like_strength(target) else LEAST_VARIATION) * results.mean()
