"""The part of MADS/RDF and SKOS that describes a heading, as a graph of nodes."""

from collections.abc import Iterable
from typing import NamedTuple, Protocol

PREFIXES = {
    "bflc": "http://id.loc.gov/ontologies/bflc/",
    "cs": "http://purl.org/vocab/changeset/schema#",
    "dcterms": "http://purl.org/dc/terms/",
    "madsrdf": "http://www.loc.gov/mads/rdf/v1#",
    "owl": "http://www.w3.org/2002/07/owl#",
    "rdf": "http://www.w3.org/1999/02/22-rdf-syntax-ns#",
    "skos": "http://www.w3.org/2004/02/skos/core#",
    "skosxl": "http://www.w3.org/2008/05/skos-xl#",
}

# MADS and SKOS say the same things in different words; each is read under one name of ours.
_PREDICATES = {
    "type": ["rdf:type"],
    "label": ["madsrdf:authoritativeLabel", "skos:prefLabel", "skosxl:prefLabel"],
    "form": ["madsrdf:variantLabel", "skosxl:literalForm", "madsrdf:deprecatedLabel"],
    "variant": ["madsrdf:hasVariant", "skos:altLabel", "skosxl:altLabel"],
    "broader": ["madsrdf:hasBroaderAuthority", "skos:broader"],
    "narrower": ["madsrdf:hasNarrowerAuthority", "skos:narrower"],
    "related": ["madsrdf:hasReciprocalAuthority", "skos:related"],
    "note": [
        "madsrdf:note", "madsrdf:scopeNote", "madsrdf:definitionNote",
        "skos:note", "skos:scopeNote", "skos:definition",
    ],
    "source": ["madsrdf:hasSource"],
    "citation": ["madsrdf:citationNote", "madsrdf:citation-note"],
    "deprecated": ["owl:deprecated"],
    "deletion": ["madsrdf:deletionNote"],
    "replacement": ["madsrdf:useInstead", "dcterms:isReplacedBy"],
    "marc": ["bflc:marcKey"],
    "components": ["madsrdf:componentList"],
    "first": ["rdf:first"],
    "rest": ["rdf:rest"],
    "history": ["madsrdf:adminMetadata", "skos:changeNote"],
    "scheme": ["madsrdf:isMemberOfMADSScheme", "skos:inScheme"],
    "collection": ["madsrdf:isMemberOfMADSCollection"],
}  # fmt: skip


def _spellings(term: str) -> tuple[str, str]:
    prefix, _, name = term.partition(":")
    return term, PREFIXES[prefix] + name


PROPERTIES = {
    spelling: name
    for name, terms in _PREDICATES.items()
    for term in terms
    for spelling in _spellings(term)
}


class Text(NamedTuple):
    value: str
    language: str


# A value is a text, or the name of another node: a URI, or `_:` and a name for a blank node.
Value = Text | str
Node = dict[str, list[Value]]


class Graph(Protocol):
    def node(self, name: str) -> Node: ...

    def labels(self, name: str) -> Node:
        """At least its labels. A broad term has thousands of links, and as many ask its name."""


# What one record's file says of that record's neighbours and components.
MENTION = frozenset({"type", "label", "form", "marc", "components"})


def is_blank(name: str) -> bool:
    return name.startswith("_:")


def texts(values: Iterable[Value]) -> list[Text]:
    return [value for value in values if isinstance(value, Text)]


def names(values: Iterable[Value]) -> list[str]:
    return list(dict.fromkeys(value for value in values if isinstance(value, str)))


def types_of(node: Node) -> set[str]:
    return {name.rpartition("#")[2].rpartition(":")[2] for name in names(node.get("type", ()))}


def in_language(candidates: list[Text], language: str) -> list[str]:
    """The texts in the language asked for; failing that untagged, then English, then any one."""
    if len(candidates) < 2:
        return [text.value for text in candidates]
    by_language: dict[str, list[str]] = {}
    for text in sorted(candidates, key=lambda text: text.language):
        by_language.setdefault(text.language.lower().partition("-")[0], []).append(text.value)
    wanted = by_language.get(language, []) + by_language.get("", [])
    return wanted or by_language.get("en") or next(iter(by_language.values()))
