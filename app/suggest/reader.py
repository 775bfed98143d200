"""Makes documents of a collection's sites, and keeps what was costly to work out."""

import hashlib
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from sqlalchemy import select
from sqlalchemy.orm import Session

from app.batching import batches
from app.collections.models import Collection
from app.embeddings.encoder import Encoder
from app.embeddings.multilingual import ENGLISH
from app.embeddings.passages import passage, spread
from app.embeddings.store import VectorStore
from app.files.cache import Cache
from app.jobs.progress import Progress
from app.sites.cleaning.language import detect_language
from app.sites.models import Page, Site
from app.sites.passages import WORDS_A_SITE, SitePassage, site_passages
from app.suggest import multilingual
from app.suggest.documents import Body, Document
from app.suggest.keyphrases import OF_PASSAGES, OF_TITLE, keyphrases
from app.suggest.state import METHOD
from app.suggest.terms import terms_of
from app.text import VERSION

FIRST_WORDS = 400  # what meaning reads of each site at first, and of a text that someone waits for
MOST_WORDS = 100_000  # that are read at all, as an even spread
LONGEST_TITLE = 2_000
LONGEST_TEXT = 200_000
BATCH_SITES = 32


class Embedded(NamedTuple):
    vectors: np.ndarray  # of some texts
    keys: np.ndarray  # of their keyphrases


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
        self.cache = Cache(collection.folder("cache") / "sites.sqlite", keeps=keeps)
        self._store = VectorStore(collection, encoder, keeps=keeps) if encoder else None
        self.multilingual = encoder and multilingual.encoder_of(collection)
        other = self.multilingual
        self._other_store = VectorStore(collection, other, keeps=keeps) if other else None

    def vectors(self, texts: Sequence[str], languages: Sequence[str] = ()) -> np.ndarray:
        """They are in English unless `languages` says. A text that no model reads gives zeros."""
        vectors = np.zeros((len(texts), self.encoder.dimensions if self.encoder else 0), np.float32)
        rows = defaultdict(list)
        for row, text in enumerate(texts):
            if text and (store := self._store_for(languages[row] if languages else ENGLISH)):
                rows[store].append(row)
        for store, own in rows.items():
            stage = "Reading the headings and titles"
            vectors[own] = store.vectors([texts[row] for row in own], self._progress, stage)
        return vectors

    def _store_for(self, language: str) -> VectorStore | None:
        return self._store if language == ENGLISH else self._other_store

    def missing(self, texts: Sequence[str]) -> int:
        """How many vectors of headings are yet to be made, by either model."""
        return sum(store.missing(texts) for store in (self._store, self._other_store) if store)

    def language_of(self, site: Any) -> str:
        return site.language or self.language

    def documents(
        self, db: Session, collection: Collection, ids: Iterable[int], words: int = FIRST_WORDS
    ) -> Iterator[Document]:
        """Meaning reads at least so many `words` of each. A site that has gone is passed over."""
        for batch in batches(ids, BATCH_SITES):
            wording = select(Site.id, Site.key, Site.title, Site.description, Site.language)
            sites = db.execute(wording.where(Site.id.in_(batch)).order_by(Site.id)).all()
            languages = {site.id: self.language_of(site) for site in sites}
            bodies = self._bodies(db, collection, languages, words)
            for site, title in zip(sites, self.titles(sites), strict=True):
                yield self._document(
                    bodies[site.id], title_of(site), title, site.id, languages[site.id]
                )

    def titles(self, sites: Sequence[Any]) -> list[Embedded]:
        return self._embedded([([title_of(one)], OF_TITLE, self.language_of(one)) for one in sites])

    def _embedded(self, groups: Sequence[tuple[list[str], int, str]]) -> list[Embedded]:
        """Each group has texts, how many of their keyphrases are wanted, and their language."""
        parts = [
            (part, language)
            for texts, count, language in groups
            for part in (texts, keyphrases(texts, language, count) if self.encoder else [])
        ]
        texts = [text for part, _ in parts for text in part]
        vectors = self.vectors(texts, [language for part, language in parts for _ in part])
        found = np.split(vectors, np.cumsum([len(part) for part, _ in parts], dtype=int))
        return list(map(Embedded, found[::2], found[1::2]))

    def document_of(self, text: str, title: str = "") -> Document:
        text, title = text[:LONGEST_TEXT], title[:LONGEST_TITLE].strip()
        words = len(text.split())
        cuts = [(part, parts) for _, part, parts in spread([words], MOST_WORDS)]
        passages = [SitePassage(0, passage(text, *cut), words / cut[1], "") for cut in cuts]
        language = (self.multilingual and detect_language(text, self.language)) or self.language
        groups = [
            ([title], OF_TITLE, language),
            (_within(passages, FIRST_WORDS), OF_PASSAGES, language),
        ]
        of_title, of_passages = self._embedded(groups)
        return self._document(self._body(passages, of_passages), title, of_title, None, language)

    def passages(self, db: Session, collection: Collection, document: Document) -> list[str]:
        """The texts of a site's embedded passages."""
        [(_, found)] = site_passages(db, collection, [document.site_id or 0], WORDS_A_SITE)
        return [one.text for one in found[: len(document.shares)]]

    def _document(
        self, body: Body, title: str, embedded: Embedded, site_id: int | None, language: str
    ) -> Document:
        if title and not len(body.words):  # a seed that has not been crawled still says something
            body = self._body([SitePassage(0, title, len(title.split()), "")], embedded)
        is_multilingual = language != ENGLISH and self.multilingual is not None
        terms = terms_of(title, self.language)
        return Document(body, terms, embedded.vectors[0], embedded.keys, site_id, is_multilingual)

    def _body(self, passages: Sequence[SitePassage], embedded: Embedded) -> Body:
        texts, words = [one.text for one in passages], [one.words for one in passages]
        return Body.read(texts, words, embedded.vectors, embedded.keys, self.language)

    def _bodies(
        self, db: Session, collection: Collection, languages: dict[int, str], words: int
    ) -> dict[int, Body]:
        ids = list(languages)
        stamps = self._stamps(db, languages)
        bodies = {one: Body.unpacked(kept) for one, kept in self._kept(stamps, words).items()}
        wanted = [one for one in ids if one not in bodies]
        found = dict(site_passages(db, collection, wanted, MOST_WORDS))
        groups = [(_within(found[one], words), OF_PASSAGES, languages[one]) for one in wanted]
        fresh = {}
        for site_id, own in zip(wanted, self._embedded(groups), strict=True):
            bodies[site_id] = self._body(found[site_id], own)
            read = WORDS_A_SITE if len(own.vectors) == len(found[site_id]) else words
            fresh[_key(site_id)] = stamps[site_id] + read.to_bytes(4) + bodies[site_id].packed()
        self.cache.put(fresh)
        return bodies

    def unread(self, db: Session, ids: Iterable[int], words: int) -> list[int]:
        """The sites of which meaning has yet to read so many words."""
        found: list[int] = []
        for batch in batches(ids, 4 * BATCH_SITES):
            sites = db.execute(select(Site.id, Site.language).where(Site.id.in_(batch)))
            stamps = self._stamps(db, {site.id: self.language_of(site) for site in sites})
            found += sorted(stamps.keys() - self._kept(stamps, words).keys())
        return found

    def _kept(self, stamps: dict[int, bytes], words: int) -> dict[int, bytes]:
        """A kept body is headed by what it was made from, and by how many words meaning read."""
        kept = self.cache.get([_key(one) for one in stamps])
        bodies = ((one, kept.get(_key(one), b"")) for one in stamps)
        return {
            one: packed[36:]
            for one, packed in bodies
            if packed[:32] == stamps[one] and int.from_bytes(packed[32:36]) >= words
        }

    def _stamps(self, db: Session, languages: dict[int, str]) -> dict[int, bytes]:
        pages = select(Page.site_id, Page.digest).where(Page.site_id.in_(languages), Page.included)
        digests = defaultdict(list)
        for site_id, digest in db.execute(pages.order_by(Page.id)):
            digests[site_id].append(digest)
        return {
            one: hashlib.sha256(f"{self._way(language)} {digests[one]}".encode()).digest()
            for one, language in languages.items()
        }

    def _way(self, language: str) -> str:
        store = self._store_for(language)
        return f"{METHOD} {VERSION} {self.language} {store and store.encoder.name}"


def title_of(site: Any) -> str:
    """With its description. A key that stands in for a title says nothing of the subject."""
    parts = ["" if site.title == site.key else site.title, site.description]
    return ". ".join(filter(None, parts))[:LONGEST_TITLE]


def _key(site_id: int) -> bytes:
    return b"body %d" % site_id


def _within(passages: Sequence[SitePassage], words: int) -> list[str]:
    spent = np.cumsum([one.words for one in passages])
    return [one.text for one in passages[: int(spent.searchsorted(words)) + 1]]
