"""A collection small enough to work by hand.

Once stop words and the notes' stock wording are gone, the records read:

    Police    police · cop, police officers · police, patrol                     5 terms
    Torture   torture · police · electric shock · pain                           4 terms
    Prisons   prison · gaol, jail · police · cell, guard, pain, warden, cell, guard   10 terms
"""

import pytest

from app.corpus.current import current_corpus
from app.headings.record import HeadingRecord
from app.headings.store import add_headings, all_headings
from app.pairs.history import Editor
from app.pairs.listing import listed_pairs
from app.sites.importing import add_entries
from app.sites.reading.entries import Capture, Origin

RECORDS = [
    HeadingRecord(
        "Police",
        "http://example.org/police",
        variants=["Cops", "Police officers"],
        notes=[
            "Here are entered works on police patrols. Works on gaols are entered under Prisons."
        ],
    ),
    HeadingRecord(
        "Torture", related=["Police"], narrower=["Electric shock"], notes=["All about pain."]
    ),
    HeadingRecord(
        "Prisons",
        variants=["Gaols", "Jails"],
        related=["Police"],
        broader=["Punishment"],
        notes=["The cells, guards and their pain. The wardens of cells and guards."],
    ),
]
SITES = {
    "beat": "The police were on patrol. A police officer and a cop had a baton and a café.",
    "cellar": "The torture by the police was an electric shock, with pain and a secret cellar.",
    "gaol": "The prison is a jail for punishment, where the police have a guard for each cell.",
}
FILLER = " That is what they would all have said, but there were not so many of them who could."


@pytest.fixture
def headings(db, collection):
    """The collection's headings, by label."""
    pages = [Capture(Origin(key), text + FILLER * 2, key) for key, text in SITES.items()]
    add_entries(db, collection, pages)
    add_headings(db, collection, RECORDS)
    db.commit()
    current_corpus(db, collection)
    return {heading.label: heading for heading in all_headings(db, collection)}


@pytest.fixture
def split(db, collection, headings):
    """A word's weights by heading, to four places."""

    def weights(word):
        pairs = listed_pairs(db, collection, current_corpus(db, collection), word)
        return {pair["heading"]: round(pair["weight"], 4) for pair in pairs}

    return weights


@pytest.fixture
def edit(db, collection, headings):
    """`edit(set_weight, "Torture", "police", 0.5)`, by Ada unless `by` is another editor."""

    def make(action, label, words, *arguments, by=None):
        editor = by or Editor("Ada")
        change = action(db, collection, headings[label], words.split(", "), editor, *arguments)
        db.commit()
        return change

    return make
