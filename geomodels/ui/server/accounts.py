"""Which account of this computer is at the other end of a loopback connection."""

import asyncio
import contextlib
import os
import sys
from collections.abc import Iterator
from ipaddress import IPv6Address, ip_address
from pathlib import Path
from typing import Any

import psutil

End = tuple[str, int]  # an address and a port
REMEMBERED_CONNECTIONS = 256

_answers: dict[int, tuple[End, str | None]] = {}


def own_account() -> str | None:
    """None if the system will not say, as Windows may for a domain's account while offline."""
    try:
        return str(os.geteuid()) if sys.platform == "linux" else psutil.Process().username()
    except (OSError, psutil.Error):
        return None


async def account_at(client: End, server: End) -> str | None:
    """The account that holds the client's end, or None if the system will not say.

    The answer is remembered for the connection and not for its port, which another account may
    use next. The web server makes one ``client`` object for each connection, and keeping that
    object here keeps its id from being used again.
    """
    if id(client) not in _answers:
        _answers[id(client)] = client, await asyncio.to_thread(_ask_system, client, server)
        if len(_answers) > REMEMBERED_CONNECTIONS:
            del _answers[next(iter(_answers))]
    return _answers[id(client)][1]


def _ask_system(client: End, server: End) -> str | None:
    holders = _holders_in_proc if sys.platform == "linux" else _holders_by_process
    try:
        return next(holders([_plain(*client), _plain(*server)]), None)
    except (OSError, psutil.Error):
        return None


def _holders_in_proc(ends: list[End]) -> Iterator[str]:
    """Linux lists each socket's user, even for a sandboxed browser that psutil cannot inspect."""
    for table in ("tcp", "tcp6"):
        for line in Path("/proc/net", table).read_text(encoding="ascii").splitlines()[1:]:
            _, local, remote, _, _, _, _, user, _, inode, *_ = line.split()
            is_held = inode != "0"  # a socket that its process has closed is listed as root's
            if is_held and [_from_proc(local), _from_proc(remote)] == ends:
                yield user


def _from_proc(text: str) -> End:
    """An end written in hexadecimal, its address as 32-bit words in the machine's byte order."""
    address, port = text.split(":")
    words = [int(address[start : start + 8], 16) for start in range(0, len(address), 8)]
    return _plain(b"".join(word.to_bytes(4, sys.byteorder) for word in words), int(port, 16))


def _holders_by_process(ends: list[End]) -> Iterator[str]:
    for process_id, connection in _connections():
        is_open = process_id and connection.status == psutil.CONN_ESTABLISHED
        if is_open and [_plain(*connection.laddr), _plain(*connection.raddr)] == ends:
            yield psutil.Process(process_id).username()


def _connections() -> Iterator[tuple[int | None, Any]]:
    try:
        yield from ((connection.pid, connection) for connection in psutil.net_connections("tcp"))
    except psutil.AccessDenied:  # macOS shows an account only its own processes, one by one
        for process in psutil.process_iter():
            with contextlib.suppress(OSError, psutil.Error):
                yield from ((process.pid, each) for each in process.net_connections("tcp"))


def _plain(address: str | bytes, port: int) -> End:
    """One spelling for an end: an IPv6 socket writes 127.0.0.1 as ::ffff:127.0.0.1."""
    parsed = ip_address(address)
    if isinstance(parsed, IPv6Address) and parsed.ipv4_mapped:
        return str(parsed.ipv4_mapped), port
    return str(parsed), port
