"""Finds, by meaning, the headings to offer for each topic of a run."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from sqlalchemy.orm import Session

from app.batching import batches
from app.collections.models import Collection
from app.embeddings.store import VectorStore
from app.headings.store import all_headings
from app.jobs.progress import Progress
from app.runs.finished import FinishedRun
from app.runs.naming import kinds, ranking
from app.runs.naming.features import STAGE, Candidates, FeatureExtractor, Features
from app.runs.naming.offers import MOST_OFFERS, Kind, Named, Offer
from app.runs.naming.ranking import Scored
from app.vectors import largest, unit
from app.vocabulary.builtin import main_headings
from app.vocabulary.index import lcsh_index
from app.vocabulary.natural_order import spoken

NEAREST = 30  # headings of LCSH, to each of a topic's two vectors
PRIOR_IN_SEARCH = 0.03
BATCH_TOPICS = 32
UNLISTED_PRIOR = 5.0  # about that of the headings that cataloguers assign


class Evidence(NamedTuple):
    """For a batch of topics, and headings of the list or of LCSH."""

    offers: list[Offer]
    features: Features
    prior: np.ndarray


class Namer:
    def __init__(
        self,
        db: Session,
        collection: Collection,
        finished: FinishedRun,
        passages: Sequence[Sequence[str]],
        store: VectorStore,
        progress: Progress,
    ) -> None:
        self.finished, self.index, snapshot = finished, lcsh_index(store.encoder), finished.snapshot
        self.extractor = FeatureExtractor(finished, passages, store, progress)
        self.boilerplate = store.vectors(kinds.BOILERPLATE)
        labels = [heading.label for heading in snapshot.headings]
        said = list(map(spoken, labels))
        # A label may be a mere code, whose record says what it means.
        records = {one.id: [*one.notes, *one.variants] for one in all_headings(db, collection)}
        explained = [
            f"{label}. {' '.join(records[heading.id])}" if records.get(heading.id) else label
            for label, heading in zip(said, snapshot.headings, strict=True)
        ]
        vectors = store.vectors(said, progress, STAGE) + store.vectors(explained, progress, STAGE)
        self.listed = Candidates(labels, unit(vectors), snapshot.strengths)
        self.listed_prior = self._prior_of(labels)

    def _prior_of(self, labels: Sequence[str]) -> np.ndarray:
        """A heading that is not in LCSH counts as being as much used as the list's others."""
        wanted = set(labels)
        rows = {label: row for row, label in enumerate(self.index.labels) if label in wanted}
        usual = np.median(self.index.prior[list(rows.values())]) if rows else UNLISTED_PRIOR
        return np.array([self.index.prior[rows[one]] if one in rows else usual for one in labels])

    def evidence(self) -> Iterator[tuple[np.ndarray, Evidence, Evidence]]:
        """Batches of the topics' rows, each with the evidence for the list and for LCSH."""
        rows, lcsh = np.arange(len(self.finished.numbers)), main_headings()
        queries = self.extractor.queries(rows)
        nearest, _ = self.index.nearest(np.concatenate(queries), NEAREST, PRIOR_IN_SEARCH)
        nearest = nearest.reshape(len(rows), -1)
        own = [Offer(*heading, 0) for heading in self.finished.snapshot.headings]
        for batch in map(np.array, batches(rows, BATCH_TOPICS)):
            found = np.unique(nearest[batch])
            offers = [Offer(None, lcsh.labels[row], lcsh.uri(row), 0) for row in found]
            # Among so many headings a qualifier must be borne out: “Covenants (Church polity)”.
            whole = [offer.label.replace("(", "").replace(")", "") for offer in offers]
            unlisted = Candidates(whole, self.index.vectors(found))
            yield (
                batch,
                Evidence(own, self.extractor.features(batch, self.listed), self.listed_prior),
                Evidence(offers, self.extractor.features(batch, unlisted), self.index.prior[found]),
            )

    def named(self, written: Sequence[Sequence[str]]) -> dict[int, Named]:
        """`written` has each topic's top words, with their capitals."""
        headings = self.finished.snapshot.headings
        in_list = {one.label.casefold() for one in headings} | {one.uri for one in headings}
        scores, fits, unlisted, nearest = [], [], [], []
        for _, own, others in self.evidence():
            scores.append(ranking.scores(own.features, own.prior))
            fits.append(ranking.fits(own.features))
            is_new = [in_list.isdisjoint([one.label.casefold(), one.uri]) for one in others.offers]
            of_others = ranking.scores(others.features, others.prior) * is_new
            unlisted += _best(others.offers, of_others, ranking.fits(others.features))
            cosines = np.hstack([own.features.words, others.features.words])
            nearest += cosines.max(axis=1, initial=0).tolist()
        kept = ranking.without_borrowed(np.vstack(scores), np.vstack(fits))
        listed, named = _best(own.offers, kept, np.vstack(fits)), {}
        for row, number in enumerate(self.finished.numbers):
            offers, is_apt = ranking.choose(listed[row], unlisted[row])
            likeness = float((self.boilerplate @ self.extractor.words[row]).max())
            if kinds.is_furniture(written[row]) or kinds.is_boilerplate(likeness, nearest[row]):
                named[number] = Named(offers, False, Kind.BOILERPLATE)
            else:
                place = kinds.place_of(written[row])
                named[number] = Named(offers, is_apt, Kind.PLACE if place else Kind.SUBJECT, place)
        return named


def _best(offers: Sequence[Offer], scores: np.ndarray, fits: np.ndarray) -> list[list[Scored]]:
    """For each topic."""
    return [
        [
            Scored(offers[at]._replace(score=round(float(own[at]), 3)), float(fit[at]))
            for at in largest(own, MOST_OFFERS)
        ]
        for own, fit in zip(scores, fits, strict=True)
    ]
