"""The weights of a Gaussian process: exact for most tables, through anchor rows for large ones."""

import numpy as np
from scipy import linalg

from geomodels.models.strength.covariance import LEAST_NOISE, Covariance, RecipeKernel
from geomodels.models.strength.likelihood import Block

EXACT_ROWS = 2000
ANCHORS = 1000
CANDIDATES = 5000


def solve(
    kernel: RecipeKernel, results: Block, sources: list[np.ndarray], rng: np.random.Generator
) -> tuple[np.ndarray, np.ndarray]:
    """The rows that predictions are built from, and the weight of each."""

    def stretched(rows: np.ndarray) -> list[np.ndarray]:
        """A few rows at a time: those of a large table take hundreds of megabytes."""
        return kernel.stretch([points[rows] for points in results.points], sources)

    def between(a: np.ndarray, b: np.ndarray) -> np.ndarray:
        first, second = stretched(a), stretched(b)
        return Covariance(kernel, first, results.ages[a], second, results.ages[b]).matrix

    if len(results.mix) <= EXACT_ROWS:
        rows = np.arange(len(results.mix))
        strips = np.array_split(rows, len(rows) // 200 + 1)  # bounds the working memory
        covariance = np.vstack([between(strip, rows) for strip in strips])
        factor = linalg.cho_factor(covariance + results.noise(kernel))
        return rows, linalg.cho_solve(factor, results.strength)

    # Every row informs the anchors' weights, and what the anchors cannot express about a row
    # counts as its noise: the fully independent training conditional.
    places = results.points[0] * kernel.relevance[0][sources[0]]
    anchors = _spread_out(np.c_[places, kernel.ageing[0] * results.ages], rng)
    root = linalg.cholesky(between(anchors, anchors) + LEAST_NOISE * np.eye(len(anchors)))
    precision, pull = np.eye(len(anchors)), np.zeros(len(anchors))
    for rows in results.partition():
        block = results.take(rows)
        loadings = linalg.solve_triangular(root, between(anchors, rows), trans="T").T
        prior = kernel.own_variance(stretched(rows))
        unexpressed = np.maximum(prior - (loadings**2).sum(axis=1), 0)
        noise = linalg.cholesky(block.noise(kernel) + np.diag(unexpressed), lower=True)
        whitened = linalg.solve_triangular(noise, loadings, lower=True)
        precision += whitened.T @ whitened
        pull += whitened.T @ linalg.solve_triangular(noise, block.strength, lower=True)
    return anchors, linalg.solve_triangular(root, linalg.solve(precision, pull, assume_a="pos"))


def _spread_out(points: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Rows that cover the table, by k-means++ seeding."""
    from sklearn.cluster import kmeans_plusplus  # slow to import, and only large tables need it

    seed = int(rng.integers(2**31))
    rows = rng.permutation(len(points))[:CANDIDATES]
    chosen = kmeans_plusplus(points[rows], ANCHORS, random_state=seed, n_local_trials=1)[1]
    return np.unique(rows[chosen])
