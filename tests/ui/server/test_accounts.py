"""Real connections on loopback. The ways of the other systems are tried here through psutil."""

import asyncio
import socket
import sys
from unittest import mock

import psutil
import pytest

from geomodels.ui.server import accounts


@pytest.fixture(params=["linux", "win32", "darwin"])
def system(request, monkeypatch):
    if request.param == "linux" and sys.platform != "linux":
        pytest.skip("needs /proc")
    monkeypatch.setattr(accounts, "sys", mock.Mock(platform=request.param, byteorder=sys.byteorder))
    if request.param == "darwin":
        monkeypatch.setattr(psutil, "net_connections", mock.Mock(side_effect=psutil.AccessDenied))


@pytest.fixture(
    params=[("127.0.0.1", "127.0.0.1"), ("::1", "::1"), ("127.0.0.1", "::ffff:127.0.0.1")], ids=str
)
def connection(request):
    """The client's socket, and the two ends as the server sees them."""
    listen, dial = request.param
    family = socket.AF_INET6 if ":" in listen else socket.AF_INET
    try:
        listener = socket.create_server((listen, 0), family=family)
        client = socket.create_connection((dial, listener.getsockname()[1]))
    except OSError:
        pytest.skip("no IPv6")
    with listener, client, listener.accept()[0] as accepted:
        yield client, accepted.getpeername()[:2], accepted.getsockname()[:2]


def account_at(client, server):
    return asyncio.run(accounts.account_at(client, server))


def test_a_connection_of_ours_is_known(system, connection):
    _, client, server = connection
    assert account_at(client, server) == accounts.own_account()


def test_both_ends_must_match(system, connection):
    _, client, server = connection
    assert account_at(client, (server[0], server[1] - 1)) is None


def test_an_answer_lasts_for_its_connection_and_not_for_its_port(system, connection):
    held, client, server = connection
    account_at(client, server)
    held.close()
    assert account_at(client, server) == accounts.own_account()
    next_on_that_port = (client[0], client[1])
    assert account_at(next_on_that_port, server) is None


def test_a_system_that_will_not_say_names_nobody(system, connection, monkeypatch):
    monkeypatch.setattr(accounts, "Path", mock.Mock(side_effect=PermissionError))
    monkeypatch.setattr(psutil.Process, "username", mock.Mock(side_effect=psutil.AccessDenied))
    assert account_at(*connection[1:]) is None
