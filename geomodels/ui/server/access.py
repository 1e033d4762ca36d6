"""Who may reach the server, and whose work they see. Every request and websocket passes here."""

import hashlib
import re
import secrets
from collections.abc import Callable, Mapping

from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.responses import PlainTextResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from starlette.websockets import WebSocketClose

from geomodels.server_settings import ServerSettings
from geomodels.ui.server.accounts import account_at, own_account
from geomodels.workspace.join_tokens import Tokens

OWNER_HEADER = "x-geomodels-owner"
HOST = "host"  # the owner of the machine: its single user, or the lecturer
NOBODY = ""
LOOPBACK = ("localhost", "127.0.0.1", "::1")
MEDIA_PATH = re.compile(r"(?<!/static)/media/(.*)")  # /static/media holds Streamlit's fonts
BROWSER_COOKIE, TOKEN_COOKIE = "geomodels_browser", "geomodels_token"
BROWSER_KEY = re.compile(r"[0-9a-f]{32}")
HEALTH_PATH, RETURN_PATH = "/_stcore/health", "/return"
COOKIE_SECONDS = 400 * 24 * 3600  # the longest that browsers allow
# Whatever a user's text contains, the browser then asks no other address for anything.
POLICY = "default-src 'self' 'unsafe-inline' 'unsafe-eval' blob: data:"

OTHER_SITE = "Pages of other sites may not use this server."
OTHER_MACHINE = (
    "geomodels answers only on this machine, at localhost. Start it with --classroom, "
    "or give its public address in GEOMODELS_URL."
)
OTHER_ADDRESS = (
    "This geomodels answers at another address.\n\n"
    "If you run it, set GEOMODELS_URL to the address in the browser, and have any proxy pass on "
    "the Host header."
)
OTHER_ACCOUNT = (
    "This geomodels answers only the account that started it.\n\n"
    "If that was you (in WSL, over SSH or with sudo, say), open the private link that it "
    "printed in the terminal.\n"
    "If not, start your own geomodels, and open the address that it prints."
)
NOT_JOINED = (
    "This is a classroom. Open the lecturer's join link first. If you just did, allow cookies "
    "for this site: without them you cannot join, and no work can be kept.\n\n"
    "If you are the lecturer, open the lecturer link that geomodels printed in the terminal."
)


class Gate:
    def __init__(
        self, app: ASGIApp, settings: ServerSettings, tokens: Callable[[], Tokens]
    ) -> None:
        self.app, self.settings, self.tokens = app, settings, tokens
        self.account = own_account()
        # The same for everyone, and of nobody's work.
        self.open_paths = (HEALTH_PATH, RETURN_PATH) if settings.classroom else (HEALTH_PATH,)
        self.policy = " ".join([f"{POLICY}; frame-ancestors 'self'", *settings.framed_by])

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            return await self.app(scope, receive, send)
        request = HTTPConnection(scope)
        browser = browser_key(request.cookies)
        if is_new := not browser:
            browser = secrets.token_hex(16)

        answer = await self._admit(request, guest=owner_of(browser))
        is_open = scope["type"] == "http" and scope["path"] in self.open_paths
        if isinstance(answer, Response) and is_open:
            answer = NOBODY
        if isinstance(answer, Response):
            refusal = answer if scope["type"] == "http" else WebSocketClose(1008)
            return await refusal(scope, receive, send)
        MutableHeaders(scope=scope)[OWNER_HEADER] = answer

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                headers["content-security-policy"] = self.policy
                headers["referrer-policy"] = "same-origin"
                if MEDIA_PATH.search(scope["path"]):
                    headers["cache-control"] = "no-store"  # or a proxy would serve it to anyone
                elif is_new and self.settings.shared and answer != NOBODY:
                    # A form on another site brings no cookie, and must not replace the browser's.
                    headers.append("set-cookie", cookie(BROWSER_COOKIE, browser, self.settings))
            await send(message)

        return await self.app(scope, receive, send_with_headers)

    async def _admit(self, request: HTTPConnection, guest: str) -> str | Response:
        """The owner whose work the request may see, or the answer that it gets instead."""
        host = request.headers.get("host", "").lower()
        origin = request.headers.get("origin")
        if origin and origin.lower().partition("://")[2] != host:
            return PlainTextResponse(OTHER_SITE, 403)
        if self.settings.classroom:
            return await self._admit_by_link(request, guest)
        name = re.sub(r":\d+$", "", host).strip("[]")
        # A proxy or a container's port may bring anyone to a loopback name, and as a guest only.
        is_loopback = name in LOOPBACK and (_is_local(request) or self.settings.public)
        if name not in self.settings.hosts and not is_loopback:
            return PlainTextResponse(OTHER_ADDRESS if self.settings.hosts else OTHER_MACHINE, 403)
        return guest if self.settings.hosts else await self._admit_by_link(request, guest)

    async def _admit_by_link(self, request: HTTPConnection, guest: str) -> str | Response:
        """Outside a classroom, the account that started the server needs no link."""
        tokens, classroom = self.tokens(), self.settings.classroom
        account = None
        if _is_local(request):
            account = await account_at(request.scope["client"], request.scope["server"])
        key = tokens.owner_key(account)
        key_cookie = f"geomodels_owner_{_digest(tokens.lecturer)[:8]}"  # one for each home folder

        offered = request.query_params.get("token")
        if _same(offered, tokens.lecturer) or _same(offered, key):
            response = self._move_to_cookie(request, key_cookie, key)
            if _same(request.cookies.get(TOKEN_COOKIE), tokens.lecturer):
                response.delete_cookie(TOKEN_COOKIE)  # where earlier releases kept the token itself
            return response
        if classroom and _same(offered, tokens.student):
            return self._move_to_cookie(request, TOKEN_COOKIE, tokens.student)

        if _same(request.cookies.get(key_cookie), key):
            return HOST
        if not classroom:
            is_own = account is not None and account == self.account
            return HOST if is_own else PlainTextResponse(OTHER_ACCOUNT, 403)
        has_joined = _same(request.cookies.get(TOKEN_COOKIE), tokens.student)
        return guest if has_joined else PlainTextResponse(NOT_JOINED, 403)

    def _move_to_cookie(self, request: HTTPConnection, name: str, value: str) -> Response:
        """So that a link's token stays out of projected and copied addresses."""
        url = request.url.remove_query_params("token")
        address = f"/{url.path.lstrip('/')}?{url.query}".rstrip("?")
        return RedirectResponse(address, 303, {"set-cookie": cookie(name, value, self.settings)})


def browser_key(cookies: Mapping[str, str]) -> str:
    """The secret that ties a browser to its work; empty if it sent none."""
    key = cookies.get(BROWSER_COOKIE, "")
    return key if BROWSER_KEY.fullmatch(key) else ""


def owner_of(key: str) -> str:
    """Saved work is filed under this, so that the database holds nobody's secret."""
    return _digest(key)


def cookie(name: str, value: str, settings: ServerSettings) -> str:
    # Inside another site's frame, a browser keeps only a partitioned cookie.
    sites = "None; Secure; Partitioned" if settings.framed_by else "Lax"
    return f"{name}={value}; Path=/; Max-Age={COOKIE_SECONDS}; HttpOnly; SameSite={sites}"


def _is_local(request: HTTPConnection) -> bool:
    # Given this header, the web server reports whatever address and port the header names.
    is_forwarded = "x-forwarded-for" in request.headers
    return not is_forwarded and request.client is not None and request.client.host in LOOPBACK


def _same(given: str | None, secret: str) -> bool:
    return secrets.compare_digest((given or "").encode(), secret.encode())


def _digest(secret: str) -> str:
    return hashlib.sha256(secret.encode()).hexdigest()[:32]
