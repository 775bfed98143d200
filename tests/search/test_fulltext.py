import shutil

import pytest
from hypothesis import HealthCheck, example, given, settings
from hypothesis import strategies as st
from sqlalchemy import select

from app.collections.store import create_collection
from app.errors import InputError
from app.jobs.models import Job
from app.jobs.progress import Progress
from app.jobs.queue import cancel
from app.search import index, jobs
from app.search.excerpts import excerpt
from app.search.service import Asked, By, Search
from app.sites import editing
from app.sites.listing import find_site
from app.sites.models import Page
from app.upkeep import keep_up

LANGUAGES = {
    "zh": "联合国大会通过了关于儿童权利和人权教育的决议，并要求各国政府提交报告。" * 3,
    "ar": "أكدت الجمعية العامة أن احترام الْحُقُوقِ الأساسية واجب على جميع الدول في كل زمان. " * 3,
    "fr": "Les libertés de l’État sont défendues par tous ceux qui écrivent dans les journaux. "
    * 3,
    "ru": "Генеральная Ассамблея призывает защищать свободу печати во всех странах мира. " * 3,
    "ko": "유엔 총회는 모든 나라에서 인권은 반드시 존중되어야 한다고 다시 한번 강조하였다. " * 3,
    "th": "สมัชชาใหญ่แห่งสหประชาชาติเรียกร้องให้ทุกประเทศเคารพสิทธิมนุษยชนของประชาชนทุกคน " * 3,
}


def marks(hit):
    return [text for text, is_marked in hit.passage if is_marked]


def test_words_are_found_in_any_form_and_a_phrase_as_written(add, find):
    add("one", "Forced labour goes on in Turkey’s prisons.")
    add("two", "The labour of one prison was forced on them by a policy.")
    add("two", "Nobody in Chad knew of it.")
    assert list(find("forced labour")) == ["one", "two"]
    assert list(find('"forced labour"')) == list(find("“Forced labour")) == ["one"]
    assert marks(find("TURKEY prison")["one"]) == ["Turkey", "prisons"]
    assert marks(find('"forced labour"')["one"]) == ["Forced labour"]
    assert list(find('"prison"')) == list(find("policies")) == ["two"]
    assert list(find("chad policy")) == ["two"]  # on different pages
    assert list(find("prisons in Turkey, with which")) == ["one"]  # stop words are not needed
    assert find("turkey chad") == find('"labour forced"') == {}


def test_any_script_is_found(add, find):
    for code, text in LANGUAGES.items():
        add(code, text, filler="")
    for typed, code, marked in [
        ("人权", "zh", "人权"),
        ("决议 儿童", "zh", "儿童"),
        ("حقوق", "ar", "الْحُقُوقِ"),
        ("الاساسية", "ar", "الأساسية"),
        ("liberte etat", "fr", "libertés"),
        ("свобода", "ru", "свободу"),
        ("인권", "ko", "인권"),
        ("สิทธิ", "th", "สิทธิ"),
    ]:
        found = find(typed)
        assert list(found) == [code], typed
        assert marks(found[code])[0] == marked
    assert find("权人") == {}


def test_the_best_passage_has_most_of_the_words(db, add, find):
    idle = " ".join(f"Then came day number {day}, on which they rested." for day in range(300))
    add(
        "long", f"A tariff was raised. {idle} The tariff on wool fell at last. {idle} Wool is warm."
    )
    hit = find("wool tariff")["long"]
    assert hit.described()["passage"].startswith("The tariff on wool fell at last.")
    assert hit.page_id == db.scalar(select(Page.id))


def test_whatever_is_typed_is_text(add, find):
    add("one", "Cats and dogs, near the title of the site.")

    @settings(suppress_health_check=list(HealthCheck))
    @given(st.text("\"'*:()^~-+\\/[] aé人\u0301\ud800", max_size=12) | st.text(max_size=30))
    @example("a" * 300)
    def check(typed):
        assert set(find(typed)) <= {"one"}

    check()
    assert list(find("title:cats AND (-dogs*")) == ["one"]
    assert find("cats OR zebras") == {}
    with pytest.raises(InputError, match="300 characters"):
        find("a" * 301)


@given(st.text("ab .\n人", max_size=900))
def test_an_excerpt_is_a_short_run_of_the_text(text):
    pieces = excerpt(text, [[{"a"}], [{"a"}, {"b"}], [{"人"}]])
    quoted = "".join(piece for piece, _ in pieces).removeprefix("… ").removesuffix(" …")
    assert quoted in text.replace("\n", " ")
    assert len(quoted) < 900 or len(text) <= 300
    assert any(is_marked for _, is_marked in pieces) or "人" not in text


def test_a_worker_keeps_the_index_level(db, collection, add, find, work):
    def follow():
        db.commit()
        keep_up(db, jobs.UPKEEP)
        work()

    add("first", "Walruses sleep on the ice.")
    add("second", "Narwhals swim under the ice.")
    add("third", "Puffins fly over the ice.")
    first, second, third = (find_site(db, collection, key) for key in ("first", "second", "third"))
    editing.merge_sites(db, collection, first, [second])
    editing.rename_site(third, "Auks!", "")  # as long as its old title
    follow()
    assert list(find("narwhal walrus")) == ["first"]
    assert list(find("auks")) == ["third"]
    page = db.scalar(select(Page).filter_by(site_id=first.id).order_by(Page.id))
    editing.choose_page(db, collection, page, False)
    editing.delete_sites(db, collection, [third])
    assert find("puffins") == {}
    assert "Walrus" not in find("walruses")["first"].described()["passage"]
    follow()
    assert find("walruses") == {}
    assert list(index.opened(collection).stamps) == [first.id]
    keep_up(db, jobs.UPKEEP)
    assert db.scalars(select(Job).filter_by(state="queued")).all() == []
    assert Search(db, create_collection(db, "other"), Asked("ice", by=By.WORDS)).scores == {}


@pytest.mark.parametrize("harm", ["lost", "garbled"])
def test_an_index_that_is_gone_is_made_again(db, collection, add, find, work, harm):
    """As after an upgrade or a restore, since no backup holds the cache."""
    add("first", "Walruses sleep on the ice.")
    if harm == "lost":
        shutil.rmtree(collection.folder("cache"))
    else:
        (collection.folder("cache") / index.FOLDER / "sites" / "meta.json").write_text("{")
    assert find("walrus") == {}
    keep_up(db, jobs.UPKEEP)
    work()
    assert list(find("walrus")) == ["first"]
    assert index.update_index(db, collection, Progress()) == 0


def test_cancelled_indexing_waits_for_her_word(db, collection, add, client, work):
    add("first", "Walruses sleep on the ice.")
    shutil.rmtree(collection.folder("cache"))
    assert "1 site is still being indexed" in client.get("/c/default/search?q=ice").text
    keep_up(db, jobs.UPKEEP)
    for job in db.scalars(select(Job)).all():
        cancel(db, job)
    keep_up(db, jobs.UPKEEP)
    work()
    assert "The indexing was cancelled." in client.get("/c/default/search?q=ice").text
    client.post("/c/default/search/try-again")
    work()
    assert "1 site has the words" in client.get("/c/default/search?q=ice").text
