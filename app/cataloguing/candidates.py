"""Words that go with the accepted headings. They wait in the pair editor for approval."""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np
from sqlalchemy import select
from sqlalchemy.orm import Session

from app.cataloguing.decisions import accepted
from app.cataloguing.models import Decision, Origin
from app.collections.models import Collection
from app.corpus.corpus import Corpus
from app.pairs.candidates import CandidateWord, offer
from app.pairs.fields import CATALOGUED
from app.vectors import largest

WORDS_A_HEADING = 10
MOST_HEADINGS = 300  # the most used, which keeps the write short
LEAST_SITES = 2
LEAST_LIFT = 2


def offer_words(db: Session, collection: Collection, corpus: Corpus) -> None:
    rows = {site_id: row for row, site_id in enumerate(corpus.site_ids.tolist())}
    sites: defaultdict[int, list[int]] = defaultdict(list)
    query = select(Decision.heading_id, Decision.site_id).where(Decision.origin != Origin.BULK)
    for heading_id, site_id in db.execute(query.where(*accepted(collection))):
        if site_id in rows:
            sites[heading_id].append(rows[site_id])
    most_used = sorted(sites.items(), key=lambda item: -len(item[1]))[:MOST_HEADINGS]
    enough = {heading: found for heading, found in most_used if len(found) >= LEAST_SITES}
    offer(db, collection, CATALOGUED, list(_offers(corpus, enough)))


def _offers(corpus: Corpus, sites: dict[int, list[int]]) -> Iterator[CandidateWord]:
    """Words that at least half of a heading's sites use, and far more than the other sites do."""
    counts = corpus.site_counts
    lengths = np.maximum(counts.sum(axis=1), 1)
    everywhere = (1 / lengths) @ counts
    for heading_id, rows in sites.items():
        own, others = counts[rows], max(len(lengths) - len(rows), 1)
        total = (1 / lengths[rows]) @ own
        inside = total / len(rows)
        lift = inside / ((everywhere - total + 1 / lengths.mean()) / others)
        spread = np.bincount(own.indices, minlength=len(lift))
        fits = (spread >= max(LEAST_SITES, len(rows) / 2)) & (lift >= LEAST_LIFT)
        merit = fits * np.sqrt(inside) * np.log(np.maximum(lift, 1)) * spread / len(rows)
        for word in largest(merit, WORDS_A_HEADING).tolist():
            reason = f"in {spread[word]} of the {len(rows)} sites catalogued with this heading"
            yield CandidateWord(corpus.vocabulary[word], heading_id, float(merit[word]), reason)
