"""What a stored heading becomes when it is imported again, in the same or another form.

A record has two layers: what an authority gave, and what the library wrote. Each is replaced only
by its like, so a table and a record give the same heading in either order.
"""

from dataclasses import replace

from app.headings.identifiers import canonical_uri
from app.headings.labels import distinct
from app.headings.record import WORDED_FIELDS, HeadingRecord, Lists


def merged(old: HeadingRecord, new: HeadingRecord, typed: bool = False) -> HeadingRecord:
    """If the old one was `typed` by someone, a table adds to her wording and replaces none."""
    supersedes = new.complete and (new.uri or not old.uri or old.uri_assumed)
    if old.uri_assumed and (supersedes or new.uri) and new.uri != old.uri:
        own: dict = old.own_lists()
        old = replace(old, sourced={}, unnamed=[], complete=False, **own)
    record = _superseded(old, new) if supersedes else _amended(old, new)
    theirs, ours = old.sourced_lists(), old.own_lists()
    for name, items in new.sourced_lists().items():
        # MARC has no narrower terms, and a neighbour's bare URI no label.
        if name in {relation for relation, _ in new.unnamed}:
            theirs[name] = distinct(items + theirs[name])
        elif items or (supersedes and name != "narrower"):
            theirs[name] = items
    for name, items in new.own_lists().items():
        ours[name] = distinct(ours[name] + items) if typed else items or ours[name]
    if typed and not supersedes:
        record.description = joined_descriptions(old.description, new.description)
    record.uri_assumed = new.uri_assumed if record.uri != old.uri else _still_assumed(old, new)
    return layered(record, theirs, ours)


def layered(record: HeadingRecord, theirs: Lists, ours: Lists) -> HeadingRecord:
    """The record with the authority's items, followed by the library's."""
    lists: dict = {name: distinct(theirs[name] + ours[name]) for name in WORDED_FIELDS}
    record = replace(record, **lists, sourced=None)
    return record if record.sourced_lists() == theirs else replace(record, sourced=theirs)


def with_wording_of(record: HeadingRecord, other: Lists, description: str = "") -> HeadingRecord:
    """The record, with more variants, terms, notes and description as the library's own."""
    ours = {name: items + other[name] for name, items in record.own_lists().items()}
    described = replace(record, description=joined_descriptions(record.description, description))
    return layered(described, record.sourced_lists(), ours)


def joined_descriptions(first: str, second: str) -> str:
    if second in first or first in second:
        return max(first, second, key=len)
    return f"{first}\n{second}"


def _still_assumed(old: HeadingRecord, new: HeadingRecord) -> bool:
    return old.uri_assumed and (new.uri_assumed or not new.uri)


def _superseded(old: HeadingRecord, new: HeadingRecord) -> HeadingRecord:
    """The new record, with what its format could not say: SKOS has no kind or subfields."""
    record = replace(new, description=old.description or new.description)
    if new.kind_assumed:
        record.kind, record.kind_assumed = old.kind, old.kind_assumed
    if not new.subfields and new.label == old.label:
        record.subfields, record.first_indicator = old.subfields, old.first_indicator
    return record


def _amended(old: HeadingRecord, new: HeadingRecord) -> HeadingRecord:
    """The old record, with the fields that a table or a list fills in."""
    kept = _not_overruled(old, new)
    given = {name: value for name, value in new.values().items() if value and name not in kept}
    record = replace(old, **given)
    record.kind_assumed = old.kind_assumed and new.kind_assumed
    if record.label != old.label:
        record.subfields = new.subfields
    return record


def _not_overruled(old: HeadingRecord, new: HeadingRecord) -> set[str]:
    only_names_it = old.complete and new.is_bare
    kept = {"complete"}
    if not new.uri:  # it was found by its label, which is then only another way to write it
        kept |= {"label", "vocabulary"}
    if new.kind_assumed or (only_names_it and not old.kind_assumed):
        kept |= {"kind", "first_indicator"}
    if old.complete or canonical_uri(new.label):
        kept |= {"label", "subfields"}
    return kept
