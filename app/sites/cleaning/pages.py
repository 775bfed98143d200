"""Cleans the pages of one site, and learns its language on the way. Knows no database."""

from collections import Counter, defaultdict, deque
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple, Protocol

from app.sites.cleaning.boilerplate import Template, find_template, without_template
from app.sites.cleaning.language import detect_language
from app.sites.cleaning.prose import LEAST_WORDS, count_words, is_error_page, without_cookie_notices
from app.sites.texts import digest_of

# Broder, Glassman, Manasse and Zweig, "Syntactic clustering of the Web" (1997), call documents
# roughly the same when they share half of all their shingles.
RESEMBLANCE = 0.5

_SHINGLE_WORDS = 4
_UNSPACED_WORD = 3  # characters, where a script has no spaces
_LONGEST_WORD = 12
_COMPARED = 8  # so that the work grows no faster than the versions
_POOL_CHARACTERS = 3000


class FoundPage(Protocol):
    id: int
    identity: str
    url: str
    title: str
    found_digest: str
    captured: str


class Cleaned(NamedTuple):
    digest: str
    word_count: int
    language: str
    is_error: bool
    resembles: str
    text: str | None  # None for a copy of an earlier page


def learn_template(addresses: Iterable[Sequence[str]]) -> Template:
    return find_template([*map(without_cookie_notices, versions)] for versions in addresses)


class SiteCleaner:
    def __init__(self, template: Template, shared: set[int], expected_language: str) -> None:
        self._template, self._shared, self._expected = template, shared, expected_language
        self._reprints: dict[str, str] = {}  # the address that keeps each
        self._met: dict[str, Cleaned] = {}
        self._openings: dict[str, str] = {}  # of pages too short to tell a language alone

    def clean(
        self, pages: Sequence[FoundPage], texts: Iterable[str]
    ) -> Iterator[tuple[FoundPage, Cleaned]]:
        """The versions of an address come together, the latest first.

        The fullest page may come a second time, at the end, with more of its text.
        """
        versions = Counter(page.identity for page in pages)
        near_copies = NearCopies()
        fullest = None
        for page, found in zip(pages, texts, strict=True):
            if page.found_digest in self._met:
                yield page, self._met[page.found_digest]
                continue
            cleaned = self._clean(page, found, self._template)
            if versions[page.identity] > 1:
                like = near_copies.original(page.identity, cleaned.digest, cleaned.text or "")
                cleaned = cleaned._replace(resembles=like)
            self._met[page.found_digest] = cleaned._replace(text=None)
            if not fullest or len(found) > len(fullest[1]):
                fullest = page, found
            yield page, cleaned
        words = sum(one.word_count for one in self._met.values() if not one.is_error)
        if fullest and len(self._met) > 1 and words < LEAST_WORDS:
            # Near copies of one page look like a template around nothing. One of them is the site.
            cleaned = self._clean(*fullest, Template())
            self._met[fullest[0].found_digest] = cleaned._replace(text=None)
            yield fullest[0], cleaned

    def cleaned(self, page: FoundPage) -> Cleaned:
        return self._met[page.found_digest]

    def language(self, pages: Iterable[FoundPage]) -> str:
        """The language of most of these pages' words."""
        distinct = {one.resembles or one.digest: one for one in map(self.cleaned, pages)}
        by_language = defaultdict(list)
        for one in distinct.values():
            if not one.is_error:
                by_language[one.language].append(one)
        words = Counter(
            {key: sum(one.word_count for one in own) for key, own in by_language.items()}
        )
        if unplaced := words.pop("", 0):
            pooled = "\n".join(self._openings[one.digest] for one in by_language[""])
            words[detect_language(pooled[:_POOL_CHARACTERS], self._expected)] += unplaced
        return max(filter(None, words), key=words.__getitem__, default="")

    def _clean(self, page: FoundPage, found: str, template: Template) -> Cleaned:
        def keeps(reprint: str) -> bool:
            address = page.identity if page.captured else page.found_digest
            return self._reprints.setdefault(reprint, address) == address

        text = without_template(without_cookie_notices(found), template, self._shared, keeps)
        cleaned = Cleaned(
            page.found_digest if text == found else digest_of(text),
            count_words(text),
            detect_language(text, self._expected),
            is_error_page(page.title, text, page.url),
            "",
            text,
        )
        if not cleaned.language:
            self._openings[cleaned.digest] = text[:300]
        return cleaned


class NearCopies:
    """Takes the versions of one address after another."""

    def __init__(self) -> None:
        self._address = ""
        self._originals: deque[tuple[str, set[int]]] = deque(maxlen=_COMPARED)

    def original(self, address: str, digest: str, text: str) -> str:
        """The digest of a version already met that this one resembles, or else its own."""
        if address != self._address:
            self._address = address
            self._originals.clear()
        own = _shingles(text)
        for original, theirs in self._originals:
            if len(own & theirs) >= RESEMBLANCE * len(own | theirs):
                return original
        self._originals.appendleft((digest, own))
        return digest


def _shingles(text: str) -> set[int]:
    words = text.split()
    if len(words) * _LONGEST_WORD < len(text):
        size = _SHINGLE_WORDS * _UNSPACED_WORD
        return {hash(text[at : at + size]) for at in range(max(len(text) - size, 0) + 1)}
    starts = range(max(len(words) - _SHINGLE_WORDS, 0) + 1)
    return {hash(tuple(words[at : at + _SHINGLE_WORDS])) for at in starts}
