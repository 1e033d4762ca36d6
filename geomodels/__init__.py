"""Strength models and mix design for geopolymer and alkali-activated mortar and concrete.

Public names load on first use, so importing the package costs nothing.
"""

from importlib import import_module
from typing import Any

__version__ = "0.1.0"

_HOMES = {
    "CNN": "models.cnn.estimator",
    "Dataset": "datasets.dataset",
    "GASVR": "models.gasvr.estimator",
    "InputError": "errors",
    "StrengthModel": "models.strength.estimator",
    "cross_validate": "models.validation",
    "design_mix": "design.optimiser",
    "example": "datasets.examples",
    "load": "models.model_file",
    "read_mixes": "datasets.reader.api",
    "save": "models.model_file",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
