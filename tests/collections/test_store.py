import io
from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

import pytest

from app.collections import store
from app.db import session
from app.errors import ConflictError, NotFoundError
from app.headings.models import Heading
from app.headings.record import HeadingRecord
from app.headings.store import add_heading


def test_a_row_is_found_only_through_its_own_collection(db, collection):
    heading = add_heading(db, collection, HeadingRecord("Tariff"))
    assert store.owned(db, collection, Heading, heading.id) is heading
    with pytest.raises(NotFoundError):
        store.owned(db, store.create_collection(db, "Other"), Heading, heading.id)


def test_another_language_changes_the_words_and_another_name_does_not(db, collection):
    store.change_collection(db, collection, "Renamed", "", "en")
    assert (collection.slug, collection.words_revision) == ("default", 0)
    store.change_collection(db, collection, "Renamed", "", "fr")
    assert collection.words_revision == 1


def test_a_name_is_listed_on_a_terminal_that_has_only_ascii(cli, monkeypatch):
    terminal = io.TextIOWrapper(io.BytesIO(), "ascii", write_through=True)
    monkeypatch.setattr("sys.stdout", terminal)
    assert cli("collections", "create", "Café").status == 0
    assert b"Name: Caf\\xe9" in terminal.buffer.getvalue()


def test_two_collections_cannot_have_one_name(db, collection):
    store.change_collection(db, collection, "Human rights", "", "en")
    other = store.create_collection(db, "Other")
    for name in ("human  RIGHTS", "Default"):
        with pytest.raises(ConflictError):
            store.change_collection(db, other, name, "", "en")
        with pytest.raises(ConflictError):
            store.create_collection(db, name)
    store.change_collection(db, collection, "Default", "", "en")


def test_first_commands_that_all_find_no_collection_share_one(db, monkeypatch):
    together, create = Barrier(4), store.create_collection

    def created_together(*arguments):
        together.wait(30)
        return create(*arguments)

    def command(_):
        with session() as own:
            return store.ensure_collection(own, "first").id

    monkeypatch.setattr(store, "create_collection", created_together)
    with ThreadPoolExecutor(4) as pool:
        assert len(set(pool.map(command, range(4)))) == 1
