"""Headings from MARC authority records, and from the subject fields of catalogue records."""

from collections.abc import Iterable, Iterator
from typing import IO

from pymarc import Field, Record

from app.errors import InputError
from app.files.marc import read_marc
from app.headings.identifiers import THESAURI, canonical_uri, is_source_code, vocabulary_of
from app.headings.labels import without_final_stop
from app.headings.readers.marc_fields import (
    SUBJECT_TAGS,
    heading_parts,
    is_subdivision,
    label_of,
    subjects_of,
)
from app.headings.record import HeadingRecord, Skip

# Leader/05: deleted; obsolete; deleted because split; deleted because replaced.
_DELETED = "dosx"
# 008/09: an untraced reference, a traced one, and a node label. With g, it is also a subdivision.
_UNESTABLISHED = ("b", "c", "e")
# The first character of a 5XX's $w. Earlier and later names, and the rest, count as related.
_RELATIONS = {"g": "broader", "h": "narrower"}
# An authority record's 008/11. With "z", 040 $f names the thesaurus.
_SYSTEMS = {
    "a": "lcsh", "b": "lcshac", "c": "mesh", "d": "nal", "k": "cash", "r": "aat", "s": "sears",
    "v": "rvm",
}  # fmt: skip


def read_marc_headings(stream: IO[bytes], name: str, skip: Skip) -> Iterator[HeadingRecord]:
    for place, record in read_marc(stream, name, skip):
        try:
            yield from [_authority(record)] if _is_authority(record) else _subjects(record)
        except InputError as error:
            skip(place, str(error))


def _is_authority(record: Record) -> bool:
    return record.leader[6] == "z" or not record.get_fields("245", *SUBJECT_TAGS)


def _authority(record: Record) -> HeadingRecord:
    field = next(_block(record, "1"), None)
    if field is None:
        raise InputError("The record has no heading (field 1XX).")
    if _fixed(record, 9) in _UNESTABLISHED:
        raise InputError(_not_a_heading(record, field))
    uri = _first_uri(_identifiers(record, field))
    return HeadingRecord(
        **heading_parts(field),
        uri=uri,
        vocabulary=_vocabulary(uri, _system(record)),
        variants=[label_of(variant) for variant in _block(record, "4")],
        broader=_linked(record, "broader"),
        narrower=_linked(record, "narrower"),
        related=_linked(record, "related"),
        notes=[" ".join(note.get_subfields(*"abi")) for note in record.get_fields("680", "678")],
        source_notes=_values(record, "670", "b"),
        subdivision=is_subdivision(field) or _fixed(record, 9) in ("d", "g"),
        deprecated=record.leader[5] in _DELETED,
        replacement=_replacement(record),
        complete=True,
    )


def _fixed(record: Record, position: int) -> str:
    return "".join(field.data or "" for field in record.get_fields("008"))[position : position + 1]


def _not_a_heading(record: Record, field: Field) -> str:
    directions = (one.get_subfields(*"iabt") for one in record.get_fields("260", "664", "666"))
    said = " ".join(part for parts in directions for part in parts)
    reason = f"“{label_of(field)}” is a reference, not a heading that may be assigned."
    return f"{reason} Its record says: {said[:300]}" if said else reason


def _system(record: Record) -> str:
    return _SYSTEMS.get(_fixed(record, 11)) or "".join(_values(record, "040", "f")[:1])


def _vocabulary(uri: str | None, stated: str) -> str:
    """What the record states holds, but MARC says LCSH of LC's names too, which a URI tells."""
    known, stated = vocabulary_of(uri), stated.strip(". ").lower()[:100]
    is_exact = is_source_code(known) and stated in ("", "lcsh")
    return known if is_exact else stated or known


def _linked(record: Record, relation: str) -> list[str]:
    return [
        label_of(link)
        for link in _block(record, "5")
        if _RELATIONS.get((link.get("w") or "")[:1], "related") == relation
    ]


def _identifiers(record: Record, heading: Field) -> Iterator[str]:
    yield from _values(record, "010", "a")
    yield from _values(record, "024", "a")
    yield from heading.get_subfields("0")
    # 001 comes last, since a library's own system puts its own number there.
    yield from (field.data or "" for field in record.get_fields("001"))


def _replacement(record: Record) -> str | None:
    labels = _values(record, "682", "a")
    if labels:
        return without_final_stop(labels[0].rstrip(", "))
    return _first_uri(_values(record, "682", "0"))


def _subjects(record: Record) -> list[HeadingRecord]:
    fields = subjects_of(record)
    if not fields:
        raise InputError("This is a catalogue record with no subject headings.")
    return [subject_heading(field) for field in fields]


def subject_heading(field: Field) -> HeadingRecord:
    """The heading in one 6XX field of a catalogue record."""
    uri = _first_uri(field.get_subfields("0"))
    source = THESAURI.get(field.indicator2) or field.get("2") or ""
    return HeadingRecord(**heading_parts(field), uri=uri, vocabulary=_vocabulary(uri, source))


def _block(record: Record, hundred: str) -> Iterator[Field]:
    return (field for field in record.fields if field.tag.startswith(hundred))


def _values(record: Record, tag: str, code: str) -> list[str]:
    return [value for field in record.get_fields(tag) for value in field.get_subfields(code)]


def _first_uri(identifiers: Iterable[str]) -> str | None:
    return next(filter(None, map(canonical_uri, identifiers)), None)
