"""Pages that an archive holds in some other way than as a plain response."""

import gzip
import json

import pytest
from sqlalchemy import select
from urllib3.response import zstd

from app.files.sources import Source
from app.sites.models import Page
from app.sites.reading.entries import Capture, Skip
from app.sites.reading.files import read_file
from app.sites.texts import text_of
from tests.sites.support import html, prose, sites_by_key, texts, zipped

URL, TEXT = "http://a.example/", prose(1)
PAGE = html(TEXT).encode()
HTML = b"HTTP/1.1 200 OK\r\nContent-Type: text/html\r\n"
SHELL = HTML + b"\r\n<title>App</title><body><noscript>Enable JavaScript.</noscript><div id=app>"


def record(block, url=URL, kind="response", content_type="application/http", year=2020, more=""):
    head = (
        f"WARC/1.1\r\nWARC-Type: {kind}\r\nWARC-Target-URI: {url}\r\n{more}"
        f"WARC-Date: {year}-01-01T00:00:00.5Z\r\nContent-Type: {content_type}\r\n"
        f"Content-Length: {len(block)}\r\n\r\n"
    )
    return head.encode() + block + b"\r\n\r\n"


def shown(text, url=URL, name="text", year=2020):
    return record(text.encode(), f"urn:{name}:{url}", "resource", "text/plain", year)


def entries(tmp_path, *records):
    (tmp_path / "a.warc").write_bytes(b"".join(records))
    return list(read_file(Source.at(tmp_path / "a.warc")))


def wacz(tmp_path, warcs, *pages):
    lines = "\n".join(map(json.dumps, [{"format": "json-pages-1.0"}, *pages]))
    members = {f"archive/{number}.warc": warc for number, warc in enumerate(warcs)}
    path = tmp_path / "a.wacz"
    path.write_bytes(zipped(members | {"datapackage.json": "{}", "pages/pages.jsonl": lines}))
    return path


STORED = {
    "zstd": record(HTML + b"Content-Encoding: zstd\r\n\r\n" + zstd.compress(PAGE)),
    "gzip, unannounced": record(HTML + b"\r\n" + gzip.compress(PAGE)),
    "100": record(b"HTTP/1.1 100 Continue\r\n\r\n" + HTML + b"\r\n" + PAGE),
    "103": record(b"HTTP/2 103\r\nlink: </a.css>\r\n\r\n" * 2 + HTML + b"\r\n" + PAGE),
    "two types": record(HTML.replace(b"text/html", b"x/y\r\ncontent-type: text/html\r\n") + PAGE),
    "no type": record(b"HTTP/1.0 200 OK\n\n" + PAGE),
    "odd type": record(HTML.replace(b"text/html", b"httpd/unix-directory") + b"\r\n" + PAGE),
    "no status line": record(PAGE),
    "empty first line": record(b"\r\n" + HTML + b"\r\n" + PAGE),
    "203": record(HTML.replace(b"200", b"203") + b"\r\n" + PAGE),
    "206": record(HTML.replace(b"200", b"206") + b"Content-Range: bytes 0-9/10\r\n\r\n" + PAGE),
    "resource": record(PAGE, kind="resource", content_type="text/html"),
    "resource with headers": record(HTML + b"\r\n" + PAGE, kind="resource"),
    "capitals": record(HTML + b"\r\n" + PAGE, "HTTP://A.EXAMPLE/", "Response"),
    "no scheme": record(HTML + b"\r\n" + PAGE, "a.example/"),
}


@pytest.mark.parametrize("how", STORED)
def test_a_page_is_read_however_it_was_stored(tmp_path, how):
    [page] = entries(tmp_path, STORED[how])
    assert (type(page), page.text, page.captured) == (Capture, TEXT, "20200101000000")


@pytest.mark.parametrize(
    ("stored", "reason"),
    [
        (record(PAGE, "file:///a.html", "resource", "text/html"), "no web address"),
        (record(PAGE, "ftp://a.example/a.html", "resource", "text/html"), "no web address"),
        (record(PAGE, kind="continuation"), "stored in parts"),
        (shown(TEXT, "about:blank"), "no web address"),
    ],
    ids=["file", "ftp", "continuation", "text"],
)
def test_a_page_that_cannot_be_used_has_a_line_of_its_own(tmp_path, stored, reason):
    [skip] = entries(tmp_path, stored, record(b"a.example. A", "dns:a.example"))
    assert (type(skip), skip.routine, reason in skip.reason) == (Skip, False, True)


@pytest.mark.parametrize("order", [1, -1])
def test_a_page_built_by_script_takes_the_browsers_text(db, collection, load, tmp_path, order):
    fuller = f"{TEXT}\n{prose(2)}"
    warcs = [record(SHELL), shown(TEXT) + shown(fuller, name="textFinal")][::order]
    report = load(wacz(tmp_path, warcs, {"url": URL, "title": "Prison Watch"}))
    assert (report.added, report.skipped) == (1, [])
    assert texts(db, collection, "a.example") == [fuller]
    assert sites_by_key(db, collection)["a.example"].title == "Prison Watch"


def test_the_list_of_pages_gives_each_of_one_shell_its_text(db, collection, load, tmp_path):
    digest = "WARC-Payload-Digest: sha1:SHELL\r\n"
    moved = b"HTTP/1.1 301 Moved\r\nLocation: /news\r\n\r\n"
    warc = record(SHELL, more=digest) + record(moved, f"{URL}old")
    warc += record(b"", f"{URL}news", "revisit", more=digest)
    pages = [
        {"url": URL + path, "ts": "2020-01-01T00:01:00Z", "title": "Us", "text": prose(path)}
        for path in ("", "old", "unstored")
    ]
    failed = {"url": f"{URL}gone", "status": 404, "text": prose("gone")}
    assert load(wacz(tmp_path, [warc], *pages, failed)).added == 3
    assert texts(db, collection, "a.example") == [page["text"] for page in pages]


def test_a_page_with_text_of_its_own_keeps_it_without_the_menus(db, collection, load, tmp_path):
    warc = record(HTML + b"\r\n" + PAGE) + shown("Donate\nAbout us\n" * 90 + TEXT)
    assert load(wacz(tmp_path, [warc])).added == 1
    assert texts(db, collection, "a.example") == [TEXT]


def test_each_years_capture_takes_that_years_text(db, collection, load, tmp_path):
    years = {2012: TEXT, 2020: prose(2)}
    load(wacz(tmp_path, [record(SHELL, year=y) + shown(t, year=y) for y, t in years.items()]))
    stored = db.execute(select(Page.captured, Page.found_digest)).all()
    assert {(int(date[:4]), text_of(db, collection, d)) for date, d in stored} == set(years.items())


def test_an_archived_seed_takes_the_title_of_where_it_redirects(db, collection, load, tmp_path):
    moved = record(b"HTTP/1.1 302 Found\r\nLocation: /en/\r\n\r\n")
    page = record(HTML + b"\r\n" + html(TEXT, "Prison Watch").encode(), f"{URL}en/")
    (tmp_path / "seeds.txt").write_text(URL)
    load(wacz(tmp_path, [moved + page]), tmp_path / "seeds.txt")
    assert sites_by_key(db, collection)[URL].title == "Prison Watch"
