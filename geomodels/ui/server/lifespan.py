"""What lives as long as the server: saved work, the job queue, the gate and static files."""

import os
import sys
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import cache, cached_property
from importlib.resources import files
from typing import Any

from starlette.middleware import Middleware
from starlette.requests import Request
from starlette.responses import FileResponse
from starlette.routing import BaseRoute, Mount, Route
from starlette.staticfiles import StaticFiles
from streamlit import config
from threadpoolctl import threadpool_limits

from geomodels import server_settings
from geomodels.errors import InputError
from geomodels.paths import ASSETS
from geomodels.ui.server import live_curves
from geomodels.ui.server.access import Gate
from geomodels.ui.server.belongings import OwnFilesOnly
from geomodels.workspace.database import Store
from geomodels.workspace.home import claim, make_private, note_address, release
from geomodels.workspace.jobs.runs import Runs
from geomodels.workspace.join_tokens import Tokens, link
from geomodels.workspace.recovery.keeper import Keeper
from geomodels.workspace.revisions import BUNDLED
from geomodels.workspace.user_work import Desk

MAX_WORKERS = 4  # each can hold TensorFlow, at close to 1 GB


class Server:
    def __init__(self) -> None:
        # Pages and workers share the cores, and idle BLAS threads spin on them.
        os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
        threadpool_limits(1, "blas")
        os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "2")
        self.settings = server_settings.current()
        make_private(self.settings.home)
        claim(self.settings.home)
        note_address(self.settings.home, config.get_option("server.port"))
        quota = int(self.settings.quota_mb * 1e6) if self.settings.shared else None
        self.store = Store(self.settings.home, quota)
        workers = min(MAX_WORKERS, max(2, (os.cpu_count() or 2) // 2))
        self.runs = Runs(self.store, workers, self.settings.shared)
        self.keeper = Keeper(self.store)

    @cached_property
    def tokens(self) -> Tokens:
        return Tokens.load(self.settings.home)

    def desk(self, owner: str) -> Desk:
        return Desk(owner, self.store, self.runs)

    def close(self) -> None:
        self.runs.close()
        self.keeper.close()
        self.store.close()
        release(self.settings.home)


@cache
def server() -> Server:
    """Kept outside Streamlit's caches, which any browser can clear."""
    return Server()


@asynccontextmanager
async def lifespan(_app: Any) -> AsyncIterator[None]:
    try:
        _ = server().tokens
    except InputError as error:
        print(f"geomodels: {error}", file=sys.stderr, flush=True)
        os._exit(1)  # the web server would print any exception, even SystemExit, as a traceback
    server().keeper.start()
    if server().settings.framed_by:  # uploads need Streamlit's own cookie inside the frame
        config.set_option("server.xsrfCookieSameSite", "none")
        config.set_option("server.xsrfCookiePartitioned", True)
    if not server().settings.shared:
        private = link("localhost", config.get_option("server.port"), server().tokens.lecturer)
        print(f"Private link, if the plain address turns you away: {private}", flush=True)
    # The home page's model is small, and fitted in less time than a worker takes to start.
    server().desk("server").automatic_model(BUNDLED[0]).prepare()
    try:
        yield
    finally:
        server().close()


def middleware() -> list[Middleware]:
    gate = Middleware(Gate, settings=server_settings.current(), tokens=lambda: server().tokens)
    return [gate, Middleware(OwnFilesOnly, framed=bool(server_settings.current().framed_by))]


def routes() -> list[BaseRoute]:
    async def plotly(_request: Request) -> FileResponse:
        script = files("plotly") / "package_data" / "plotly.min.js"
        return FileResponse(str(script), headers={"cache-control": "private, max-age=86400"})

    return [
        Route("/assets/plotly.min.js", plotly),
        Mount("/assets", StaticFiles(directory=ASSETS)),
        live_curves.route(),
    ]
