"""Words that may belong to a heading, and wait for a librarian to accept or dismiss them."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple
from weakref import ref

import numpy as np
from sqlalchemy import delete, insert, select
from sqlalchemy.orm import Session

from app.collections.memoization import remembered_by
from app.collections.models import Collection
from app.corpus.corpus import Corpus
from app.corpus.passages import richness
from app.headings.models import Heading
from app.history.models import Change
from app.pairs.association import UNKNOWN_LIKENESS, association, score
from app.pairs.collocations import usual_phrases
from app.pairs.fields import MEANING
from app.pairs.history import Editor, make_change
from app.pairs.meaning.findings import NOTHING, SURE, Findings, FindingsFile, Found
from app.pairs.models import Candidate, Dismissal
from app.pairs.states import Kind, Target
from app.pairs.terms import Term, quoted, read_terms, reading_analyser
from app.sites.texts import texts_of
from app.text.analyser import Analyser
from app.vectors import largest

MOST_PAGES = 60
RECORDS = "records"
# The least association of a word that a topic or the catalogued sites speak for. With it, a word
# that is half like the heading is as sure as one that is paired unasked.
VOUCHED = (SURE / 0.5) ** 2
PAGES_READ, CHARACTERS_READ = 12, 3_000  # for phrases, while the editor waits


class CandidateWord(NamedTuple):
    word: str
    heading_id: int
    score: float  # in its source's own terms, so it is never compared with another's
    reason: str  # shown beside the word


def offer(
    db: Session, collection: Collection, source: str, offers: Iterable[CandidateWord]
) -> None:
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


class Ranked(NamedTuple):
    key: str
    word: str
    score: float
    source: str
    reason: str


def candidates(
    db: Session,
    collection: Collection,
    heading: Heading,
    corpus: Corpus,
    vector: Mapping[int, float],
    settled: Iterable[str],
    limit: int,
) -> list[Ranked]:
    """The best of every source, on the scale of `association.score`.

    `vector` weighs the heading's words, and `settled` has the keys that are not to be offered.
    """
    dismissed = db.scalars(select(Dismissal.key).filter_by(heading_id=heading.id))
    passed, file = {*settled, *dismissed}, FindingsFile(collection)
    findings = file.of_headings([heading.id]).get(heading.id, NOTHING)
    pages = _richest_pages(corpus, vector)
    ranked = _ranked(
        db, heading, corpus, findings, _associations(corpus, pages), limit + len(passed)
    )
    texts = file.texts(findings.passages) or _openings(db, collection, corpus, pages)
    phrases = _phrases(collection, corpus.analyser, heading, texts)
    return _in_their_phrases(ranked, phrases, passed, limit)


def reason_by_meaning(findings: Findings, found: Found) -> str:
    return f"in {found.passages} of the {len(findings.passages)} passages closest to this heading"


def vouched_score(findings: Findings, key: str) -> float:
    """That of a word that a topic or the catalogued sites offer."""
    if found := findings.words.get(key):
        return score(max(found.association, VOUCHED), found.likeness)
    return score(VOUCHED, findings.likeness.get(key, UNKNOWN_LIKENESS))


def _ranked(
    db: Session,
    heading: Heading,
    corpus: Corpus,
    findings: Findings,
    on_pages: np.ndarray,
    from_pages: int,
) -> list[Ranked]:
    """A word that several sources offer is shown with the most telling of their reasons."""
    analyser = corpus.analyser
    told: dict[str, tuple[float, str, str]] = {}
    for column in largest(on_pages, 2 * from_pages).tolist():
        key, reason = analyser.keys[column], "often on the pages that have this heading’s words"
        likeness = findings.likeness.get(key, UNKNOWN_LIKENESS)
        told[key] = score(on_pages[column], likeness), RECORDS, reason
    # Passages about the heading know better than whole pages that have its words.
    for key, found in findings.words.items():
        told[key] = found.score, MEANING, reason_by_meaning(findings, found)
    for row in db.scalars(
        select(Candidate).filter_by(heading_id=heading.id).order_by(Candidate.id)
    ):
        otherwise = told[row.key][0] if row.key in told else 0
        told[row.key] = max(vouched_score(findings, row.key), otherwise), row.source, row.reason
    modelled = (key for key in told if key in analyser.columns and told[key][0])
    ranked = (Ranked(key, analyser.term(key), *told[key]) for key in modelled)
    return sorted(ranked, key=lambda one: (-one.score, one.key))


def _richest_pages(corpus: Corpus, vector: Mapping[int, float]) -> np.ndarray:
    scores = richness(corpus, vector)
    most = min(MOST_PAGES, max(len(scores) // 4, 1))
    pages = np.argsort(-scores, kind="stable")[:most]
    return pages[scores[pages] > scores.max(initial=0) / 5]


def _associations(corpus: Corpus, pages: np.ndarray) -> np.ndarray:
    """Each word's with these pages. One site's own word has none, unless there is no other site."""
    near, size = corpus.counts[pages].tocoo(), len(corpus.vocabulary)
    sites = corpus.page_sites[pages]
    in_site = np.unique(near.col.astype(np.int64) * len(corpus.site_ids) + sites[near.row])
    spread = np.bincount(in_site // max(len(corpus.site_ids), 1), minlength=size)
    together = np.bincount(near.col, minlength=size) * (spread >= min(2, len(set(sites))))
    return association(together, len(pages), corpus.page_counts, len(corpus.digests))


def _openings(db: Session, collection: Collection, corpus: Corpus, pages: np.ndarray) -> list[str]:
    texts = texts_of(db, collection, (corpus.digests[page] for page in pages[:PAGES_READ]))
    return [text[:CHARACTERS_READ] for text in texts]


def _phrases(
    collection: Collection, analyser: Analyser, heading: Heading, texts: list[str]
) -> dict[str, Term]:
    """The editor is drawn again after every edit, and its texts seldom change."""
    age = ref(analyser), hash(tuple(texts))  # weak, or every earlier vocabulary would be kept
    return remembered_by(
        collection, "phrases", heading.id, age, lambda: usual_phrases(texts, analyser)
    )


def _in_their_phrases(
    ranked: list[Ranked], phrases: Mapping[str, Term], passed: set[str], limit: int
) -> list[Ranked]:
    """A word that mostly stands in one phrase gives way to it, unless that has been settled.

    The phrase is offered even if the heading has the word: "death penalty" says more than "death".
    """
    found: dict[str, Ranked] = {}
    for one in ranked:
        if (phrase := phrases.get(one.key)) and phrase.key not in passed:
            found.setdefault(phrase.key, one._replace(key=phrase.key, word=phrase.word))
        elif one.key not in passed:
            found.setdefault(one.key, one)
    return list(found.values())[:limit]
