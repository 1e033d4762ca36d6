"""Pages say why they cannot do something on this computer, or in this browser."""

import dataclasses
import sys
from types import SimpleNamespace

import pytest
import streamlit as st
from streamlit.testing.v1 import AppTest

from geomodels.server_settings import PublicAddress
from geomodels.ui.server.access import BROWSER_COOKIE, OWNER_HEADER
from geomodels.ui.server.lifespan import server


def test_without_tensorflow_pages_say_why_and_offer_no_training(desk, monkeypatch):
    monkeypatch.setitem(sys.modules, "tensorflow", None)
    app = AppTest.from_string(
        "from geomodels.ui.papers import ramujee; from geomodels.ui.common import session\n"
        "from geomodels.ui.compare import form\n"
        "ramujee.show(); form.show_controls(session.current())",
        default_timeout=60,
    ).run()
    assert "TensorFlow is not installed" in app.info[0].value
    assert any("TensorFlow is not installed" in caption.value for caption in app.caption)
    assert [button.label for button in app.button] == ["Compare models"]


@pytest.mark.parametrize("cookies", [{}, {BROWSER_COOKIE: "a" * 32}])
def test_a_guest_gets_a_private_link_or_hears_that_nothing_is_kept(desk, monkeypatch, cookies):
    public = PublicAddress.parse("https://lab/mixes")
    server().settings = dataclasses.replace(server().settings, hosts=("lab",), public=public)
    context = {"headers": {OWNER_HEADER: "ann"}, "url": "https://lab/mixes"}  # as on the home page
    monkeypatch.setattr(st, "context", SimpleNamespace(cookies=cookies, **context))
    script = "from geomodels.ui.common import private_link; private_link.show('Curves')"
    app = AppTest.from_string(script, default_timeout=60).run()
    links = [f"https://lab/mixes/return#{key}" for key in cookies.values()]
    assert [code.value for code in app.code] == links
    assert any("Nothing can be kept" in each.value for each in app.warning) == (not cookies)
