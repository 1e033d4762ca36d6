"""The public address and the private link, through the real middleware and routes."""

import asyncio
import json
from types import SimpleNamespace

import pytest
from starlette.applications import Starlette
from starlette.responses import PlainTextResponse
from starlette.routing import Route

from geomodels.errors import InputError
from geomodels.server_settings import PublicAddress
from geomodels.ui.server import lifespan, way_back
from geomodels.ui.server.access import OWNER_HEADER, owner_of
from geomodels.workspace.database import Item
from geomodels.workspace.join_tokens import Tokens, link, roots

URL, ORIGIN = "https://lab.example.org:8443/mixes", "https://lab.example.org:8443"
ANN, BOB, NEW = "a" * 32, "b" * 32, "c" * 32
WORK = {
    owner_of(ANN): [Item("", "dataset", "1", name="Autumn"), Item("", "model", "2")],
    owner_of(BOB): [Item("", "value", "units")],
}


@pytest.fixture
def serve(monkeypatch):
    """Gives a function that sends one request to a server with these settings."""
    work = dict(WORK)

    def desk(owner):
        return SimpleNamespace(
            items=lambda: work.get(owner, []),
            work=lambda: work.get(owner, []),
            hand_over=lambda heir: work.update({heir: work.pop(owner, [])}),
        )

    fake = SimpleNamespace(starting=None, tokens=Tokens("join", "lead"), desk=desk)
    monkeypatch.setattr(lifespan, "server", lambda: fake)

    async def whose(request):
        return PlainTextResponse(request.headers[OWNER_HEADER])

    def start(**settings):
        for name, value in settings.items():
            monkeypatch.setenv(f"GEOMODELS_{name}", value)
        routes = [*lifespan.routes(), Route("/_stcore/{name}", whose)]
        app = Starlette(routes=routes, middleware=lifespan.middleware())
        return lambda *request, **headers: asyncio.run(send(app, *request, **headers))

    return start


async def send(app, address, asked=None, **headers):
    body, sent = (asked or "").encode(), []
    path, _, query = address.partition("?")
    headers = {"host": "lab.example.org", "content-length": str(len(body)), **headers}
    scope = {
        "type": "http",
        "asgi": {"spec_version": "2.4"},
        "method": "GET" if asked is None else "POST",
        "path": path,
        "query_string": query.encode(),
        "client": ("192.0.2.7", 1),
        "server": ("192.0.2.1", 8501),
        "headers": [(name.encode(), value.encode()) for name, value in headers.items()],
    }

    async def receive():
        return {"type": "http.request", "body": body}

    async def keep(message):
        sent.append(message)

    await app(scope, receive, keep)
    return SimpleNamespace(
        status=sent[0]["status"],
        headers={name.decode(): value.decode() for name, value in sent[0]["headers"]},
        text=b"".join(message["body"] for message in sent[1:]).decode(),
    )


def browser(key, more=""):
    return {"cookie": f"geomodels_browser={key}{more}"}


@pytest.mark.parametrize(
    ("typed", "read"),
    [
        ("HTTPS://Lab.Example.org:443/Mixes/", "https://lab.example.org/Mixes"),
        (" http://[::1]:9000 ", "http://[::1]:9000"),
        ("http://lab:443/~/+/", "http://lab:443/~/+"),
    ],
)
def test_a_public_address_is_spelled_as_a_browser_spells_it(typed, read):
    assert str(PublicAddress.parse(typed)) == read


@pytest.mark.parametrize(
    "typed",
    [
        "lab.org",
        "ftp://lab",
        "http://lab:x",
        "http://lab:84430",
        "http://lab/a?b",
        "http://lab/..",
        "http://lab/media",
    ],
)
def test_a_wrong_public_address_is_refused(typed):
    with pytest.raises(InputError, match=r"must be like|Choose another"):
        PublicAddress.parse(typed)


@pytest.mark.parametrize("prefix", ["/mixes", ""], ids=["not stripped", "stripped"])
@pytest.mark.parametrize("host", ["lab.example.org:8443", "lab.example.org", "127.0.0.1:8501"])
def test_any_usual_proxy_reaches_pages_scripts_and_curves(serve, prefix, host):
    ask = serve(URL=URL)
    assert "BACKEND_BASE_URL" in ask(f"{prefix}/curves", host=host).text
    assert "loadPlotly" in ask(f"{prefix}/assets/chart.js", host=host).text
    assert ask(f"{prefix}/_stcore/x", host=host, **browser(ANN)).text == owner_of(ANN)
    too_long = json.dumps({"view": "x" * 30_000})
    assert ask(f"{prefix}/live/curves", too_long, host=host, origin=ORIGIN).status == 400


@pytest.mark.parametrize(
    "headers",
    [
        {"host": "other.example.org"},
        {"origin": "https://other.example.org:8443"},
        {"origin": "https://lab.example.org:9"},
    ],
)
def test_other_names_and_sites_are_still_refused(serve, headers):
    assert serve(URL=URL)("/mixes/", **headers).status == 403


@pytest.mark.parametrize("settings", [{}, {"CLASSROOM": "1"}, {"URL": URL}, {"HOSTS": "lab"}])
def test_a_health_check_alone_needs_no_name_or_cookie(serve, settings):
    ask = serve(**settings)
    health = ask("/_stcore/health", host="192.0.2.1:8501")
    assert (health.status, health.text) == (200, "")
    assert ask("/_stcore/metrics", host="192.0.2.1:8501").status == 403


def test_the_join_link_and_its_cookie_follow_the_public_address(serve):
    assert link(*roots(PublicAddress.parse(URL), 8501), "join") == f"{URL}/?token=join"
    headers = serve(URL=URL, CLASSROOM="1")("/curves?token=join").headers
    assert headers["location"] == "/mixes/curves"
    assert {"Path=/mixes/", "Secure", "HttpOnly"} <= set(headers["set-cookie"].split("; "))


def test_a_private_link_shows_both_workspaces_and_swaps_only_when_confirmed(serve):
    ask = serve(URL=URL)
    looked = ask("/return/look", ANN, **browser(BOB))
    assert "set-cookie" not in looked.headers
    assert json.loads(looked.text) == {
        "is_open": False,
        "linked": {"datasets": ["Autumn"], "models": 1},
        "present": {"datasets": [], "models": 0},
        "own_key": BOB,
    }
    opened = ask("/return/open", ANN, **browser(BOB))
    assert opened.headers["set-cookie"].startswith(f"geomodels_browser={ANN};")


@pytest.mark.parametrize(
    ("key", "headers", "reason"),
    [
        (NEW, browser(BOB), way_back.NO_WORK),
        (owner_of(ANN), browser(BOB), way_back.NO_WORK),
        (ANN[:-1], browser(BOB), way_back.NOT_A_LINK),
        (ANN * 99, browser(BOB), way_back.NOT_A_LINK),
        (ANN, {}, way_back.NO_COOKIES),
        (ANN, browser(BOB) | {"origin": "https://other.example.org"}, "other sites"),
    ],
)
def test_a_private_link_that_cannot_be_followed_says_why(serve, key, headers, reason):
    answer = serve(URL=URL)("/return/open", key, **headers)
    assert reason in answer.text
    assert key not in answer.headers.get("set-cookie", "")


def test_a_private_link_neither_joins_a_class_nor_changes_the_lecturer(serve):
    ask = serve(CLASSROOM="1")
    assert ask("/return").status == 200
    assert ask("/return/open", ANN, **browser(BOB)).status == 403
    assert ask("/return/open", ANN, **browser(BOB, "; geomodels_token=join")).status == 204
    lecturer = ask("/?token=lead").headers["set-cookie"].partition(";")[0]
    assert ask("/return/open", ANN, cookie=lecturer).text == way_back.OWN_SERVER


@pytest.mark.parametrize("pasted", [f"<{URL}/return#{ANN}>.\n", f" {ANN.upper()} "])
def test_a_private_link_is_read_as_people_paste_it(serve, pasted):
    answer = serve(URL=URL)("/return/open", pasted, **browser(BOB))
    assert answer.headers["set-cookie"].startswith(f"geomodels_browser={ANN};")


def test_a_browsers_own_link_works_before_anything_is_saved(serve):
    assert json.loads(serve(URL=URL)("/return/look", NEW, **browser(NEW)).text)["is_open"]


def test_a_replaced_link_leads_nowhere_and_replacing_can_be_tried_again(serve):
    ask = serve(URL=URL)
    for _ in range(2):
        answer = ask("/return/replace", NEW, **browser(ANN))
        assert answer.headers["set-cookie"].startswith(f"geomodels_browser={NEW};")
        assert "Autumn" in ask("/return/look", NEW, **browser(BOB)).text
        assert ask("/return/look", ANN, **browser(BOB)).text == way_back.NO_WORK


@pytest.mark.parametrize("settings", [{"CLASSROOM": "1"}, {"URL": URL}])
@pytest.mark.parametrize("path", ["/return", "/_stcore/health"])
def test_another_sites_form_cannot_replace_a_browsers_cookie(serve, settings, path):
    answer = serve(**settings)(path, "", origin="https://other.example.org")
    assert "set-cookie" not in answer.headers


def test_a_single_users_server_shows_strangers_no_page(serve):
    assert serve()("/return").status == 403


def test_cookies_of_a_server_at_the_hosts_root_do_not_hide_ours(serve):
    ours = f"geomodels_browser={ANN}; geomodels_token=join"
    theirs = f"geomodels_browser={BOB}; geomodels_token=earlier"
    answer = serve(URL=URL, CLASSROOM="1")("/mixes/_stcore/x", cookie=f"{ours}; {theirs}")
    assert answer.text == owner_of(ANN)


def test_a_public_address_without_its_port_is_reported_once(serve, capsys):
    ask = serve(URL="https://lab.example.org/mixes")
    for origin in ("https://other.example.org", "http://lab.example.org", ORIGIN, ORIGIN):
        ask("/curves", origin=origin)
    (line,) = capsys.readouterr().out.splitlines()
    assert f"a page at {ORIGIN} was refused" in line
