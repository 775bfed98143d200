"""The manual's own nginx configuration, with HTTPS and a path prefix, in a real browser."""

import json
import re
import socket
import subprocess
from contextlib import contextmanager
from pathlib import Path

import pytest
from playwright.sync_api import expect

from app.accounts.people import find_user, password_link
from tests.support.installation import PASSWORD
from tests.support.postgres import needs_postgres
from tests.support.server import Server, free_port
from tests.support.themes import theme_text
from tests.support.waiting import eventually

MANUAL = (Path(__file__).parents[2] / "docs" / "operating.md").read_text()
UPLOAD_LIMIT_MB = 100
CERTIFY = "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=localhost -out cert -keyout key"

pytestmark = [needs_postgres, pytest.mark.nginx]  # one script brings both


def configuration(folder, port, behind):
    site = re.search(r"```nginx\n(.*?)```", MANUAL, re.DOTALL)[1]
    for theirs, ours in {
        "listen 443": f"listen 127.0.0.1:{port}",
        "http://127.0.0.1:8000": behind,
        "/etc/ssl/library.pem": "cert",
        "/etc/ssl/library.key": "key",
        "/var/log/nginx": str(folder),
    }.items():
        assert theirs in site
        site = site.replace(theirs, ours)
    kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    temporary = "".join(f"{kind}_temp_path {kind};" for kind in kinds)
    alone = "daemon off; master_process off; pid pid; error_log stderr; events {}"
    return f"{alone} http {{ access_log off; {temporary} {site} }}"


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@contextmanager
def nginx(folder, port, behind):
    subprocess.run(CERTIFY.split(), cwd=folder, check=True, capture_output=True)
    (folder / "nginx.conf").write_text(configuration(folder, port, behind))
    with subprocess.Popen(["nginx", "-p", folder, "-c", "nginx.conf", "-e", "stderr"]) as process:
        try:
            eventually(lambda: process.poll() is not None or is_listening(port))
            yield
        finally:
            process.kill()


@pytest.fixture
def server(installation, configure, tmp_path):
    """Its `url` is the public one."""
    port = free_port()
    public = f"https://localhost:{port}/aboutness"
    configure(url=public, access_log=True, upload_limit_mb=UPLOAD_LIMIT_MB)
    with Server(tmp_path / "server.log") as running, nginx(tmp_path, port, running.url):
        running.url = public
        yield running


def upload(page, server, file):
    page.goto(f"{server.url}/c/default/sites/import")
    page.get_by_label("Files", exact=True).set_input_files(file)
    page.get_by_role("button", name="Import", exact=True).click()


def write_large_file(path, megabytes):
    """Two pages, with most of the bytes between them."""
    first, last = (json.dumps({"site": s, "text": theme_text("bees", s)}) for s in ("A", "Z"))
    path.write_text("\n".join([first, *[" " * 2**20] * megabytes, last]))
    return path


def test_a_librarian_works_behind_nginx(db, server, new_page, ours, cli, tmp_path):
    invitation = password_link(db, find_user(db, "keeper"))
    db.commit()
    page, answers = new_page(ignore_https_errors=True), []
    page.on("response", lambda answer: answers.append((answer.url, answer.status)))

    page.goto(server.url + invitation)
    page.locator("[type=password]").fill(PASSWORD)
    page.keyboard.press("Enter")
    page.wait_for_url(lambda url: "/join/" not in url)
    [cookie] = [each for each in page.context.cookies() if "sign_in" in each["name"]]
    assert (cookie["secure"], cookie["path"].rstrip("/")) == (True, "/aboutness")

    upload(page, server, write_large_file(tmp_path / "large.jsonl", UPLOAD_LIMIT_MB - 20))
    eventually(lambda: {"A", "Z"} <= {s["site"] for s in cli("sites", "list", "--json").json})

    page.goto(f"{server.url}/c/default/runs/new?advanced=true")
    page.locator("[name=iterations]").first.fill("100000")
    page.keyboard.press("Enter")
    bar = page.get_by_role("progressbar", name="Progress")
    expect(bar).to_have_attribute("value", re.compile(r"[1-9]"))
    expect(bar).not_to_have_attribute("value", bar.get_attribute("value"))
    page.get_by_role("button", name="Cancel").click()
    expect(bar).to_be_hidden()

    for path in (f"/c/default/runs/{ours['run_id']}/topics/1", f"/take/{ours['secret']}"):
        page.goto(server.url + path, wait_until="networkidle")
    assert [each for each in answers if not each[0].startswith(server.url) or each[1] >= 400] == []

    upload(page, server, write_large_file(tmp_path / "large.jsonl", UPLOAD_LIMIT_MB + 20))
    expect(page.get_by_role("alert")).to_contain_text(f"limit of {UPLOAD_LIMIT_MB} MB")

    for log in (tmp_path / "aboutness.log", server.log):
        assert "/take/-" in (lines := log.read_text())
        assert ours["secret"] not in lines
        assert invitation not in lines
