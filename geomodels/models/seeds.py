"""Every form of ``random_state`` that scikit-learn takes, as one whole number."""

import numpy as np
from sklearn.utils import check_random_state

from geomodels.errors import InputError

MAX_SEED = 2**32 - 1
Seed = int | np.integer | np.random.RandomState | None


def as_seed(random_state: Seed, name: str = "random_state") -> int:
    """A whole number as it is; otherwise one drawn from the RandomState, or for None from NumPy's.

    So, as in scikit-learn, only a whole number gives the same result at every call.
    """
    if random_state is None or isinstance(random_state, np.random.RandomState):
        return int(check_random_state(random_state).randint(2**31 - 1))
    if not (isinstance(random_state, int | np.integer) and 0 <= random_state <= MAX_SEED):
        raise InputError(
            f"{name} must be a whole number from 0 to {MAX_SEED:,}, a NumPy RandomState or None, "
            f"not {random_state!r}."
        )
    return int(random_state)
