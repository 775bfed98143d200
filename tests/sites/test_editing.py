import pytest
from sqlalchemy import Column, ForeignKey, Integer, MetaData, Table, insert, select

from app.errors import ConflictError
from app.sites import editing, merging
from app.sites.listing import funnel
from app.sites.models import Page, Site
from app.sites.texts import modelled_pages, text_of
from app.sites.write_lock import write_lock
from tests.sites.support import FRENCH, add_site, json_lines, prose, sites_by_key, texts

A, B, C = prose("a"), prose("b"), prose("c")


def test_her_choices_overrule_the_rules_and_outlast_imports(db, collection):
    french, english = add_site(db, collection, "fr", [FRENCH]), add_site(db, collection, "en", [A])
    editing.choose_sites(db, collection, [french], True)
    editing.choose_sites(db, collection, [english], False)
    editing.rename_site(english, "Her title", "")
    add_site(db, collection, "en", [B], "The file's title")
    assert [page.site_id for page in modelled_pages(db, collection)] == [french.id]
    assert (english.title, english.reason) == ("Her title", "Left out by a curator.")
    editing.choose_sites(db, collection, [french, english], None)
    assert (french.included, english.included) == (False, True)


def test_leaving_out_a_page_changes_what_is_modelled(db, collection):
    site = add_site(db, collection, "s", [A, B])
    revision, first = collection.sites_revision, db.scalar(select(Page).order_by(Page.id))
    editing.choose_page(db, collection, first, False)
    assert (texts(db, collection, "s"), site.page_count) == ([B], 1)
    assert collection.sites_revision > revision


def test_a_merged_site_still_answers_to_its_name(db, collection, load, tmp_path):
    pages = [("a", A), ("b", A), ("b", B)]
    path = json_lines(tmp_path / "p.jsonl", *({"site": key, "text": text} for key, text in pages))
    load(path)
    kept, other = sites_by_key(db, collection).values()
    editing.merge_sites(db, collection, kept, [other])
    assert load(path).added == 0
    assert list(sites_by_key(db, collection)) == ["a"]
    assert texts(db, collection, "b") == [A, B]


def test_a_merge_keeps_the_rows_of_any_table_that_points_at_sites(db, collection, monkeypatch):
    tables = MetaData()
    Table("sites", tables, Column("id", Integer, primary_key=True))
    notes = Table(
        "notes",
        tables,
        Column("site_id", ForeignKey("sites.id", ondelete="CASCADE"), primary_key=True),
        Column("heading", Integer, primary_key=True),
        Column("value", Integer),
    )
    notes.create(db.connection())
    monkeypatch.setattr(merging, "all_tables", lambda: tables)
    kept, other = add_site(db, collection, "a", [A]), add_site(db, collection, "b", [B])
    db.execute(insert(notes).values([(kept.id, 1, 10), (other.id, 1, 20), (other.id, 2, 30)]))
    editing.merge_sites(db, collection, kept, [other])
    assert sorted(db.execute(select(notes)).all()) == [(kept.id, 1, 10), (kept.id, 2, 30)]


def test_a_deleted_sites_text_can_still_be_quoted(db, collection):
    site = add_site(db, collection, "s", [A])
    [page], revision = modelled_pages(db, collection), collection.sites_revision
    editing.delete_sites(db, collection, [site])
    assert db.scalars(select(Site)).all() == db.scalars(select(Page)).all() == []
    assert (text_of(db, collection, page.digest), collection.sites_revision) == (A, revision + 1)


def test_the_funnel_accounts_for_every_site(db, collection):
    for key, text in {"a": A, "b": B, "french": FRENCH, "tiny": "Hello"}.items():
        add_site(db, collection, key, [text])
    steps = [tuple(step) for step in funnel(db, collection) if step.lost]
    assert steps == [("too-little", 3, 1), ("language", 2, 1)]


def test_two_changes_do_not_overlap(db, collection):
    with write_lock(db, collection), pytest.raises(ConflictError), write_lock(db, collection, 0):
        pass
