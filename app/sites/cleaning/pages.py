"""Cleans the pages of one site, and learns its language on the way. Knows no database."""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import NamedTuple, Protocol

from app.sites.cleaning.language import detect_language
from app.sites.cleaning.prose import LEAST_WORDS, count_words, is_error_page, without_cookie_notices
from app.sites.cleaning.repeats import Template, find_template, without_template
from app.sites.texts import digest_of

_POOL_CHARACTERS = 3000


class FoundPage(Protocol):
    title: str
    found_digest: str


class Cleaned(NamedTuple):
    digest: str
    word_count: int
    language: str
    is_error: bool
    text: str | None  # None for a copy of an earlier page


def learn_template(texts: Iterable[str]) -> Template:
    return find_template(map(without_cookie_notices, texts))


class SiteCleaner:
    def __init__(self, template: Template, shared: set[int], expected_language: str) -> None:
        self._template, self._shared, self._expected = template, shared, expected_language
        self._reprints: set[str] = set()
        self._words: Counter[str] = Counter()  # by language
        self._short_pages = ""  # pooled, since together they can tell a language

    def clean(self, pages: Iterable[tuple[FoundPage, str]]) -> Iterator[tuple[FoundPage, Cleaned]]:
        """The fullest page may come a second time, at the end, with more of its text."""
        met: dict[str, Cleaned] = {}
        fullest = None
        for page, found in pages:
            if page.found_digest in met:
                yield page, met[page.found_digest]
                continue
            cleaned = self._clean(page, found, self._template)
            met[page.found_digest] = cleaned._replace(text=None)
            if not fullest or len(found) > len(fullest[1]):
                fullest = page, found
            yield page, cleaned
        if fullest and len(met) > 1 and self._words.total() < LEAST_WORDS:
            # Near copies of one page look like a template around nothing. One of them is the site.
            yield fullest[0], self._clean(*fullest, Template())

    def language(self) -> str:
        """The language of most of the site's words."""
        words = self._words.copy()
        if unplaced := words.pop("", 0):
            words[detect_language(self._short_pages, self._expected)] += unplaced
        return max(filter(None, words), key=words.__getitem__, default="")

    def _clean(self, page: FoundPage, found: str, template: Template) -> Cleaned:
        text = without_template(
            without_cookie_notices(found), template, self._shared, self._reprints
        )
        cleaned = Cleaned(
            page.found_digest if text == found else digest_of(text),
            count_words(text),
            detect_language(text, self._expected),
            is_error_page(page.title, text),
            text,
        )
        if not cleaned.is_error:
            self._words[cleaned.language] += cleaned.word_count
            if not cleaned.language and len(self._short_pages) < _POOL_CHARACTERS:
                self._short_pages += text[:300] + "\n"
        return cleaned
