import pytest

from app.sites import editing
from app.sites.timeline import account, captures_of
from tests.sites.lives import (
    ARABIC,
    FOUNDED,
    HOME,
    KITCHENS,
    PARKED,
    REWRITTEN,
    SPAM,
    capture,
    lived,
    three_years,
)
from tests.sites.support import prose, texts

GERMAN_SALE = (
    "Angebot",
    "Diese Internetadresse steht zum Verkauf. Der Inhaber nimmt Gebote entgegen. Die Domain wird "
    "nach der Zahlung sicher über unseren Treuhandservice auf Sie übertragen. Jetzt anfragen.",
)
NOTHING_HERE = ("Prison Watch", "Hmm. We looked everywhere, but that link leads nowhere any more.")


def lapses(db, site):
    return [one.lapse for one in captures_of(db, site)]


@pytest.mark.parametrize(
    ("last", "kind"),
    [
        (PARKED, "parked"),
        (GERMAN_SALE, "parked"),
        (SPAM, "spam"),
        (("Prison Watch", SPAM[1]), "spam"),
        (KITCHENS, "other"),
        (NOTHING_HERE, "missing"),
    ],
)
def test_a_site_is_described_from_the_years_in_which_it_was_itself(db, collection, last, kind):
    site = lived(db, collection, *three_years(last))
    assert lapses(db, site) == ["", "", kind]
    assert texts(db, collection, HOME) == [FOUNDED, REWRITTEN]
    assert (site.title, site.language, site.included) == ("Prison Watch", "en", True)
    assert (site.last_capture[:4], site.lapsed[:8]) == ("2016", "20240311")


def test_the_order_of_imports_does_not_matter(db, collection):
    for one in reversed(three_years(SPAM)):
        site = lived(db, collection, one)
    assert (lapses(db, site), site.title) == (["", "", "spam"], "Prison Watch")


@pytest.mark.parametrize(
    "last",
    [("مرصد السجون", ARABIC), ("Custody Rights Centre", prose(1)), ("Prison Watch", KITCHENS[1])],
    ids=["translated", "renamed", "a new subject under its own name"],
)
def test_a_site_may_change_and_stay_itself(db, collection, last):
    assert lapses(db, lived(db, collection, *three_years(last))) == ["", "", ""]


def test_a_domain_may_be_parked_before_and_between(db, collection):
    parked = [capture(year, PARKED[1], PARKED[0]) for year in ("2009", "2014")]
    site = lived(db, collection, *parked, capture("2012", FOUNDED), capture("2016", REWRITTEN))
    assert (lapses(db, site), site.lapsed) == (["parked", "", "parked", ""], "")


def test_a_site_that_was_only_ever_parked_says_so(db, collection):
    site = lived(db, collection, three_years()[-1])
    assert not site.in_scope
    assert "From 11 March 2024 this address held a parked or for-sale page." in site.reason


def test_a_hijackers_new_pages_go_with_his_front_page(db, collection):
    later = capture("20240312", KITCHENS[1], KITCHENS[0], "guest-post")
    assert lapses(db, lived(db, collection, *three_years(SPAM), later)) == ["", "", "spam", "spam"]


def test_one_answer_to_many_addresses_is_a_soft_404_in_any_language(db, collection):
    gone = [capture("2012", "Kahore he mea i konei.", "Aue", path) for path in "abc"]
    site = lived(db, collection, capture("2012", FOUNDED), *gone)
    assert (lapses(db, site), site.lapsed, account(db, site)) == (["", *["missing"] * 3], "", "")


def test_an_error_page_is_told_by_its_meaning(db, collection):
    missing = capture("", "عذراً، الصفحة التي تبحث عنها غير موجودة أو تم حذفها.", "خطأ", "x")
    lived(db, collection, capture("", ARABIC), missing)
    assert texts(db, collection, HOME) == [ARABIC]


def test_without_the_model_the_signs_decide(db, collection, configure, tmp_path):
    configure(model=str(tmp_path), multilingual_model=str(tmp_path))
    site = lived(db, collection, *three_years((PARKED[0], "Yours for $49 a month.")))
    assert lapses(db, site) == ["", "", "parked"]


def test_she_overrules_either_way_and_imports_leave_that_standing(db, collection):
    site = lived(db, collection, *three_years(KITCHENS))
    editing.choose_captures(db, collection, site, ("20240311", "20240311"), True)
    editing.choose_captures(db, collection, site, ("20120503", "20120503"), False)
    site = lived(db, collection, capture("20250101", KITCHENS[1], KITCHENS[0]))
    assert (texts(db, collection, HOME), site.lapsed) == ([REWRITTEN, KITCHENS[1]], "")
    editing.choose_captures(db, collection, site, ("2012", "2026"), None)
    assert texts(db, collection, HOME) == [FOUNDED, REWRITTEN]


def test_the_command_lists_every_capture(db, collection, cli):
    site = lived(db, collection, *three_years())
    assert account(db, site) == (
        "Described from its captures of 2012 and 2016. "
        "Those of 11 March 2024 are left out: its address held a parked or for-sale page."
    )
    first, _, last = cli("sites", "captures", HOME, "--json").json
    used = {"url": HOME, "date": "2012-05-03T10:15:00Z", "used": True, "reason": None}
    assert first == used | {"words": len(FOUNDED.split())}
    assert (last["used"], "parked" in last["reason"]) == (False, True)
