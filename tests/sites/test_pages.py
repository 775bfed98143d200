import re

from playwright.sync_api import expect

from app.sites.importing import add_entries
from app.sites.reading.entries import Capture, Origin
from tests.sites.support import (
    FRENCH,
    THEMES,
    add_site,
    dripping,
    endless,
    html,
    json_lines,
    prose,
    redirect_to,
    sites_by_key,
    small_site,
    texts,
    zipped,
)
from tests.support.browser import assert_accessible

SITES = "/c/default/sites"


def test_an_upload_ends_in_a_report_that_is_kept(client, collection, work):
    files = {"files": ("pages.zip", zipped({"a/1.txt": prose(1), "a/2.pdf": "%PDF-broken"}))}
    report = client.post(f"{SITES}/import", files=files).url.path
    work()
    assert "pages.zip/a/2.pdf" in client.get(report).text
    assert report in client.get(f"{SITES}/import").text


def test_what_a_page_holds_stays_text(client, db, collection):
    attack = "<script>alert(1)</script>"
    page = Capture(Origin(""), f"{prose(1)} {attack}", "=s", attack, "javascript:alert(1)", attack)
    add_entries(db, collection, [page])
    for address in (SITES, f"{SITES}/1", f"{SITES}/1/pages/1", f"{SITES}/merge?site=1"):
        shown = client.get(address).text
        assert "&lt;script&gt;" in shown
        assert attack not in shown
        assert 'href="javascript' not in shown
    assert "'=s," in client.get(f"{SITES}.csv").text
    assert client.get(f"{SITES}.csv", params={"q": "a " * 1100}).status_code == 400


def test_the_list_searches_and_filters(client, db, collection):
    add_site(db, collection, "a", [prose(1)], "Prison watch")
    add_site(db, collection, "b", [FRENCH], "Prisons de France")

    def titles(query):
        return re.findall(r'aria-label="Tick (Pris[^"]+)', client.get(f"{SITES}?{query}").text)

    assert titles("sort=-title") == ["Prisons de France", "Prison watch"]
    assert titles("q=WATCH+prison") == titles("show=included") == ["Prison watch"]
    assert titles("show=language") == titles("show=in-fr") == ["Prisons de France"]
    assert titles("show=left-out") == []


def test_mistakes_get_their_sentence(client, db, collection):
    add_site(db, collection, "a", [prose(1)])
    mistakes = [
        ("/choose", {"choice": "include"}, "Tick at least one"),
        ("/merge", {"site": 1, "keep": 1}, "at least two"),
        ("/1", {"title": " "}, "Give a title"),
        ("/1/pages/9", {"choice": "include"}, "has no page 9"),
        ("/crawl", {}, "no seeds to crawl"),
        ("/crawl", {"pages": 0}, "must be from 1 to 2,000"),
    ]
    for path, form, sentence in mistakes:
        assert sentence in client.post(SITES + path, data=form).text


def test_from_a_seed_list_through_a_crawl_to_topics(serve, cli, page, db, collection, tmp_path):
    good = [serve(small_site(f"{t}{n}", t)) for t in THEMES for n in range(2)]
    failing = {
        "seconds allowed a page": serve({"/": dripping}),
        "redirects in a loop": serve({"/": redirect_to("/on"), "/on": redirect_to("/")}),
        "larger than the 5 MB": serve({"/": endless}),
        "Other language": serve({"/": html(FRENCH, "Observatoire")}),
    }
    (tmp_path / "seeds.txt").write_text("\n".join(s.url for s in [*good, *failing.values()]))
    headings = ({"label": name, "notes": [words]} for name, words in THEMES.items())
    assert cli("headings", "import", json_lines(tmp_path / "h.jsonl", *headings)).status == 0

    page.goto(SITES)
    page.get_by_role("link", name="Import sites").click()
    assert_accessible(page)
    page.get_by_label("Files").set_input_files(tmp_path / "seeds.txt")
    page.get_by_role("button", name="Import", exact=True).click()
    page.get_by_role("link", name="See the result").click()
    page.get_by_role("link", name="crawl the live sites").click()
    page.get_by_text("Limits of size and time").click()
    page.get_by_label("Seconds for a page").fill("4")
    assert_accessible(page)
    page.get_by_role("button", name="Start the crawl").click()
    page.get_by_role("link", name="See the result").click()

    expect(page.locator("#funnel")).to_contain_text("3 with no pages")
    for reason, site in failing.items():
        expect(page.get_by_role("row").filter(has_text=site.url)).to_contain_text(reason)
    assert_accessible(page)

    page.get_by_role("link", name="Prisons0").click()
    expect(page.get_by_role("region", name="Text of page 1")).to_have_text(prose("prisons0", 8))
    page.get_by_role("button", name="Leave out: Prisons0").click()
    expect(page.locator("#standing")).to_contain_text("on 3 pages")
    assert_accessible(page)

    page.get_by_text("Rename, merge or delete").click()
    page.get_by_role("link", name="Merge with another site").click()
    page.get_by_role("link", name="Prisons1").click()
    assert_accessible(page)
    page.get_by_role("button", name="Merge 2 sites").click()
    page.get_by_role("dialog").get_by_role("button", name="Merge 2 sites").click()
    expect(page.locator("#standing")).to_contain_text("on 7 pages")
    assert len(sites_by_key(db, collection)) == 9
    assert len(texts(db, collection, good[1].url)) == 7

    page.get_by_role("navigation", name="Collection").get_by_role("link", name="Topics").click()
    page.get_by_role("button", name="Find the topics").click()
    page.locator(".topic-card", has_text="asylum").first.get_by_role("link").first.click()
    expect(page.locator("#picture svg").get_by_text("asylum", exact=True)).to_be_visible()
    expect(page.get_by_role("link", name="Refugees0").first).to_be_visible()
