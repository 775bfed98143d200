"""Keeps the words that a librarian paired with a heading in the vocabulary, whatever the limits."""

from collections.abc import Mapping, Set

from sqlalchemy import delete, insert
from sqlalchemy.orm import Session

from app.collections.models import Collection
from app.collections.store import touch
from app.corpus.current import latest_corpus
from app.corpus.models import WantedWord
from app.corpus.rules import Fate, TermStatus, wanted_words


def want_words(
    db: Session, collection: Collection, wanted: Mapping[str, str], no_longer: Set[str]
) -> None:
    """Most words are in the vocabulary anyway, and then the corpus stays up to date."""
    known = wanted_words(db, collection).keys()
    new, gone = wanted.keys() - known, known & no_longer
    if new:
        rows = [{"collection_id": collection.id, "key": key, "word": wanted[key]} for key in new]
        db.execute(insert(WantedWord), rows)
    if gone:
        ours = WantedWord.collection_id == collection.id
        db.execute(delete(WantedWord).where(ours, WantedWord.key.in_(gone)))
    if _alters_vocabulary(collection, new, gone):
        touch(db, collection, "words")


def _alters_vocabulary(collection: Collection, new: Set[str], gone: Set[str]) -> bool:
    corpus = latest_corpus(collection)
    if corpus is None or any(key not in corpus.census.places for key in new | gone):
        return bool(new or gone)
    census, places = corpus.census, corpus.census.places
    return any(census.fates[places[key]] != Fate.KEPT for key in new) or any(
        census.standings[places[key]] != TermStatus.ORDINARY for key in gone
    )
