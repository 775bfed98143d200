"""Passages of the collection's own text that show a set of weighted words."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from sqlalchemy import select
from sqlalchemy.orm import Session

from app.collections.models import Collection
from app.corpus.corpus import Corpus
from app.sites.models import Site
from app.sites.texts import texts_of
from app.text.analyser import Analyser
from app.text.passages import Excerpt, best_excerpt

# Added to a page's length, so that one mention on a page of five words does not come first.
_SHORT_PAGE = 100


class Where(NamedTuple):
    site_id: int
    digest: str


@dataclass(frozen=True)
class Passage:
    site_id: int
    site_title: str | None  # None once the site has been removed
    excerpt: Excerpt


def best_passages(
    db: Session,
    collection: Collection,
    analyser: Analyser,
    weights: Mapping[int, float],
    pages: Sequence[tuple[int, str]],
    limit: int = 3,
) -> list[Passage]:
    """The best excerpts of a few `pages`, each a (site id, digest). Every one of them is read."""
    return with_titles(db, best_excerpts(db, collection, analyser, weights, pages)[:limit])


def best_excerpts(
    db: Session,
    collection: Collection,
    analyser: Analyser,
    weights: Mapping[int, float],
    pages: Sequence[tuple[int, str]],
) -> list[tuple[int, Excerpt]]:
    """Each with its site's id, the best first."""
    texts = texts_of(db, collection, [digest for _, digest in pages])
    found = {
        excerpt.text: (int(site_id), excerpt)
        for (site_id, _), text in zip(pages, texts, strict=True)
        if (excerpt := best_excerpt(text, analyser, weights))
    }
    return sorted(found.values(), key=lambda item: -item[1].score)


def with_titles(db: Session, best: Sequence[tuple[int, Excerpt]]) -> list[Passage]:
    sites = select(Site.id, Site.title).where(Site.id.in_([site_id for site_id, _ in best]))
    titles = {site.id: site.title for site in db.execute(sites)}
    return [Passage(site_id, titles.get(site_id), excerpt) for site_id, excerpt in best]


def corpus_passages(
    db: Session,
    collection: Collection,
    corpus: Corpus,
    weights: Mapping[int, float],
    limit: int = 3,
) -> list[Passage]:
    """From the whole corpus, each from another site."""
    pages = _richest_pages(corpus, weights, limit + 2)
    return best_passages(db, collection, corpus.analyser, weights, pages, limit)


def richness(corpus: Corpus, weights: Mapping[int, float]) -> np.ndarray:
    """How densely each page has the words."""
    return corpus.page_totals(weights) / (corpus.page_lengths + _SHORT_PAGE)


def _richest_pages(corpus: Corpus, weights: Mapping[int, float], sites: int) -> list[Where]:
    scores = richness(corpus, weights)
    pages = np.flatnonzero(scores > 0)
    pages = pages[np.argsort(-scores[pages], kind="stable")]
    _, first_of_site = np.unique(corpus.page_sites[pages], return_index=True)
    return [
        Where(int(corpus.site_ids[corpus.page_sites[page]]), corpus.digests[page])
        for page in pages[np.sort(first_of_site)[:sites]]
    ]
