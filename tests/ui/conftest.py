import sys

import pytest

from geomodels.ui.server.access import HOST
from geomodels.ui.server.lifespan import server


@pytest.fixture
def desk(tmp_path, monkeypatch):
    monkeypatch.setenv("GEOMODELS_HOME", str(tmp_path))
    # AppTest leaves its script as the main module, which later workers would run.
    monkeypatch.setitem(sys.modules, "__main__", sys.modules["__main__"])
    server.cache_clear()
    yield server().desk(HOST)
    server().close()
    server.cache_clear()
