"""The ``geomodels`` command."""

import argparse
import contextlib
import io
import os
import runpy
import socket
import sys
import threading
import time
import webbrowser
from pathlib import Path

from geomodels import __version__, server_settings
from geomodels.errors import InputError
from geomodels.paths import ROOT
from geomodels.ui.server.accounts import own_account
from geomodels.workspace.home import claim, make_private, note_address
from geomodels.workspace.join_tokens import Tokens, link, roots

FIRST_PORT = 8501


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # piped on Windows, it has only 256 characters
            stream.reconfigure(errors="backslashreplace")
    options = _parser().parse_args()
    os.environ["GEOMODELS_CLASSROOM"] = "1" if options.classroom else ""
    if options.home:
        os.environ["GEOMODELS_HOME"] = str(options.home.expanduser().resolve())
    if options.scheduler:
        os.environ["GEOMODELS_SCHEDULER"] = options.scheduler
    if options.url:
        os.environ["GEOMODELS_URL"] = options.url
    address = "0.0.0.0" if options.classroom or options.all_interfaces else "127.0.0.1"
    try:
        if options.all_interfaces and not server_settings.current().shared:
            raise InputError("--all-interfaces needs the public address. Give it with --url.")
        make_private(home := server_settings.current().home)
        claim(home)  # before the port, which the first server may well have too
        port = _free_port(address, options.port)
        note_address(home, port)
        if options.scheduler:
            from geomodels.evaluation.cluster import check

            check(options.scheduler)
        url = _announce_classroom(port) if options.classroom else _announce(port)
    except (InputError, OSError) as error:
        sys.exit(f"geomodels: {error}")
    print(
        f"Saved work is in {server_settings.current().home}. Ctrl-C stops the server.", flush=True
    )
    if not options.no_browser:
        threading.Thread(target=_open_browser, args=(url, port), daemon=True).start()
    sys.argv = [
        *("streamlit", "run", str(ROOT / "app.py")),
        *(f"--server.address={address}", f"--server.port={port}", "--server.headless=true"),
        "--logger.hideWelcomeMessage=true",  # to write it, Streamlit looks up our public address
    ]
    runpy.run_module("streamlit", run_name="__main__")


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser("geomodels", description="Open the geomodels dashboard.")
    add = parser.add_argument
    add("--port", type=int, metavar="N", help=f"default: the first free one from {FIRST_PORT}")
    add("--no-browser", action="store_true", help="do not open a browser")
    add("--classroom", action="store_true", help="listen on the network, behind a join link")
    add("--url", help="the public address, behind a proxy or in a container; there is no login")
    add("--all-interfaces", action="store_true", help="with --url: for a proxy on another machine")
    add("--scheduler", metavar="ADDRESS", help="a Dask scheduler for sweeps: tcp://host:port")
    add("--home", type=Path, metavar="DIR", help="where work is saved")
    add("--version", action="version", version=__version__)
    return parser


def _free_port(address: str, wanted: int | None) -> int:
    for port in range(FIRST_PORT, FIRST_PORT + 100) if wanted is None else [wanted]:
        with (
            contextlib.suppress(OSError, OverflowError),
            socket.create_server((address, port)) as s,
        ):
            return s.getsockname()[1]
    raise InputError(f"port {port} is taken or not allowed. Choose another with --port.")


def _announce(port: int) -> str:
    """Print the address, and give the one for the browser."""
    settings = server_settings.current()
    if settings.public:
        print(f"geomodels: {settings.public}/, from port {port}. Each browser has its own work.")
        return f"{settings.public}/"
    url = f"http://localhost:{port}"
    print(f"geomodels: {url}")
    needs_link = sys.platform == "win32" and not settings.shared
    return _owners_link(url, Tokens.load(settings.home)) if needs_link else url


def _announce_classroom(port: int) -> str:
    """Print both links, and give the one for the lecturer's browser."""
    import segno

    settings = server_settings.current()
    tokens, local = Tokens.load(settings.home), f"http://localhost:{port}"
    links = [link(root, tokens.student) for root in roots(settings.public, port)]
    if sys.stdout.encoding.lower().startswith("utf"):
        segno.make(links[0]).terminal(compact=True)
    else:
        print("This output cannot show the QR code. It is on the Classroom page.")
    for join in links:
        print(f"Join link: {join}")
    print(
        f"Lecturer link (keep it private): {link(str(settings.public or local), tokens.lecturer)}"
    )
    return _owners_link(local + settings.prefix, tokens)


def _owners_link(root: str, tokens: Tokens) -> str:
    """It goes on the browser's command line, which only Windows keeps from other accounts.

    There it is the private link itself, since Windows may not say whose the connection is: when a
    virus scanner relays it, or the browser runs as administrator.
    """
    is_private = sys.platform == "win32"
    return link(root, tokens.lecturer if is_private else tokens.owner_key(own_account()))


def _open_browser(url: str, port: int) -> None:
    for _ in range(600):
        with contextlib.suppress(OSError), socket.create_connection(("127.0.0.1", port)):
            webbrowser.open(url)
            return
        time.sleep(0.1)


if __name__ == "__main__":
    main()
