"""A person's private link, which gives their work to a browser that lacks its cookie.

The link is ``<root>/return#<the cookie's value>``. A browser sends what follows ``#`` to no server,
log or other site, and ``assets/return.js`` takes it out of the address at once. Following the link
changes nothing: the page shows whose work it is and what it would replace, and asks.

To replace a link, that page makes a new key and the work is filed under it. The key is made there
so that, if the answer is lost, asking again still leads to the work.
"""

import asyncio
import string
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from starlette.requests import ClientDisconnect, Request
from starlette.responses import HTMLResponse, JSONResponse, PlainTextResponse, Response
from starlette.routing import Route

from geomodels.errors import InputError
from geomodels.paths import ASSETS
from geomodels.server_settings import ServerSettings
from geomodels.ui.server import access

if TYPE_CHECKING:
    from geomodels.workspace.user_work import Desk

MAX_BYTES = 2000
NOT_A_LINK = "This is not a whole private link. Copy all of it, up to the last character."
NO_WORK = (
    "This server has no saved work for that link. It may be mistyped, or have been replaced, or be "
    "another server's."
)
OWN_SERVER = (
    "This browser is signed in as the owner of the server, and keeps that work. "
    "Open the link in a private window."
)
NO_COOKIES = "This browser does not keep cookies for this page, so the work cannot be opened in it."


def routes(settings: ServerSettings, desk_of: Callable[[str], "Desk"]) -> list[Route]:
    # All in one answer, since those who have not joined yet can fetch nothing else.
    html = (ASSETS / "return.html").read_text(encoding="utf-8")
    html = html.replace("/* return.js */", (ASSETS / "return.js").read_text(encoding="utf-8"))

    async def show(_request: Request) -> Response:
        return HTMLResponse(html, headers={"cache-control": "no-store"})

    async def answer(request: Request) -> Response:
        act = {"look": look, "open": open_work, "replace": replace}.get(request.path_params["act"])
        if act is None:
            return Response(status_code=404)
        try:
            return await asyncio.to_thread(act, _own_key(request), await _key_asked(request))
        except InputError as error:
            return PlainTextResponse(str(error), 400)

    def look(own: str, key: str) -> Response:
        linked, present = work_of(key), work_of(own)
        if linked is None and key != own:
            raise InputError(NO_WORK)
        told = {"is_open": key == own, "linked": linked, "present": present, "own_key": own}
        return JSONResponse(told, headers={"cache-control": "no-store"})

    def open_work(_own: str, key: str) -> Response:
        if work_of(key) is None:
            raise InputError(NO_WORK)
        return give(key)

    def replace(own: str, key: str) -> Response:
        heir = access.owner_of(key)
        if not desk_of(heir).items():  # otherwise this is a second try, and the first went through
            desk_of(access.owner_of(own)).hand_over(heir)
        return give(key)

    def give(key: str) -> Response:
        cookie = access.cookie(access.BROWSER_COOKIE, key, settings)
        return Response(status_code=204, headers={"set-cookie": cookie})

    def work_of(key: str) -> dict[str, Any] | None:
        """Enough for people to know whether it is theirs."""
        items = desk_of(access.owner_of(key)).work()
        datasets = [item.name for item in items if item.kind == "dataset" and item.name]
        models = sum(item.kind == "model" for item in items)
        return {"datasets": datasets, "models": models} if items else None

    return [Route(access.RETURN_PATH, show), Route("/return/{act}", answer, methods=["POST"])]


def _own_key(request: Request) -> str:
    if request.headers[access.OWNER_HEADER] == access.HOST:
        raise InputError(OWN_SERVER)
    if key := access.browser_key(request.cookies):
        return key
    raise InputError(NO_COOKIES)


async def _key_asked(request: Request) -> str:
    length = request.headers.get("content-length", "")
    if not length.isdecimal() or int(length) > MAX_BYTES:
        raise InputError(NOT_A_LINK)
    try:
        link = (await request.body()).decode(errors="replace")
    except ClientDisconnect as error:
        raise InputError(NOT_A_LINK) from error
    # A message or a word processor may have put a full stop or a bracket after it.
    key = link.lower().rpartition("#")[2].strip(string.whitespace + string.punctuation)
    if not access.BROWSER_KEY.fullmatch(key):
        raise InputError(NOT_A_LINK)
    return key
