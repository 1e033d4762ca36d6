"""The presets, and the checks on a user's settings."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from numbers import Real
from typing import Any

import numpy as np

from geomodels.errors import InputError
from geomodels.models.checks import require_between, require_choice, thread_count
from geomodels.models.cnn.architecture import Architecture

LOSSES = {
    "mse": "Squared error",
    "mae": "Absolute error",
    "huber": "Huber",
    "binary_crossentropy": "Binary cross-entropy",
}
SCALINGS = ("standard", "range")
LIMITS = {
    "epochs": 100_000,
    "batch_size": 4096,
    "kernels": 512,
    "width": 512,
    "networks": 10,
    "dense": 2048,
}
MAX_DENSE_LAYERS = 6
MAX_WEIGHTS = 5_000_000


@dataclass(frozen=True)
class CNNSettings:
    """Every setting of a `CNN`, with the preset's values filled in."""

    epochs: int = 500
    batch_size: int = 32
    kernels: int = 32
    width: int = 6
    dense: tuple[int, ...] = (128, 64)
    learning_rate: float = 0.001
    loss: str = "mse"
    scaling: str = "standard"
    early_stopping: bool = True
    networks: int | None = None
    n_jobs: int | None = None

    def __post_init__(self) -> None:
        for name in ("epochs", "batch_size", "kernels", "width", "networks"):
            if (value := getattr(self, name)) is not None:
                require_between(name, value, 1, LIMITS[name])
        if not isinstance(self.dense, tuple | list) or len(self.dense) > MAX_DENSE_LAYERS:
            raise InputError(
                f"dense must list the sizes of up to {MAX_DENSE_LAYERS} layers, not {self.dense!r}."
            )
        for units in self.dense:
            require_between("Each dense layer's size", units, 1, LIMITS["dense"])
        if not isinstance(self.learning_rate, Real) or not 0 < self.learning_rate < np.inf:
            raise InputError(f"learning_rate must be above 0, not {self.learning_rate!r}.")
        require_choice("loss", self.loss, LOSSES)
        require_choice("scaling", self.scaling, SCALINGS)
        require_choice("early_stopping", self.early_stopping, (True, False))
        thread_count(self.n_jobs)

    @property
    def output(self) -> str:
        """The last activation. Cross-entropy is only defined between 0 and 1."""
        bounded = self.scaling == "range" or self.loss == "binary_crossentropy"
        return "sigmoid" if bounded else "linear"

    def architecture(self, inputs: int) -> Architecture:
        """The network for this many inputs. A kernel is never wider than they are."""
        width = min(self.width, inputs)
        shape = Architecture(inputs, self.kernels, width, tuple(self.dense), self.output)
        if shape.size > MAX_WEIGHTS:
            raise InputError(
                f"This network would have {shape.size:,} weights, and the limit is "
                f"{MAX_WEIGHTS:,}. Use fewer kernels, smaller dense layers or fewer inputs."
            )
        return shape

    def network_count(self, rows: int) -> int:
        """How many networks are averaged: most on small tables, where one alone is erratic."""
        return self.networks or int(np.clip(3000 // rows, 1, 5))


PRESETS = ("default", "paper")
_PAPER = {
    "epochs": 5000,
    "learning_rate": 0.01,
    "loss": "binary_crossentropy",
    "scaling": "range",
    "early_stopping": False,
    "networks": 1,
}


def resolve(preset: str, given: Mapping[str, Any]) -> CNNSettings:
    """A preset, overridden by those of ``given`` that are not None."""
    require_choice("preset", preset, PRESETS)
    chosen = {name: value for name, value in given.items() if value is not None}
    return replace(CNNSettings(), **(_PAPER | chosen if preset == "paper" else chosen))
