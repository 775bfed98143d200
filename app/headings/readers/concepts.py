"""From one node of a MADS/RDF or SKOS graph to its heading's record."""

import re
from collections.abc import Iterable, Iterator
from typing import Any

from app.errors import InputError
from app.headings.identifiers import canonical_uri, is_place_subdivision
from app.headings.labels import SUBDIVIDER, clean_text, label_key
from app.headings.readers.graph import (
    Graph,
    Node,
    Text,
    Value,
    in_language,
    names,
    texts,
    types_of,
)
from app.headings.readers.marc_fields import field_from_key, heading_parts
from app.headings.record import RELATIONS, HeadingRecord, Kind, Skip

MAX_COMPONENTS = 20

_KINDS = {
    "Topic": Kind.TOPIC,
    "Geographic": Kind.PLACE,
    "HierarchicalGeographic": Kind.PLACE,
    "PersonalName": Kind.PERSON,
    "FamilyName": Kind.PERSON,
    "CorporateName": Kind.BODY,
    "ConferenceName": Kind.MEETING,
    "Title": Kind.TITLE,
    "GenreForm": Kind.GENRE,
    "Temporal": Kind.PERIOD,
}
_SUBDIVISION_CODES = {"Topic": "x", "Geographic": "z", "Temporal": "y", "GenreForm": "v"}
_NOT_CONCEPTS = {"ConceptScheme", "Collection", "OrderedCollection", "MADSScheme", "MADSCollection"}
_SUBDIVISIONS = "http://id.loc.gov/authorities/subjects/collection_Subdivisions"
# "... is covered by the name heading {Gummidge, Worzel} (DLC)nb2020011266"
_NAMED_IN_NOTE = re.compile(r"\{([^{}]+)\}|(\(DLC\) ?[a-z]{1,2} ?\d+)")


def read_concepts(
    graph: Graph, subjects: Iterable[str], language: str, place: str, skip: Skip
) -> Iterator[HeadingRecord]:
    for subject in subjects:
        concept = _Concept(graph, subject, language)
        if concept.is_heading():
            try:
                yield concept.record()
            except InputError as error:
                skip(f"{place}, {clean_text(subject[:200])}", str(error))


class _Concept:
    def __init__(self, graph: Graph, uri: str, language: str) -> None:
        self.graph, self.uri, self.language = graph, uri, language
        self.node = graph.node(uri)
        self.types = types_of(self.node)

    def is_heading(self) -> bool:
        if self.types & _NOT_CONCEPTS or is_place_subdivision(self.uri):
            return False
        return "label" in self.node or "Concept" in self.types or self._is_withdrawn()

    def record(self) -> HeadingRecord:
        label = self._label(self.node)
        deprecated = self._is_withdrawn() or any(
            flag.value.lower() in ("true", "1") for flag in texts(self._values("deprecated"))
        )
        record = HeadingRecord(
            label,
            **self._coding(label),
            uri=canonical_uri(self.uri),
            variants=[text.value for text in self._spelt_out(self._values("variant"))],
            notes=in_language(texts(self._values("note")), self.language),
            source_notes=self._source_notes(),
            subdivision=_SUBDIVISIONS in self._values("collection"),
            deprecated=deprecated,
            replacement=self._replacement() if deprecated else None,
            complete=True,
        )
        for relation in RELATIONS:
            if relation in self.node:
                record.link(relation, map(self._term, names(self.node[relation])))
        return record

    def _values(self, name: str) -> list[Value]:
        return self.node.get(name, [])

    def _is_withdrawn(self) -> bool:
        """LC takes the preferred label from a deleted record, and leaves it as a mere form."""
        return "DeprecatedAuthority" in self.types or (
            "label" not in self.node and "form" in self.node and "history" in self.node
        )

    def _spelt_out(self, values: list[Value]) -> list[Text]:
        """Labels are given as texts, or as nodes that hold the texts."""
        held = (self.graph.labels(name).get("form", ()) for name in names(values))
        return texts(values) + [text for forms in held for text in texts(forms)]

    def _label(self, node: Node) -> str:
        labels = self._spelt_out(node.get("label") or node.get("form", []))
        return next(iter(in_language(labels, self.language)), "")

    def _term(self, name: str) -> str:
        """A neighbour's label where the file has it, otherwise its URI."""
        return self._label(self.graph.labels(name)) or canonical_uri(name) or ""

    def _source_notes(self) -> list[str]:
        sources = map(self.graph.node, names(self._values("source")))
        return [note.value for source in sources for note in texts(source.get("citation", ()))]

    def _replacement(self) -> str | None:
        for name in names(self._values("replacement")):
            return self._term(name) or None
        for note in texts(self._values("deletion") + self._values("history")):
            if match := _NAMED_IN_NOTE.search(note.value):
                return match[1] or match[2]
        return None

    def _coding(self, label: str) -> dict[str, Any]:
        """The kind and the MARC subfields, as far as the record states them."""
        for key in texts(self._values("marc")):
            if field := field_from_key(key.value):
                return {
                    name: part for name, part in heading_parts(field).items() if name != "label"
                }
        components = self._components()
        main_types = types_of(components[0]) if components else self.types
        kind = next((kind for name, kind in _KINDS.items() if name in main_types), None)
        if kind is None:
            return {}
        # A name's own parts ($d, $b, $q) cannot be told from its components.
        subfields = self._subfields(label, components) if kind in (Kind.TOPIC, Kind.PLACE) else []
        return {"kind": kind, "kind_assumed": False, "subfields": subfields}

    def _components(self) -> list[Node]:
        components: list[Node] = []
        cells = names(self._values("components"))
        while cells and len(components) < MAX_COMPONENTS:
            cell = self.graph.node(cells[0])
            if "first" not in cell:
                # LC's JSON gives the members directly, rather than as a linked list.
                return components or [self.graph.node(name) for name in cells[:MAX_COMPONENTS]]
            components += map(self.graph.node, names(cell["first"][:1]))
            cells = names(cell.get("rest", ()))
        return components

    def _subfields(self, label: str, components: list[Node]) -> list[list[str]]:
        labels = [self._label(component) for component in components] or [label]
        codes = ["a", *map(_subdivision_code, components[1:])]
        spells_label = label_key(SUBDIVIDER.join(labels)) == label_key(label)
        if not (spells_label and all(codes) and len(codes) == label.count(SUBDIVIDER) + 1):
            return []
        return [[code, text] for code, text in zip(codes, labels, strict=True)]


def _subdivision_code(component: Node) -> str:
    types = types_of(component)
    return next((code for name, code in _SUBDIVISION_CODES.items() if name in types), "")
