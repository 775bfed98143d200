"""One topic, one heading or one word, seen through a finished run."""

from typing import NamedTuple

import numpy as np
from sqlalchemy.orm import Session

from app.collections.models import Collection
from app.corpus.passages import Passage, best_passages
from app.runs.finished import FinishedRun
from app.runs.snapshot import FrozenHeading, FrozenSite
from app.runs.statistics import relevance
from app.runs.vectors import largest
from app.sites.texts import first_texts

RANKED_WORDS = 200  # further down, a word is distinctive only by being rare
MIXED_HEADINGS = 6
INFERRED_PAGES = 20
INFERRED_CHARACTERS = 3_000  # of each


class RankedWord(NamedTuple):
    word: str
    probability: float
    exclusive: float  # the share of the word's occurrences that this topic holds
    from_heading: bool


def ranked_words(
    finished: FinishedRun, topic: int, heading_id: int | None, distinctiveness: float, count: int
) -> list[RankedWord]:
    columns, probabilities = finished.words_held(topic)
    likeliest = largest(probabilities, RANKED_WORDS)
    columns, probabilities = columns[likeliest], probabilities[likeliest]
    overall = np.maximum(finished.word_frequencies[columns], 1)
    # A thousandth of a distinctiveness less lets probability order the words that no other has.
    best = largest(relevance(probabilities, overall, 0.999 * distinctiveness), count)
    tokens = finished.model.topic_words[[finished.row(topic)]].toarray()[0, columns[best]]
    paired = heading_words(finished, heading_id)
    words = [finished.vocabulary[column] for column in columns[best]]
    return [
        RankedWord(word, float(probability), float(exclusive), word in paired)
        for word, probability, exclusive in zip(
            words, probabilities[best], tokens / overall[best], strict=True
        )
    ]


def heading_words(finished: FinishedRun, heading_id: int | None) -> set[str]:
    """The words that were paired with a heading when the run was trained."""
    column = finished.snapshot.heading_columns.get(heading_id or 0)
    if column is None:
        return set()
    return {finished.vocabulary[word] for word in finished.snapshot.pairs[:, [column]].nonzero()[0]}


class Mixture(NamedTuple):
    """A topic's tokens by their labels. The three parts sum to 1."""

    headings: list[tuple[FrozenHeading, float]]
    others: float
    none: float


def heading_mixture(finished: FinishedRun, topic: int) -> Mixture:
    row = finished.row(topic)
    shares = finished.model.label_topics[:, [row]].toarray()[:, 0] / finished.model.sizes[row]
    best = largest(shares, MIXED_HEADINGS)
    headings = [(finished.snapshot.headings[column], float(shares[column])) for column in best]
    return Mixture(headings, float(np.delete(shares, best).sum()), float(1 - shares.sum()))


def topic_mixture(finished: FinishedRun, heading_id: int) -> np.ndarray:
    """Each topic's share of the tokens that carry a heading's label."""
    column = finished.snapshot.heading_columns.get(heading_id)
    if column is None:
        return np.zeros(len(finished.numbers))
    tokens = finished.model.label_topics[[column]].toarray()[0]
    return tokens / max(tokens.sum(), 1)


def word_mixture(finished: FinishedRun, word: str) -> np.ndarray:
    """Each topic's share of a word's occurrences."""
    column = finished.analyser.find(word)
    if column is None:
        return np.zeros(len(finished.numbers))
    tokens = finished.model.topic_words[:, [column]].toarray()[:, 0]
    return tokens / max(tokens.sum(), 1)


def site_shares(
    db: Session, collection: Collection, finished: FinishedRun, site_id: int
) -> np.ndarray:
    """A site that came after the run has its shares inferred, from its first pages."""
    if (row := finished.snapshot.site_rows.get(site_id)) is not None:
        return finished.site_shares[row]
    texts = first_texts(db, collection, site_id, INFERRED_PAGES)
    return finished.infer("\n".join(text[:INFERRED_CHARACTERS] for text in texts))


def top_sites(finished: FinishedRun, topic: int, count: int) -> list[tuple[FrozenSite, float]]:
    shares = finished.site_shares[:, finished.row(topic)]
    return [(finished.snapshot.sites[row], float(shares[row])) for row in largest(shares, count)]


def passages(
    db: Session, collection: Collection, finished: FinishedRun, topic: int, count: int = 3
) -> list[Passage]:
    """From the topic's most typical pages, and from different sites where there are several."""
    snapshot, row = finished.snapshot, finished.row(topic)
    typical = [page for page in finished.measures.typical_pages[row].tolist() if page >= 0]
    first_of_site = {snapshot.page_sites[page]: page for page in reversed(typical)}.values()
    pages = sorted(typical, key=lambda page: page not in first_of_site)[: count + 1]
    top = finished.top_columns[row][:20]
    weighted = finished.probabilities_of(top)[row] * snapshot.idf[top]
    weights = dict(zip(top.tolist(), weighted.tolist(), strict=True))
    places = [
        (snapshot.site_ids[snapshot.page_sites[at]], snapshot.page_digests[at]) for at in pages
    ]
    return best_passages(db, collection, finished.analyser, weights, places, count)
