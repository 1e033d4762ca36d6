"""The checks that every estimator makes of its settings. Each refusal names the setting."""

from collections.abc import Collection
from numbers import Real
from typing import Literal

import numpy as np
from joblib import cpu_count

from geomodels.errors import InputError

MAX_THREADS = 256
Preset = Literal["default", "paper"]


def require_choice(name: str, value: object, choices: Collection[object]) -> None:
    if not isinstance(value, str | int | np.bool_) or value not in choices:
        raise InputError(f"{name} must be one of {', '.join(map(str, choices))}, not {value!r}.")


def require_between(name: str, value: object, least: float, most: float) -> None:
    """Limits that are whole numbers ask for a whole number."""
    is_count = isinstance(least, int)
    is_number = isinstance(value, int | np.integer if is_count else Real)
    if not (is_number and least <= value <= most):  # type: ignore[operator]
        kind = "whole number" if is_count else "number"
        raise InputError(f"{name} must be a {kind} from {least:,} to {most:,}, not {value!r}.")


def thread_count(n_jobs: int | None) -> int:
    """The threads that ``n_jobs`` asks for: None and -1 are one a core, -2 one fewer, and so on."""
    if n_jobs is None:
        return cpu_count()
    if not isinstance(n_jobs, int | np.integer) or n_jobs == 0:
        raise InputError(
            "n_jobs must be a number of threads, -1 for one a core, -2 for one fewer, or None, "
            f"not {n_jobs!r}."
        )
    threads = int(n_jobs) if n_jobs > 0 else cpu_count() + 1 + int(n_jobs)
    return max(1, min(threads, MAX_THREADS))
