"""The server's store, its job queues and its backups."""

import os

from threadpoolctl import threadpool_limits

from geomodels.server_settings import ServerSettings
from geomodels.workspace.database import Store
from geomodels.workspace.jobs.runs import Runs
from geomodels.workspace.memory import keep_little_spare
from geomodels.workspace.recovery.keeper import Keeper
from geomodels.workspace.revisions import BUNDLED
from geomodels.workspace.user_work import Desk

MAX_WORKERS = 4  # each can hold TensorFlow, at close to 1 GB


class SavedWork:
    def __init__(self, settings: ServerSettings) -> None:
        threadpool_limits(1, "blas")
        keep_little_spare()
        quota = int(settings.quota_mb * 1e6) if settings.shared else None
        self.store = Store(settings.home, quota)
        workers = min(MAX_WORKERS, max(2, (os.cpu_count() or 2) // 2))
        self.runs = Runs(self.store, workers, settings.shared)
        self.keeper = Keeper(self.store)

    def desk(self, owner: str) -> Desk:
        return Desk(owner, self.store, self.runs)

    def start(self) -> None:
        self.keeper.start()
        # The home page's model is small, and fitted in less time than a worker takes to start.
        self.desk("server").automatic_model(BUNDLED[0]).prepare()

    def close(self) -> None:
        self.runs.close()
        self.keeper.close()
        self.store.close()
