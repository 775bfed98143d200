"""A collection's full-text index. It lies in the cache, so it is the same on either database.

Sites are ranked as wholes, and a second index of their passages finds what to quote. The two are
apart because BM25 sets a document's length against the mean of its index.
"""

import hashlib
import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from sqlalchemy import select
from sqlalchemy.orm import Session
from tantivy import Document, Index, IndexWriter, Query, Schema, SchemaBuilder, Searcher

from app.batching import weighed_batches
from app.collections.memoization import remembered
from app.collections.models import Collection
from app.embeddings.passages import passage
from app.errors import UnavailableError
from app.files.storing import version_of
from app.jobs.progress import Progress
from app.locks import holding
from app.search.analysis import analyser, normalised
from app.sites.models import Page, Site
from app.sites.texts import texts_of
from app.suggest.state import is_suggested_for

FOLDER = "search-1"  # raise the number whenever the same text would give other terms
PASSAGE_LETTERS = 2_000
WORDS_A_COMMIT = 5_000_000  # what an interrupted job loses, and how soon a new site is found
STAGE = "Indexing the sites for search"

_ANALYSER = "words"
_HEAP_BYTES = 64_000_000


def _schema(*texts: str) -> SchemaBuilder:
    built = SchemaBuilder().add_integer_field("site", indexed=True, fast=True)
    for name in texts:
        built = built.add_text_field(name, tokenizer_name=_ANALYSER)
    return built


SITES = (
    _schema("title", "text")
    .add_text_field("language", tokenizer_name="raw", index_option="basic")
    .add_integer_field("stamp", fast=True)
    .build()
)
PASSAGES = (
    _schema("text")
    .add_bytes_field("digest", stored=True)
    .add_integer_field("part", stored=True)
    .add_integer_field("parts", stored=True)
    .build()
)


@dataclass(frozen=True)
class Indexes:
    """As they were at one moment."""

    sites: Searcher
    passages: Searcher

    @cached_property
    def stamps(self) -> dict[int, int]:
        hits = self.sites.search(Query.all_query(), self.sites.num_docs + 1).hits
        documents = [address for _, address in hits]
        ids, stamps = (self.sites.fast_field_values(one, documents) for one in ("site", "stamp"))
        return {int(site or 0): int(stamp or 0) for site, stamp in zip(ids, stamps, strict=True)}


def opened(collection: Collection) -> Indexes | None:
    """None until it has been made, or if it is damaged."""
    folder = _folder(collection)

    def read() -> Indexes:
        return Indexes(*(_searcher(folder / name) for name in ("sites", "passages")))

    try:
        return remembered(collection, "index", version_of(folder / "sites" / "meta.json"), read)
    except (FileNotFoundError, ValueError):
        return None


def _searcher(folder: Path) -> Searcher:
    return Index.open(str(folder)).searcher()


def _folder(collection: Collection) -> Path:
    return collection.folder("cache") / FOLDER


def stamps_of(db: Session, collection: Collection) -> dict[int, int]:
    """For each site that is to be searched, a number that changes with its text or its wording."""
    text = Site.modelled_digest, Site.page_count, Site.word_count, Site.language
    facts = select(Site.id, Site.key, Site.title, Site.url, Site.description, *text)
    return {
        row[0]: int.from_bytes(
            hashlib.blake2b(ascii((*row, collection.language)).encode(), digest_size=7).digest()
        )
        for row in db.execute(facts.where(is_suggested_for(collection)))
    }


def outdated(collection: Collection, stamps: dict[int, int]) -> list[int]:
    """The sites that the index lacks, has as they no longer are, or should no longer have."""
    held = indexes.stamps if (indexes := opened(collection)) else {}
    return sorted({site_id for site_id, _ in held.items() ^ stamps.items()})


def update_index(db: Session, collection: Collection, progress: Progress) -> int:
    """Gives the number of sites that it had to deal with."""
    with holding(f"indexing-{collection.id}"):
        # Taken first: a site that changes while it is read then stays out of date, as it is.
        stamps = stamps_of(db, collection)
        if opened(collection) is None:
            shutil.rmtree(_folder(collection), ignore_errors=True)
        sizes = select(Site.id, Site.word_count).filter_by(collection_id=collection.id)
        words = dict(db.execute(sizes).all())
        due, done = outdated(collection, stamps), 0
        for batch in weighed_batches(due, lambda one: words.get(one, 0), WORDS_A_COMMIT):
            progress.update(STAGE, done, len(due))
            try:
                _rewrite(db, collection, batch, stamps)
            except ValueError as error:  # the library's one class of error
                raise UnavailableError(f"The search index cannot be written: {error}") from error
            done += len(batch)
        return len(due)


def _rewrite(
    db: Session, collection: Collection, site_ids: Sequence[int], stamps: dict[int, int]
) -> None:
    """The sites, which hold the stamps, are committed last. So a crash only repeats work."""
    folder = _folder(collection)
    with (
        _writer(folder / "sites", SITES) as sites,
        _writer(folder / "passages", PASSAGES) as passages,
    ):
        for site_id in site_ids:
            for writer in (sites, passages):
                writer.delete_documents_by_term("site", site_id)
            if site_id in stamps and (site := db.get(Site, site_id, populate_existing=True)):
                whole = _described(site, stamps[site_id], collection.language)
                kept = select(Page.digest).filter_by(site_id=site_id, included=True)
                digests = db.scalars(kept.order_by(Page.id)).all()
                for digest, text in zip(digests, texts_of(db, collection, digests), strict=True):
                    whole.add_text("text", normalised(text))
                    _add_passages(passages, site_id, digest, text)
                sites.add_document(whole)


@contextmanager
def _writer(folder: Path, schema: Schema) -> Iterator[IndexWriter]:
    """Commits only if its block ends well."""
    folder.mkdir(parents=True, exist_ok=True)
    index = Index(schema, str(folder))
    index.register_tokenizer(_ANALYSER, analyser())
    writer = index.writer(_HEAP_BYTES, num_threads=1)
    try:
        yield writer
        writer.commit()
    finally:
        writer.wait_merging_threads()  # which also lets go of the index


def _described(site: Site, stamp: int, usual_language: str) -> Document:
    document = Document(language=site.language or usual_language)
    document.add_integer("site", site.id)
    document.add_integer("stamp", stamp)
    for wording in dict.fromkeys([site.title, site.key, site.url]):
        document.add_text("title", normalised(wording))
    document.add_text("text", normalised(site.description))
    return document


def _add_passages(writer: IndexWriter, site_id: int, digest: str, text: str) -> None:
    parts = -(-len(text) // PASSAGE_LETTERS)
    for part in range(parts):
        document = Document(text=normalised(passage(text, part, parts)))
        document.add_bytes("digest", digest.encode())
        for name, number in (("site", site_id), ("part", part), ("parts", parts)):
            document.add_integer(name, number)
        writer.add_document(document)
