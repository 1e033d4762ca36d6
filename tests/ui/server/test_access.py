import asyncio
from pathlib import Path
from unittest import mock

import pytest

from geomodels import server_settings
from geomodels.ui.server.access import HOST, OWNER_HEADER, Gate
from geomodels.ui.server.accounts import own_account
from geomodels.workspace.join_tokens import Tokens

TOKENS = Tokens(student="join", lecturer="lead")
ANN, BOB = (f"geomodels_browser={letter * 32}" for letter in "ab")
ME = own_account()


def ask(
    kind="http",
    *,
    classroom=False,
    hosts=(),
    framed_by=(),
    tokens=TOKENS,
    client="127.0.0.1",
    account=ME,
    path="/",
    query="",
    **headers,
):
    """Pass one request through the gate: the owner that the app saw, if any, and the answer."""
    owners, sent = [], []

    async def app(scope, _receive, send):
        owners.extend(v.decode() for k, v in scope["headers"] if k.decode() == OWNER_HEADER)
        await send({"type": "http.response.start", "status": 200, "headers": []})

    async def send(message):
        sent.append(message)

    headers = {"host": "localhost:8501"} | {k.replace("_", "-"): v for k, v in headers.items()}
    scope = {
        "type": kind,
        "path": path,
        "query_string": query.encode(),
        "client": (client, 1),
        "server": ("127.0.0.1", 8501),
        "headers": [(k.encode(), v.encode()) for k, v in headers.items()],
    }
    started = server_settings.ServerSettings(Path(), classroom, None, hosts, 200, framed_by)
    with mock.patch("geomodels.ui.server.access.account_at", return_value=account):
        asyncio.run(Gate(app, started, lambda: tokens)(scope, None, send))
    return "".join(owners), {k.decode(): v.decode() for k, v in sent[0].get("headers", [])}


def follow_private_link(token="lead", **request):
    """The cookie that a browser then holds."""
    return ask(query=f"token={token}", **request)[1]["set-cookie"].partition(";")[0]


@pytest.mark.parametrize("kind", ["http", "websocket"])
@pytest.mark.parametrize(
    ("request_", "owner"),
    [
        ({}, HOST),
        ({"host": "127.0.0.1:9"}, HOST),
        ({"host": "[::1]:9", "client": "::1"}, HOST),
        ({"cookie": ANN, "origin": "http://localhost:8501"}, HOST),
        ({"host": "localhost.example.org"}, ""),
        ({"origin": "http://example.org"}, ""),
        ({"origin": "http://localhost:3000"}, ""),
        ({"origin": "null"}, ""),
        ({"client": "192.0.2.7"}, ""),
        ({"account": "other"}, ""),
        ({"account": None}, ""),
        ({"account": "other", "cookie": "geomodels_token=join", "query": "token=join"}, ""),
        ({"x_forwarded_for": "127.0.0.1:1"}, ""),
        ({"classroom": True}, ""),
        ({"classroom": True, "cookie": "geomodels_token=wrong"}, ""),
        ({"classroom": True, "query": "token=%C3%A9"}, ""),
    ],
)
def test_who_gets_in(kind, request_, owner):
    assert ask(kind, **request_)[0] == owner


def test_each_student_is_an_owner_and_cannot_claim_to_be_another():
    def student(browser, **more):
        return ask(classroom=True, cookie=f"{browser}; geomodels_token=join", **more)[0]

    assert len({student(ANN), student(BOB), HOST, ""}) == 4
    assert student(ANN, x_geomodels_owner=HOST) == student(ANN)
    assert student("geomodels_browser=host") != HOST


def test_a_token_moves_from_the_address_to_a_cookie():
    owner, headers = ask(classroom=True, path="//curves", query="token=join&a=1")
    assert (owner, headers["location"]) == ("", "/curves?a=1")
    assert headers["set-cookie"].startswith("geomodels_token=join;")
    assert "HttpOnly" in headers["set-cookie"]


def test_the_lecturer_stays_the_lecturer_after_trying_the_join_link():
    cookie = follow_private_link(classroom=True)
    assert ask(classroom=True, cookie=f"{cookie}; geomodels_token=join")[0] == HOST


@pytest.mark.parametrize("classroom", [False, True])
@pytest.mark.parametrize("account", [ME, "under sudo", None])
def test_the_private_link_leaves_a_cookie_that_no_other_account_can_use(classroom, account):
    cookie = follow_private_link(classroom=classroom, account=account)
    assert ask(classroom=classroom, account=account, cookie=cookie)[0] == HOST
    other = {"classroom": classroom, "account": "other"}
    assert ask(**other, cookie=cookie)[0] == ""
    assert "set-cookie" not in ask(**other, query=f"token={cookie.partition('=')[2]}")[1]


def test_the_link_that_opens_the_lecturers_browser_works_only_for_their_account():
    key = TOKENS.owner_key(ME)
    assert ask(classroom=True, cookie=follow_private_link(key, classroom=True))[0] == HOST
    for elsewhere in ({"account": "other"}, {"client": "192.0.2.7"}, {"x_forwarded_for": "::1"}):
        assert "set-cookie" not in ask(classroom=True, query=f"token={key}", **elsewhere)[1]


def test_the_lecturers_token_is_taken_out_of_an_old_cookie():
    headers = ask(classroom=True, query="token=lead", cookie="geomodels_token=lead")[1]
    assert headers["set-cookie"].startswith('geomodels_token="";')


def test_two_servers_on_one_host_name_keep_their_own_cookies():
    cookies = [follow_private_link(token, tokens=Tokens("join", token)) for token in ("one", "two")]
    assert len({cookie.partition("=")[0] for cookie in cookies}) == 2


def test_no_proxy_may_keep_a_download():
    assert ask(path="/media/a.csv")[1]["cache-control"] == "no-store"
    assert "cache-control" not in ask(path="/static/media/a.woff2")[1]


@pytest.mark.parametrize(
    ("hosts", "classroom", "sites"),
    [("lab.example.org", "", ("https://example.org",)), ("", "", ()), ("lab.example.org", "1", ())],
)
def test_only_a_hosted_server_can_be_framed(monkeypatch, hosts, classroom, sites):
    monkeypatch.setenv("GEOMODELS_FRAMED_BY", "https://example.org")
    monkeypatch.setenv("GEOMODELS_HOSTS", hosts)
    monkeypatch.setenv("GEOMODELS_CLASSROOM", classroom)
    policy = ask(framed_by=server_settings.current().framed_by)[1]["content-security-policy"]
    assert policy.partition("frame-ancestors ")[2].split() == ["'self'", *sites]


def test_a_hosted_server_gives_each_browser_its_own_work():
    hosted = {"hosts": ("lab.example.org",), "host": "lab.example.org", "client": "192.0.2.7"}
    assert len({ask(**hosted, cookie=ANN)[0], ask(**hosted, cookie=BOB)[0], HOST, ""}) == 4


def test_a_server_that_does_not_know_its_own_account_asks_for_the_private_link(monkeypatch):
    monkeypatch.setattr("geomodels.ui.server.accounts.sys", mock.Mock(platform="win32"))
    monkeypatch.setattr("psutil.Process.username", mock.Mock(side_effect=OSError))
    assert ask(account=None)[0] == ""
    assert ask(account=None, cookie=follow_private_link(account=None))[0] == HOST
