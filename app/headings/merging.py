"""What a stored heading becomes when it is imported again, in the same or another form."""

from dataclasses import replace

from app.headings.identifiers import canonical_uri
from app.headings.record import HeadingRecord


def merged(old: HeadingRecord, new: HeadingRecord) -> HeadingRecord:
    if new.complete and (new.uri or not old.uri):
        return _superseded(old, new)
    return _amended(old, new)


def _superseded(old: HeadingRecord, new: HeadingRecord) -> HeadingRecord:
    """The new record, with what its format could not say.

    MARC has no narrower terms, SKOS no kind or subfields, and a bare URI no label.
    """
    record = replace(new, narrower=new.narrower or old.narrower)
    record.description = old.description or new.description
    for relation in {relation for relation, _ in new.unnamed}:
        record.link(relation, getattr(old, relation))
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
    if only_names_it or canonical_uri(new.label):
        kept |= {"label", "subfields"}
    return kept
