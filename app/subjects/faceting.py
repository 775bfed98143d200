"""The FAST headings that an LCSH string comes to: its topic, places, period and forms apart."""

import re
from collections.abc import Iterator

from app.headings.labels import SUBDIVIDER
from app.headings.record import Kind
from app.subjects.fast import Entry, Facet, fast
from app.subjects.fields import TAGS, SubjectField
from app.subjects.jurisdictions import larger_places, split_qualifier
from app.subjects.strings import CODE_NAMES, FORM, PERIOD, PLACE, TOPIC

_NAMES = {"600": Facet.PERSON, "610": Facet.BODY, "611": Facet.MEETING}
# The form subdivisions that FAST calls by another name.
_FORMS = {
    "Bibliography": "Bibliographies",
    "Biography": "Biographies",
    "Chronology": "Chronologies",
    "Congresses": "Conference papers and proceedings",
    "Discography": "Discographies",
    "Early works to 1800": "Early works",
    "Handbooks, manuals, etc.": "Handbooks and manuals",
    "Juvenile literature": "Juvenile works",
    "Outlines, syllabi, etc.": "Outlines and syllabi",
    "Problems, exercises, etc.": "Problems and exercises",
    "Statistics, Medical": "Medical statistics",
    "Statistics, Vital": "Vital statistics",
}
_HISTORY = "History"  # a topic in LCSH, and a form in FAST


def fast_fields(field: SubjectField) -> list[SubjectField]:
    """Only what FAST has. A field of any other thesaurus than LCSH has none."""
    if field.indicator2 != "0":
        return []
    facets = (_name, _event, _topics, _places, _periods, _forms)
    return list(dict.fromkeys(found for facet in facets for found in facet(field)))


def _texts(field: SubjectField, code: str) -> list[str]:
    return [text for one, text in field.terms if one == code]


def _field(kind: Kind, entry: Entry, code: str = TOPIC) -> SubjectField:
    first, *rest = entry.label.split(SUBDIVIDER)
    terms = (("a", first), *((code, part) for part in rest))
    return SubjectField(TAGS[kind], " ", "7", terms, entry.uri, "fast")


def _name(field: SubjectField) -> Iterator[SubjectField]:
    terms = tuple(term for term in field.terms if term[0] not in CODE_NAMES)
    if field.tag in _NAMES and (
        name := fast(_NAMES[field.tag]).find(" ".join(t for _, t in terms))
    ):
        yield SubjectField(field.tag, field.indicator1, "7", terms, name.uri, "fast")


def _event(field: SubjectField) -> Iterator[SubjectField]:
    """LCSH's "World War, 1939-1945" is FAST's "World War (1939-1945)"."""
    if field.tag == TAGS[Kind.TOPIC] and (event := fast(Facet.EVENT).find(field.terms[0][1])):
        name, details = split_qualifier(event.label)
        where, _, when = details.rpartition(" : ")
        said = [("c", f"({where} :"), ("d", f"{when})")] if where else [("d", f"({when})")]
        terms = (("a", name), *(said if details else []))
        yield SubjectField(TAGS[Kind.EVENT], " ", "7", terms, event.uri, "fast")


def _topics(field: SubjectField) -> Iterator[SubjectField]:
    """The longest topic that FAST has, and then the same for the subdivisions that are left."""
    parts = _texts(field, TOPIC)
    if field.tag == TAGS[Kind.TOPIC]:
        parts.insert(0, field.terms[0][1])
    parts = [part for at, part in enumerate(parts) if part != _HISTORY or not at]
    if parts == [_HISTORY] and field.tag != TAGS[Kind.TOPIC]:
        return
    while parts:
        for end in range(len(parts), 0, -1):
            if topic := fast(Facet.TOPIC).find(SUBDIVIDER.join(parts[:end])):
                yield _field(Kind.TOPIC, topic)
                break
        if field.tag == TAGS[Kind.TOPIC]:
            return  # alone, "Government policy" would say more than the string does
        parts = parts[end:]


def _places(field: SubjectField) -> Iterator[SubjectField]:
    for place in field.places:
        known = filter(None, map(fast(Facet.PLACE).find, [place, *larger_places(place)]))
        if nearest := next(known, None):
            yield _field(Kind.PLACE, nearest, PLACE)


def _periods(field: SubjectField) -> Iterator[SubjectField]:
    """FAST takes any span of years, whether or not it has a record for it."""
    for text in _texts(field, PERIOD):
        years = text.rpartition(", ")[2]
        if century := re.fullmatch(r"(\d\d)(?:st|nd|rd|th) century", years):
            years = f"{int(century[1]) - 1}00-{int(century[1]) - 1}99"
        elif re.fullmatch(r"\d{4}-", years):
            years = f"Since {years[:-1]}"
        if re.fullmatch(r"(?:Since |To |\d{3,4}-)?\d{3,4}", years):
            yield _field(Kind.PERIOD, fast(Facet.PERIOD).find(years) or Entry(years, 0, 0))


def _forms(field: SubjectField) -> Iterator[SubjectField]:
    history = [text for text in _texts(field, TOPIC) if text == _HISTORY]
    for text in [*history, *_texts(field, FORM)]:
        if form := fast(Facet.FORM).find(_FORMS.get(text, text)):
            yield _field(Kind.GENRE, form)
