"""Estimates, by meaning, each topic's share of a site whose words the run cannot read."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
from scipy.special import softmax
from sqlalchemy import select
from sqlalchemy.orm import Session

from app.collections.models import Collection
from app.embeddings.store import VectorStore
from app.runs.finished import FinishedRun
from app.sites.models import Inclusion, Site
from app.sites.passages import WORDS_A_SITE, SitePassage, site_passages
from app.vocabulary.alignment import encoder_for

TOPIC_WORDS = 10
WORDS_AT_ONCE = 400  # that are read while someone waits, if no job has read the site yet
TEMPERATURE = 0.05  # of the softmax over cosines with which the sentence models were trained
UNRELATED = 0.2  # a passage that is no nearer than this to any topic mostly belongs to none


class Placed(NamedTuple):
    site_ids: list[int]
    shares: np.ndarray  # sites × topics
    unread: int  # sites that no job has read for their meaning yet


def estimated_shares(
    vectors: np.ndarray, words: np.ndarray, topics: np.ndarray, sizes: np.ndarray
) -> np.ndarray:
    """Each passage's words go to the topics that are near it, and a large topic is likelier.

    The shares sum to less than 1 where some of the text is about none of them.
    """
    odds = (vectors @ topics.T - UNRELATED) / TEMPERATURE + np.log(sizes / sizes.sum() + 1e-12)
    votes = softmax(np.column_stack([odds, np.zeros(len(odds))]), axis=1)[:, :-1]
    return words @ votes / max(words.sum(), 1)


def place_site(
    db: Session, collection: Collection, finished: FinishedRun, site: Site
) -> np.ndarray:
    """Raises `ModelUnavailableError`."""
    store = _store(collection, site.language)
    passages = _read(db, collection, store, site.id)
    [(_, first)] = site_passages(db, collection, [site.id], WORDS_AT_ONCE)
    return _shares(collection, finished, store, passages or first)


def place_all(db: Session, collection: Collection, finished: FinishedRun) -> Placed:
    """The sites in other languages that have been read. Raises `ModelUnavailableError`."""
    others = select(Site.id, Site.language, Site.modelled_digest)
    others = others.filter_by(collection_id=collection.id, verdict=Inclusion.LANGUAGE)
    sites, known = db.execute(others.order_by(Site.id)).all(), _known(finished)
    for site in sites:
        if site not in known:
            store = _store(collection, site.language)
            if passages := _read(db, collection, store, site.id):
                known[site] = _shares(collection, finished, store, passages)
    placed = [site for site in sites if site in known]
    shares = np.array([known[site] for site in placed]).reshape(len(placed), len(finished.numbers))
    return Placed([site.id for site in placed], shares, len(sites) - len(placed))


@lru_cache(2)
def _known(_finished: FinishedRun) -> dict[object, np.ndarray]:
    return {}


def _store(collection: Collection, language: str) -> VectorStore:
    return VectorStore(collection, encoder_for(language), keeps=False)


def _read(
    db: Session, collection: Collection, store: VectorStore, site_id: int
) -> list[SitePassage]:
    """A site's passages, if a job has made their vectors."""
    [(_, passages)] = site_passages(db, collection, [site_id], WORDS_A_SITE)
    return [] if store.missing([one.text for one in passages]) else passages


def _shares(
    collection: Collection, finished: FinishedRun, store: VectorStore, passages: list[SitePassage]
) -> np.ndarray:
    vectors = store.vectors([one.text for one in passages])
    words = np.array([one.words for one in passages])
    return estimated_shares(vectors, words, topic_vectors(collection, finished), finished.shares)


def topic_vectors(collection: Collection, finished: FinishedRun) -> np.ndarray:
    """Those of their top words, which the job that finds their headings has kept."""
    known = _known(finished)
    if "topics" not in known:
        tops = (finished.leading(number, TOPIC_WORDS) for number in finished.numbers)
        said = [", ".join(finished.vocabulary[word] for word in top) for top in tops]
        known["topics"] = _store(collection, finished.analyser.language).vectors(said)
    return known["topics"]
