"""Translates between the public address and the app, which always sits at the root.

So a proxy may strip the path prefix or not, and pass on the Host header with its port or without.
"""

import re

from starlette.datastructures import Headers, MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from geomodels.server_settings import PublicAddress


class AtPublicAddress:
    """Stands in front of the gate."""

    def __init__(self, app: ASGIApp, public: PublicAddress | None) -> None:
        self.app, self.public = app, public
        self.has_warned = False

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        public = self.public
        if scope["type"] == "lifespan" or public is None:
            return await self.app(scope, receive, send)
        if f"{scope['path']}/".startswith(f"{public.prefix}/"):
            scope["path"] = scope["path"].removeprefix(public.prefix) or "/"
        asked = MutableHeaders(scope=scope)
        if asked.get("origin") == public.origin:  # the gate and Streamlit compare the two
            asked["host"] = public.name + public.port
        elif not self.has_warned and _is_near_miss(asked, public):
            self.has_warned = True  # the browser only shows a blank page
            print(
                f"geomodels: a page at {asked['origin']} was refused, as the public address is "
                f"{public}. If people use the first, correct --url or GEOMODELS_URL.",
                flush=True,
            )
        if cookies := asked.get("cookie"):
            # Of two with one name, a browser sends ours before that of a geomodels at the host's
            # root, and Starlette takes the last.
            asked["cookie"] = "; ".join(reversed(cookies.split("; ")))

        async def send_translated(message: Message) -> None:
            if message["type"] == "http.response.start":
                message["headers"] = [
                    (name, _translated(name, value, public)) for name, value in message["headers"]
                ]
            await send(message)

        return await self.app(scope, receive, send_translated)


def _is_near_miss(asked: Headers, public: PublicAddress) -> bool:
    """Whether the gate will refuse a page that has the public name, but another port or scheme."""
    near = re.fullmatch(rf"https?://({re.escape(public.name)}(:\d+)?)", asked.get("origin", ""))
    return near is not None and near[1] != asked.get("host")


def _translated(name: bytes, value: bytes, public: PublicAddress) -> bytes:
    """A header of an answer. Cookies are kept from the host's other apps, and from plain HTTP."""
    prefix = public.prefix.encode()
    if name == b"location" and value.startswith(b"/"):
        return prefix + value
    if name == b"set-cookie":
        value = re.sub(rb"(?i); path=/", b"; Path=" + prefix + b"/", value)
        if public.scheme == "https" and b"; secure" not in value.lower():
            value += b"; Secure"
    return value
