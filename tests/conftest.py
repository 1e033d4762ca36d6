import os
import sys
from unittest import mock

import pytest
from hypothesis import settings

settings.register_profile("quick", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("quick")

# Test processes share the cores, and spinning BLAS threads would slow them all.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
os.environ.setdefault("OMP_NUM_THREADS", "1")


@pytest.fixture(autouse=True)
def own_main_module(monkeypatch):
    """AppTest leaves its script as the main module, which a later test's workers would run."""
    monkeypatch.setitem(sys.modules, "__main__", sys.modules["__main__"])


@pytest.fixture
def forget():
    """Call it to return to the built-in materials, as happens anyway when the test ends."""
    from geomodels.columns import parse_header  # NumPy must load after the settings above
    from geomodels.columns.material_kinds import KINDS
    from geomodels.columns.quantities import QUANTITIES, ROLES

    patches = [mock.patch.dict(table) for table in (KINDS, QUANTITIES, ROLES)]

    def restore():
        while patches:
            patches.pop().stop()
        parse_header.forget_spellings()

    for patch in patches:
        patch.start()
    yield restore
    restore()
