"""The dashboard behind a real nginx on loopback, with nothing set but its public address."""

import contextlib
import re
import shutil
import socket
import subprocess
import time

import pytest
from playwright.sync_api import expect

from geomodels.workspace.join_tokens import Tokens
from tests.browser.driver import Server, drag, free_port, settle, strength, visit
from tests.browser.test_access import TABLE, download

pytestmark = [
    pytest.mark.long,
    pytest.mark.skipif(not shutil.which("nginx"), reason="needs nginx"),
]

NGINX = """
daemon off; master_process off; pid nginx.pid; error_log error.log; events {{}}
http {{
  access_log access.log;
  client_body_temp_path body; proxy_temp_path proxy;
  fastcgi_temp_path other; uwsgi_temp_path other; scgi_temp_path other;
  server {{
    listen 127.0.0.1:{port} {ssl};
    ssl_certificate certificate.pem; ssl_certificate_key key.pem;
    location ~ ^(?!{prefix}/) {{ return 418; }}
    location {prefix}/ {{
      proxy_pass http://127.0.0.1:{app_port}{stripped};
      proxy_http_version 1.1;
      proxy_set_header Upgrade $http_upgrade;
      proxy_set_header Connection $http_connection;
      proxy_set_header X-Forwarded-For $remote_addr;
      proxy_set_header Host {host};
    }}
  }}
}}
"""


@contextlib.contextmanager
def behind_nginx(folder, *flags, scheme="https", prefix="/lab", strips=True, host="$host"):
    """The public address. nginx's ``$host`` has no port, and ``$proxy_host`` is the app's own."""
    port = free_port()
    url = f"{scheme}://127.0.0.1:{port}{prefix}"
    certificate = "req -x509 -newkey rsa:2048 -nodes -subj /CN=127.0.0.1"
    files = "-keyout key.pem -out certificate.pem"
    subprocess.run(["openssl", *certificate.split(), *files.split()], cwd=folder, check=True)
    with Server(folder / "home", *flags, env={"GEOMODELS_URL": url}) as server:
        ssl, stripped = "ssl" if scheme == "https" else "", "/" if strips else ""
        settings = NGINX.format(
            port=port, app_port=server.port, ssl=ssl, prefix=prefix, stripped=stripped, host=host
        )
        (folder / "nginx.conf").write_text(settings, encoding="utf-8")
        nginx = subprocess.Popen(["nginx", "-p", folder, "-c", "nginx.conf", "-e", "error.log"])
        try:
            while nginx.poll() is None:
                with contextlib.suppress(OSError), socket.create_connection(("127.0.0.1", port)):
                    break
                time.sleep(0.05)
            yield url
        finally:
            nginx.terminate()
            nginx.wait()
    assert "Traceback" not in server.log.read_text(encoding="utf-8")


def upload_lab(page):
    visit(page, "Data")
    page.locator("input[type=file]").first.set_input_files(TABLE)
    expect(page.get_by_role("combobox", name="Dataset")).to_have_value(re.compile("lab"))


def private_link(page):
    page.get_by_role("button", name="Your private link").click()
    return page.get_by_test_id("stPopoverBody").locator("code").inner_text()


@pytest.mark.parametrize(
    "proxy",
    [
        {"scheme": "https", "prefix": "/teaching/lab", "strips": True},
        {"scheme": "http", "prefix": "/lab", "strips": False},
        {"scheme": "http", "prefix": "", "host": "$proxy_host"},
    ],
    ids=["https, stripped", "not stripped", "a port and no Host header"],
)
def test_deep_link_charts_live_curves_upload_and_download(tmp_path, new_page, proxy):
    with behind_nginx(tmp_path, **proxy) as url:
        page = new_page(f"{url}/curves", ignore_https_errors=True)
        expect(page.get_by_role("figure", name="against Limestone")).to_contain_text("NaOH")
        visit(page, "Predict")
        assert strength(page) > 0
        assert page.url.startswith(f"{url}/")
        with page.expect_response(f"{url}/live/curves") as live:
            drag(page, "NaOH molarity", 0.1)
        page.mouse.up()
        assert live.value.status == 200
        upload_lab(page)
        assert download(page.main_frame, "Blank template").startswith(f"{url}/media/")
        page.reload()
        expect(page.get_by_role("combobox", name="Dataset")).to_have_value(re.compile("lab"))
        assert page.request.get(f"{url}/_stcore/health").status == 200
        for cookie in page.context.cookies():
            assert cookie["path"] == f"{proxy['prefix']}/"
            assert cookie["secure"] == (proxy["scheme"] == "https")
    log = (tmp_path / "access.log").read_text(encoding="utf-8")
    assert not re.findall(r'.*" (?:40\d|418|5\d\d) .*', log)


def test_a_class_joins_over_https_and_a_student_gets_back_to_their_work(tmp_path, new_page):
    with behind_nginx(tmp_path, "--classroom") as url:
        tokens = Tokens.load(tmp_path / "home")
        lecturer = new_page(f"{url}/classroom?token={tokens.lecturer}", ignore_https_errors=True)
        join = lecturer.locator("code").first.inner_text()
        assert join == f"{url}/?token={tokens.student}"
        ann = new_page(join, ignore_https_errors=True)
        upload_lab(ann)
        link = private_link(ann)
        key = re.fullmatch(rf"{url}/return#(\w+)", link)[1]

        phone = new_page(link, ignore_https_errors=True)
        expect(phone.get_by_role("alert")).to_contain_text("join link")
        assert phone.url == f"{url}/return"
        phone.goto(join)
        expect(phone.get_by_text("had no saved work here")).to_be_visible()
        phone.get_by_role("link", name="Open work from a private link").last.click()
        phone.get_by_label("Paste your private link").fill(f"http://192.0.2.7:8501/return#{key}")
        phone.get_by_role("button", name="Find my work").click()
        expect(phone.get_by_text("This link leads to")).to_contain_text("1 dataset (lab")
        assert key not in str(phone.context.cookies())
        phone.get_by_role("button", name="Open this work").click()
        expect(phone.get_by_role("combobox", name="Dataset")).to_have_value(re.compile("lab"))
        settle(phone)
        assert key not in phone.url

        assert private_link(phone) == link
        phone.get_by_role("link", name="Replace this link").click()
        phone.get_by_role("button", name="Replace my link").click()
        expect(phone.get_by_text("The old link no longer works")).to_be_visible()
        phone.get_by_role("link", name="Go to the dashboard").click()
        expect(phone.get_by_role("combobox", name="Dataset")).to_have_value(re.compile("lab"))
        ann.reload()
        expect(ann.get_by_text("had no saved work here")).to_be_visible()
        phone.goto(link)
        expect(phone.get_by_role("alert")).to_contain_text("have been replaced")
    for log in (tmp_path / "access.log", tmp_path / "home" / "server.log"):
        assert key not in log.read_text(encoding="utf-8")
