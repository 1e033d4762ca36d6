"""A browser's side of Streamlit's websocket, without the browser."""

import asyncio
import contextlib
import json
import secrets
import time
from collections.abc import Callable
from typing import Any
from urllib.parse import urlencode

import requests
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.asyncio.client import connect

PATIENCE_SECONDS = 180


class LightClient:
    """One student. Like a browser, it asks for each tick of a live view."""

    def __init__(self, port: int, token: str) -> None:
        self.host = f"127.0.0.1:{port}"
        self.cookie = f"geomodels_token={token}; geomodels_browser={secrets.token_hex(16)}"
        self.page, self.query, self.session, self.turn = "", "", "", 0
        self.received = 0  # bytes
        self.tabs = ""
        self.elements: list[Any] = []
        self.typed: list[dict[str, Any]] = []
        self.errors: list[str] = []
        self.ticks: dict[str, float] = {}
        self._due: dict[str, float] = {}

    async def __aenter__(self) -> "LightClient":
        address, headers = f"ws://{self.host}/_stcore/stream", {"Cookie": self.cookie}
        self.socket = await connect(
            address, additional_headers=headers, max_size=None, proxy=None, ping_interval=None
        )
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.socket.close()

    async def visit(self, page: str, **query: str) -> float:
        """Open a page; like every action, this gives the seconds until it had finished."""
        self.page, self.query, self.typed = page, urlencode(query), []
        return await self._run(self._request())

    async def click(self, label: str) -> float:
        request = self._request()
        button = next(e.button for e in self.elements if e.button.label.startswith(label))
        request.rerun_script.widget_states.widgets.add(id=button.id, trigger_value=True)
        return await self._run(request)

    async def fill(self, label: str, value: int) -> float:
        field = next(e.number_input for e in self.elements if e.number_input.label == label)
        self.typed.append({"id": field.id, "double_value": value})
        return await self._run(self._request())

    async def type(self, label: str, text: str) -> float:
        """Type in the first box whose label has these words."""
        field = next(e.text_input for e in self.elements if label in e.text_input.label)
        request = self._request()
        request.rerun_script.widget_states.widgets.add(id=field.id, string_value=text)
        return await self._run(request)

    async def open_tab(self, label: str) -> float:
        self.typed = [{"id": self.tabs, "string_value": label}]
        return await self._run(self._request())

    async def upload(self, name: str, content: bytes) -> float:
        """Drop a file on the page's first uploader."""
        start, file_id = time.perf_counter(), secrets.token_hex(16)
        field = next(e.file_uploader for e in self.elements if e.HasField("file_uploader"))
        await asyncio.to_thread(self._put, file_id, name, content)
        request = self._request()
        state = request.rerun_script.widget_states.widgets.add(id=field.id)
        state.file_uploader_state_value.uploaded_file_info.add(
            name=name, size=len(content), file_id=file_id
        )
        await self._run(request)
        return time.perf_counter() - start

    async def release_slider(self, name: str, value: float) -> float:
        self.turn += 1
        change = json.dumps({"change": {"values": {name: value}, "turn": self.turn}})
        request = self._request()
        request.rerun_script.widget_states.widgets.add(id=self._mixer().id, json_value=change)
        seconds = await self._run(request)
        if {i["name"]: i["value"] for i in self.sliders()}[name] != value:
            self.errors.append(f"{name} did not move to {value}")
        return seconds

    def sliders(self) -> list[dict[str, Any]]:
        return json.loads(mixer.json)["inputs"] if (mixer := self._mixer()) else []

    async def watch(self, seconds: float) -> None:
        """Stay on the page, following its live views."""
        end = time.monotonic() + seconds
        while (left := end - time.monotonic()) > 0:
            fragment = min(self.ticks, key=self._due.__getitem__, default="")
            wait = self._due[fragment] - time.monotonic() if fragment else left
            await asyncio.sleep(min(left, wait))
            if wait < left:
                self._due[fragment] = time.monotonic() + self.ticks[fragment]
                await self._run(self._request(fragment_id=fragment, is_auto_rerun=True))

    async def watch_until(self, has_come: Callable[[], object]) -> None:
        """Follow the live views until something is on the page, or has gone wrong."""
        end = time.monotonic() + PATIENCE_SECONDS
        while not has_come() and not self.errors:
            await self.watch(0.05)
            if time.monotonic() > end:
                self.errors.append(f"/{self.page} kept its user waiting")

    def _put(self, file_id: str, name: str, content: bytes) -> None:
        with requests.Session() as web:
            web.trust_env = False
            web.headers["Cookie"] = self.cookie
            token = web.get(f"http://{self.host}/_stcore/health").cookies["_streamlit_xsrf"]
            web.put(
                f"http://{self.host}/_stcore/upload_file/{self.session}/{file_id}",
                files={"file": (name, content)},
                headers={"Cookie": f"{self.cookie}; _streamlit_xsrf={token}", "X-Xsrftoken": token},
            ).raise_for_status()

    def _mixer(self) -> Any:
        components = (element.bidi_component for element in self.elements)
        return next((c for c in components if c.component_name == "mixer"), None)

    def _request(self, **more: Any) -> BackMsg:
        state = {"page_name": self.page, "query_string": self.query}
        return BackMsg(rerun_script=state | {"widget_states": {"widgets": self.typed}} | more)

    async def _run(self, request: BackMsg) -> float:
        start = time.perf_counter()
        await self.socket.send(request.SerializeToString())
        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout(PATIENCE_SECONDS):
                while not self._take(ForwardMsg.FromString(await self.socket.recv())):
                    pass
                return time.perf_counter() - start
        self.errors.append(f"/{self.page} never finished")
        return PATIENCE_SECONDS

    def _take(self, message: ForwardMsg) -> bool:
        """Note one message, and say whether the run has ended."""
        self.received += message.ByteSize()
        match message.WhichOneof("type"):
            case "new_session" if not message.metadata.run.fragment_ids:
                self.elements, self.ticks = [], {}
                self.session = message.new_session.initialize.session_id or self.session
            case "auto_rerun":
                fragment, interval = message.auto_rerun.fragment_id, message.auto_rerun.interval
                self.ticks[fragment], self._due[fragment] = interval, time.monotonic() + interval
            case "stop_auto_rerun":
                for fragment in message.stop_auto_rerun.fragment_ids:
                    self.ticks.pop(fragment, None)
            case "delta":
                self.tabs = message.delta.add_block.tab_container.id or self.tabs
                self.elements.append(element := message.delta.new_element)
                if element.HasField("exception") or element.alert.format == element.alert.ERROR:
                    self.errors.append(f"/{self.page}: {element.alert.body or element.exception}")
            case "script_finished":
                return message.script_finished != ForwardMsg.FINISHED_EARLY_FOR_RERUN
        return False
