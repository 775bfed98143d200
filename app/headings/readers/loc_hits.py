"""The hits of a search at id.loc.gov (its `suggest2` service)."""

from collections.abc import Iterator
from typing import Any

from app.errors import InputError
from app.headings.readers.marc_fields import field_from_key, heading_parts, is_subdivision
from app.headings.record import HeadingRecord


def are_hits(document: Any) -> bool:
    return isinstance(document, dict) and isinstance(document.get("hits"), list)


def read_hits(document: Any) -> Iterator[HeadingRecord]:
    if not are_hits(document):
        raise InputError("This is not an answer to a search.")
    for hit in document["hits"]:
        match hit:
            case {"uri": str(uri), "aLabel": str(label)} if label:
                more = hit.get("more")
                yield _record(uri, label, more if isinstance(more, dict) else {})


def _record(uri: str, label: str, more: dict[str, Any]) -> HeadingRecord:
    def texts(name: str) -> list[str]:
        given = more.get(name)
        return [text for text in given if isinstance(text, str)] if isinstance(given, list) else []

    field = next(filter(None, map(field_from_key, texts("marcKeys"))), None)
    parts = heading_parts(field) if field else {}
    parts["label"] = label
    return HeadingRecord(
        **parts,
        uri=uri,
        subdivision=bool(field and is_subdivision(field)),
        variants=texts("variantLabels"),
        broader=texts("broaders"),
        # The service repeats the broader terms among the related ones.
        related=[term for term in texts("relateds") if term not in texts("broaders")],
        notes=texts("notes"),
    )
