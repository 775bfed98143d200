"""Gives the watch a site's cleaned pages, their texts, and a model that can read them."""

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import lru_cache, partial
from typing import Any

from sqlalchemy.orm import Session

from app.collections.models import Collection
from app.embeddings.multilingual import ENGLISH
from app.jobs.progress import Progress
from app.sites.captures import Dates
from app.sites.cleaning.language import SURELY_NOT, language_odds
from app.sites.cleaning.pages import Cleaned, SiteCleaner
from app.sites.models import Lapse
from app.sites.off_topic.meaning import Meaning
from app.sites.off_topic.signs import Version
from app.sites.off_topic.tracking import Watch
from app.sites.texts import text_of

_FEWEST_WORDS = 6


class LapseFinder:
    def __init__(self, db: Session, collection: Collection, progress: Progress) -> None:
        self._language = collection.language
        self._read = lru_cache(32)(partial(text_of, db, collection))
        self._english = Meaning(collection, ENGLISH, progress)
        self._multilingual = Meaning(collection, "", progress)

    def find(self, pages: Sequence[Any], dates: Dates, cleaner: SiteCleaner) -> dict[int, Lapse]:
        told = cleaner.language(pages)
        language, changes = told or self._language, Counter(page.identity for page in pages)
        versions = []
        for page in pages:
            cleaned, has_past = cleaner.cleaned(page), page.captured and changes[page.identity] > 1
            # An English page with no date has no past, and its wording tells an error page.
            if language != ENGLISH or any(dates[page.id]):
                own = cleaned.language or ((has_past or not told) and self._guess(cleaned))
                versions.append(_version(page, dates[page.id], cleaned, own or language))
        return Watch(versions, self._read, self._meaning_for).lapses() if versions else {}

    def _guess(self, cleaned: Cleaned) -> str:
        """For a page that is too short to be given a language."""
        if cleaned.word_count < _FEWEST_WORDS:
            return ""
        odds = language_odds(self._read(cleaned.digest))
        return max(odds, key=odds.__getitem__) if odds[ENGLISH] < SURELY_NOT else ""

    def _meaning_for(self, versions: Iterable[Version]) -> Meaning:
        is_english = all(version.language == ENGLISH for version in versions)
        return self._english if is_english else self._multilingual


def _version(page: Any, dates: Sequence[str], cleaned: Cleaned, language: str) -> Version:
    return Version(
        id=page.id,
        address=page.identity,
        url=page.url,
        title=page.title,
        days=tuple(dict.fromkeys(date[:8] for date in dates)),
        found_digest=page.found_digest,
        digest=cleaned.digest,
        family=cleaned.resembles or cleaned.digest,
        words=cleaned.word_count,
        language=language,
        is_error=cleaned.is_error,
        own=page.own,
    )
