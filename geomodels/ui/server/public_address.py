"""Translates between the public address and the app, which always sits at the root.

So a proxy may strip the path prefix or not, and pass on the Host header with its port or without.
"""

import re

from starlette.datastructures import MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from geomodels.server_settings import PublicAddress


class AtPublicAddress:
    """Stands in front of the gate."""

    def __init__(self, app: ASGIApp, public: PublicAddress | None) -> None:
        self.app, self.public = app, public

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        public = self.public
        if scope["type"] == "lifespan" or public is None:
            return await self.app(scope, receive, send)
        if f"{scope['path']}/".startswith(f"{public.prefix}/"):
            scope["path"] = scope["path"].removeprefix(public.prefix) or "/"
        asked = MutableHeaders(scope=scope)
        if asked.get("origin") == public.origin:  # the gate and Streamlit compare the two
            asked["host"] = public.name + public.port

        async def send_translated(message: Message) -> None:
            if message["type"] == "http.response.start":
                message["headers"] = [
                    (name, _translated(name, value, public)) for name, value in message["headers"]
                ]
            await send(message)

        return await self.app(scope, receive, send_translated)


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
