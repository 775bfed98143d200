"""The bodies and people that a text names, in their established forms."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from app.headings.authority.file import AuthorityFile
from app.headings.labels import search_key
from app.headings.record import Kind
from app.subjects.established import strings_under
from app.subjects.fast import Facet, fast
from app.subjects.gazetteer import place_heading, places_called
from app.subjects.jurisdictions import as_qualifier, split_qualifier
from app.subjects.mentions import CAPITALISED
from app.subjects.place_words import english_names

MOST_LOOKED_UP = 40
LONGEST_RUN = 12  # in words; a longer one is a headline


class Name(NamedTuple):
    label: str
    kind: Kind
    uri: str | None
    said: str  # as the text has it
    weight: float


def capitalised_phrases(text: str) -> Counter[str]:
    runs = (run.removeprefix("The ") for run in CAPITALISED.findall(text.replace("’", "'")))
    return Counter(run for run in runs if 0 < run.count(" ") < LONGEST_RUN or _is_acronym(run))


def _is_acronym(word: str) -> bool:
    return word.isupper() and word.isalpha() and len(word) > 3


def names_among(
    phrases: Sequence[tuple[str, float]], places: Sequence[str], authority: AuthorityFile
) -> list[Name]:
    """`phrases` have the weightiest first. The text's `places` tell namesakes apart, and say whose
    "Department of Labor" is meant."""
    found: dict[str, Name] = {}
    for phrase, weight in phrases[:MOST_LOOKED_UP]:
        for said in _longest_first(phrase):
            if name := _in_file(said, authority) or _body(said, places) or _person(said):
                label, kind, uri = name
                earlier = found.get(label, Name(label, kind, uri, said, 0))
                found[label] = earlier._replace(weight=earlier.weight + weight)
                break
    return sorted(found.values(), key=lambda name: -name.weight)


def _longest_first(phrase: str) -> Iterator[str]:
    """The phrase, and then with a word or two off either end: "Senator Jane Doe Home"."""
    words = phrase.split(" ")
    yield phrase
    for start, cut in ((1, 0), (0, 1), (2, 0), (0, 2), (1, 1)):
        part = words[start : len(words) - cut]
        if len(part) > 1 and part[0][0].isupper() and part[-1][0].isupper():
            yield " ".join(part)


Found = tuple[str, Kind, str | None]


def _in_file(said: str, authority: AuthorityFile) -> Found | None:
    """A library's own file of names also has their variants and ids."""
    keys = [search_key(said), _inverted_key(said)]
    records = [one for key in keys for one in authority.with_key(key) if one.is_usable]
    names = {one.label: one for one in records if one.kind in (Kind.BODY, Kind.PERSON)}
    return (
        next((one.label, one.kind, one.uri) for one in names.values()) if len(names) == 1 else None
    )


def _body(said: str, places: Sequence[str]) -> Found | None:
    if said in english_names() or places_called(said):
        return None
    for short in ("U.S. ", "US "):
        said = said.replace(short, "United States ") if said.startswith(short) else said
    key = search_key(said)
    alike = [
        one.label
        for one in fast(Facet.BODY).starting_with(f"{key} ", MOST_LOOKED_UP)
        if search_key(split_qualifier(one.label)[0]) == key
    ]
    qualifiers = {as_qualifier(place.partition("--")[0]) for place in places}
    here = [one for one in alike if split_qualifier(one)[1].rpartition(", ")[2] in qualifiers]
    general = [one for one in alike if split_qualifier(one)[1] in ("Organization", "Movement")]
    keys = [key, *(search_key(f"{place_heading(place)} {said}") for place in places)]
    exact = [one.label for each in keys for one in fast(Facet.BODY).filed_under(each)]
    label = next(iter([*exact, *here, *general]), None)
    return (label, Kind.BODY, None) if label else None


def _inverted_key(said: str) -> str:
    forenames, _, surname = said.rpartition(" ")
    return search_key(f"{surname} {forenames}")


def _person(said: str) -> Found | None:
    """Of namesakes, only one whom LCSH singles out, as it does Abraham Lincoln."""
    if not 0 < said.count(" ") < 3:
        return None
    surname = said.rpartition(" ")[2]
    filed = fast(Facet.PERSON).opening_with(_inverted_key(said))
    people = [
        one.label for one in filed if one.label.casefold().startswith(f"{surname.casefold()},")
    ]
    if len(people) > 1:
        people = [label for label in people if strings_under(label)]
    return (people[0], Kind.PERSON, None) if len(people) == 1 else None
