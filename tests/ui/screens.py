"""All that a page shows and offers for download, on all its tabs."""

import base64
import io
import json
import re
from dataclasses import dataclass, field

import numpy as np
import pandas as pd
import streamlit as st
from streamlit.testing.v1 import AppTest

from geomodels.columns.display_units import shown_in
from geomodels.paths import ASSETS
from geomodels.ui.common import widgets
from geomodels.ui.server.access import HOST
from geomodels.ui.server.lifespan import server

# These show the user's file as it is, and what was done to read it.
OF_THE_FILE = ("How it was read", "Cells")
NUMBER = r"-?\d[\d,]*\.?\d*(?:e[+-]\d+)?"


@dataclass
class Screen:
    """``figures`` pairs each heading, axis title or label with the numbers that stand under it."""

    app: AppTest
    words: list[str] = field(default_factory=list)
    figures: list[tuple[str, np.ndarray]] = field(default_factory=list)
    files: dict[str, bytes] = field(default_factory=dict)

    def under(self, heading):
        return next(numbers for title, numbers in self.figures if title == heading)

    def add_table(self, table, labels=None):
        for name, cells in table.items():
            title = (labels or {}).get(name, {}).get("label") or str(name).replace("m3", "m³")
            text = [cell for cell in cells if isinstance(cell, str)]
            self.words += [title, *dict.fromkeys(text)]
            self.figures.append((title, numbers_in(" ".join(map(str, cells.dropna())))))

    def add_chart(self, figure):
        self.words += _strings(figure)
        for axis in "xy":
            title = figure["layout"][f"{axis}axis"]["title"]["text"].replace("<br>", "")
            for trace in figure["data"]:
                self.figures.append((title, _array(trace.get(axis, []))))
                for side in ("array", "arrayminus"):
                    self.figures.append(
                        (title, _array(trace.get(f"error_{axis}", {}).get(side, [])))
                    )

    def add_file(self, name, content):
        self.files[name] = content
        if name.endswith(".csv"):
            self.add_table(pd.read_csv(io.BytesIO(content)))
        elif name.endswith(".xlsx"):
            for sheet in pd.read_excel(
                io.BytesIO(content), sheet_name=None, engine="openpyxl"
            ).values():
                self.add_table(sheet)
        elif name.endswith(".html"):
            unread = r"(?s)<(style|script).*?</\1>|How the table was read.*?</ul>|<[^>]*>"
            self.words.append(" ".join(re.sub(unread, " ", content.decode()).split()))


def numbers_in(text):
    return np.array([float(number.replace(",", "")) for number in re.findall(NUMBER, text)])


def _page(path):
    import runpy

    from geomodels.ui.common import shell

    shell.show_active()
    runpy.run_path(path)


def look_at(page, monkeypatch):
    """The page is run once for each tab. Files are made afterwards, as they are for a browser."""
    downloads, to_open, known, opened = {}, [{}], set(), {}

    def tabs(key, views):
        first, *others = (title for title in views if title not in OF_THE_FILE)
        if key not in known:
            known.add(key)
            to_open.extend(opened | {key: title} for title in others)
        views[opened.get(key, first)]()

    def download_button(_label, content, name, **_options):
        downloads[name] = content

    monkeypatch.setattr(widgets, "tabs", tabs)
    monkeypatch.setattr(st, "download_button", download_button)
    monkeypatch.setattr(st, "page_link", lambda *_, **__: None)
    path = str(ASSETS.parent / "pages" / f"{page}.py")
    screen = Screen(AppTest.from_function(_page, args=[path], default_timeout=120))
    while to_open:
        opened = to_open.pop()
        # AppTest words a menu's choice in this thread. The page runs in another.
        with shown_in(server().desk(HOST).recall("units", "si")):
            screen.app.run()
        assert not screen.app.exception, opened
        for element in screen.app.main:
            _add(screen, element)
    for name, content in downloads.items():
        screen.add_file(name, content())
    return screen


def _add(screen, element):
    proto = getattr(element, "proto", None)
    if element.type == "dataframe":
        screen.add_table(element.value, json.loads(proto.columns or "{}"))
    elif element.type == "table":
        screen.add_table(element.value)
    elif element.type == "bidi_component":
        data = json.loads(proto.json)
        if "figure" in data:
            screen.add_chart(json.loads(data["figure"]))
        else:
            screen.words += [text for text in _strings(data) if not text.startswith("data=")]
    elif proto is not None:
        parts = [getattr(proto, name, "") for name in ("label", "body", "help", "placeholder")]
        parts += [getattr(option, "content", option) for option in getattr(proto, "options", [])]
        parts = [part.replace("\\", "") for part in parts if isinstance(part, str)]
        screen.words += parts
        if element.type == "metric":
            screen.figures.append((parts[0], numbers_in(parts[1])))
        elif element.type == "number_input" and element.value is not None:
            screen.figures.append((parts[0], np.array([element.value])))


def _strings(data):
    """Those that a person sees. A ``name`` beside a ``label`` is a header, used as a key."""
    if isinstance(data, dict):
        unseen = ("bdata", "name") if "label" in data else ("bdata",)
        data = [value for key, value in data.items() if key not in unseen]
    if isinstance(data, list):
        return [text for part in data for text in _strings(part)]
    return [data] if isinstance(data, str) else []


def _array(values):
    if isinstance(values, dict):
        return np.frombuffer(base64.b64decode(values["bdata"]), values["dtype"]).astype(float)
    return np.array([value for value in values if isinstance(value, int | float)], float)
