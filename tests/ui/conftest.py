from multiprocessing import spawn

import pytest

from geomodels.ui.server.access import HOST
from geomodels.ui.server.lifespan import server


@pytest.fixture
def desk(tmp_path, monkeypatch):
    monkeypatch.setenv("GEOMODELS_HOME", str(tmp_path))
    # While AppTest runs, its script is the main module, which workers would run.
    prepare = spawn.get_preparation_data
    monkeypatch.setattr(
        spawn,
        "get_preparation_data",
        lambda name: {k: v for k, v in prepare(name).items() if not k.startswith("init_main")},
    )
    server.cache_clear()
    yield server().desk(HOST)
    server().close()
    server.cache_clear()
