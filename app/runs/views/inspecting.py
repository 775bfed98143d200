"""One topic, one heading or one word, seen through a finished run."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from sqlalchemy import select
from sqlalchemy.orm import Session

from app.collections.models import Collection
from app.corpus.passages import Passage, best_excerpts, with_titles
from app.runs.comparing.statistics import relevance
from app.runs.finished import FinishedRun
from app.runs.snapshot import FrozenHeading, FrozenSite
from app.runs.topics import TodaysHeadings
from app.sites.models import Site
from app.sites.texts import first_texts
from app.vectors import largest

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


def heading_mixture(today: TodaysHeadings, finished: FinishedRun, topic: int) -> Mixture:
    """A heading that has been removed counts among the others."""
    row = finished.row(topic)
    shares = finished.model.label_topics[:, [row]].toarray()[:, 0] / finished.model.sizes[row]
    ids = {at: finished.snapshot.headings[at].id for at in largest(shares, MIXED_HEADINGS)}
    best = [column for column, heading_id in ids.items() if heading_id in today.by_id]
    headings = [(today.by_id[ids[column]], float(shares[column])) for column in best]
    return Mixture(headings, float(np.delete(shares, best).sum()), float(1 - shares.sum()))


def topic_mixture(finished: FinishedRun, heading_id: int) -> np.ndarray:
    """Each topic's share of the tokens that carry a heading's label."""
    column = finished.snapshot.heading_columns.get(heading_id)
    if column is None:
        return np.zeros(len(finished.numbers))
    tokens = finished.model.label_topics[[column]].toarray()[0]
    return tokens / max(tokens.sum(), 1)


def site_shares(
    db: Session, collection: Collection, finished: FinishedRun, site_id: int
) -> np.ndarray:
    """A site that came after the run has its shares inferred, from its first pages."""
    if (row := finished.snapshot.site_rows.get(site_id)) is not None:
        return finished.site_shares[row]
    texts = first_texts(db, collection, site_id, INFERRED_PAGES)
    return finished.infer("\n".join(text[:INFERRED_CHARACTERS] for text in texts))


def present_sites(
    db: Session, collection: Collection, finished: FinishedRun
) -> dict[int, FrozenSite]:
    """The run's sites that have not been deleted, by row and with their present titles."""
    rows = finished.snapshot.site_rows
    sites = select(Site.id, Site.key, Site.title, Site.url).filter_by(collection_id=collection.id)
    return {rows[site.id]: FrozenSite(*site) for site in db.execute(sites) if site.id in rows}


def top_sites(
    finished: FinishedRun, sites: Mapping[int, FrozenSite], topic: int, count: int
) -> list[tuple[FrozenSite, float]]:
    """Of the `present_sites`."""
    rows = list(sites)
    shares = finished.site_shares[rows, finished.row(topic)]
    return [(sites[rows[place]], float(shares[place])) for place in largest(shares, count)]


def best_pages(finished: FinishedRun, topic: int, site_rows: Sequence[int]) -> list[int]:
    """For each of these sites, the place of the page that has the most words of a topic."""
    row, page_sites = finished.row(topic), finished.snapshot.page_sites
    pages = [np.flatnonzero(page_sites == site) for site in site_rows]
    if finished.document == "page":
        tokens = finished.model.document_topics[:, [row]].toarray()[:, 0]
        return [int(own[tokens[own].argmax()]) for own in pages]
    # The sampler knew only whole sites, so a page's words are shared out as its site's would be.
    words = finished.top_columns[row]
    counts, phi = finished.counts()[:, words], finished.probabilities_of(words)
    theta = finished.site_shares[list(site_rows)]
    chances = theta[:, [row]] * phi[row] / np.maximum(theta @ phi, 1e-30)
    return [int(own[(counts[own] @ by).argmax()]) for own, by in zip(pages, chances, strict=True)]


def word_weights(finished: FinishedRun, topic: int) -> dict[int, float]:
    """What each of its top words counts for in choosing a passage that shows the topic."""
    row = finished.row(topic)
    top = finished.top_columns[row][:20]
    weighted = finished.probabilities_of(top)[row] * finished.snapshot.idf[top]
    return dict(zip(top.tolist(), weighted.tolist(), strict=True))


def typical_pages(finished: FinishedRun, topic: int, count: int) -> list[int]:
    """Their places. They are from different sites where there are several."""
    row, page_sites = finished.row(topic), finished.snapshot.page_sites
    typical = [page for page in finished.measures.typical_pages[row].tolist() if page >= 0]
    first_of_site = {page_sites[page]: page for page in reversed(typical)}.values()
    return sorted(typical, key=lambda page: page not in first_of_site)[:count]


def passages(
    db: Session, collection: Collection, finished: FinishedRun, topic: int, count: int = 3
) -> list[Passage]:
    if (topic, count) not in finished.excerpts:
        snapshot, weights = finished.snapshot, word_weights(finished, topic)
        places = [
            (snapshot.site_ids[snapshot.page_sites[at]], snapshot.page_digests[at])
            for at in typical_pages(finished, topic, count + 1)
        ]
        found = best_excerpts(db, collection, finished.analyser, weights, places)
        finished.excerpts[topic, count] = found[:count]
    return with_titles(db, finished.excerpts[topic, count])
