"""Saved work through a killed server, a damaged file, and a move to another machine."""

import re
import shutil
import signal
import subprocess
import sys

import numpy as np
import pytest
from playwright.sync_api import expect

import geomodels as gm
from geomodels.workspace.database import Item, Store
from geomodels.workspace.join_tokens import Tokens
from tests.browser.driver import ROOT, Server, free_port, settle, strength, upload, visit
from tests.workspace.tasks import is_gone, until

SAMPLE = ROOT / "tests/samples/format-2/workspace.sqlite"


def train_at_length(page):
    page.get_by_text("Expert settings").click()
    page.get_by_role("spinbutton", name="Stop after flat generations").fill("200")
    page.keyboard.press("Enter")
    settle(page)
    page.get_by_role("button", name="Train").click()
    page.get_by_test_id("stMain").get_by_role("button", name="Stop").wait_for()


@pytest.mark.long
def test_a_killed_server_loses_nothing_that_was_finished(tmp_path, new_page):
    with Server(tmp_path) as server:
        page = new_page(f"{server.url}/data")
        upload(page, ROOT / "data" / "mortar.csv")
        visit(page, "Predict")
        before = strength(page)
        visit(page, "GA-SVR")
        train_at_length(page)
        workers = server.children()
        server.process.kill()
        until(lambda: all(map(is_gone, workers)))
        page.close()

    with Server(tmp_path) as server:
        page = new_page(server.url)
        assert strength(page) == before
        expect(page.get_by_role("combobox", name="Dataset")).to_have_value("mortar")
        visit(page, "GA-SVR")
        expect(page.get_by_text("Interrupted")).to_be_visible()
        page.get_by_role("button", name="Restart").click()
        expect(page.get_by_text("Finished in")).to_be_visible()

        visit(page, "Saved work")
        page.get_by_role("textbox", name="Name").fill("../Mine")
        page.keyboard.press("Enter")
        settle(page)
        with page.expect_download() as download:
            page.get_by_role("button", name="Download").last.click()
        assert download.value.suggested_filename == "_Mine.geomodel"
        download.value.save_as(saved := tmp_path / "Mine.geomodel")
        assert isinstance(gm.load(saved), gm.GASVR)
        page.get_by_role("button", name="Delete").click()
        page.get_by_role("button", name="Delete for good").click()
        expect(page.get_by_role("textbox", name="Name")).to_have_count(0)
        page.locator("input[type=file]").set_input_files(saved)
        expect(page.get_by_role("combobox", name="Model")).to_have_value(re.compile("Mine"))


@pytest.mark.long
@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGTERM])
def test_a_stopped_server_keeps_the_model_of_a_run(tmp_path, new_page, ending):
    with Server(tmp_path) as server:
        train_at_length(page := new_page(f"{server.url}/gasvr"))
        page.locator(".js-plotly-plot").first.wait_for()
        server.process.send_signal(ending)
        server.process.wait(60)
        page.close()
    with Server(tmp_path) as server:
        page = new_page(f"{server.url}/gasvr")
        expect(page.get_by_text("Interrupted: the server ended")).to_be_visible()
        page.get_by_role("button", name="Predict with this model").click()
        expect(page.get_by_role("combobox", name="Model")).to_have_value(re.compile("interrupted"))
        assert strength(page) > 0
    assert "Traceback" not in server.log.read_text("utf-8")


@pytest.mark.long
def test_a_damaged_workspace_is_repaired_and_has_one_server(tmp_path, new_page):
    raw = SAMPLE.read_bytes()
    (path := tmp_path / "workspace.sqlite").write_bytes(raw[: len(raw) * 2 // 3])
    with Server(tmp_path) as server:
        page = new_page(f"{server.url}/saved")
        expect(page.get_by_text("may be missing, even if it is not named here")).to_be_visible()
        page.get_by_role("button", name="Got it").click()
        expect(page.get_by_text("was found damaged")).to_have_count(0)

        port = f"--server.port={free_port()}"
        direct = [sys.executable, "-m", "streamlit", "run", "app.py", port, "--server.headless=1"]
        for command in (server.command, direct):
            env = server.env | {"GEOMODELS_HOME": str(tmp_path)}
            second = subprocess.run(command, cwd=ROOT, env=env, capture_output=True, text=True)
            assert second.returncode == 1
            assert f":{server.port} (process {server.process.pid})" in second.stderr
            assert "Traceback" not in second.stderr

        path.write_bytes(b"")
        visit(page, "Predict")
        expect(page.get_by_text("Nothing of yours was lost")).to_be_visible()
        assert strength(page) > 0
    assert "Traceback" not in server.log.read_text("utf-8")


@pytest.mark.long
def test_a_backup_larger_than_a_table_may_be_moves_to_a_student(tmp_path, new_page):
    (tmp_path / "laptop").mkdir()
    shutil.copy(SAMPLE, tmp_path / "laptop")
    store = Store(tmp_path / "laptop")
    store.put(Item("host", "value", "/bulk"), np.ones(4_000_000))
    store.close()
    with Server(tmp_path / "laptop") as server:
        page = new_page(server.url)
        before = strength(page)
        visit(page, "Saved work")
        page.get_by_role("tab", name="Backup").click()
        with page.expect_download() as download:
            page.get_by_role("button", name="Download a backup").click()
        download.value.save_as(file := tmp_path / download.value.suggested_filename)
        page.close()
    with Server(tmp_path / "class", "--classroom") as server:
        page = new_page(f"{server.url}/saved?token={Tokens.load(server.home).student}")
        page.get_by_role("tab", name="Backup").click()
        for answer in ("The backup is restored.", "There was nothing to add."):
            settle(page)
            page.locator("input[type=file]").set_input_files(file)
            expect(page.get_by_text(answer)).to_be_visible()
        visit(page, "Predict")
        assert strength(page) == before
