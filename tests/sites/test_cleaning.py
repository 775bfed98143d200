import gzip
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from app.sites.cleaning.edges import trimmed
from app.sites.cleaning.prose import count_words, is_error_page, tidy, without_cookie_notices
from app.sites.editing import change_settings
from app.sites.importing import add_entries
from app.sites.reading.entries import Capture, Origin
from app.sites.texts import modelled_pages, texts_of
from tests.sites.support import FRENCH, add_site, prose, sites_by_key, texts

FOOTER = (
    "This site is hosted free of charge by the Example Cooperative. Sign up to our newsletter to "
    "hear about discounts on hosting. All trademarks belong to their owners, not to us."
)


def add_sites(db, collection, pages_by_site):
    pages = [(key, text) for key, pages in pages_by_site.items() for text in pages]
    add_entries(db, collection, (Capture(Origin("test"), text, key) for key, text in pages))


@pytest.mark.parametrize("pages", [1, 2, 5])
@pytest.mark.parametrize("joint", ["\n", " "])
def test_a_footer_that_ten_sites_share_is_removed(db, collection, pages, joint):
    own = {f"s{n}": [prose((n, page)) for page in range(pages)] for n in range(10)}
    add_sites(db, collection, {key: [t + joint + FOOTER for t in own[key]] for key in own})
    assert {key: texts(db, collection, key) for key in own} == own


def test_a_shared_footer_goes_from_sites_that_came_before_the_others(db, collection):
    for n in range(6):
        add_site(
            db, collection, f"s{n}", [f"{prose(n)}\n{FOOTER}\nCopyright of the society number {n}"]
        )
        assert (FOOTER in texts(db, collection, "s0")[0]) == (n < 4)


def test_a_quotation_that_many_sites_share_stays(db, collection):
    own = {f"s{n}": [f"{prose(n)}\n{prose('quoted')}\n{prose(-n - 1)}"] for n in range(8)}
    own |= {f"t{n}": [prose("reprinted"), prose((n, 1))] for n in range(8)}
    add_sites(db, collection, own)
    assert {key: texts(db, collection, key) for key in own} == own


def test_what_a_site_repeats_on_its_pages_is_removed(db, collection):
    own = [f"{n}. {prose(n)}" for n in range(4)]
    add_site(db, collection, "lines", [f"Donate\n{text}\n{FOOTER}" for text in own])
    add_site(db, collection, "flat", [f"Home About Us News Shop Contact Us {t}" for t in own])
    assert texts(db, collection, "lines") == own
    assert texts(db, collection, "flat") == own


def test_a_post_that_a_blog_also_lists_is_kept_once(db, collection):
    post = prose("post")
    add_site(db, collection, "blog", [f"{prose(n)}\n{post if n < 3 else ''}" for n in range(6)])
    assert "\n".join(texts(db, collection, "blog")).count(post) == 1


def test_near_copies_of_one_page_leave_the_page(db, collection):
    site = add_site(db, collection, "copies", [f"Visitor {n}\n{prose(1)}" for n in range(4)])
    assert site.included
    assert "\n".join(texts(db, collection, "copies")).count(prose(1)) == 1


def test_a_site_of_one_word_has_too_little_text(db, collection):
    site = add_site(db, collection, "tiny", ["Welcome"])
    assert (site.included, site.reason) == (
        False,
        "It has too little text: 1 of the 30 words needed.",
    )


def test_a_site_of_one_sentence_pages_is_kept_whole(db, collection):
    pages = [f"The committee met on day {n} to discuss the rights of prisoners." for n in range(40)]
    site = add_site(db, collection, "minutes", [*pages, "Bon appétit."])
    assert (site.included, site.language, site.page_count) == (True, "en", 41)
    assert texts(db, collection, "minutes")[:40] == pages


def test_short_pages_together_tell_their_sites_language(db, collection):
    site = add_site(db, collection, "bref", FRENCH.split(". "))
    assert (site.included, site.reason) == (False, "It is in French, not English.")


def test_the_collections_language_decides_sites_and_pages(db, collection):
    add_sites(db, collection, {"french": [FRENCH], "mixed": [prose(1), FRENCH + " Merci."]})
    assert texts(db, collection, "mixed") == [prose(1)]
    change_settings(db, collection, "Archives", "", "fr")
    included = {key: site.included for key, site in sites_by_key(db, collection).items()}
    assert included == {"french": True, "mixed": False}


def test_error_pages_and_copies_are_left_out(db, collection):
    pages = {"a": prose(1), "b": prose(1), "c": "404 Not Found\nThe page has gone for good."}
    add_entries(db, collection, [Capture(Origin(""), t, "s", url=url) for url, t in pages.items()])
    assert texts(db, collection, "s") == [prose(1)]


@pytest.mark.parametrize(
    ("title", "text", "is_error"),
    [
        ("Page not found | Example", "Try a search.", True),
        ("", "Sorry, the page you requested could not be found.", True),
        ("Error 404", "Go home.", True),
        ("403 Forbidden", "", True),
        ("Virhe 404", "Sivua ei löydy.", True),
        ("404 - Сторінку не знайдено", "", True),
        ("Resolution 404 (1977)", "The Council decides to send a mission.", False),
        ("Forbidden books", "A list of them.", False),
        ("", "404 prisoners were freed in May.", False),
        ("", "Access denied to monitors for a third year.", False),
        ("Not found: the disappeared", prose(1, 30), False),
    ],
)
def test_error_pages_are_told_from_prose(title, text, is_error):
    assert is_error_page(title, text) == is_error


@pytest.mark.parametrize(
    ("line", "is_notice"),
    [
        ("We use cookies to improve your experience. Click OK to go on.", True),
        ("This website uses cookies.", True),
        ("By browsing on, you agree to the use of cookies.", True),
        ("Accept all cookies", True),
        ("The regulator fined the firm over its use of cookies.", False),
        ("We use cookies to make the base of the cheesecake.", False),
    ],
)
def test_cookie_notices_are_told_from_prose(line, is_notice):
    kept = without_cookie_notices(f"{prose(1)}\n{line}")
    assert kept == (prose(1) if is_notice else f"{prose(1)}\n{line}")


def test_words_are_counted_in_scripts_without_spaces():
    assert count_words("人人生而自由，在尊严和权利上一律平等。" * 4) > 30


@given(st.text(st.characters(exclude_categories=())) | st.text(" \n\t\0a.\xa0"))
def test_tidy_text_is_storable_and_stays_as_it_is(text):
    once = tidy(text)
    assert tidy(once) == once
    assert b"\0" not in once.encode()


@given(st.text("ab .!\n"))
def test_trimming_takes_the_footer_and_nothing_else(text):
    footer = FOOTER.partition(". ")[0] + "."
    if own := tidy(text):
        assert trimmed(f"{own}\n{footer}", footer.__eq__) == own


@pytest.mark.parametrize(
    ("name", "sites"), [("un-reports", 315), ("narratives", 283), ("freedom", 200)]
)
def test_the_shared_collections_come_through_whole(db, collection, load, shared, name, sites):
    path = shared / "data" / name / "pages.jsonl.gz"
    report = load(path)
    assert sum(site.included for site in sites_by_key(db, collection).values()) == sites
    with gzip.open(path) as lines:
        found = {tidy(json.loads(line)["text"]) for line in lines}
    modelled = texts_of(db, collection, (page.digest for page in modelled_pages(db, collection)))
    assert sum(text in found for text in modelled) > 0.97 * report.added


@pytest.mark.parametrize(
    "notice",
    [
        "Questo sito utilizza i cookie per migliorare la tua esperienza di navigazione.",
        "Продолжая пользоваться сайтом, вы соглашаетесь на использование файлов cookie.",
        "يستخدم هذا الموقع ملفات تعريف الارتباط لتحسين تجربتك في التصفح.",
    ],
)
def test_a_cookie_notice_at_a_pages_edge_goes_in_any_language(notice):
    assert without_cookie_notices(f"{notice}\n{FRENCH}") == FRENCH
    within = "\n".join([FRENCH, FRENCH, notice, FRENCH, FRENCH])
    assert without_cookie_notices(within) == within
