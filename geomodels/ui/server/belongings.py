"""Keeps each download, upload and session to its owner. Streamlit asks only for their address."""

import hashlib
import re
import time
from collections import deque
from collections.abc import Callable
from typing import NamedTuple

import streamlit as st
from starlette.requests import HTTPConnection
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Receive, Scope, Send
from streamlit import config, runtime

from geomodels.ui.server.access import BROWSER_COOKIE, HOST, MEDIA_PATH, OWNER_HEADER

UPLOAD_PATH = re.compile(r"/_stcore/upload_file/([^/]*)")
FRAMED_SECONDS = 10


class Claim(NamedTuple):
    """Equal files share an address, so each of their owners has a claim of their own."""

    owner: str
    digest: bytes
    made: float


# A browser fetches a file the moment that it is made, so only the latest claims are needed.
_claims: deque[Claim] = deque(maxlen=10_000)


def for_this_owner(content: Callable[[], bytes]) -> Callable[[], bytes]:
    """``content``, such that the person in front of the page may fetch what it makes."""
    owner = st.context.headers.get(OWNER_HEADER, HOST)

    def make_and_claim() -> bytes:
        file = content()
        _claims.append(Claim(owner, hashlib.sha256(file).digest(), time.monotonic()))
        return file

    return make_and_claim


class OwnFilesOnly:
    """Stands behind the gate, which names the owner.

    A media file that nobody has claimed is served to nobody: offer a file with
    `widgets.download`, and give ``st.image`` a data URI, which has no address.
    """

    def __init__(self, app: ASGIApp, framed: bool) -> None:
        self.app, self.framed = app, framed

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "websocket":
            _tie_sessions_to_owners()
        elif scope["type"] == "http" and not self._allows(HTTPConnection(scope)):
            return await PlainTextResponse("File not found", 404)(scope, receive, send)
        return await self.app(scope, receive, send)

    def _allows(self, request: HTTPConnection) -> bool:
        owner, path = request.headers[OWNER_HEADER], request.scope["path"]
        if media := MEDIA_PATH.search(path):
            claims = _claims_on(media[1])
            if self.framed and BROWSER_COOKIE not in request.cookies:
                # Chromium sends no cookie with a download from inside another site's frame.
                return any(time.monotonic() - claim.made < FRAMED_SECONDS for claim in claims)
            return any(claim.owner == owner for claim in claims)
        if upload := UPLOAD_PATH.search(path):
            return _owner_of_session(upload[1]) == owner
        return True


def _claims_on(file_id: str) -> list[Claim]:
    if (file := runtime.get_instance().media_file_mgr.read_file(file_id)) is None:
        return []
    digest = hashlib.sha256(file.content).digest()
    return [claim for claim in _claims.copy() if claim.digest == digest]


def _owner_of_session(session_id: str) -> str | None:
    client = runtime.get_instance().get_client(session_id)
    context = client.client_context if client else None
    return dict(context.headers).get(OWNER_HEADER) if context else None


def _tie_sessions_to_owners() -> None:
    """With this option, Streamlit lets nobody reconnect to the session of another owner.

    It is set for each connection, because Streamlit forgets it when a config file changes.
    """
    trusted = config.get_option("server.trustedUserHeaders")
    config.set_option("server.trustedUserHeaders", {**trusted, OWNER_HEADER: "owner"})
