"""A collection's corpus: from memory or disk if that is up to date, and otherwise built anew."""

import threading
from collections import defaultdict
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

from sqlalchemy import select
from sqlalchemy.orm import Session

from app.collections.memoization import remembered
from app.collections.models import Collection
from app.corpus.building import Recipe, build_corpus
from app.corpus.corpus import Corpus, load_corpus, load_stamp, save_corpus
from app.corpus.heading_text import DESCRIBING_FIELDS, NAMING_FIELDS, field_texts
from app.corpus.rules import Choice, Names, rules_of, wanted_words, word_choices
from app.corpus.tokens import token_batches
from app.errors import UnavailableError
from app.files.storing import version_of
from app.headings.store import all_headings
from app.jobs.progress import Progress
from app.settings import settings
from app.sites.texts import modelled_pages
from app.text import VERSION
from app.text.phrases import phrase_in
from app.text.words import tokens

_building: dict[Path, threading.Lock] = defaultdict(threading.Lock)


def current_corpus(db: Session, collection: Collection, progress: Progress | None = None) -> Corpus:
    """May take minutes, so call it from a job or a command. It writes nothing to the database."""
    path = _path(collection)
    with _building[path]:
        # Taken first: a change made while we read then leaves the result out of date, as it is.
        stamp = current_stamp(db, collection)
        latest = latest_corpus(collection)
        if latest and latest.stamp == stamp:
            return latest
        corpus = _build(db, collection, stamp, progress or Progress())
        save_corpus(path, corpus)
        return corpus


def latest_corpus(collection: Collection) -> Corpus | None:
    """The one that was built last, however old. For pages, which must not wait."""
    path = _path(collection)
    with suppress(FileNotFoundError, UnavailableError):
        return remembered(collection, "corpus", version_of(path), lambda: load_corpus(path))
    return None


def latest_stamp(collection: Collection) -> str | None:
    """For a worker, which asks often of every collection, and cannot hold them all in memory."""
    path = _path(collection)
    with suppress(FileNotFoundError, UnavailableError):
        return _stamp_of(path, version_of(path))
    return None


def current_stamp(db: Session, collection: Collection) -> str:
    """A corpus is up to date while its stamp equals this."""
    revisions = db.execute(
        select(
            Collection.sites_revision, Collection.headings_revision, Collection.words_revision
        ).where(Collection.id == collection.id)
    ).one()
    names = rules_of(db, collection).as_possible_here().names
    return "/".join(map(str, [VERSION, collection.language, names, *revisions]))


@lru_cache(maxsize=1024)
def _stamp_of(path: Path, _version: object) -> str:
    return load_stamp(path)


def _path(collection: Collection) -> Path:
    return collection.folder("corpus") / "corpus.npz"


def _build(db: Session, collection: Collection, stamp: str, progress: Progress) -> Corpus:
    recipe = _recipe(db, collection)
    pages = list(modelled_pages(db, collection))
    model = settings().spacy_model if recipe.rules.names == Names.SPACY else None
    batches = token_batches(db, collection, (page.digest for page in pages), model, progress)
    return build_corpus(stamp, pages, batches, recipe, progress)


def _recipe(db: Session, collection: Collection) -> Recipe:
    choices = word_choices(db, collection).items()
    return Recipe(
        language=collection.language,
        rules=rules_of(db, collection).as_possible_here(),
        heading_terms=_heading_terms(db, collection),
        wanted=wanted_words(db, collection),
        kept={key: word for key, (word, choice) in choices if choice == Choice.KEEP},
        stopped={key: word for key, (word, choice) in choices if choice == Choice.STOP},
    )


def _heading_terms(db: Session, collection: Collection) -> dict[str, str]:
    """The headings' words and phrases. A phrase is spelt as in a label, if any label has it."""
    records = [field_texts(heading) for heading in all_headings(db, collection)]
    terms: dict[str, str] = {}
    for field in DESCRIBING_FIELDS:
        for line in (line for record in records for line in record[field]):
            terms |= {word.key: word.key for word in tokens(line, collection.language)}
            if field in NAMING_FIELDS and (phrase := phrase_in(line, collection.language)):
                terms.setdefault(*phrase)
    return terms
