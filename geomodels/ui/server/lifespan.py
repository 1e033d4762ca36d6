"""What lives as long as the server: saved work, the job queue, the gate and static files."""

import gc
import os
import sys
import threading
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager
from functools import cache, cached_property
from importlib.resources import files
from typing import TYPE_CHECKING, Any

from starlette.middleware import Middleware
from starlette.requests import Request
from starlette.responses import FileResponse
from starlette.routing import BaseRoute, Mount, Route
from starlette.staticfiles import StaticFiles
from streamlit import config, runtime

from geomodels import server_settings
from geomodels.errors import InputError
from geomodels.paths import ASSETS
from geomodels.ui.server import downloads, first_page, live_curves, way_back
from geomodels.ui.server.access import Gate
from geomodels.ui.server.belongings import OwnFilesOnly
from geomodels.ui.server.public_address import AtPublicAddress
from geomodels.workspace.home import claim, make_private, note_address, release
from geomodels.workspace.join_tokens import Tokens, link

if TYPE_CHECKING:
    from geomodels.ui.server.saved_work import SavedWork
    from geomodels.workspace.database import Store
    from geomodels.workspace.jobs.runs import Runs
    from geomodels.workspace.user_work import Desk


class Server:
    """It can let browsers in at once. Saved work takes the libraries, so it is opened apart."""

    def __init__(self) -> None:
        # Pages and workers share the cores, and idle BLAS threads spin on them.
        os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
        os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "2")
        self.settings = server_settings.current()
        make_private(self.settings.home)
        claim(self.settings.home)
        note_address(self.settings.home, config.get_option("server.port"))
        self.starting: threading.Thread | None = None

    @cached_property
    def work(self) -> "SavedWork":
        from geomodels.ui.server.saved_work import SavedWork

        return SavedWork(self.settings)

    @property
    def store(self) -> "Store":
        return self.work.store

    @property
    def runs(self) -> "Runs":
        return self.work.runs

    @cached_property
    def tokens(self) -> Tokens:
        return Tokens.load(self.settings.home)

    def desk(self, owner: str) -> "Desk":
        return self.work.desk(owner)

    def close(self) -> None:
        self.work.close()
        release(self.settings.home)


@cache
def server() -> Server:
    """Kept outside Streamlit's caches, which any browser can clear."""
    return Server()


@asynccontextmanager
async def lifespan(_app: Any) -> AsyncIterator[None]:
    with _ending_if_refused():
        _ = server().tokens
    downloads.sweep_seldom(runtime.get_instance().media_file_mgr)
    if server().settings.framed_by:  # uploads need Streamlit's own cookie inside the frame
        config.set_option("server.xsrfCookieSameSite", "none")
        config.set_option("server.xsrfCookiePartitioned", True)
    if not server().settings.shared:
        private = link(
            f"http://localhost:{config.get_option('server.port')}", server().tokens.lecturer
        )
        print(f"Private link, if the plain address turns you away: {private}", flush=True)
    # The browser loads and starts its scripts meanwhile, on another core.
    server().starting = starting = threading.Thread(target=_start)
    starting.start()
    try:
        yield
    finally:
        starting.join()
        server().close()


def wait_until_started() -> None:
    """Before a page imports or opens anything."""
    if starting := server().starting:
        starting.join()


def _start() -> None:
    gc.disable()  # what is loaded here stays, and searching it for garbage is a sixth of the wait
    try:
        with _ending_if_refused():
            server().work.start()
    finally:
        gc.freeze()
        gc.enable()


@contextmanager
def _ending_if_refused() -> Iterator[None]:
    try:
        yield
    except InputError as error:
        print(f"geomodels: {error}", file=sys.stderr, flush=True)
        os._exit(1)  # the web server would print any exception, even SystemExit, as a traceback


def middleware() -> list[Middleware]:
    settings = _settings()
    return [
        Middleware(AtPublicAddress, public=settings.public),
        Middleware(Gate, settings=settings, tokens=lambda: server().tokens),
        Middleware(OwnFilesOnly, framed=bool(settings.framed_by)),
    ]


def routes() -> list[BaseRoute]:
    async def plotly(_request: Request) -> FileResponse:
        script = files("plotly") / "package_data" / "plotly.min.js"
        return FileResponse(str(script), headers={"cache-control": "private, max-age=86400"})

    return [
        Route("/assets/plotly.min.js", plotly),
        Mount("/assets", StaticFiles(directory=ASSETS)),
        live_curves.route(),
        *way_back.routes(_settings(), _desk_once_started),
        first_page.route(_settings().prefix),
    ]


def _settings() -> server_settings.ServerSettings:
    with _ending_if_refused():
        return server_settings.current()


def _desk_once_started(owner: str) -> "Desk":
    wait_until_started()
    return server().desk(owner)
