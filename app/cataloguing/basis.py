"""What suggestions rest on besides decisions: a run, read with today's pairs and verdicts."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import islice
from typing import Any

import numpy as np
from scipy import sparse
from sqlalchemy import select
from sqlalchemy.orm import Session

from app.cataloguing.heading_names import names_of
from app.cataloguing.scoring.clues import Clues, Reader
from app.cataloguing.scoring.manner import CHARACTERS, Manner, sampled_pages
from app.cataloguing.scoring.texts import Texts
from app.cataloguing.scoring.verdicts import Topics
from app.collections.models import Collection
from app.errors import ConflictError
from app.headings.models import Heading
from app.pairs.curated import pairs_over
from app.runs.finished import open_run
from app.runs.models import Run
from app.runs.notes import Note, topic_notes
from app.runs.snapshot import FrozenHeading, Snapshot
from app.runs.vectors import held
from app.sites.models import Site
from app.sites.texts import texts_of
from app.text.analyser import Analyser

WORTH = {"junk": 0.0, "mixed": 0.5}
LONGEST_TITLE = 2_000
LONGEST_TEXT = 200_000


def basis_stamp(db: Session, run: Run) -> tuple[Any, ...]:
    """Cheap to take, and different whenever a `Basis` would be."""
    revisions = select(Collection.headings_revision, Collection.pairs_revision)
    wording = select(Site.title, Site.description).filter_by(collection_id=run.collection_id)
    return (
        *db.execute(revisions.where(Collection.id == run.collection_id)).one(),
        hash(tuple(db.execute(wording.order_by(Site.id)))),
        {topic: replace(note, name="") for topic, note in topic_notes(db, run).items()},
    )


class Basis:
    """Rows are the run's sites, and columns today's headings, without the deprecated ones."""

    def __init__(self, db: Session, run: Run) -> None:
        self.stamp = basis_stamp(db, run)
        self.run = finished = open_run(run)
        analyser, snapshot = finished.analyser, finished.snapshot
        pairs = pairs_over(db, run.collection, analyser)
        places = {heading_id: place for place, heading_id in enumerate(pairs.heading_ids)}
        headings = [row for row in _usable_headings(db, run) if row.id in places]
        if not headings:
            raise ConflictError("There are no headings to suggest. Add some to the collection.")
        self.headings = [FrozenHeading(row.id, row.label, row.uri) for row in headings]
        self.columns = {heading.id: column for column, heading in enumerate(self.headings)}
        self.strengths = pairs.vectors[[places[row.id] for row in headings]]
        self.names = [
            names_of(row.label, row.variants, analyser, set(held(self.strengths, at)[0].tolist()))
            for at, row in enumerate(headings)
        ]
        titles = _counts(analyser, _titles(db, run, snapshot.site_ids.tolist()))
        samples = _samples(db, run, snapshot)
        self._manner = Manner(samples)
        by_site = (titles, finished.site_shares, self._manner.counts(samples))
        self.texts = Texts(finished.counts(), snapshot.page_sites, *by_site)
        topics = self._topics(topic_notes(db, run))
        self.reader = Reader(analyser, self.texts, topics, self.strengths, self.names)

    @property
    def clues(self) -> Clues:
        return self.reader.clues

    def _topics(self, notes: Mapping[int, Note]) -> Topics:
        ordered = [notes.get(number, Note()) for number in self.run.numbers]
        return Topics(
            self.run.model.word_weights,
            np.array([WORTH.get(note.verdict, 1.0) for note in ordered]),
            {
                row: self.columns.get(note.heading_id or 0)
                for row, note in enumerate(ordered)
                if note.confirmed
            },
        )

    def read(self, text: str, title: str = "") -> Clues:
        """A text that is not in the collection, cut into pages as long as the collection's."""
        analyser = self.run.analyser
        spans = analyser.spans(text[:LONGEST_TEXT])
        words = np.array([span.word for span in spans], dtype=np.int32)
        length = max(int(np.median(self.texts.page_weights) ** 2), 10)
        pages = max(round(len(words) / length), 1)
        places = (np.arange(len(words)) * pages // max(len(words), 1), words)
        counts = sparse.csr_array((np.ones_like(words), places), (pages, len(analyser.vocabulary)))
        shares = self.run.model.infer(sparse.csr_array(counts.sum(axis=0)[None, :]))
        titles, manner = _counts(analyser, [title]), self._manner.counts([text[:LONGEST_TEXT]])
        return self.reader.read(Texts(counts, np.zeros(pages, int), titles, shares, manner))


def _usable_headings(db: Session, run: Run) -> Sequence[Any]:
    query = select(Heading.id, Heading.label, Heading.uri, Heading.variants)
    query = query.filter_by(collection_id=run.collection_id, deprecated=False)
    return db.execute(query.order_by(Heading.id)).all()


def _titles(db: Session, run: Run, site_ids: Iterable[int]) -> list[str]:
    query = select(Site.id, Site.title, Site.description).filter_by(collection_id=run.collection_id)
    found = {site.id: f"{site.title}\n{site.description}" for site in db.execute(query)}
    return [found.get(site_id, "") for site_id in site_ids]


def _samples(db: Session, run: Run, snapshot: Snapshot) -> list[str]:
    chosen = sampled_pages(snapshot.page_sites, len(snapshot.site_ids))
    digests = (snapshot.page_digests[page] for pages in chosen for page in pages)
    texts = (text[:CHARACTERS] for text in texts_of(db, run.collection, digests))
    return [" ".join(islice(texts, len(pages))) for pages in chosen]


def _counts(analyser: Analyser, titles: Sequence[str]) -> sparse.csr_array:
    spans = (analyser.spans(title[:LONGEST_TITLE]) for title in titles)
    cells = [(row, span.word) for row, found in enumerate(spans) for span in found]
    rows, words = np.array(cells, dtype=np.int32).reshape(-1, 2).T
    shape = (len(titles), len(analyser.vocabulary))
    return sparse.csr_array((np.ones_like(rows), (rows, words)), shape)
