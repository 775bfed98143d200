"""The things that have a page on the public site. A `path` lacks its ending."""

import hashlib
import re
import textwrap
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Self

from app.headings.labels import search_key
from app.headings.models import Heading
from app.metadata.rights import statement_and_uri
from app.sites.addresses import is_web_address

SUMMARY, OPENING = 260, 500  # characters


def first_words(text: str, most: int) -> str:
    first, *rest = textwrap.wrap(text[: 2 * most], most) or [""]
    return f"{first} …" if rest else first


@dataclass(eq=False)
class Listing:
    path: str
    label: str
    entries: list["Entry"]

    @classmethod
    def of(cls, facet: str, value: str, entries: list["Entry"]) -> Self:
        """Its address is safe on any server and disk, and the same each time it is published."""
        words = "-".join(re.findall(r"[a-z0-9]+", search_key(f"{facet} {value}")))[:60]
        return cls(
            f"browse/{words}-{hashlib.sha256(value.encode()).hexdigest()[:6]}", value, entries
        )


@dataclass(eq=False)
class Theme(Listing):
    """A topic."""

    words: list[tuple[str, float]]


@dataclass(eq=False)
class PublicHeading:
    """A heading, without its notes."""

    path: str
    label: str
    uri: str
    variants: list[str]
    broader: list[str]
    narrower: list[str]
    related: list[str]
    entries: list["Entry"] = field(default_factory=list)

    @classmethod
    def of(cls, heading: Heading) -> Self:
        uri = heading.uri if heading.uri and is_web_address(heading.uri) else ""
        lists = heading.variants, heading.broader, heading.narrower, heading.related
        return cls(f"subjects/{heading.id}", heading.label, uri, *lists)


@dataclass(eq=False)
class Entry:
    """A site. Its id is never used twice, so a citation of its page stays good."""

    id: int
    title: str
    description: str
    url: str
    is_dead: bool
    archived: str
    language_tag: str
    languages: dict[str, str]  # each name's code
    facts: dict[str, list[str]]  # by the element's label
    opening: str = ""  # of its text, if that is shown
    # Each subject string with its heading, and whether it was accepted in bulk.
    subjects: list[tuple[PublicHeading, str, bool]] = field(default_factory=list)
    themes: list[Theme] = field(default_factory=list)
    facets: dict[str, list[Listing]] = field(default_factory=dict)

    @property
    def path(self) -> str:
        return f"sites/{self.id}"

    @cached_property
    def order(self) -> tuple[str, int]:
        return search_key(self.title), self.id

    @cached_property
    def summary(self) -> str:
        """For a list of sites."""
        return first_words(self.description or self.opening, SUMMARY)

    @property
    def headings(self) -> list[PublicHeading]:
        return list(dict.fromkeys(subject for subject, _, _ in self.subjects))

    @property
    def live(self) -> str:
        """Where it may be linked to. A dead site's address may now hold anything."""
        return self.url if is_web_address(self.url) and not self.is_dead else ""

    def as_schema_org(self, collection: str) -> dict[str, Any]:
        def named(kind: str, names: list[str]) -> list[dict[str, str]]:
            return [{"@type": kind, "name": name} for name in names]

        # A heading's URI does not stand for the heading with subdivisions.
        terms = (
            {"@type": "DefinedTerm", "name": text}
            | ({"sameAs": subject.uri} if subject.uri and text == subject.label else {})
            for subject, text, _ in self.subjects
        )
        rights, licence = statement_and_uri("; ".join(self.facts.get("Rights", [])))
        found = {
            "@context": "https://schema.org",
            "@type": "WebSite",
            "name": self.title,
            "description": self.description,
            "url": self.url if is_web_address(self.url) else "",
            "archivedAt": self.archived,
            "inLanguage": [code or name for name, code in self.languages.items()],
            "about": list(terms),
            "spatialCoverage": named("Place", [one.label for one in self.facets.get("Place", [])]),
            # Nothing says whether these are people or bodies, and plain text is allowed.
            "creator": self.facts.get("Creator"),
            "contributor": self.facts.get("Contributor"),
            "publisher": self.facts.get("Publisher"),
            "genre": self.facts.get("Genre"),
            "copyrightNotice": rights,
            "usageInfo": licence,
            "isPartOf": {"@type": "Collection", "name": collection},
        }
        return {key: value for key, value in found.items() if value}
