import os
import subprocess
import sys

import pytest

from geomodels.errors import InputError
from geomodels.workspace.database import Item, Store
from geomodels.workspace.home import claim, make_private, release
from geomodels.workspace.join_tokens import Tokens

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="Windows has no file modes")


def open_to_others(home):
    return {path.name for path in [home, *home.iterdir()] if path.stat().st_mode & 0o077}


def test_an_open_folder_of_earlier_work_is_closed_and_still_opens(tmp_path):
    item, store = Item("host", "value", "a"), Store(tmp_path)
    store.put(item, 7)
    store.close()
    (tmp_path / "classroom.json").write_text('{"student": "join", "lecturer": "lead"}')
    for path in [tmp_path, *tmp_path.iterdir()]:
        path.chmod(0o777)
    make_private(tmp_path)
    assert open_to_others(tmp_path) == set()
    assert Store(tmp_path).get(item) == 7
    assert Tokens.load(tmp_path) == Tokens("join", "lead")


def test_in_a_folder_with_other_things_only_our_files_are_closed(tmp_path):
    (tmp_path / "thesis.txt").touch()
    for path in [tmp_path, tmp_path / "thesis.txt"]:
        path.chmod(0o755)
    make_private(tmp_path)
    Store(tmp_path).put(Item("host", "value", "a"), 7)
    Tokens.load(tmp_path)
    assert open_to_others(tmp_path) == {tmp_path.name, "thesis.txt"}


def test_links_that_another_account_left_are_refused(tmp_path):
    if os.geteuid() != 0:
        pytest.skip("only root can act as another account")
    Tokens.load(tmp_path)
    os.chown(tmp_path / "classroom.json", 65534, -1)
    with pytest.raises(InputError, match="belongs to another account"):
        make_private(tmp_path)


@pytest.mark.parametrize(
    "content", [b"", b"\xff\x00", b"[]", b'{"student": "a"}', b'{"student": "", "lecturer": null}']
)
def test_damaged_links_are_renewed_and_that_is_said(tmp_path, capsys, content):
    (tmp_path / "classroom.json").write_bytes(content)
    tokens = Tokens.load(tmp_path)
    assert len(tokens.student) > 20
    assert Tokens.load(tmp_path) == tokens
    assert capsys.readouterr().out.count("have changed") == 1


def test_a_second_server_is_refused_until_the_first_is_killed(tmp_path):
    script = (
        "import pathlib, sys; from geomodels.workspace import home; at = pathlib.Path(sys.argv[1]);"
        "home.claim(at); home.note_address(at, 8555); print(flush=True); input()"
    )
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", script, tmp_path], **pipes) as first:
        first.stdout.readline()
        with pytest.raises(InputError, match=rf"http://localhost:8555 \(process {first.pid}\)"):
            claim(tmp_path)
        first.kill()
    claim(tmp_path)
    release(tmp_path)
