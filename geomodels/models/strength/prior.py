"""What is believed about a kernel before any result is seen. It matters most for a few mixes."""

import numpy as np
from scipy.optimize import Bounds

# Centres of logarithms, in the order of `RecipeKernel`'s attributes, and their spreads.
NOISE = ([-3.0, -3.0], 1.5)
VARIANCE = ([0.0, -2.3, -0.5, 0.0, -1.5], 1.5)
AGEING = ([-0.7, -0.7, -0.7, -0.7, -0.5], 1.0)
RELEVANCE = ([-0.5, -0.1, -1.0], [0.55, 0.7, 0.6])
SHARED_SPREAD = 0.6  # of all the relevances of one basis together: some tables are just smoother
TAIL = 6.0  # degrees of freedom; heavy tails let a few inputs out of very many stand out
REACH = 5.0  # the furthest that a logarithm may move


class Prior:
    """Student-t beliefs, over *moves* from the centre that the optimiser finds evenly scaled.

    There is a move for each parameter, and then one for each basis that shifts all its relevances.
    """

    def __init__(self, features: int) -> None:
        centre, spread = np.hstack([np.broadcast_arrays(*p) for p in (NOISE, VARIANCE, AGEING)])
        relevance, doubt = np.repeat(RELEVANCE, features, axis=1)
        shared = np.ones(len(RELEVANCE[0]))
        self._features, self._first, self._shared = features, len(centre), len(shared)
        # The more features there are, the less each is expected to matter.
        self._centre = np.r_[centre, relevance - np.log(features) / 2]
        self._spread = np.r_[spread, doubt, SHARED_SPREAD * shared]
        # The data pin a variance or a shared shift far harder than any one relevance.
        self._step = np.r_[np.where(spread > 1, 0.4, spread), doubt, 0.2 * shared]
        self.start = np.zeros(len(self._step))
        self.bounds = Bounds(-(REACH + 2) / self._step, REACH / self._step)

    def logs(self, moves: np.ndarray) -> np.ndarray:
        """The argument of `RecipeKernel.from_logs`."""
        own, shared = np.split(moves * self._step, [-self._shared])
        return self._centre + own + np.r_[np.zeros(self._first), shared.repeat(self._features)]

    def pull_back(self, gradient: np.ndarray) -> np.ndarray:
        """A gradient by `logs`, as one by moves."""
        shared = gradient[self._first :].reshape(self._shared, -1).sum(axis=1)
        return np.r_[gradient, shared] * self._step

    def penalty(self, moves: np.ndarray) -> tuple[float, np.ndarray]:
        """The negative log density, less a constant, and its gradient."""
        scale = self._step / self._spread
        z = moves * scale
        value = (TAIL + 1) / 2 * np.log1p(z * z / TAIL).sum()
        return value, (TAIL + 1) * z / (TAIL + z * z) * scale
