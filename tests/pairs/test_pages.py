import re
from html import unescape

import pytest

from app.headings.record import HeadingRecord
from app.headings.store import add_heading
from app.pairs.upkeep import UPKEEP
from app.upkeep import keep_up

HOME = "/c/default"
SCRIPTED = {"X-Requested-With": "fetch"}
PAGES = [
    "/headings",
    "/words",
    "/words/police",
    "/vocabulary/stop-words",
    "/vocabulary/rules",
    "/pairs",
    "/pairs/attention",
    "/pairs/coverage",
    "/pairs/fields",
    "/pairs/history",
]


@pytest.fixture
def read(client):
    """A page's words, without its markup."""

    def text(path):
        answer = client.get(HOME + path)
        assert answer.status_code == 200, answer.text
        return " ".join(unescape(re.sub(r"<[^>]*>", " ", answer.text)).split())

    return text


@pytest.fixture
def post(client):
    return lambda path, **data: client.post(HOME + path, data=data, headers=SCRIPTED)


def test_every_page_answers_before_and_after_an_empty_collection_is_prepared(
    db, collection, read, work
):
    assert all(map(read, PAGES))
    keep_up(db, [*UPKEEP.values()])
    work()
    assert all(map(read, PAGES))
    assert "No words yet" in read("/words")


def test_a_reader_sees_every_page_but_can_change_nothing(collection, headings, client_as):
    reader, police = client_as("reader", collection), f"/headings/{headings['Police'].id}"
    for path in [*PAGES, police]:
        page = reader.get(HOME + path)
        assert page.status_code == 200
        assert 'name="do"' not in page.text
    refused = reader.post(f"{HOME}/pairs{police}", data={"do": "block", "words": "cop"})
    assert refused.status_code == 403


def test_a_heading_shows_its_words_with_origin_frequency_and_passages(headings, read):
    prisons = headings["Prisons"].id
    page = read(f"/headings/{prisons}")
    assert "police related terms 2 other headings 3 in 3 sites" in page
    assert "2 words from the record that no site uses gaol warden" in page
    assert "have a guard for each cell" in read(f"/fragments/heading/{prisons}/passages")


def test_the_list_of_headings_shows_each_ones_words_as_edited(headings, read, post):
    assert "Police cop , patrol , police officers , police " in read("/headings")
    address = f"/pairs/headings/{headings['Torture'].id}"
    post(address, do="block", words="torture, police, pain, electric shock")
    assert "Torture None" in read("/headings")
    post(address, do="add", words="cellars")
    assert "Torture cellar Local" in read("/headings")


def test_a_heading_leads_to_its_neighbours_in_the_alphabet(client, headings):
    page = client.get(f"{HOME}/headings/{headings['Prisons'].id}").text
    assert re.findall(r'aria-label="(\w+ heading: \w+)"', page) == [
        "Previous heading: Police",
        "Next heading: Torture",
    ]


def test_a_word_shows_its_split(headings, read, post):
    assert re.search("Police 53%.* Torture 33%.* Prisons 13%", read("/words/Police"))
    assert post("/pairs/add", words="baton", heading_id=headings["Torture"].id).is_success
    assert "Torture 100% added by librarian" in read("/words/batons")
    assert "This is a stop word" in read("/words/the")


def test_a_misleading_word_is_blocked_from_the_coverage_page(headings, read, post):
    assert "may mislead 1" in read("/pairs/coverage")
    assert post("/pairs/block", words="police").is_success
    page = read("/pairs/coverage")
    assert "may mislead" not in page
    assert "Last change: Blocked “police” for every heading Undo" in page


def test_a_clash_and_a_bad_weight_are_explained(headings, post, split):
    address = f"/pairs/headings/{headings['Police'].id}"
    assert post(address, do="weigh", words="cop", weight="2").json()["field"] == "weight"
    assert post(address, do="weigh", words="cop", weight="0.2", seen=0).is_success
    clash = post(address, do="block", words="cop", seen=0)
    assert clash.status_code == 409
    assert "librarian set “cop” to 0.2" in clash.json()["message"]
    assert split("cop")["Police"] == 0.2


def test_previews_show_the_effect_and_save_nothing(headings, read):
    assert "5 terms would go baton café" in read("/vocabulary/rules/preview?least_count=2")
    assert "1 word would gain a heading punishment" in read("/pairs/fields/preview?broader=1")
    stopping = read("/vocabulary/stop-words/preview?words=Police,the")
    assert "take out 3 occurrences, 16.7% of the text used for topics" in stopping
    assert "Belongs to 3 headings" in stopping
    assert "1 change " in read("/pairs/history")  # in which the headings were added


def test_a_stop_word_shows_at_once_while_the_words_are_counted_again(
    db, headings, read, post, work
):
    assert post("/vocabulary/choices", do="stop", words="batons, Café").is_success
    page = read("/words?show=stopped&q=bat")
    assert "baton Stop word" in page
    assert "Counting the words again" in page
    keep_up(db, [*UPKEEP.values()])
    work()
    assert "Counting the words again" not in read("/words")
    assert "Put “baton” and “café” on the stop list" in read("/pairs/history")
    assert "baton,1,1,stop word" in read("/vocabulary/download.csv")


def test_pairs_and_stop_lists_upload(client, headings, work, split):
    table = client.get(f"{HOME}/pairs/download.csv").text.replace(
        "cop,Police,1.0", "cop,Police,0.5"
    )
    client.post(f"{HOME}/pairs/import", files={"files": ("pairs.csv", table)})
    client.post(f"{HOME}/vocabulary/stop-words", files={"files": ("stop.txt", "Jails")})
    work()
    assert (split("cop"), split("jail")) == ({"Police": 0.5, None: 0.5}, {})


def test_a_label_stays_text(db, collection, client, headings, post):
    label = "=<img src=x>"
    heading = add_heading(db, collection, HeadingRecord(label))
    db.commit()
    post(f"/pairs/headings/{heading.id}", do="add", words="police")
    for path in ("/words/police", "/pairs/history", f"/headings/{heading.id}"):
        page = client.get(HOME + path).text
        assert "&lt;img src=x&gt;" in page
        assert "<img src=x>" not in page
    assert f"police,'{label}," in client.get(f"{HOME}/pairs/download.csv").text
