import pytest
from sqlalchemy import func, select

from app.errors import InputError
from app.sites import editing
from app.sites.importing import add_entries
from app.sites.models import Page, PageCapture, Text
from app.sites.reading.entries import Capture, Origin, Redirect, Seed
from app.sites.timeline import account, captures_of
from tests.sites.lives import FOUNDED, HOME, REWRITTEN, capture, lived
from tests.sites.support import Warc, add_site, html, prose, sites_by_key, texts


def rows(db, table):
    return db.scalar(select(func.count()).select_from(table))


def test_an_unchanged_page_is_stored_once_with_every_date(db, collection):
    for years in (range(2010, 2015), range(2005, 2012)):
        site = lived(db, collection, *(capture(f"{year}0101", FOUNDED) for year in years))
    assert (rows(db, Page), rows(db, Text), rows(db, PageCapture)) == (1, 1, 10)
    assert (site.first_capture, site.last_capture, site.capture_days) == (
        "20050101",
        "20140101",
        10,
    )
    assert texts(db, collection, HOME) == [FOUNDED]


def test_a_page_that_changes_a_little_counts_once_and_is_no_template(db, collection):
    versions = [f"{FOUNDED}\nUpdated in {year}." for year in (2011, 2012, 2013, 2014)]
    site = lived(db, collection, *(capture(text[-5:-1], text) for text in versions))
    assert texts(db, collection, HOME) == versions[-1:]
    later = "A later capture of this page has nearly the same text."
    assert [one.reason for one in captures_of(db, site)] == [later] * 3 + [""]
    editing.pick_years(db, collection, site, ["2011", "2012"])
    assert texts(db, collection, HOME) == [versions[1]]


def test_the_years_that_she_picks_outlast_an_import(db, collection):
    site = lived(db, collection, capture("2012", FOUNDED), capture("2016", REWRITTEN))
    editing.pick_years(db, collection, site, ["2012"])
    site = lived(db, collection, capture("2020", prose(1), path="news"), capture("2020", FOUNDED))
    assert texts(db, collection, HOME) == [FOUNDED]
    assert [one.reason == "" for one in captures_of(db, site)] == [True, False, False, False]
    assert account(db, site) == "Described from its captures of 2012, as a curator picked."
    for years, message in (([], "at least one"), (["1999"], "no capture from 1999")):
        with pytest.raises(InputError, match=message):
            editing.pick_years(db, collection, site, years)
    editing.pick_years(db, collection, site, None)
    assert texts(db, collection, HOME) == [FOUNDED, REWRITTEN, prose(1)]


def test_a_page_that_she_left_out_stays_out_when_it_changes(db, collection):
    lived(db, collection, capture("2012", FOUNDED), capture("2012", prose(1), path="jobs"))
    editing.choose_page(db, collection, db.get(Page, 2), False)
    lived(db, collection, capture("2016", prose(2), path="jobs"))
    assert texts(db, collection, HOME) == [FOUNDED]


def test_a_revisit_finds_any_body_that_gave_a_text(db, collection, load, tmp_path):
    first = Warc(tmp_path / "1.warc").response(HOME, html(FOUNDED, head="<!-- 1 -->"), year=2010)
    original = first.last
    load(first.response(HOME, html(FOUNDED, head="<!-- 2 -->"), year=2011).path)
    assert not load(Warc(tmp_path / "2.warc").revisit(HOME, original, year=2012).path).skipped
    assert (rows(db, Page), rows(db, PageCapture)) == (1, 3)


def test_merged_sites_keep_the_dates_of_both(db, collection):
    both = [("a", "2012"), ("b", "2016"), ("b", "2012")]
    add_entries(
        db, collection, [Capture(Origin(""), FOUNDED, s, url=HOME, captured=d) for s, d in both]
    )
    kept, other = sites_by_key(db, collection).values()
    editing.merge_sites(db, collection, kept, [other])
    assert [one.date for one in captures_of(db, kept)] == ["2012", "2016"]
    assert db.scalars(select(Page.captured)).all() == ["2016"]


@pytest.mark.parametrize("keys", [("", ""), ("a", "b")])
@pytest.mark.parametrize("keep", [0, 1])
def test_a_merged_site_keeps_its_title_when_the_sheet_comes_again(db, collection, keys, keep):
    seeds = [
        Seed(Origin(""), f"http://{name}.example/", key, name, f"About {name}")
        for name, key in zip(("first", "second"), keys, strict=True)
    ]
    add_entries(db, collection, seeds)
    sites = list(sites_by_key(db, collection).values())
    editing.merge_sites(db, collection, sites[keep], sites)
    assert add_entries(db, collection, seeds).updated == 0
    assert (sites[keep].title, sites[keep].description) == (
        seeds[keep].title,
        seeds[keep].description,
    )


def test_a_seed_takes_the_title_of_the_page_that_it_redirects_to(db, collection):
    old = "http://old.example/"
    moved = [Seed(Origin(""), old), Redirect(Origin(""), old, HOME)]
    assert lived(db, collection, *moved, capture("2012", FOUNDED)).title == "Prison Watch"


def test_a_site_without_text_gives_the_true_reason(db, collection):
    error = add_site(db, collection, "error", ["404 Not Found\nThe page has gone for good."])
    assert error.reason == "Its only page is not used. It is an error page."
    chosen = add_site(db, collection, "chosen", [prose(1), "A few words."])
    editing.choose_page(db, collection, db.get(Page, 2), False)
    assert chosen.reason == (
        "It has too little text: 3 of the 30 words needed. "
        "For 1 of its 2 pages, the reason is: Left out by a curator."
    )


def test_undated_parts_of_one_address_are_all_kept_until_an_import_corrects_them(db, collection):
    def imported(*seeds):
        report = add_entries(db, collection, [capture("", prose(seed)) for seed in seeds])
        assert sorted(texts(db, collection, HOME)) == sorted(map(prose, seeds))
        return report.added, report.updated

    assert [imported(1, 2, 3), imported(1, 2, 3), imported(4, 2)] == [(3, 0), (0, 0), (0, 2)]
