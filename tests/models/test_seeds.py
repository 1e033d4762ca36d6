import numpy as np
import pytest

import geomodels as gm
from geomodels.models.seeds import as_seed


def test_a_whole_number_is_its_own_seed():
    assert [as_seed(0), as_seed(np.uint32(7)), as_seed(2**32 - 1)] == [0, 7, 2**32 - 1]


def test_a_random_state_gives_another_seed_each_time():
    state = np.random.RandomState(0)
    assert [as_seed(state), as_seed(state)] == [209652396, 398764591]


def test_none_follows_numpys_own_seed():
    np.random.seed(0)
    assert as_seed(None) == 209652396


@pytest.mark.parametrize("seed", [-1, 1.5, "0", 2**32, [1]])
def test_anything_else_is_refused_by_name(seed):
    with pytest.raises(gm.InputError, match="seed must be a whole number"):
        as_seed(seed, "seed")
