import gzip
import io
import json
import re
from functools import partial
from html import unescape
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread
from zipfile import ZipFile

import pytest
from playwright.sync_api import expect

from app.publishing.choices import choose, withhold
from app.runs.finished import open_run
from app.runs.models import EditKind, TopicEdit
from app.runs.store import current_run
from app.sites.merging import absorb
from app.sites.models import Inclusion
from tests.support.browser import assert_accessible
from tests.support.showing import CATALOGUER, MARKUP
from tests.support.themes import topic_about

API = "/api/collections/default"


@pytest.fixture
def publish(archive, cli, tmp_path):
    def run(*options):
        archive.db.commit()
        run.outcome = cli("publish", tmp_path / "public", "--json", *options).json
        return tmp_path / "public"

    return run


def everything_in(folder):
    """With the search index, which is compressed, and without Pagefind's own programs."""
    files = (one for one in folder.rglob("*") if one.suffix not in ("", ".js", ".pagefind"))
    contents = (file.read_bytes() for file in files)
    plain = (gzip.decompress(one) if one[:2] == b"\x1f\x8b" else one for one in contents)
    return b" ".join(plain).decode(errors="replace").lower()


def say(archive, word, kind, text):
    run = current_run(archive.db, archive.collection)
    topic = topic_about(open_run(run), word)
    where = {"line_id": run.line_id, "run_id": run.id, "topic": topic}
    archive.db.add(TopicEdit(**where, kind=kind, text=text, author=CATALOGUER))
    return f"topics/{topic}.html"


def test_nothing_private_is_in_any_file_and_text_only_when_chosen(archive, user, publish):
    private = [CATALOGUER, user.name, "zeppelin", "volcano", "xylophone", "marzipan", "animals"]
    everything = everything_in(publish())
    assert publish.outcome | {"folder": ""} == {"folder": "", "sites": 25, "headings": 3}
    assert [word for word in [*private, "quokka"] if word in everything] == []
    for suggested in ("railways", "astronomy"):
        assert f"example.org/subjects/{suggested}" not in everything
    folder = publish("--text", "full")
    assert "quokka" in everything_in(folder / "pagefind")  # so the index can be read
    assert [word for word in private if word in everything_in(folder)] == []
    opening = everything_in(publish("--text", "opening"))
    assert "which should be with" in opening
    assert "quokka" not in opening


def test_what_she_takes_off_leaves_an_earlier_publication(archive, publish):
    folder = publish()
    (folder / "CNAME").write_text("hers")
    junk = say(archive, "train", EditKind.VERDICT, "junk")
    assert (folder / junk).exists()
    for key in ("astronomy-1", "astronomy-2", "astronomy-3", "weaving-1"):
        withhold(archive.db, archive.site(key), True)
    absorb(archive.db, archive.collection, archive.site("weaving-2"), archive.site("weaving-1"))
    archive.site("bees-2").verdict = Inclusion.BY_CHOICE
    choose(archive.db, archive.collection, {"unchecked": False})
    everything = everything_in(publish())
    gone = ["astronomy-1", "weaving-2", "hives &", "telescope", "locomotive", "subjects/baking"]
    assert [word for word in gone if word in everything] == []
    assert "astronomy-4" in everything
    assert (folder / "CNAME").read_text() == "hers"


def test_she_may_show_only_what_is_catalogued_and_reviewed(archive, publish):
    named = say(archive, "honey", EditKind.NAME, "Beekeeping")
    folder = publish("--sites", "catalogued", "--topics", "reviewed")
    assert publish.outcome["sites"] == 3
    assert {f"topics/{one.name}" for one in folder.glob("topics/*")} == {named, "topics/index.html"}
    assert "unchecked" in (folder / f"sites/{archive.site('baking-1').id}.html").read_text()


def test_a_sites_page_and_the_index_say_what_she_accepted_and_no_link_is_broken(archive, publish):
    archive.site("bees-1").lapsed = "2020"
    folder = publish()
    pages = {file: file.read_text() for file in folder.rglob("*.html")}
    for file, page in pages.items():
        assert "<img" not in page
        for address in re.findall(r'(?:href|src|action)="(?!https?:|data:|#)([^"?]*)', page):
            assert (file.parent / unescape(address)).is_file(), (file, address)
    first, second = (pages[folder / f"sites/{archive.site(f'bees-{n}').id}.html"] for n in (1, 2))
    data = [json.loads(re.search(r'ld\+json">(.*?)</script>', one)[1]) for one in (first, second)]
    assert [one["name"] for one in data[0]["about"]] == ["Bees--Michigan--Detroit", "Insects"]
    assert data[0]["archivedAt"] == "https://wayback.example.org/web/*/http://bees-1.example.org/"
    assert data[1]["name"] == f"Hives {MARKUP}"
    assert data[1]["about"][0]["sameAs"] == "http://example.org/subjects/bees"
    assert ["Try the live site" in one for one in (first, second)] == [False, True]
    index = " ".join(re.sub("<[^>]+>", " ", pages[folder / "subjects/index.html"]).split())
    assert (
        "B Bees 2 see also Insects Bread 1 H Honeybees see Bees I Insects 1 see also Bees" in index
    )


def test_a_folder_of_other_files_is_left_alone_and_a_zip_needs_none(archive, cli, tmp_path):
    (hers := tmp_path / "hers/sites/letter.txt").parent.mkdir(parents=True)
    hers.write_text("dear")
    assert "holds other files" in cli("publish", tmp_path / "hers").err
    assert "cannot be written" in cli("publish", hers).err
    assert hers.read_text() == "dear"
    assert cli("publish", tmp_path / "site.zip").status == 0
    assert {"index.html", "pagefind/pagefind.js"} < set(ZipFile(tmp_path / "site.zip").namelist())


def test_there_is_nothing_to_publish_from_an_empty_collection(collection, cli, client, tmp_path):
    assert "no sites to publish" in cli("publish", tmp_path / "public").err
    assert "Import sites" in client.get("/c/default/publish").text
    assert client.get("/c/default/publish/zip").status_code == 404


def test_the_download_is_the_preview_until_a_site_is_taken_off(
    archive, api, client, stranger, work
):
    assert api.post(f"{API}/publication", json={"text": "most"}).json()["field"] == "text"
    assert api.post(f"{API}/publication", json={"title": "Societies"}).status_code == 202
    work()
    home = "/c/default/publish/preview/index.html"
    packed = ZipFile(io.BytesIO(api.get(f"{API}/publication/zip").content))
    assert client.get(home).content == packed.read("index.html")
    assert "default-src 'self'" in client.get(home).headers["Content-Security-Policy"]
    assert "Societies" not in stranger.get(home).text
    assert client.get("/c/default/publish/preview/..%2F..%2Faboutness.db").status_code == 404

    archive.decide("railways-1", "Railways")
    made = api.get(f"{API}/publication").json()["made"]
    assert made == {"sites": 25, "headings": 3, "is_as_chosen": True, "is_current": False}
    site_id = archive.site("bees-1").id
    client.post(f"/c/default/publish/sites/{site_id}", data={"withheld": True})
    assert api.get(f"{API}/publication").json()["withheld"] == [site_id]
    assert api.get(f"{API}/publication/zip").status_code == 409
    api.put(f"{API}/publication/sites/{site_id}", json={"withheld": False})
    assert client.get("/c/default/publish/zip").status_code == 200


def test_a_second_tab_does_not_put_back_the_text_that_she_took_out(archive, client, api):
    form = {"title": "", "text": "full", "unchecked": "true"}
    client.post("/c/default/publish", data=form)
    shown = {f"shown_{name}": value for name, value in form.items()}
    client.post("/c/default/publish", data=shown | {"text": "none"})
    client.post("/c/default/publish", data=shown | form | {"title": "Ours"})
    chosen = api.get(f"{API}/publication").json()["choices"]
    assert (chosen["title"], chosen["text"], chosen["unchecked"]) == ("Ours", "none", False)


@pytest.fixture
def static_server(tmp_path):
    files = partial(SimpleHTTPRequestHandler, directory=tmp_path)
    with ThreadingHTTPServer(("127.0.0.1", 0), files) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def test_a_researcher_on_a_phone_under_a_prefix(archive, publish, static_server, browser):
    publish()
    home, asked, faults = f"{static_server}/public/", [], []
    with browser.new_context(viewport={"width": 375, "height": 700}) as context:
        page = context.new_page()
        context.on("request", lambda request: asked.append(request.url))
        page.on("pageerror", faults.append)
        page.on("dialog", faults.append)

        def look():
            assert_accessible(page)
            assert page.evaluate("document.documentElement.scrollWidth") <= 375

        for path in ("", "subjects/", f"subjects/{archive.heading('Bees').id}.html", "topics/"):
            page.goto(home + path)
            look()
        page.goto(home + "search.html?q=养蜂")
        results = page.locator("#results h2")
        expect(results).to_have_text(["北京养蜂协会"])
        page.get_by_role("searchbox").fill("honeybees")
        page.keyboard.press("Enter")
        expect(results).to_have_count(2)
        expect(results.filter(has_text="Hives")).to_have_text(f"Hives {MARKUP}")
        assert page.locator("img").count() == 0
        page.get_by_text("Narrow the results").click()
        page.get_by_role("checkbox", name="Detroit (Mich.)").check()
        expect(results).to_have_text(["Society bees-1"])
        look()
        page.go_back()
        page.get_by_role("link", name="Hives").click()
        expect(page.get_by_role("link", name="See the archived copy")).to_be_visible()
        look()
    assert [url for url in asked if not url.startswith(home)] == faults == []
