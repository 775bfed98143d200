"""The one way to search, for pages, the API and commands. It neither waits nor writes."""

import re
from collections.abc import Iterable, Sequence, Set
from contextlib import suppress
from dataclasses import dataclass, field
from enum import StrEnum
from itertools import islice
from typing import Any

import numpy as np
from sqlalchemy import bindparam, func, select
from sqlalchemy.orm import Session

from app.collections.memoization import remembered
from app.collections.models import Collection
from app.collections.store import owned
from app.embeddings.model_files import ModelUnavailableError
from app.embeddings.passages import passage
from app.errors import InputError
from app.headings.search import Hit as HeadingHit
from app.headings.search import search_collection
from app.runs.finished import open_run
from app.runs.topics import Topic
from app.runs.views.gallery import matching_topics
from app.search import index
from app.search.analysis import clauses_of, terms_of
from app.search.excerpts import LETTERS, Pattern, Pieces, excerpt, marked
from app.search.facets import Facets, Filters
from app.search.fulltext import WordSearch
from app.search.semantic import LEAST_COSINE, Meanings, Nearest
from app.sites.models import Page, Site, Text
from app.suggest.state import NotReadyError, is_suggested_for
from app.text.stop_words import standard_stop_words

FUSION = 60  # the k of reciprocal rank fusion (Cormack, Clarke and Büttcher, 2009)
MOST_BY_MEANING = 20
MOST_ALIKE = 50
MOST_OTHERS = 8  # headings, and topics

# Built once, since that takes longer than to run them.
_PAGES = (
    select(Page.id, Text.text)
    .join(Text, (Text.collection_id == bindparam("collection")) & (Text.digest == Page.digest))
    .where(Page.site_id == bindparam("site"), Page.included)
    .limit(1)
)
_THAT_PAGE = _PAGES.where(Page.digest == bindparam("digest"))
_FIRST_PAGE = _PAGES.order_by(Page.id)


class By(StrEnum):
    BOTH = "both"
    WORDS = "words"
    MEANING = "meaning"


@dataclass(frozen=True)
class Asked:
    text: str = ""
    like: int | None = None  # a site's id
    by: By = By.BOTH
    filters: Filters = field(default_factory=dict)


@dataclass(frozen=True)
class Hit:
    site: Site
    score: float
    by: By | None  # none in a list that is only filtered
    title: Pieces
    passage: Pieces
    page_id: int | None

    def described(self) -> dict[str, Any]:
        return {
            "id": self.site.id,
            "site": self.site.key,
            "title": self.site.title,
            "score": round(self.score, 6),
            "passage": "".join(text for text, _ in self.passage),
            "found_by": self.by,
        }


class Search:
    """The sites that have the words come first, with scores above 1, and are ordered by words and
    meaning together. Those that are only near in meaning follow, scored by their cosine."""

    def __init__(self, db: Session, collection: Collection, asked: Asked) -> None:
        self._db, self._collection, self.asked = db, collection, asked
        self.facets = Facets(db, collection)
        self.lacks_meaning = False  # it was wanted, and its vectors or its model are not there
        self.with_words: Set[int] = set()
        self._words: WordSearch | None = None
        self._meanings: Meanings | None = None
        self._vectors: np.ndarray | None = None
        self._nearest: dict[int, Nearest] = {}

        rows = db.execute(select(Site.id, Site.language).where(is_suggested_for(collection))).all()
        self._languages = {site_id: code or collection.language for site_id, code in rows}
        allowed = self.facets.narrowed(self._languages.keys(), asked.filters)
        if asked.like is not None and asked.text.strip():
            raise InputError("Search for words or for sites like one, not for both.", field="like")
        if asked.like is not None:
            self.scores = self._alike(owned(db, collection, Site, asked.like), allowed)
        elif asked.text.strip():
            self.scores = self._found(asked.text, allowed)
        else:
            ours = select(Site.id).filter_by(collection_id=collection.id)
            by_title = db.scalars(ours.order_by(func.lower(Site.title), Site.id))
            self.scores = {site_id: 0.0 for site_id in by_title if site_id in allowed}

    def _alike(self, site: Site, allowed: Set[int]) -> dict[int, float]:
        try:
            self._meanings = Meanings(self._db, self._collection)
            alike = self._meanings.near_site(site.id)
        except (NotReadyError, ModelUnavailableError):
            self.lacks_meaning = site.id in self._languages
            return {}
        self._vectors = self._meanings.of_site(site.id) if self._meanings.has_model else None
        return {one: alike[one] for one in islice(filter(allowed.__contains__, alike), MOST_ALIKE)}

    def _found(self, text: str, allowed: Set[int]) -> dict[int, float]:
        if not (clauses := clauses_of(text, self._collection.language)):
            return {}
        by, having = self.asked.by, []
        is_quoted = by != By.MEANING and any(one.is_quoted for one in clauses)
        near = self._near(text) if wants_meaning(self.asked) else []
        if indexes := index.opened(self._collection):
            self._words = WordSearch(indexes, clauses, terms_of(text), {*self._languages.values()})
            if by != By.MEANING or self.lacks_meaning:
                having = [one for one in self._words.scores() if one in allowed]
        self.with_words = set(having)
        scores = _fused(having, [one for one in near if one in self.with_words])
        if self._meanings and self._vectors is not None and not is_quoted:
            # Only among the nearest of all: the nearest of what is left may be far.
            nearest = islice(filter(allowed.__contains__, near), MOST_BY_MEANING)
            others = [one for one in nearest if one not in scores]
            self._nearest = self._meanings.nearest_passages(others, self._vectors)
            cosines = {one: min(found.cosine, 1) for one, found in self._nearest.items()}
            scores |= {one: cosine for one, cosine in cosines.items() if cosine >= LEAST_COSINE}
        return dict(sorted(scores.items(), key=lambda pair: -pair[1]))

    def _near(self, text: str) -> list[int]:
        with suppress(NotReadyError, ModelUnavailableError):
            if (meanings := Meanings(self._db, self._collection)).has_model:
                self._meanings, self._vectors = meanings, meanings.of_text(text)
                return list(meanings.near_text(self._vectors))
        self.lacks_meaning = True
        return []

    def behind(self) -> int:
        """How many sites the index has yet to catch up with."""
        db, collection = self._db, self._collection
        age = self.facets.sites_age, index.opened(collection)
        return remembered(
            collection,
            "behind",
            age,
            lambda: len(index.outdated(collection, index.stamps_of(db, collection))),
        )

    def headings(self) -> list[HeadingHit]:
        """Those of the list whose label or variant has the words."""
        return search_collection(self._db, self._collection, self.asked.text, MOST_OTHERS)

    def topics(self) -> list[Topic]:
        """Those whose name, heading or top words have each of the words, the largest first."""
        run, words = self.facets.run, re.findall(r"\w+", self.asked.text.lower())
        if not (run and words):
            return []
        found = [one for one in self.facets.topics.values() if not one.is_junk]
        passed_over = standard_stop_words(self._collection.language)
        for word in [one for one in words if one not in passed_over] or words:
            found = matching_topics(open_run(run), found, word)
        return sorted(found, key=lambda one: -one.share)[:MOST_OTHERS]

    def hits(self, site_ids: Sequence[int]) -> list[Hit]:
        """Of some of the sites in `scores`. One that has been deleted meanwhile is left out."""
        sites = {one.id: one for one in self._db.scalars(select(Site).where(Site.id.in_(site_ids)))}
        if self.asked.like is not None and self._meanings and self._vectors is not None:
            self._nearest = self._meanings.nearest_passages(sites, self._vectors)
        return [self._hit(sites[one]) for one in site_ids if one in sites]

    def _hit(self, site: Site) -> Hit:
        patterns = self._words.patterns(self._languages[site.id]) if self._words else []
        is_sought = self.asked.like is not None or self.asked.text.strip()
        by = By.WORDS if site.id in self.with_words else By.MEANING if is_sought else None
        quoted, page_id = self._quotation(site, patterns)
        return Hit(site, self.scores[site.id], by, marked(site.title, patterns), quoted, page_id)

    def _quotation(self, site: Site, patterns: list[Pattern]) -> tuple[Pieces, int | None]:
        db, own = self._db, {"site": site.id, "collection": self._collection.id}
        if self._words and site.id in self.with_words:
            found = self._words.best_passage(site.id, self._languages[site.id])
            # The page may have been left out since it was indexed.
            if found and (page := db.execute(_THAT_PAGE, own | {"digest": found.digest}).first()):
                return excerpt(passage(page.text, found.part, found.parts), patterns), page.id
        nearest = self._nearest.get(site.id)
        if self._meanings and nearest and (near := self._meanings.passage_of(nearest)):
            return excerpt(near.text, patterns), near.page_id
        if site.description or not (page := db.execute(_FIRST_PAGE, own).first()):
            return excerpt(site.description, patterns), None
        return excerpt(page.text[: 2 * LETTERS]), page.id


def wants_meaning(asked: Asked) -> bool:
    """A phrase that is quoted and stands alone is sought as it is written."""
    if asked.like is not None:
        return True
    has_loose_words = any(not one.is_quoted for one in clauses_of(asked.text, ""))
    return asked.by == By.MEANING or (asked.by == By.BOTH and has_loose_words)


def _fused(*rankings: Iterable[int]) -> dict[int, float]:
    """From 1 up to 2, which is for the first in both."""
    scores: dict[int, float] = {}
    for ranking in rankings:
        for rank, site_id in enumerate(ranking, 1):
            scores[site_id] = scores.get(site_id, 1) + (FUSION + 1) / (FUSION + rank) / 2
    return scores
