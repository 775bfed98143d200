import pytest

from app.errors import InputError
from app.metadata.describing import describe
from app.metadata.elements import Origin
from app.metadata.languages import languages_in
from app.metadata.names import kind_of_name
from app.metadata.wayback import as_uri, wayback_prefix
from app.sites.titles import site_name, without_furniture


@pytest.mark.parametrize(
    ("title", "stated", "others", "name"),
    [
        ("Home | Valley Bees", "", [], "Valley Bees"),
        ("Valley Bees – Honey for all since 1902", "", [], "Valley Bees"),
        ("Welcome to the Valley Bees homepage", "", [], "Valley Bees"),
        ("Accueil :: Les abeilles", "", [], "Les abeilles"),
        ("Главная | Пчёлы", "", [], "Пчёлы"),
        ("Honey for all | Valley Bees", "Valley Bees", [], "Valley Bees"),
        ("Valley Bees: honey for all", "Valley Bees", [], "Valley Bees"),
        ("Honey for all - Bees", "", ["News - Bees", "Join - Bees"], "Bees"),
        ("Honey for all | Bee Keepers of Vale", "", [], "Bee Keepers of Vale"),
        ("bkv.example | The keepers", "", [], "The keepers"),
        ("Home", "", ["News | Bees", "Join | Bees"], "Bees"),
        ("Home Office", "", [], "Home Office"),
        ("Guinea-Bissau, 1973–1980", "", [], "Guinea-Bissau, 1973–1980"),
        ("Untitled Document", "", [], ""),
    ],
)
def test_a_sites_name_in_its_titles(title, stated, others, name):
    assert site_name(title, "http://www.bkv.example/", stated, others) == name


@pytest.mark.parametrize(
    ("title", "kept"),
    [
        ("Home - Valley Bees", "Valley Bees"),
        ("Valley Bees | Honey for all", "Valley Bees"),
        ("ValleyBees - YouTube", "ValleyBees"),
        ("Law School - Reports on bees", "Law School - Reports on bees"),
        ("Welcome to Hard Times", "Welcome to Hard Times"),
        ("Home", "Home"),
    ],
)
def test_a_title_that_a_person_gave_loses_less(title, kept):
    assert without_furniture(title) == kept


@pytest.mark.parametrize(
    ("name", "kind"),
    [
        ("Church, Frank, 1924-1984", "person"),
        ("King, Martin Luther, Jr.", "person"),
        ("Acme, Inc.", "body"),
        ("University of California, Berkeley", "body"),
        ("Amnesty International", "body"),
        ("Deborah Gonzalez", None),
    ],
)
def test_a_name_in_a_sheet_is_coded_only_where_its_form_tells(name, kind):
    assert kind_of_name(name, Origin.SHEET) == kind


def test_languages_as_people_write_them():
    found = languages_in(["english, SPANISH and fra", "pt-BR", "Greek", "somali", "Elvish", "eng"])
    assert [one.code for one in found] == ["eng", "spa", "fre", "por", "gre", "som", ""]


@pytest.mark.parametrize(
    "typed",
    [
        "wayback.archive-it.org/1068",
        " https://wayback.archive-it.org/1068/*/ ",
        "https://wayback.archive-it.org/1068/20190101000000/http://example.org/a?b",
        "https://archive-it.org/collections/1068?q=bees",
    ],
)
def test_a_wayback_address_as_people_paste_it(typed):
    assert wayback_prefix(typed) == "https://wayback.archive-it.org/1068/"


@pytest.mark.parametrize(
    "typed", ["1068", "javascript:alert(1)", "our archive", "ftp://a.example/"]
)
def test_what_is_no_wayback_address_is_refused(typed):
    with pytest.raises(InputError):
        wayback_prefix(typed)


def test_an_address_is_encoded_once():
    uri = as_uri("http://bücher.example:81/a b/%C3%A9|100%?q=é#x")
    assert uri == as_uri(uri) == "http://xn--bcher-kva.example:81/a%20b/%C3%A9%7C100%25?q=%C3%A9#x"


def test_each_element_comes_from_the_best_source(library):
    tags = {"description": "We keep bees.", "DC.Rights": "Ours", "author": "admin"}
    head = "".join(f'<meta name="{name}" content="{text}">' for name, text in tags.items())
    library.page("http://hive.example/", f"<title>Home | Hive</title>{head}")
    library.page("http://hive.example/news", '<meta name="author" content="Jo">', "20160101000000")

    def shown(element):
        about = describe(library.db, library.collection, library.site("hive"))
        return about[element], about.origin(element)

    assert shown("description") == ("We keep bees.", "page")
    assert shown("date") == ("Captured 2014-2016", "captures")
    assert shown("creator") == ("", None)
    assert shown("rights") == ("Ours", "page")
    library.defaults(rights="The library's")
    assert shown("rights") == ("The library's", "default")
    library.sheet("Seed URL,dc.rights\nhttp://hive.example/,The sheet's\n")
    assert shown("rights") == ("The sheet's", "sheet")
    library.edit("hive", rights="", description="")
    library.sheet("Seed URL,dc.rights\nhttp://hive.example/,Another\n")
    assert shown("rights") == shown("description") == ("", "edited")
    assert shown("title") == ("Hive", "page")


def test_two_tabs_keep_each_others_changes_and_a_clash_is_shown(library, client):
    library.sheet()
    page = f"/c/default/catalogue/sites/{library.site('bees').id}/record"
    shown = {"date": "Captured 2019-", "collector": "Valley Library"}
    form = shown | {f"shown_{name}": text for name, text in shown.items()}

    def held():
        rows = library.cli("metadata", "site", "bees.example", "--json").json
        return [row["values"] for row in rows if row["element"] in shown]

    client.post(page, data=form | {"date": "2001-"})
    client.post(page, data=form | {"collector": "A\r\nB"})
    assert held() == [["A", "B"], ["2001-"]]
    refused = client.post(page, data=form | {"date": "1999"}, headers={"X-Requested-With": "fetch"})
    assert (refused.status_code, refused.json()["stored"]) == (409, {"date": "2001-"})
    client.post(page, data=form | {"date": "1999", "shown_date": "2001-", "restore": "collector"})
    assert held() == [["Valley Library"], ["1999"]]
    assert "Go back to “Captured 2019-”" in client.get(page).text


def test_defaults_from_the_command_line(library, cli):
    rows = cli(
        "metadata", "defaults", "--set", "Collector=A", "--set", "collector=B", "--json"
    ).json
    assert {"element": "collector", "values": ["A", "B"]} in rows
    assert "is not one of wayback" in cli("metadata", "defaults", "--set", "title=A").err
