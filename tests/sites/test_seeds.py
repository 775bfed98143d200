import pytest

from app.errors import InputError
from app.files.sources import PASTED, Source
from app.sites.reading.entries import Capture, Seed, Skip
from app.sites.reading.files import read_file
from tests.sites.support import prose

A, B = "http://a.example/", "https://b.example/en"


def read(name, text, place=()):
    entries = list(read_file(Source.typed(name, text), place))
    assert not [entry for entry in entries if isinstance(entry, Capture)]
    seeds = [(entry.url, entry.title) for entry in entries if isinstance(entry, Seed)]
    return seeds, [str(entry.origin) for entry in entries if isinstance(entry, Skip)]


@pytest.mark.parametrize("name", ["list.txt", "list.csv", PASTED])
@pytest.mark.parametrize(
    "line",
    [
        "{title} {url}",
        "{title}, {url}",
        "{title},{url}",
        "{title}: {url}",
        "{title} - {url}",
        "{title} ({url})",
        "{title} <{url}>",
        "{url} {title}",
        "{url},{title}",
        "{url};{title}",
        "{url} | {title}",
        "{url} – {title}",
        '"{url}","{title}"',
        "{url},{title},2020",
        "7\t{title}\t{url}",
        "1. {title} {url}",
        "- [{title}]({url})",
    ],
)
def test_a_title_may_stand_on_either_side_of_its_address(name, line):
    seeds = [(A, "Amnesty International"), (B, "ICRC")]
    text = "\n".join(line.format(url=url, title=title) for url, title in seeds)
    assert read(name, text) == (seeds, [])


@pytest.mark.parametrize(
    ("line", "url", "title"),
    [
        ("http://a.example,Amnesty", "http://a.example", "Amnesty"),
        ("http://a.example/,amnesty", A, "amnesty"),
        ("Amnesty amnesty.org", "http://amnesty.org", "Amnesty"),
        ("amnesty.org Amnesty", "http://amnesty.org", "Amnesty"),
        (f"St.Louis {A}", A, "St.Louis"),
        (f"Debts, Public, {A}", A, "Debts, Public"),
        (f"Change.org\t{A}", A, "Change.org"),
        (f"{A}0,1518,7.html", f"{A}0,1518,7.html", ""),
        (f"{A}wiki/Washington,_D.C._(city)", f"{A}wiki/Washington,_D.C._(city)", ""),
        (f"{A}?tags=a,b", f"{A}?tags=a,b", ""),
        (f"{A};jsessionid=1", f"{A};jsessionid=1", ""),
        (f"{A}annual report.pdf", f"{A}annual report.pdf", ""),
        (f"Old http://web.example.org/web/2012/{A}", A, "Old"),
    ],
)
def test_an_address_ends_where_it_was_meant_to(line, url, title):
    assert read("list.txt", line) == ([(url, title)], [])


@pytest.mark.parametrize("place", [(), ("crawl", "list.txt")])
@pytest.mark.parametrize(
    "typo",
    [
        "htp://c.example/",
        "htp://www.c.example/",
        "http//c.example",
        "https:/c.example",
        "http://c..example",
        "http://c,example/",
        "http://http://c.example",
        "http://www.c .example",
        "www,c.example",
        "Charity htps://c.example",
    ],
)
def test_a_mistyped_address_is_reported_and_the_rest_are_seeds(typo, place):
    assert read("list.txt", f"{A}\n{typo}\n", place) == ([(A, "")], ["list.txt, line 2"])


def test_what_is_pasted_as_seeds_never_becomes_a_page():
    assert read(PASTED, "Amnesty International") == ([], [f"{PASTED}, line 1"])


def test_a_page_that_mentions_addresses_stays_a_page():
    text = f"{prose(1)} See {A} for more.\nWe are also at {B}."
    assert [page.text for page in read_file(Source.typed("a.txt", text))] == [text]


@pytest.mark.parametrize(
    "table",
    [
        f"Name,Homepage\nAmnesty,{A}\nICRC,{B}",
        f"Name,Where\nAmnesty,{A}\nICRC,{B}",
        f"Our list\n\nEinrichtung;Startseite\nAmnesty;{A}\nICRC;{B}",
        f"Name,Title\n{A},Amnesty\n{B},ICRC",
        f"Name,Address,Web\nAmnesty,1 Easton St,{A}\nICRC,19 Av. de la Paix,{B}",
        f"URL\n{A} Amnesty\n{B} ICRC",
    ],
)
def test_the_cells_decide_which_column_has_the_addresses(table):
    assert read("a.csv", table) == ([(A, "Amnesty"), (B, "ICRC")], [])


def test_rows_may_be_pasted_with_their_header():
    assert read(PASTED, f"Notes\tTitle\tURL\nx\tAmnesty\t{A}") == ([(A, "Amnesty")], [])


def test_every_address_of_a_row_is_a_seed():
    assert read("a.csv", f"Title,URL,URL 2\nA,{A},{B}")[0] == [(A, "A"), (B, "A")]


def test_pages_under_an_unknown_name_do_not_pass_for_seeds():
    with pytest.raises(InputError, match="“Inhalt” seems to hold the text of pages"):
        read("a.csv", f"Adresse,Inhalt\n{A},{prose(1, 2)}\n{B},{prose(2, 2)}")
    short = f"url,words\n{A},{prose(1, 1)}\n{B},{prose(2, 1)}"
    assert read("a.csv", short) == ([(A, ""), (B, "")], ["a.csv, column 2"])
    with pytest.raises(InputError, match="“words” seems to hold"):
        read("a.jsonl", f'{{"url": "{A}", "words": "{prose(1, 1)}"}}')


def test_a_sheet_may_have_dublin_cores_names_and_a_space_in_a_path():
    table = f"dc.rights,dc.title,dc.identifier\nOpen,Amnesty,{A}our work\nOpen,ICRC,{B} (old)"
    assert read("a.csv", table) == ([(f"{A}our work", "Amnesty"), (B, "ICRC")], [])
