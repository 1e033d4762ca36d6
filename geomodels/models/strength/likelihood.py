"""Choosing the kernel that makes the results most probable, and finding those that stray."""

import math
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from scipy import linalg, optimize

from geomodels.models.strength.basis_functions import Basis
from geomodels.models.strength.covariance import LEAST_NOISE, Covariance, RecipeKernel
from geomodels.models.strength.prior import Prior
from geomodels.models.strength.shares import held_out_errors

BLOCK_ROWS = 520
TUNING_ROWS = 2000
ROUNDS = 2
EVALUATIONS = 12  # in each round; more fit the training table closer and predict no better
HOPELESS = 10.0  # a result: several times the surprise under any kernel worth having
STRAY_STEPS = 3
TAIL = 8.0  # degrees of freedom of the Student-t noise


@dataclass(frozen=True)
class Block:
    """Results whose covariance is held as one matrix.

    ``row_noise`` and ``mix_noise`` multiply the kernel's noise and batch variances, so that a
    mistyped result or a failed batch pulls less on its neighbours.
    """

    points: list[np.ndarray]
    ages: np.ndarray
    strength: np.ndarray
    mix: np.ndarray
    row_noise: np.ndarray
    mix_noise: np.ndarray

    def take(self, rows: np.ndarray) -> "Block":
        vectors = (self.ages, self.strength, self.mix, self.row_noise, self.mix_noise)
        return Block([p[rows] for p in self.points], *(vector[rows] for vector in vectors))

    def same_mix(self) -> np.ndarray:
        return self.mix[:, None] == self.mix

    def noise(self, kernel: RecipeKernel) -> np.ndarray:
        """The covariance of the results about their true strengths."""
        matrix = self.same_mix() * (kernel.batch * self.mix_noise)
        matrix[np.diag_indices_from(matrix)] += kernel.noise * self.row_noise + LEAST_NOISE
        return matrix

    def partition(self) -> list[np.ndarray]:
        """Row positions in sets of at most `BLOCK_ROWS`, each of mixes that are alike."""
        centres = pd.DataFrame(self.points[0]).groupby(self.mix).transform("mean").to_numpy()

        def halve(rows: np.ndarray) -> list[np.ndarray]:
            count = math.ceil(len(rows) / BLOCK_ROWS)
            if count == 1:
                return [rows]
            spread = centres[rows] - centres[rows].mean(axis=0)
            widest = spread @ np.linalg.eigh(spread.T @ spread)[1][:, -1]
            ordered = rows[np.lexsort([self.mix[rows], widest])]
            halves = np.split(ordered, [len(rows) * (count // 2) // count])
            return [part for half in halves for part in halve(half)]

        return halve(np.arange(len(self.mix)))


def learn(
    results: Block, bases: list[Basis], rng: np.random.Generator, *, tune: bool = True
) -> tuple[RecipeKernel, Block]:
    """The most probable kernel, and ``results`` with the noise that each turned out to have.

    Blocks of like mixes are scored as if independent, so that time grows with the number of
    rows and not with its cube. Without ``tune`` the kernel is the one believed beforehand.
    """
    sources = [basis.source for basis in bases]
    by_random_mix = np.argsort(rng.permutation(results.mix.max() + 1)[results.mix], kind="stable")
    sample = np.sort(by_random_mix[:TUNING_ROWS])
    blocks, prior = results.partition(), Prior(len(sources[0]))
    moves = prior.start
    # Strays are looked for first too, before the kernel has bent itself to explain them.
    for done in range(ROUNDS + 1 if tune else 1):
        if done:
            moves = _optimise(results.take(sample), sources, prior, moves)
        kernel = RecipeKernel.from_logs(prior.logs(moves))
        row_noise, mix_noise = np.ones((2, len(results.mix)))
        for rows in blocks:
            row_noise[rows], mix_noise[rows] = _strays(results.take(rows), kernel, sources)
        results = replace(results, row_noise=row_noise, mix_noise=mix_noise)
    return kernel, results


def errors_by_fold(
    kernel: RecipeKernel, results: Block, sources: list[np.ndarray], fold: np.ndarray
) -> np.ndarray:
    """Each result's error when its fold is held out of its block, with the kernel as it is."""
    errors = np.zeros(len(fold))
    for rows in results.partition():
        block = results.take(rows)
        inverse = _invert(_covariance(block, kernel, sources).matrix + block.noise(kernel))[0]
        errors[rows] = held_out_errors(inverse, block.strength, fold[rows])
    return errors


def surprise(logs: np.ndarray, block: Block, sources: list[np.ndarray]) -> tuple[float, np.ndarray]:
    """The negative log marginal likelihood of a block, less a constant, and its gradient."""
    kernel = RecipeKernel.from_logs(logs)
    covariance = _covariance(block, kernel, sources)
    inverse, half_log_determinant = _invert(covariance.matrix + block.noise(kernel))
    alpha = inverse @ block.strength
    weights = np.subtract(inverse, np.outer(alpha, alpha), out=inverse)
    noises = [
        kernel.noise * np.diag(weights) @ block.row_noise,
        kernel.batch * weights.sum(axis=0, where=block.same_mix()) @ block.mix_noise,
    ]
    gradient = np.concatenate([noises, covariance.gradient(weights, sources)])
    return block.strength @ alpha / 2 + half_log_determinant, gradient / 2


def _optimise(
    results: Block, sources: list[np.ndarray], prior: Prior, start: np.ndarray
) -> np.ndarray:
    blocks = [results.take(rows) for rows in results.partition()]

    def loss(moves: np.ndarray) -> tuple[float, np.ndarray]:
        value, gradient = prior.penalty(moves)
        for block in blocks:
            try:
                more, slope = surprise(prior.logs(moves), block, sources)
            except linalg.LinAlgError:
                # A trial step went so far that rounding swamps the noise: it must be shortened.
                more, slope = HOPELESS * len(block.mix), np.zeros_like(prior.logs(moves))
            value, gradient = value + more, gradient + prior.pull_back(slope)
        return value, gradient

    options = {"maxfun": EVALUATIONS, "ftol": 1e-5}
    return optimize.minimize(
        loss, start, jac=True, method="L-BFGS-B", bounds=prior.bounds, options=options
    ).x


def _strays(
    block: Block, kernel: RecipeKernel, sources: list[np.ndarray]
) -> tuple[np.ndarray, np.ndarray]:
    """Noise multipliers under Student-t errors, by expectation-maximisation."""
    signal, same = _covariance(block, kernel, sources).matrix, block.same_mix()

    def multiplier(
        usual: float, current: np.ndarray, pull: np.ndarray, precision: np.ndarray
    ) -> np.ndarray:
        variance = usual * current
        expected_square = variance + variance**2 * (pull**2 - precision)
        return (TAIL + expected_square / usual) / (TAIL + 1)

    for _ in range(STRAY_STEPS):
        inverse = _invert(signal + block.noise(kernel))[0]
        alpha, of_mix = inverse @ block.strength, same @ (same * inverse).sum(axis=1)
        block = replace(
            block,
            row_noise=multiplier(kernel.noise, block.row_noise, alpha, np.diag(inverse)),
            mix_noise=multiplier(kernel.batch, block.mix_noise, same @ alpha, of_mix),
        )
    return block.row_noise, block.mix_noise


def _covariance(block: Block, kernel: RecipeKernel, sources: list[np.ndarray]) -> Covariance:
    points = kernel.stretch(block.points, sources)
    return Covariance(kernel, points, block.ages, points, block.ages)


def _invert(matrix: np.ndarray) -> tuple[np.ndarray, float]:
    """The inverse of a covariance matrix, which is spent, and half its log determinant."""
    factor = linalg.cholesky(matrix.T, lower=True, overwrite_a=True, check_finite=False)
    lower = linalg.lapack.dpotri(factor, lower=True)[0]
    inverse = np.add(lower, lower.T, order="C")
    np.fill_diagonal(inverse, np.diag(lower))
    return inverse, np.log(np.diag(factor)).sum()
