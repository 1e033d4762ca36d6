"""The part of a network that training still moves.

A unit whose ReLU is off has no gradient, nor have the weights that read it. Once their momentum
is spent, their updates are zero for as long as it stays off, and the unit may sleep.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from geomodels.models.cnn.architecture import ROWS_AT_ONCE, Architecture, Weights

AT_REST = 1e-20  # momentum too small to change a float32 weight
# The sizes that the awake part may take are few, since each costs a compilation.
KERNEL_SHARES = (1 / 4, 1 / 2, 3 / 4, 1)
DENSE_SHARES = (1 / 4, 1 / 2, 5 / 8, 1)  # of the widest dense layer


@dataclass(frozen=True, eq=False)
class AwakeUnits:
    """For the convolution and each hidden dense layer, a mask of the units that are trained."""

    whole: Architecture
    masks: list[np.ndarray]

    @classmethod
    def all_of(cls, whole: Architecture) -> "AwakeUnits":
        return cls(whole, [np.ones(layer.units, bool) for layer in whole.layers[:-1]])

    @classmethod
    def needed(
        cls, whole: Architecture, weights: Weights, momentum: Weights, x: np.ndarray
    ) -> "AwakeUnits":
        """Those that fire on a row of ``x`` or still move, and the nearest to firing as spares."""
        peaks = _peaks(whole, weights, x)
        moving = [np.abs(array) > AT_REST for array in momentum]
        for peak, kernel, bias, reader in zip(
            peaks, moving[::2], moving[1::2], moving[2::2], strict=False
        ):
            into = kernel.reshape(-1, len(peak)).any(axis=0)
            out_of = reader.any(axis=1).reshape(-1, len(peak)).any(axis=0)
            peak[bias | into | out_of] = np.inf
        shape = smallest_shape(whole, [int((peak > 0).sum()) for peak in peaks])
        ranks = [np.argsort(np.argsort(-peak)) for peak in peaks]
        sizes = shape.kernels, *shape.dense
        return cls(whole, [rank < size for rank, size in zip(ranks, sizes, strict=True)])

    @cached_property
    def shape(self) -> Architecture:
        """The smaller network that the awake units make."""
        kernels, *dense = (int(mask.sum()) for mask in self.masks)
        return replace(self.whole, kernels=kernels, dense=tuple(dense))

    @cached_property
    def trained(self) -> np.ndarray:
        """Where the weights of `shape` lie among all the weights, laid end to end."""
        return self._places([*self.masks, np.ones(1, bool)])

    @cached_property
    def watched(self) -> np.ndarray:
        """Likewise, the weights that lead from awake units into sleeping dense units.

        A sleeping kernel needs no watching, because the rows that it reads never change.
        """
        none = np.zeros(self.whole.kernels, bool)
        return self._places([none, *(~mask for mask in self.masks[1:]), np.zeros(1, bool)])

    def _places(self, units: list[np.ndarray]) -> np.ndarray:
        kernels, *dense = self.masks
        sources = [np.ones(self.whole.width, bool), np.tile(kernels, self.whole.positions), *dense]
        chosen = []
        for source, unit in zip(sources, units, strict=True):
            chosen += [np.outer(source, unit).ravel(), unit]
        return np.flatnonzero(np.concatenate(chosen))


def smallest_shape(whole: Architecture, counts: Sequence[int]) -> Architecture:
    """The smallest of the allowed networks that has this many units in each hidden layer."""
    kernels = _room_for(counts[0], whole.kernels, KERNEL_SHARES)
    width = _room_for(max(counts[1:], default=0), max(whole.dense, default=1), DENSE_SHARES)
    return replace(whole, kernels=kernels, dense=tuple(min(units, width) for units in whole.dense))


def _room_for(count: int, units: int, shares: Sequence[float]) -> int:
    sizes = (max(1, round(share * units)) for share in shares)
    return next(size for size in sizes if size >= count)


def _peaks(whole: Architecture, weights: Weights, x: np.ndarray) -> list[np.ndarray]:
    """For each hidden layer, the most that each unit's ReLU is given on any row."""
    linear = [replace(layer, activation="linear") for layer in whole.layers[:-1]]
    peaks = [np.full(layer.units, -np.inf) for layer in linear]
    for signal in np.split(x, range(ROWS_AT_ONCE, len(x), ROWS_AT_ONCE)):
        for layer, peak, kernel, bias in zip(
            linear, peaks, weights[::2], weights[1::2], strict=False
        ):
            total = layer.apply(signal, kernel, bias)
            np.maximum(peak, total.reshape(-1, layer.units).max(axis=0), out=peak)
            signal = np.maximum(total, 0)
    return peaks
