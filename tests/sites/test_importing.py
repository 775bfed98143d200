import gzip
import json

import pytest

from app.errors import InputError
from app.files.sources import Source
from app.jobs.progress import CancelledError, Progress
from app.sites.importing import import_sites
from app.sites.reading.files import read_file
from app.sites.texts import modelled_pages, text_of
from tests.sites.support import Warc, html, json_lines, prose, sites_by_key, texts, zipped

A, B, C = prose("a"), prose("b"), prose("c")


def test_the_commands_keep_their_contract(cli, tmp_path):
    page = {"site": "s", "site_title": "S", "url": "http://a.example/", "title": "T", "text": A}
    path = json_lines(tmp_path / "pages.jsonl", page, {"site": "tiny", "text": "Hello"})
    report = cli("sites", "import", path, "--json").json
    assert (report["added"], report["updated"], report["skipped"]) == (2, 0, [])
    listed, tiny = cli("sites", "list", "--json").json
    assert listed == {
        "site": "s",
        "title": "S",
        "url": "http://a.example/",
        "pages": 1,
        "words": len(A.split()),
        "language": "en",
        "included": True,
        "reason": None,
        "description": "",
        "in_scope": True,
        "first_capture": None,
        "last_capture": None,
        "lapsed": None,
    }
    assert "too little text" in tiny["reason"]
    shown = [{"url": "http://a.example/", "title": "T", "text": A}]
    assert cli("sites", "text", "s", "--json").json == shown
    assert A in cli("sites", "text", "s").out
    missing = cli("sites", "text", "nobody")
    assert (missing.status, missing.err) == (1, "Error: “default” has no site “nobody”.\n")


def test_importing_twice_changes_nothing(collection, load, tmp_path):
    rows = [{"site": "s", "text": A}, *({"site": "s", "url": "/p", "text": t} for t in (B, B, C))]
    path = json_lines(tmp_path / "pages.jsonl", *rows)
    first, revision = load(path), collection.sites_revision
    second = load(path)
    assert (first.added, second.added, second.updated) == (3, 0, 0)
    assert [skip["item"] for skip in first.skipped] == ["pages.jsonl, line 2"]
    assert collection.sites_revision == revision > 0


def test_a_changed_page_is_updated_and_its_old_text_kept(db, collection, load, tmp_path):
    load(json_lines(tmp_path / "1.jsonl", {"site": "s", "url": "http://a.example/", "text": A}))
    [before], revision = modelled_pages(db, collection), collection.sites_revision
    again = {"site": "s", "url": "https://a.example", "text": B}
    report = load(json_lines(tmp_path / "2.jsonl", again))
    assert (report.added, report.updated, texts(db, collection, "s")) == (0, 1, [B])
    assert text_of(db, collection, before.digest) == A
    assert collection.sites_revision > revision


def test_bad_rows_are_reported_while_good_ones_load(db, collection, load, tmp_path):
    good = {"site": 7, "text": A + "\ud800\0"}
    bad = [{"site": "s"}, {"text": B}, {"site": "s", "text": [B]}, {"site": "x" * 600, "text": B}]
    path = json_lines(tmp_path / "pages.jsonl", good, *bad)
    path.write_text(path.read_text() + "{oops\n")
    report = load(path)
    assert [skip["item"] for skip in report.skipped] == [
        f"pages.jsonl, line {number}" for number in range(2, 7)
    ]
    assert texts(db, collection, "7") == [A]


def test_an_unreadable_file_changes_nothing(db, collection, load, tmp_path):
    lines = "".join(json.dumps({"site": "s", "text": prose(n, 60)}) + "\n" for n in range(1000))
    cut = tmp_path / "cut.jsonl.gz"
    cut.write_bytes(gzip.compress(lines.encode(), 1)[:-500])
    with pytest.raises(InputError, match=r"cut\.jsonl\.gz: .*cut short"):
        load(cut)
    report = load(cut, json_lines(tmp_path / "good.jsonl", {"site": "good", "text": A}))
    assert [skip["item"] for skip in report.skipped] == ["cut.jsonl.gz"]
    assert list(sites_by_key(db, collection)) == ["good"]


def test_a_cancelled_import_changes_nothing(db, collection, tmp_path):
    progress = Progress()
    progress.cancelled = True
    with pytest.raises(CancelledError):
        import_sites(
            db, collection, [json_lines(tmp_path / "p.jsonl", {"site": "s", "text": A})], progress
        )
    assert sites_by_key(db, collection) == {}


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("headings.jsonl", '{"label": "Torture"}', "nothing in it is a page or a seed"),
        ("empty.jsonl", "\n", "It is empty"),
        ("failed-export.txt", "", "it is empty"),
        ("array.json", '[{"site": "a", "text": "Words"}]', "Save it as JSON Lines"),
        ("subjects.csv", "heading,note\nTorture,none", "no columns “site” and “text”"),
        ("texts.csv", "text\nSome words", "needs a column “site” or “url”"),
        ("pages.csv", f"url,article\na.org/1,{A}{B}\na.org/2,{B}{C}", "“article” seems to hold"),
        ("pages.jsonl", json.dumps({"url": "a.org", "prose": A + B}), "“prose” seems to hold"),
        ("photo.jpg", "x", "not read from this kind of file"),
        ("crawl.warc", "not an archive", "not a WARC"),
        ("pages.zip", "not a zip", "damaged"),
    ],
)
def test_the_wrong_file_is_refused_by_name(load, tmp_path, name, content, cause):
    (tmp_path / name).write_text(content)
    with pytest.raises(InputError, match=f"{name}.*{cause}"):
        load(tmp_path / name)


def test_a_table_of_pages_as_a_spreadsheet_saves_it(db, collection, load, tmp_path):
    path = tmp_path / "Pages.CSV"
    path.write_bytes(f'Our pages\r\n\r\nSite;Text\r\ncafé;"{A}\r\n{B}"\r\n'.encode("cp1252"))
    load(path)
    assert texts(db, collection, "café") == [f"{A}\n{B}"]


def test_archs_page_csv(db, collection, load, tmp_path):
    long = prose("long", 2000)
    path = tmp_path / "web-pages.csv"
    path.write_text(
        "crawl_date, domain, url, mime_type_web_server, language, content\n"
        f"20210101,a.example,http://a.example/,text/html,en,{long}\n"
        f"20200101,a.example,http://a.example/,text/html,en,{B}\n"
    )
    load(path)
    assert texts(db, collection, "a.example") == [long, B]


@pytest.mark.parametrize(
    ("typed", "captured"),
    [
        ("20140813", "20140813"),
        ("20140813.0", "20140813"),
        ("2014-08-13T09:30:05Z", "20140813093005"),
        *[(typed, "20140813") for typed in ("13/08/2014", "8/13/14 9:30 AM", "2014/8/13", "41864")],
        *[(typed, "20140813") for typed in ("13-Aug-14", '"August 13, 2014"', "13.8.2014")],
        ("01.02.2014", "20140201"),
        ("2014", "2014"),
    ],
)
def test_a_crawl_date_is_read_however_it_is_spelt(typed, captured):
    [page] = read_file(Source.typed("a.csv", f"crawl_date,site,text\n{typed},a,Words"))
    assert page.captured == captured


@pytest.mark.parametrize(
    ("typed", "captured", "doubt"),
    [("01/02/2014", "2014", "either way round"), ("last spring", "", "could not be read")],
)
def test_a_doubtful_date_is_reported_and_its_page_kept(typed, captured, doubt):
    page, skip = read_file(Source.typed("a.csv", f"crawl_date,site,text\n{typed},a,Words"))
    assert (page.captured, doubt in skip.reason) == (captured, True)


FOLDER = {
    "alpha/index.html": html(A, "Alpha"),
    "alpha/news/story.txt": B,
    "alpha/logo.png": "png",
    "beta/page.htm.gz": gzip.compress(html(C).encode()),
    "loose.txt": prose("loose"),
    ".DS_Store": "clutter",
}


@pytest.mark.parametrize("form", ["folder", "zip", "zip of the folder"])
def test_each_subfolder_and_loose_file_is_a_site(db, collection, load, tmp_path, form):
    path = tmp_path / ("pages" if form == "folder" else "pages.zip")
    if form == "folder":
        for name, content in FOLDER.items():
            (path / name).parent.mkdir(parents=True, exist_ok=True)
            (path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    else:
        top = "" if form == "zip" else "my sites/"
        path.write_bytes(zipped({top + name: content for name, content in FOLDER.items()}))
    report = load(path)
    found = {key: texts(db, collection, key) for key in sites_by_key(db, collection)}
    assert found == {"alpha": [A, B], "beta": [C], "loose": [prose("loose")]}
    assert [".png" in skip["reason"] for skip in report.skipped] == [True]
    assert load(path).added == 0


@pytest.mark.parametrize(
    ("name", "content", "title"),
    [
        ("seeds.txt", "# ours\n\nhttp://a.example/\r\nb.example\n", "http://a.example/"),
        ("seeds.csv", "Seed URL,Title\nhttp://a.example/,Alpha\nb.example,\n", "Alpha"),
        ("seeds.csv", "Name,Website\nAlpha,http://a.example/\n,b.example\n", "Alpha"),
        ("seeds.csv", "Alpha;http://a.example/\n;b.example\n", "Alpha"),
        ("seeds.tsv", "http://a.example/\tAlpha\nb.example\n", "Alpha"),
        (
            "seeds.jsonl",
            '{"url": "http://a.example/", "title": "Alpha"}\n{"url": "b.example"}',
            "Alpha",
        ),
    ],
)
def test_seed_lists(db, collection, load, tmp_path, name, content, title):
    (tmp_path / name).write_text(content)
    report = load(tmp_path / name)
    sites = sites_by_key(db, collection)
    assert list(sites) == ["http://a.example/", "http://b.example"]
    assert (report.added, report.skipped, sites["http://a.example/"].title) == (2, [], title)
    again = load(tmp_path / name)
    assert (again.added, again.updated) == (0, 0)


def test_a_seeds_long_description_or_rights_are_no_pages_text(load, tmp_path):
    rows = f"url,abstract,rights\na.org,{A}{B},{C}{C}\nb.org,{B}{A},{C}{C}"
    (tmp_path / "seeds.csv").write_text(rows)
    report = load(tmp_path / "seeds.csv")
    assert report.added == 2
    assert "A table of pages needs a column “text”" in report.notes[1]


def test_items_that_are_skipped_together_are_counted_one_by_one(cli, client, tmp_path):
    archive = Warc(tmp_path / "a.warc")
    archive.response("http://a.example/", html(A))
    for number in range(3):
        archive.response(f"http://a.example/{number}.png", "x", Content_Type="image/png")
    assert "skipped 3." in cli("sites", "import", archive.path).out
    assert "3 × Not HTML" in client.get("/jobs/1").text


def test_seeds_as_they_are_pasted():
    pasted = "http://a.example/\tThe A Society\nBees\twww.b.example\nc.example, d.example;"
    assert [(seed.url, seed.title) for seed in read_file(Source.typed("a.txt", pasted))] == [
        ("http://a.example/", "The A Society"),
        ("http://www.b.example", "Bees"),
        ("http://c.example", ""),
        ("http://d.example", ""),
    ]
    [page] = read_file(Source.typed("a.txt", "Example.com opened a shop today."))
    assert page.text == "Example.com opened a shop today."


def test_one_mistyped_seed_does_not_make_the_list_a_page(load, tmp_path):
    (tmp_path / "seeds.txt").write_text("a.example\nhtp:/b.example\nc.example\n")
    report = load(tmp_path / "seeds.txt")
    assert (report.added, [skip["item"] for skip in report.skipped]) == (2, ["seeds.txt, line 2"])


def test_archive_its_seed_csv(db, collection, load, shared):
    assert load(shared / "samples/webarchives/archive-it-seed-metadata-uga.csv").added == 8
    sites = sites_by_key(db, collection)
    podcast = sites["https://openrecords.podbean.com/"]
    assert podcast.title == "Open Records with Deborah Gonzalez"
    assert podcast.description.startswith("Podcast series")
    assert sites["https://www.youtube.com/user/SenatorIsakson/videos"].description == ""


def test_marc_records_of_sites_are_kept_whole(db, collection, load, shared):
    from pymarc import parse_xml_to_array

    folder = shared / "samples/authorities/bib"
    assert (load(folder).added, load(folder).updated) == (3, 0)
    site = sites_by_key(db, collection)["http://www.518.org/123"]
    assert site.title == "5·18 Kinyŏm Chaedan = May 18 Memorial Foundation"
    assert site.description.startswith("The May 18 Memorial Foundation is")
    [original] = parse_xml_to_array(str(folder / "hrwa-7832247.marc.xml"))
    assert site.marc_record().as_marc() == original.as_marc()


@pytest.mark.parametrize("together", [True, False])
def test_a_second_loose_index_page_is_a_site_of_its_own(db, collection, load, tmp_path, together):
    paths = [tmp_path / folder / "index.html" for folder in "ab"]
    written = [prose(1), "Bees make honey from the nectar of flowers."]
    for path, text in zip(paths, written, strict=True):
        path.parent.mkdir()
        path.write_text(html(text, "Home"))
    for batch in [paths] if together else [paths[:1], paths[1:]]:
        load(*batch)
    paths[1].write_text(html(f"{written[1]} They sting.", "Home"))
    again = load(*reversed(paths))
    found = {key: texts(db, collection, key) for key in sites_by_key(db, collection)}
    assert found == {"index": written[:1], "index (2)": [f"{written[1]} They sting."]}
    assert (again.added, again.updated) == (0, 1)


def test_two_seeds_with_one_name_are_one_site_with_both_addresses(db, collection, load, tmp_path):
    (tmp_path / "a.csv").write_text("site,url\nAmnesty,a.example\nAmnesty,b.example")
    archive = Warc(tmp_path / "a.warc").response("http://a.example/", html(A))
    load(tmp_path / "a.csv", archive.response("http://b.example/", html(B)).path)
    assert list(sites_by_key(db, collection)) == ["Amnesty"]
    assert texts(db, collection, "Amnesty") == [A, B]
    again = load(tmp_path / "a.csv")
    assert (again.added, again.updated) == (0, 0)


def test_a_date_of_only_a_year_has_its_place_among_the_captures(cli, client, tmp_path):
    rows = f"site,url,crawl_date,text\na,a.org,2012,{A}\na,a.org,13/08/2014,{B}"
    (tmp_path / "a.csv").write_text(rows)
    cli("sites", "import", tmp_path / "a.csv")
    dates = [capture["date"] for capture in cli("sites", "captures", "a", "--json").json]
    assert dates == ["2012", "2014-08-13"]
    assert "2012" in client.get("/c/default/sites/1").text
