"""When a subject field of a library's own record is the subject that a cataloguer decided on."""

from functools import lru_cache

from app.cataloguing.marc.subjects import Subject
from app.headings.identifiers import THESAURI, vocabulary_of
from app.headings.labels import SUBDIVIDER, clean_label, search_key
from app.headings.models import Heading
from app.headings.record import Kind
from app.subjects.fields import TAGS, SubjectField, subject_field

Words = tuple[str, ...]  # a search key for the heading, and one for each subdivision


@lru_cache(10_000)
def words_of(text: str) -> Words:
    return tuple(map(search_key, clean_label(text).split(SUBDIVIDER)))


def thesaurus_of(field: SubjectField) -> str:
    """Its MARC source code, or "" where the field names none."""
    return THESAURI.get(field.indicator2) or field.source


def field_key(field: SubjectField) -> str:
    """Names a field within its record, and still does when the record is imported again."""
    return f"{field.tag} {thesaurus_of(field)} {SUBDIVIDER.join(words_of(field.text))}"


def is_under(own: SubjectField, heading: Heading) -> bool:
    """Whether the field has this heading, with or without subdivisions."""
    return _subdivisions_after(own, heading) is not None


def gives(own: SubjectField, subject: Subject, field: SubjectField) -> bool:
    """Whether the record's field makes this field of the subject needless.

    A heading that was accepted bare is given by any string that starts with it.
    """
    rest = _subdivisions_after(own, subject.heading)
    if rest is None or not subject.subdivisions:
        return rest is not None
    return rest == words_of(field.text)[len(words_of(subject.heading.label)) :]


def _subdivisions_after(own: SubjectField, heading: Heading) -> Words | None:
    words, has_uri = words_of(own.text), own.uri is not None and own.uri == heading.uri
    names = map(words_of, [heading.label, *heading.variants])
    rest = next((words[len(name) :] for name in names if words[: len(name)] == name), None)
    if has_uri:
        return rest or ()
    return rest if rest is not None and _thesauri_agree(own, subject_field(heading)) else None


def _thesauri_agree(own: SubjectField, ours: SubjectField) -> bool:
    if (own.tag == TAGS[Kind.GENRE]) != (ours.tag == TAGS[Kind.GENRE]):
        return False
    if thesaurus := thesaurus_of(ours):
        return thesaurus in (thesaurus_of(own), vocabulary_of(own.uri))
    # A bare label claims no thesaurus, so it has none to disagree with.
    return ours.uri is None or not thesaurus_of(own)
