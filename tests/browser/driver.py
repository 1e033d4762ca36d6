"""A real server and a real browser, on loopback. Shared by the tests and the benchmarks."""

import contextlib
import os
import shutil
import socket
import subprocess
import sys
import time
from pathlib import Path

import psutil

ROOT = Path(__file__).resolve().parents[2]
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]


def find_chromium():
    names = [os.environ.get("CHROMIUM", "chromium"), "chromium-browser", "google-chrome"]
    return next(filter(None, map(shutil.which, names)), None)


def launch(playwright):
    return playwright.chromium.launch(executable_path=find_chromium(), args=QUIET)


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


class Server:
    """The ``geomodels`` command, from entering the ``with`` block to leaving it."""

    def __init__(self, home, *flags, command=None, env=None, port=None):
        self.home, self.port = Path(home), port or free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.log = self.home / "server.log"
        self.command = [
            *(command or [sys.executable, "-m", "geomodels.cli"]),
            *("--no-browser", "--port", str(self.port), "--home", str(home), *flags),
        ]
        self.env = os.environ | ({} if command else {"PYTHONPATH": str(ROOT)}) | (env or {})

    def __enter__(self):
        self.home.mkdir(parents=True, exist_ok=True)
        with self.log.open("a") as log:
            self.process = subprocess.Popen(
                self.command, cwd=self.home, env=self.env, stdout=log, stderr=log
            )
        for _ in range(2400):
            assert self.process.poll() is None, self.log.read_text()
            with contextlib.suppress(OSError), socket.create_connection(("127.0.0.1", self.port)):
                return self
            time.sleep(0.05)
        self.process.kill()
        raise TimeoutError(self.log.read_text())

    def __exit__(self, *_):
        self.process.terminate()
        try:
            self.process.wait(20)
        except subprocess.TimeoutExpired:
            self.process.kill()

    def children(self):
        return psutil.Process(self.process.pid).children(recursive=True)


def settle(page):
    """Wait until Streamlit has finished running the page."""
    page.locator("body.gm-waiting").wait_for(state="detached")  # a link that waits for an edit
    page.wait_for_timeout(300)
    page.locator('[data-test-script-state="notRunning"] h1').first.wait_for()


def visit(page, title):
    """Change page by the sidebar, as a user does."""
    page.get_by_test_id("stSidebarNav").get_by_role("link", name=title).click()
    settle(page)


def choose(page, label, option):
    """Pick from a select box."""
    page.get_by_role("combobox", name=label).first.click()
    page.get_by_role("option", name=option).first.click()
    settle(page)


def strength(page):
    """The large number on Predict."""
    return float(page.locator(".gm-strength").inner_text())


def drag(page, label, share):
    """Drag a slider to this share of its length, and leave the button down."""
    slider = page.get_by_role("slider", name=label)
    slider.hover()
    box = slider.bounding_box()
    page.mouse.down()
    page.mouse.move(box["x"] + share * box["width"], box["y"] + box["height"] / 2, steps=8)


def type_value(page, label, text):
    field = page.get_by_role("spinbutton", name=label)
    field.fill(text)
    field.press("Enter")
    redrawn(page)


def redrawn(page):
    """Wait for the server's answer to a slider."""
    page.locator('.gm-mixer[aria-busy="false"]').wait_for()


def upload(page, path):
    """Drop a file on the Data page, and wait until it is the active dataset."""
    page.locator("input[type=file]").first.set_input_files(path)
    page.get_by_text("This is now the active dataset").wait_for()
    settle(page)
