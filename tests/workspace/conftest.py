import pytest

from geomodels.workspace.database import Store
from geomodels.workspace.jobs.runs import Runs
from geomodels.workspace.user_work import Desk


@pytest.fixture
def desk(tmp_path):
    store = Store(tmp_path)
    desk = Desk("ann", store, Runs(store, 1))
    yield desk
    desk.runs.close()
    store.close()


@pytest.fixture
def other_desk(desk):
    """Another person's, on the same server."""
    return Desk("bob", desk.store, desk.runs)
