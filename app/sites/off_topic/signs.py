"""Signs that hold in any language and need no model."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from urllib.parse import urlsplit

from app.sites.addresses import canonical, is_web_address, plain_host
from app.sites.cleaning.edges import LEAST_BLOCK

NOTICE_WORDS = 150
"""A notice has no more words than this."""

CATCH_ALL_ADDRESSES = 3

_SENTENCE = re.compile(r"[^\n.!?؟。]+")
_NAME = re.compile(r"\w{4,}|[A-Z]{2,}|[^\x00-\u2fff\W]{2}")


@dataclass(frozen=True)
class Version:
    """A text that an address had."""

    id: int
    address: str
    url: str
    title: str
    days: tuple[str, ...]  # on which it was captured, in order
    found_digest: str  # of its text with the site's template, which is a mark of who speaks
    digest: str
    family: str  # shared by versions that are nearly the same
    words: int
    language: str
    is_error: bool
    own: bool | None


@dataclass
class Marks:
    """The sentences and the names by which a site is known again."""

    sentences: set[int] = field(default_factory=set)
    names: set[str] = field(default_factory=set)

    def learn(self, version: Version, text: str) -> None:
        self.sentences.update(map(hash, _sentences(text)))
        self.names |= _names(version)

    def old_share(self, text: str) -> float:
        """How much of a text the site has said before."""
        old = sum(len(one) for one in _sentences(text) if hash(one) in self.sentences)
        return old / max(len(text), 1)

    def is_named(self, version: Version) -> bool:
        """Whether most of the title's words have stood in the site's titles before."""
        names = _names(version)
        return 2 * len(names & self.names) >= max(len(names), 1)


def _sentences(text: str) -> list[str]:
    return [one for found in _SENTENCE.findall(text) if len(one := found.strip()) >= LEAST_BLOCK]


def _names(version: Version) -> set[str]:
    return {name.casefold() for name in _NAME.findall(without_domain(version, version.title))}


def without_domain(version: Version, text: str) -> str:
    """A domain's name stays when all else changes, so it would make any page look like the site."""
    return re.sub(rf"(?:www\.)?{re.escape(_host(version))}", "", text, flags=re.IGNORECASE)


def _host(version: Version) -> str:
    return plain_host(version.url) if is_web_address(version.url) else "\0"


def is_home(version: Version) -> bool:
    return is_web_address(version.url) and "/" not in canonical(version.url)


def names_its_domain(version: Version, text: str) -> bool:
    """A parking page knows nothing of a site but its domain, which is therefore its subject."""
    bare = re.compile(rf"(?<![@/\w.-])(?:www\.)?{re.escape(_host(version))}(?![/\w])", re.I)
    return bool(bare.search(version.title) or bare.search(text[:200]))


def catch_alls(versions: Iterable[Version]) -> set[str]:
    """The digests of short texts that took the place of several addresses' own.

    A server that answers alike whatever is asked is the mark of a soft 404 in Bar-Yossef, Broder,
    Kumar and Tomkins, "Sic transit gloria telae" (2004).
    """
    paths = defaultdict(set)
    for version in versions:
        if 0 < version.words <= NOTICE_WORDS and is_web_address(version.url):
            paths[version.digest].add(urlsplit(version.url).path.rstrip("/"))
    return {digest for digest, own in paths.items() if len(own) >= CATCH_ALL_ADDRESSES}
