"""Makes documents of a collection's sites, and keeps what was costly to work out."""

import hashlib
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import numpy as np
from sqlalchemy import select
from sqlalchemy.orm import Session

from app.batching import batches
from app.collections.models import Collection
from app.embeddings.encoder import Encoder
from app.embeddings.passages import passage, spread
from app.embeddings.store import VectorStore
from app.files.cache import Cache
from app.jobs.progress import Progress
from app.sites.models import Page, Site
from app.sites.passages import WORDS_A_SITE, SitePassage, site_passages
from app.suggest.documents import Body, Document
from app.suggest.terms import terms_of
from app.text import VERSION

FIRST_WORDS = 400  # what meaning reads of each site at first, and of a text that someone waits for
MOST_WORDS = 100_000  # that are read at all, as an even spread
LONGEST_TITLE = 2_000
LONGEST_TEXT = 200_000
BATCH_SITES = 32


class Reader:
    """Without an encoder it reads words alone. Only one that `keeps` writes anything."""

    def __init__(
        self,
        collection: Collection,
        encoder: Encoder | None,
        *,
        keeps: bool,
        progress: Progress | None = None,
    ) -> None:
        self._progress = progress
        self.language, self.encoder, self.keeps = collection.language, encoder, keeps
        self.cache = Cache(collection.folder("cache") / "sites.sqlite")
        self._store = encoder and VectorStore(collection, encoder, keeps=keeps)
        self._way = f"{VERSION} {self.language} {encoder and encoder.name}"

    def vectors(self, texts: Sequence[str]) -> np.ndarray:
        """An empty text gives zeros."""
        vectors = np.zeros((len(texts), self.encoder.dimensions if self.encoder else 0), np.float32)
        if self._store and (filled := [row for row, text in enumerate(texts) if text]):
            vectors[filled] = self._store.vectors(
                [texts[row] for row in filled], self._progress, "Reading the headings and titles"
            )
        return vectors

    def missing(self, texts: Sequence[str]) -> int:
        return self._store.missing(texts) if self._store else 0

    def documents(
        self, db: Session, collection: Collection, ids: Iterable[int], words: int = FIRST_WORDS
    ) -> Iterator[Document]:
        """Meaning reads at least so many `words` of each. A site that has gone is passed over."""
        for batch in batches(ids, BATCH_SITES):
            wording = select(Site.id, Site.key, Site.title, Site.description)
            sites = db.execute(wording.where(Site.id.in_(batch)).order_by(Site.id)).all()
            titles = [title_of(site) for site in sites]
            bodies = self._bodies(db, collection, [site.id for site in sites], words)
            for site, title, vector in zip(sites, titles, self.vectors(titles), strict=True):
                yield self._document(bodies[site.id], title, vector, site.id)

    def document_of(self, text: str, title: str = "") -> Document:
        text, title = text[:LONGEST_TEXT], title[:LONGEST_TITLE].strip()
        words = len(text.split())
        cuts = [(part, parts) for _, part, parts in spread([words], MOST_WORDS)]
        passages = [SitePassage(0, passage(text, *cut), words / cut[1], "") for cut in cuts]
        chosen = _within(passages, FIRST_WORDS)
        vectors = self.vectors([title, *(one.text for one in chosen)])
        return self._document(self._body(passages, vectors[1:]), title, vectors[0], None)

    def passages(self, db: Session, collection: Collection, document: Document) -> list[str]:
        """The texts of a site's embedded passages."""
        [(_, found)] = site_passages(db, collection, [document.site_id or 0], WORDS_A_SITE)
        return [one.text for one in found[: len(document.shares)]]

    def _document(
        self, body: Body, title: str, vector: np.ndarray, site_id: int | None
    ) -> Document:
        if title and not len(body.words):  # a seed that has not been crawled still says something
            body = self._body([SitePassage(0, title, len(title.split()), "")], vector[None, :])
        return Document(body, terms_of(title, self.language), vector, site_id)

    def _body(self, passages: Sequence[SitePassage], vectors: np.ndarray) -> Body:
        texts, words = [one.text for one in passages], [one.words for one in passages]
        return Body.read(texts, words, vectors, self.language)

    def _bodies(
        self, db: Session, collection: Collection, ids: list[int], words: int
    ) -> dict[int, Body]:
        """A kept body is headed by what it was made from, and by how many words meaning read."""
        stamps, keys = self._stamps(db, ids), {one: b"body %d" % one for one in ids}
        kept, bodies = self.cache.get(list(keys.values())), {}
        for site_id in ids:
            packed = kept.get(keys[site_id], b"")
            if packed[:32] == stamps[site_id] and int.from_bytes(packed[32:36]) >= words:
                bodies[site_id] = Body.unpacked(packed[36:])
        wanted = [one for one in ids if one not in bodies]
        found = dict(site_passages(db, collection, wanted, MOST_WORDS))
        chosen = {one: _within(found[one], words) for one in wanted}
        vectors = self.vectors([each.text for one in wanted for each in chosen[one]])
        fresh = {}
        for site_id in wanted:
            own, vectors = np.split(vectors, [len(chosen[site_id])])
            bodies[site_id] = self._body(found[site_id], own)
            read = WORDS_A_SITE if len(own) == len(found[site_id]) else words
            fresh[keys[site_id]] = stamps[site_id] + read.to_bytes(4) + bodies[site_id].packed()
        if self.keeps:
            self.cache.put(fresh)
        return bodies

    def _stamps(self, db: Session, ids: list[int]) -> dict[int, bytes]:
        pages = select(Page.site_id, Page.digest).where(Page.site_id.in_(ids), Page.included)
        digests = defaultdict(list)
        for site_id, digest in db.execute(pages.order_by(Page.id)):
            digests[site_id].append(digest)
        return {one: hashlib.sha256(f"{self._way} {digests[one]}".encode()).digest() for one in ids}


def title_of(site: Any) -> str:
    """With its description. A key that stands in for a title says nothing of the subject."""
    parts = ["" if site.title == site.key else site.title, site.description]
    return ". ".join(filter(None, parts))[:LONGEST_TITLE]


def _within(passages: Sequence[SitePassage], words: int) -> Sequence[SitePassage]:
    spent = np.cumsum([one.words for one in passages])
    return passages[: int(spent.searchsorted(words)) + 1]
