import io

import pytest

from app.collections import store
from app.errors import NotFoundError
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
