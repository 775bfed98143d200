"""Bringing a record's subject fields into line with the decisions."""

from itertools import count

from pymarc import Field, Record

from app.cataloguing.decisions import Provenance
from app.cataloguing.marc.areas import area_codes
from app.cataloguing.marc.fields import data_field, insert, position
from app.cataloguing.marc.matching import field_key, gives
from app.cataloguing.marc.subjects import (
    FACETED,
    Catalogued,
    catalogued_in,
    link_numbers,
    marc_field,
    provenance_field,
)
from app.cataloguing.verdicts import Verdicts
from app.headings.record import Kind
from app.subjects.faceting import fast_fields
from app.subjects.fields import TAGS, SubjectField

_GENRE = TAGS[Kind.GENRE]
_LAST_SUBJECT = TAGS[Kind.PLACE]  # keywords and genres come after


def revise_subjects(record: Record, verdicts: Verdicts, only_add: bool) -> list[SubjectField]:
    """Gives the subjects that were added. One that nobody has decided on keeps its place."""
    if not only_add:
        _remove(
            record, [one for one in catalogued_in(record) if not verdicts.fate(one.subject).stays]
        )
    own = list(catalogued_in(record))
    holders = [
        [one.field for one in own if gives(one.subject, subject, field)]
        for subject, field in verdicts.fields
    ]
    added, written = [], {field_key(one.subject) for one in own}
    in_her_order: list[Field] = []
    for rank, (subject, field) in enumerate(verdicts.fields):
        if not holders[rank] and field_key(field) not in written:
            lesser = (one for held in holders[rank:] for one in held if one.tag != _GENRE)
            before = None if field.tag == _GENRE else next(lesser, None)
            holders[rank] = [
                add_subject(record, field, subject.provenance, subject.reviewed, before)
            ]
            added.append(field)
            written.add(field_key(field))
        in_her_order += holders[rank] if subject.reviewed else []
    if not only_add:
        _reorder(record, [field for field in in_her_order if field.tag != _GENRE])
    return added


def add_subject(
    record: Record,
    subject: SubjectField,
    provenance: Provenance,
    reviewed: bool,
    before: Field | None = None,
) -> Field:
    used = {number for field in record.fields for number in link_numbers(field)}
    link = next(number for number in count(1) if number not in used) if provenance.process else None
    field = marc_field(subject, link)
    insert(record, field, max(subject.tag, _LAST_SUBJECT), before)
    if link:
        insert(record, provenance_field(provenance, reviewed, link))
    return field


def add_fast(record: Record) -> None:
    """After the LCSH strings, each part of them that the record does not have in FAST."""
    own = list(catalogued_in(record))
    held = {name for one in own for name in (field_key(one.subject), one.subject.uri) if name}
    for facet in (facet for one in own if one.reviewed for facet in fast_fields(one.subject)):
        if not held & {field_key(facet), facet.uri}:
            held.add(field_key(facet))
            add_subject(record, facet, FACETED, reviewed=False)


def add_areas(record: Record, subjects: list[SubjectField]) -> None:
    codes = area_codes(place for subject in subjects for place in subject.places)
    if (field := record.get("043")) is None:
        for new in data_field("043", "  ", *(("a", code) for code in codes)):
            insert(record, new)
    else:
        for code in codes:
            if code not in field.get_subfields("a"):
                field.add_subfield("a", code)


def _reorder(record: Record, fields: list[Field]) -> None:
    """They change places among themselves."""
    fields = list({id(field): field for field in fields}.values())
    places = sorted(position(record, field) for field in fields)
    for place, field in zip(places, fields, strict=True):
        record.fields[place] = field


def _remove(record: Record, subjects: list[Catalogued]) -> None:
    """With each goes its form in another script (880), and its provenance (883)."""
    gone = [one.field for one in subjects]
    pairs = {f"{field.tag}-{link[4:6]}" for field in gone for link in field.get_subfields("6")}
    gone += [field for field in record.get_fields("880") if (field.get("6") or "")[:6] in pairs]
    ids = set(map(id, gone))
    record.fields = [field for field in record.fields if id(field) not in ids]
    unlinked = {number for field in gone for number in link_numbers(field)}
    unlinked -= {n for field in record.fields if field.tag != "883" for n in link_numbers(field)}
    record.fields = [
        field
        for field in record.fields
        if not (field.tag == "883" and link_numbers(field) and link_numbers(field) <= unlinked)
    ]
