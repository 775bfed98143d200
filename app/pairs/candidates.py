"""Words that may belong to a heading, and wait for a librarian to accept or dismiss them."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

import numpy as np
from sqlalchemy import delete, insert, select
from sqlalchemy.orm import Session

from app.collections.models import Collection
from app.corpus.corpus import Corpus
from app.corpus.passages import richness
from app.headings.models import Heading
from app.pairs.collocations import usual_phrases
from app.pairs.history import Editor, make_change
from app.pairs.models import Candidate, Change, Dismissal
from app.pairs.states import Kind, Target
from app.pairs.terms import quoted, read_terms, reading_analyser
from app.sites.texts import texts_of
from app.text.analyser import Analyser

MOST_PAGES = 60
LEAST_LIFT = 2
PAGES_READ, CHARACTERS_READ = 12, 3_000  # for phrases, while the editor waits


class Offer(NamedTuple):
    word: str
    heading_id: int
    score: float
    reason: str  # shown beside the word


def offer(db: Session, collection: Collection, source: str, offers: Iterable[Offer]) -> None:
    """Takes the place of all that `source` offered before."""
    analyser = reading_analyser(collection)
    headings = set(db.scalars(select(Heading.id).where(Heading.collection_id == collection.id)))
    found = {(offer.heading_id, analyser.key(offer.word)): offer for offer in offers}
    rows = [
        {"collection_id": collection.id, "source": source, "key": key, **offer._asdict()}
        for (heading, key), offer in found.items()
        if heading in headings and key
    ]
    db.execute(delete(Candidate).filter_by(collection_id=collection.id, source=source))
    if rows:
        db.execute(insert(Candidate), rows)


def dismiss(
    db: Session, collection: Collection, heading: Heading, words: Iterable[str], editor: Editor
) -> Change:
    terms = read_terms(collection, words)
    summary = f"Dismissed {quoted(terms)} for {heading.label}"
    states = {Target(Kind.DISMISSAL, heading.id, key): {"word": word} for key, word in terms}
    return make_change(db, collection, editor, summary, states)


def candidates(
    db: Session,
    collection: Collection,
    heading: Heading,
    corpus: Corpus,
    vector: Mapping[int, float],
    settled: Iterable[str],
    limit: int,
) -> list[Offer]:
    """Half from those on offer, if there are so many, and the rest from the text.

    `vector` weighs the heading's words, and `settled` has the keys that are not to be offered.
    """
    dismissed = db.scalars(select(Dismissal.key).filter_by(heading_id=heading.id))
    passed = {*settled, *dismissed}
    stored = select(Candidate).filter_by(heading_id=heading.id)
    offered = {
        row.key: Offer(row.word, heading.id, row.score, row.reason)
        for row in db.scalars(stored.order_by(Candidate.score.desc(), Candidate.key))
        if row.key not in passed and row.key in corpus.analyser.columns
    }
    pages = _richest_pages(corpus, vector)
    from_text = _from_text(heading, corpus, pages, passed | offered.keys(), limit)
    first = list(offered.values())[: max(limit // 2, limit - len(from_text))]
    openings = _openings(db, collection, corpus, pages)
    return _in_their_phrases((first + from_text)[:limit], openings, corpus.analyser, passed)


def _richest_pages(corpus: Corpus, vector: Mapping[int, float]) -> np.ndarray:
    scores = richness(corpus, vector)
    most = min(MOST_PAGES, max(len(scores) // 4, 1))
    pages = np.argsort(-scores, kind="stable")[:most]
    return pages[scores[pages] > scores.max(initial=0) / 5]


def _openings(db: Session, collection: Collection, corpus: Corpus, pages: np.ndarray) -> list[str]:
    texts = texts_of(db, collection, (corpus.digests[page] for page in pages[:PAGES_READ]))
    return [text[:CHARACTERS_READ] for text in texts]


def _in_their_phrases(
    offers: list[Offer], texts: list[str], analyser: Analyser, passed: set[str]
) -> list[Offer]:
    """A word that mostly stands in one phrase gives way to it, unless that has been settled."""
    by_key = {analyser.key(offer.word): offer for offer in offers}
    phrases = usual_phrases(texts, analyser, by_key.keys())
    found: dict[str, Offer] = {}
    for key, offer in by_key.items():
        if (phrase := phrases.get(key)) and phrase.key not in passed:
            found.setdefault(phrase.key, offer._replace(word=phrase.word))
        else:
            found[key] = offer
    return list(found.values())


def _from_text(
    heading: Heading, corpus: Corpus, pages: np.ndarray, passed: set[str], limit: int
) -> list[Offer]:
    """Words that are much commoner on these pages, and in several of their sites."""
    if not pages.size:
        return []
    near = corpus.counts[pages].tocoo()
    share = np.bincount(near.col, near.data, len(corpus.vocabulary)) / near.data.sum()
    lift = share / (corpus.word_counts / corpus.word_counts.sum())
    sites = corpus.page_sites[pages]
    in_site = np.unique(near.col.astype(np.int64) * len(corpus.site_ids) + sites[near.row])
    spread = np.bincount(in_site // len(corpus.site_ids), minlength=len(corpus.vocabulary))
    fit = np.flatnonzero((lift >= LEAST_LIFT) & (spread >= min(2, len(set(sites)))))
    merit = np.sqrt(share[fit] * spread[fit]) * np.log(lift[fit]) ** 2
    ranked = sorted(zip(merit.tolist(), fit.tolist(), strict=True), reverse=True)
    best = [item for item in ranked if corpus.analyser.keys[item[1]] not in passed][:limit]
    reason = "{:.0f} times as common near this heading’s words"
    return [Offer(corpus.vocabulary[w], heading.id, m, reason.format(lift[w])) for m, w in best]
