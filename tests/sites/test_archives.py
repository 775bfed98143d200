import csv
import gzip

import pytest
from sqlalchemy import select

from app.sites.addresses import plain_host
from app.sites.models import Page
from app.sites.reading import extraction
from app.sites.reading.entries import Capture
from app.sites.reading.warc import read_warc
from app.sites.timeline import captures_of
from tests.sites.support import Warc, html, prose, sites_by_key, texts

A, B, C = prose("a"), prose("b"), prose("c")

# Where we differ from expected.tsv. It counts no plain text, and it does count an HTML page that
# only forwards the browser, which we report as a redirect.
PLAIN_TEXT = {"http-return-codes": 1, "heritrix-2008": 1}
FORWARDING_HOSTS = {"heritrix-2008": {"hideout.com.br"}}
# The forwarding page; a revisit of a redirect; a 3xx with no Location, reported by its status.
MORE_REDIRECTS = {"heritrix-2008": 1, "govuk-revisits": 1, "http-return-codes": -1}
SAMPLES = [
    *["heritrix-2008.arc.gz", "heritrix-2008.warc.gz", "pdfs.warc.gz", "office-docs.warc.gz"],
    *["etig-2014_08_13.warc.gz", "govuk-original.warc.gz", "govuk-revisits.warc.gz"],
    *[f"transfer_compression_{name}.warc.gz" for name in ("brotli", "gzip", "none")],
    *["iana.warc.gz", "example-iana.org-chunked.warc", "valid_example_1.wacz"],
    *["browsertrix-multi.wacz", "solidaritenum-french.warc.gz", "http-return-codes.warc.gz"],
    "qsl.net-encoding-alias.warc.gz",
]


@pytest.fixture
def samples(shared):
    return shared / "samples/webarchives"


def counted(report, reason):
    return sum(skip["count"] for skip in report.skipped if reason in skip["reason"])


@pytest.mark.parametrize("name", SAMPLES)
def test_samples_agree_with_what_is_expected(db, collection, load, samples, name):
    with (samples / "expected.tsv").open() as table:
        [expected] = [row for row in csv.DictReader(table, delimiter="\t") if row["file"] == name]
    report = load(samples / name)
    stem = name.partition(".")[0]
    forwarding = FORWARDING_HOSTS.get(stem, set())
    pages = int(expected["html_200_responses"]) + int(expected["pdf_200"]) - len(forwarding)
    captures = sum(len(captures_of(db, site)) for site in sites_by_key(db, collection).values())
    assert captures == pages + PLAIN_TEXT.get(stem, 0)
    assert counted(report, "Redirects") == int(expected["redirects"]) + MORE_REDIRECTS.get(stem, 0)
    hosts = {plain_host(site.url) for site in sites_by_key(db, collection).values()} | forwarding
    assert len(hosts) == int(expected["their_hosts"])
    assert hosts >= {host.removeprefix("www.") for host in expected["top_hosts"].split(",") if host}


@pytest.mark.parametrize(
    ("name", "site", "passage"),
    [
        (
            "transfer_compression_brotli.warc.gz",
            "tokemon.sb.statsbiblioteket.dk",
            "Extremely simple",
        ),
        ("example-iana.org-chunked.warc", "www.iana.org", "global coordination of the DNS Root"),
        ("valid_example_1.wacz", "www.example.com", "illustrative examples in documents"),
        ("pdfs.warc.gz", "yorkspace.library.yorku.ca", "attempts to answer a straightforward"),
        ("solidaritenum-french.warc.gz", "www.solidarite-numerique.fr", "déposés par le site"),
    ],
)
def test_samples_give_their_text(db, collection, load, samples, name, site, passage):
    load(samples / name)
    assert passage in "\n".join(texts(db, collection, site))


def test_revisits_wait_for_the_file_with_their_bodies(load, samples):
    alone = load(samples / "govuk-revisits.warc.gz")
    assert sum("another archive file" in skip["reason"] for skip in alone.skipped) == 26
    assert load(samples / "govuk-original.warc.gz").added == 26
    again = load(samples / "govuk-revisits.warc.gz")
    assert not [skip for skip in again.skipped if "revisit" in skip["reason"]]


def test_a_revisit_is_one_more_date_of_a_text(db, collection, load, tmp_path):
    url = "http://a.example/"
    old = Warc(tmp_path / "old.warc").response(url, html(A), year=2010)
    original = old.last
    old.response(url, html(B), year=2011)
    new = Warc(tmp_path / "new.warc.gz").revisit(url, original, year=2012)
    load(new.path, old.path)
    assert (load(old.path).added, load(old.path).updated) == (0, 0)
    assert texts(db, collection, "a.example") == [A, B]
    captures = captures_of(db, sites_by_key(db, collection)["a.example"])
    assert [(one.date[:4], one.page_id) for one in captures] == [
        ("2010", 1),
        ("2011", 2),
        ("2012", 1),
    ]


@pytest.mark.parametrize("order", ["seeds first", "archive first", "together"])
def test_pages_go_to_the_seed_with_their_longest_prefix(db, collection, load, tmp_path, order):
    seeds = tmp_path / "seeds.txt"
    seeds.write_text("http://blogs.example/ann/\nhttp://blogs.example/ann/cats\nhttp://b.example")
    archive = (
        Warc(tmp_path / "crawl.warc.gz")
        .response("https://www.blogs.example/ann/post", html(A))
        .response("http://blogs.example/ann/cats/tom", html(B))
        .response("http://blogs.example/annex", html(C))
        .response("http://b.example/", html(prose("home")))
    ).path
    imports = {"seeds first": [[seeds], [archive]], "archive first": [[archive], [seeds]]}
    for paths in imports.get(order, [[archive, seeds]]):
        load(*paths)
    assert texts(db, collection, "http://blogs.example/ann/") == [A]
    assert texts(db, collection, "http://blogs.example/ann/cats") == [B]
    verdicts = sorted(site.verdict for site in sites_by_key(db, collection).values())
    assert verdicts == ["included", "included", "included", "third-party"]
    assert load(archive).added == 0


def test_a_seed_extends_to_where_it_redirects(db, collection, load, tmp_path):
    (tmp_path / "seeds.txt").write_text("http://old.example/")
    archive = (
        Warc(tmp_path / "crawl.warc")
        .response("http://new.example/en/story", html(A))
        .response("http://old.example/", status="301 Moved", Location="https://old.example/")
        .response("https://old.example/", status="301 Moved", Location="//new.example/")
        .response("http://new.example/", status="302 Found", Location="/en/")
    )
    load(tmp_path / "seeds.txt", archive.path)
    assert list(sites_by_key(db, collection)) == ["http://old.example/"]
    assert texts(db, collection, "http://old.example/") == [A]


@pytest.mark.parametrize("name", ["cut.warc", "cut.warc.gz"])
def test_an_archive_cut_anywhere_keeps_its_whole_records(tmp_path, name):
    archive = Warc(tmp_path / name).response("http://a.example/1", html(A))
    first = archive.path.stat().st_size
    whole = archive.response("http://a.example/2", html(B)).path.read_bytes()
    for size in range(first + 1, len(whole) - 20, 7):
        archive.path.write_bytes(whole[:size])
        with (gzip.open if name.endswith(".gz") else open)(archive.path, "rb") as stream:
            kept, cut = read_warc(stream, name)
        assert (kept.text, str(cut.origin)) == (A, f"{name}, record 2")


def test_the_cut_of_a_real_archive_is_reported(db, load, samples, tmp_path):
    path = tmp_path / "cut.warc.gz"
    path.write_bytes((samples / "govuk-original.warc.gz").read_bytes()[:600_000])
    report = load(path)
    assert 0 < report.added == len(db.scalars(select(Page)).all()) < 32
    assert sum("cut short" in skip["reason"] for skip in report.skipped) == 1


def test_an_archive_gzipped_whole_is_read(db, collection, load, tmp_path):
    plain = Warc(tmp_path / "a.warc").response("http://a.example/", html(A))
    plain.response("http://a.example/b", B, Content_Type="text/plain")
    (tmp_path / "a.warc.gz").write_bytes(gzip.compress(plain.path.read_bytes()))
    load(tmp_path / "a.warc.gz")
    assert texts(db, collection, "a.example") == [A, B]


def test_several_processes_give_what_one_does(samples, monkeypatch):
    def read():
        with gzip.open(samples / "govuk-original.warc.gz") as stream:
            return list(read_warc(stream, "sample"))

    alone = read()
    monkeypatch.setattr(extraction, "_BATCHES_ALONE", 0)
    monkeypatch.setattr(extraction, "_BATCH_ENTRIES", 5)
    assert read() == alone
    assert sum(isinstance(entry, Capture) for entry in alone) == 32
