"""MADS/RDF and SKOS as JSON-LD. A context that a file names is never fetched."""

import json
from collections.abc import Iterator
from typing import Any

from pyoxigraph import RdfFormat

from app.errors import LimitError
from app.headings.readers.concepts import read_concepts
from app.headings.readers.graph import PREFIXES, PROPERTIES, Node, Text, Value
from app.headings.readers.rdf import read_rdf
from app.headings.record import HeadingRecord, Skip

MAX_DEPTH = 100
# The processor follows one term's definition to the next by recursion, which a long chain crashes.
MAX_CONTEXT_TERMS = 500
_KEYS = PROPERTIES | {"@type": "type"}


def is_jsonld(document: Any) -> bool:
    first = document[0] if isinstance(document, list) and document else document
    return isinstance(first, dict) and any(key in first for key in ("@context", "@graph", "@id"))


def read_jsonld(document: Any, place: str, language: str, skip: Skip) -> Iterator[HeadingRecord]:
    if subject := _lc_subject(document):
        # LC's bulk form is flat and always spelt alike. Reading it directly is several times
        # faster than through a JSON-LD processor, which counts over half a million records.
        return read_concepts(_FlatGraph(document["@graph"]), [subject], language, place, skip)
    text = json.dumps(_without_remote_contexts(document, place)).encode()
    return read_rdf([text], RdfFormat.JSON_LD, place, language, skip)


def _lc_subject(document: Any) -> str | None:
    """The URI of the one record that a line of LC's bulk files is about."""
    match document:
        case {"@graph": [*nodes], "@context": {"about": str(about)}} | {
            "@graph": [*nodes],
            "@context": str(),
            "@id": str(about),
        }:
            names = [node.get("@id") if isinstance(node, dict) else None for node in nodes]
            if all(isinstance(name, str) for name in names):
                return next((name for name in map(str, names) if name.endswith(about)), None)
    return None


class _FlatGraph:
    def __init__(self, nodes: list[dict[str, Any]]) -> None:
        self._nodes = {node["@id"]: node for node in nodes}

    def node(self, name: str) -> Node:
        node: Node = {}
        for key, given in self._nodes.get(name, {}).items():
            if ours := _KEYS.get(key):
                node.setdefault(ours, []).extend(_values(given, are_names=key == "@type"))
        return node

    labels = node


def _values(given: Any, *, are_names: bool) -> Iterator[Value]:
    if isinstance(given, dict):
        given = given.get("@list", given)
    for value in given if isinstance(given, list) else [given]:
        match value:
            case str():
                yield value if are_names else Text(value, "")
            case {"@id": str(name)}:
                yield name
            case {"@value": text}:
                yield Text(str(text), str(value.get("@language", "")))


def _without_remote_contexts(value: Any, place: str, depth: int = 0) -> Any:
    """Put the usual prefixes in place of every context that is only an address."""
    if depth > MAX_DEPTH:
        raise LimitError(f"{place}: the JSON is nested more than {MAX_DEPTH} deep.")
    if isinstance(value, list):
        return [_without_remote_contexts(item, place, depth + 1) for item in value]
    if not isinstance(value, dict):
        return value
    inner = {key: _without_remote_contexts(item, place, depth + 1) for key, item in value.items()}
    if "@context" in inner:
        inner["@context"] = _local_context(inner["@context"], place)
    return inner


def _local_context(context: Any, place: str) -> list[Any]:
    parts = context if isinstance(context, list) else [context]
    if sum(len(part) for part in parts if isinstance(part, dict)) > MAX_CONTEXT_TERMS:
        raise LimitError(f"{place}: its context defines over {MAX_CONTEXT_TERMS} terms.")
    return [PREFIXES if isinstance(part, str) else part for part in parts]
