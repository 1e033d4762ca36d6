"""What differs on Windows, on a Mac, and where a library has no build."""

import ast
import io
import os
import re
import runpy
import sqlite3
import sys
from pathlib import Path
from unittest import mock

import pytest

import geomodels as gm
from geomodels import cli
from geomodels.workspace import home, priority
from geomodels.workspace.database import Store
from geomodels.workspace.join_tokens import Tokens
from geomodels.workspace.recovery import faults

ROOT = Path(__file__).parents[1]


@pytest.fixture
def without_libraries(monkeypatch):
    for name in ("tensorflow", "keras", "xgboost", "lightgbm"):
        monkeypatch.setitem(sys.modules, name, None)


@pytest.mark.usefixtures("without_libraries")
def test_without_tensorflow_a_saved_cnn_predicts_and_training_says_why_not():
    saved = gm.load(ROOT / "tests/samples/format-2/cnn.geomodel")
    assert saved.predict(saved.data_.X).std() > 0
    for needs_it in (saved.to_keras, lambda: gm.CNN().fit_dataset(saved.data_)):
        with pytest.raises(gm.InputError, match="TensorFlow is not installed"):
            needs_it()


@pytest.mark.usefixtures("without_libraries")
def test_the_default_model_is_compared_without_tensorflow_or_the_boosting_libraries():
    found = gm.compare(gm.example("mortar"), ["StrengthModel", "CNN", "LightGBM"], folds=2)
    assert "StrengthModel" in found.scores
    assert "TensorFlow is not installed" in found.remarks["CNN"]
    assert "libomp" in found.remarks["LightGBM"]


@pytest.mark.parametrize(("encoding", "has_code"), [("cp1252", False), ("utf-8", True)])
def test_the_command_starts_whatever_its_output_can_show(tmp_path, monkeypatch, encoding, has_code):
    output, folder = io.TextIOWrapper(io.BytesIO(), encoding), tmp_path / "试验"
    monkeypatch.setattr(sys, "stdout", output)
    monkeypatch.setattr(sys, "argv", ["", "--classroom", "--no-browser", "--home", str(folder)])
    with mock.patch.dict(os.environ), mock.patch("runpy.run_module") as streamlit:
        cli.main()
    home.release(folder)
    streamlit.assert_called_once()
    printed = output.buffer.getvalue().decode(encoding)
    assert "Join link: http" in printed
    assert ("█" in printed) == has_code


@pytest.mark.parametrize("announce", [cli._announce, cli._announce_classroom])
@pytest.mark.parametrize("platform", ["win32", "linux", "darwin"])
def test_only_on_windows_is_the_browser_given_the_private_link(
    tmp_path, monkeypatch, announce, platform
):
    monkeypatch.setenv("GEOMODELS_HOME", str(tmp_path))
    monkeypatch.setattr(cli, "sys", mock.Mock(platform=platform))
    assert announce(8501).endswith(Tokens.load(tmp_path).lecturer) == (platform == "win32")


def test_a_refused_workspace_is_not_left_open(tmp_path):
    sqlite3.connect(tmp_path / "workspace.sqlite").execute(
        "PRAGMA user_version = 99"
    ).connection.close()
    store = Store.__new__(Store)
    with pytest.raises(gm.InputError, match="newer geomodels"):
        store.__init__(tmp_path)
    with pytest.raises(sqlite3.ProgrammingError, match="closed"):
        store._db.execute("SELECT 1")


def test_a_file_that_is_cut_short_is_damage_whatever_sqlite_calls_it():
    error = sqlite3.OperationalError("disk I/O error")
    error.sqlite_errorname = "SQLITE_IOERR_SHORT_READ"  # as SQLite 3.53 reports it
    assert faults.is_damage(error)


def test_an_old_python_is_named_before_it_makes_an_environment(tmp_path, monkeypatch):
    for name in ("make.py", "requirements.txt", "pyproject.toml"):
        (tmp_path / name).write_bytes((ROOT / name).read_bytes())
    install = runpy.run_path(str(tmp_path / "make.py"))["install"]
    monkeypatch.setattr("subprocess.run", mock.Mock(side_effect=AssertionError))
    with (
        mock.patch.object(sys, "version_info", (3, 9)),
        pytest.raises(SystemExit, match="or later"),
    ):
        install()


def test_a_single_users_server_does_not_listen_on_the_network(monkeypatch):
    monkeypatch.setattr(sys, "argv", ["", "--all-interfaces"])
    with mock.patch.dict(os.environ), pytest.raises(SystemExit, match="needs the public address"):
        cli.main()


def test_text_files_are_never_read_or_written_in_the_computers_own_encoding():
    calls = [
        (path.name, ast.unparse(node))
        for path in [*ROOT.glob("geomodels/**/*.py"), *ROOT.glob("pages/*.py")]
        if re.search(r"\.(read_text|write_text|open)\(", source := path.read_text("utf-8"))
        for node in ast.walk(ast.parse(source))
        if isinstance(node, ast.Call) and is_text_access(node)
    ]
    assert len(calls) > 3
    assert [call for call in calls if "encoding=" not in call[1] and "'utf-8" not in call[1]] == []


def is_text_access(call):
    name = getattr(call.func, "attr", "")
    mode = getattr(call.args[0], "value", None) if call.args else "r"
    return name in ("read_text", "write_text") or (name == "open" and mode in ("r", "w", "a", "x"))


@pytest.mark.parametrize(("niceness", "is_lowered"), [(0, False), (5, True)])
def test_a_worker_gives_way_on_windows(monkeypatch, niceness, is_lowered):
    monkeypatch.setattr(priority, "sys", mock.Mock(platform="win32"))
    with mock.patch.object(priority, "psutil") as psutil:
        priority.give_way(niceness)
    lowered = mock.call(psutil.BELOW_NORMAL_PRIORITY_CLASS)
    assert psutil.Process().nice.call_args_list == [lowered] * is_lowered
