"""Takes a snapshot of a collection as it stands."""

from scipy import sparse
from sqlalchemy import select
from sqlalchemy.orm import Session

from app.collections.models import Collection
from app.corpus.current import current_corpus
from app.errors import ConflictError
from app.headings.models import Heading
from app.jobs.progress import Progress
from app.pairs.curated import current_pairs
from app.pairs.meaning.pairing import recommended_pairs
from app.runs.snapshot import FrozenHeading, FrozenSite, Snapshot
from app.sites.models import Site
from app.vectors import inverse_frequencies


def freeze(
    db: Session, collection: Collection, progress: Progress, by_meaning: bool = False
) -> tuple[Snapshot, sparse.csr_array]:
    """The snapshot, and its counts. The paper's presets take no words `by_meaning`."""
    # Read first: a change that slips in later then makes the run out of date, as it should.
    db.refresh(collection)
    revisions = collection.revisions
    corpus = current_corpus(db, collection, progress)
    if not corpus.counts.nnz:
        raise ConflictError(
            "No words are left for topics once stop words and rare words are removed. "
            "Add more sites, or keep rarer words on the Words page."
        )
    if by_meaning:
        pairs = recommended_pairs(db, collection, corpus, progress)
    else:
        pairs = current_pairs(db, collection, corpus)
    snapshot = Snapshot(
        analyser=corpus.analyser,
        sites=_sites(db, collection, corpus.site_ids.tolist()),
        headings=_headings(db, collection, pairs.heading_ids),
        page_ids=corpus.page_ids,
        page_sites=corpus.page_sites,
        page_digests=corpus.digests,
        idf=inverse_frequencies(corpus.counts),
        pairs=pairs.weights,
        strengths=pairs.vectors,
        revisions=revisions,
        joining=corpus.names,
    )
    return snapshot, corpus.counts


def _sites(db: Session, collection: Collection, ids: list[int]) -> list[FrozenSite]:
    query = select(Site.id, Site.key, Site.title, Site.url).filter_by(collection_id=collection.id)
    found = {row.id: FrozenSite(*row) for row in db.execute(query)}
    return [found.get(key) or FrozenSite(key, "", "A deleted site", "") for key in ids]


def _headings(db: Session, collection: Collection, ids: list[int]) -> list[FrozenHeading]:
    query = select(Heading.id, Heading.label, Heading.uri).filter_by(collection_id=collection.id)
    found = {row.id: FrozenHeading(*row) for row in db.execute(query)}
    return [found.get(key) or FrozenHeading(key, "A removed heading", None) for key in ids]
