"""Giving each subdivision of a string its code, and saying whether it is established."""

import re
from collections.abc import Sequence

from app.headings.labels import SUBDIVIDER, label_key
from app.headings.record import Kind
from app.subjects.established import followed_by_places, forms, lcsh_record, subdivisions_in_use
from app.subjects.fast import Facet, fast
from app.subjects.gazetteer import (
    crosses_borders,
    place_chain,
    place_headed,
    place_within,
    places_called,
)
from app.subjects.jurisdictions import split_qualifier
from app.subjects.main_headings import main_heading
from app.subjects.strings import FORM, PERIOD, PLACE, TOPIC, Chain, Subdivision

LEADING, OTHER_TOPIC, HISTORY = 0, 2, 3  # the ranks of topics in a string
_RANKS = {PLACE: 1, PERIOD: 4, FORM: 5}
ABROAD = "Foreign countries"  # takes $z, though it is no place
_DATES = re.compile(
    r"(?:To |ca\. |approximately )?\d{1,4}(?:(?:st|nd|rd|th)(?:-\d+\w\w)? centur(?:y|ies))?"
    r"(?: B\.C\.?)?(?:-(?:ca\. )?(?:\d{1,4}(?: [AB]\.[CD]\.?)?)?)?",
    re.IGNORECASE,
)
_NAMED_PERIOD = re.compile(r".+, (?:ca\. |to )?\d{3,4}(?: B\.C\.?)?(?:-.*)?")
_GEOLOGICAL = re.compile(r"[A-Z]\w+(?:cene|zoic|assic|aceous|gene)|(?:Tertiary|Quaternary|\w+ian)")
# A subdivision with a year in it that is no period, but an event in a life or a volcano's history.
_DATED_TOPIC = re.compile(r"(?:Assassination attempt|Eruption|Inauguration|Kidnapping|Exile)\b")
_FORM_FAMILIES = re.compile(r"Census, |Personal narratives, |Translations into |Textbooks for ")
_WORKS_IN_A_LANGUAGE = ("dictionaries", "conversation and phrase books", "encyclopedias")


def coded(parts: Sequence[tuple[str, str]], heading: str = "") -> Chain:
    """Each part is a code, which may be empty, and a text. A code that is given is kept.

    A local place that is written as a heading is put under its larger place, as $z wants it.
    """
    chain: list[Subdivision] = []
    for code, text in parts:
        chain += [Subdivision(code, text)] if code else _told(text, chain, heading)
    given = {text for code, text in parts if code}
    return tuple(
        part._replace(code=TOPIC)
        if part.code == FORM and part.text not in given and _is_discussed(part, chain[at + 1 :])
        else part
        for at, part in enumerate(chain)
    )


def _told(text: str, before: Sequence[Subdivision], heading: str) -> list[Subdivision]:
    key, larger = label_key(text), _place_so_far(before)
    if (
        larger
        and not _is_topical(key)
        and (place := place_within(SUBDIVIDER.join([*larger, text])))
    ):
        return [Subdivision(PLACE, place.label.rpartition(SUBDIVIDER)[2])]
    if key in forms() or _FORM_FAMILIES.match(text):
        return [Subdivision(FORM, forms().get(key, text))]
    if key == label_key(ABROAD):
        return [Subdivision(PLACE, ABROAD)]
    if _is_period(text, heading):
        return [Subdivision(PERIOD, text)]
    if not _is_topical(key) and (place := place_headed(text)):
        if crosses_borders(place.label) and (record := lcsh_record(text)):
            return [Subdivision(PLACE, record.label)]
        *within, local = place_chain(place.label)
        # After "Michigan", "Detroit (Mich.)" needs no second Michigan.
        return [*(part for part in within if part.text not in larger), local]
    return [_topic_or_place(text, follows_a_place=bool(larger))]


def _topic_or_place(text: str, follows_a_place: bool) -> Subdivision:
    key, as_heading = label_key(text), main_heading(text)
    if _is_topical(key) and not (as_heading.kind == Kind.PLACE and as_heading.vocabulary):
        return Subdivision(TOPIC, subdivisions_in_use()[key][0])
    if as_heading.kind == Kind.PLACE:
        return Subdivision(PLACE, as_heading.label, settled=follows_a_place or as_heading.is_sure)
    name = split_qualifier(text)[0]
    is_proper = all(word[0].isupper() or len(word) < 4 for word in name.split())
    if is_proper and (follows_a_place or places_called(name.removesuffix(" Region"))):
        return Subdivision(PLACE, text, settled=follows_a_place or name != text)
    if key in subdivisions_in_use():
        return Subdivision(TOPIC, subdivisions_in_use()[key][0])
    if is_proper and " " in name and name != text:
        return Subdivision(PLACE, text, settled=False)
    return Subdivision(TOPIC, text, settled=False)


def _place_so_far(before: Sequence[Subdivision]) -> list[str]:
    names: list[str] = []
    for part in reversed(before):
        if part.code != PLACE:
            break
        names.insert(0, part.text)
    return names


def _is_topical(key: str) -> bool:
    """FAST takes places out of its topics, so what it leaves in them is topical."""
    if key not in subdivisions_in_use():
        return False
    label = subdivisions_in_use()[key][0]
    if place_within(label):
        return False
    is_in_fast = fast(Facet.SUBDIVISION).find(label) is not None
    return is_in_fast or not (places_called(label) or place_headed(label))


def _is_period(text: str, heading: str) -> bool:
    if heading.startswith(("Geology, Stratigraphic", "Paleo")) and _GEOLOGICAL.fullmatch(text):
        return place_within(text) is None
    is_dated = _DATES.fullmatch(text) or _NAMED_PERIOD.fullmatch(text)
    return bool(is_dated) and not _DATED_TOPIC.match(text)


def _is_discussed(form: Subdivision, after: Sequence[Subdivision]) -> bool:
    """In "Maps--History" the maps are what the work is about, and not what it is (H 1075)."""
    topics = [part for part in after if part.code == TOPIC]
    return bool(topics) and label_key(form.text) not in _WORKS_IN_A_LANGUAGE


def established_parts(heading: str, chain: Chain) -> list[bool]:
    """Whether LCSH or FAST has each subdivision. That does not say it may follow this heading."""
    return [_is_established(heading, chain[:at], part) for at, part in enumerate(chain)]


def _is_established(heading: str, before: Chain, part: Subdivision) -> bool:
    key = label_key(part.text)
    if part.code == PLACE:
        larger = _place_so_far(before)
        if place_within(SUBDIVIDER.join([*larger, part.text])) or part.text == ABROAD:
            return True
        place = place_headed(part.text)
        return bool(place and crosses_borders(place.label))
    if part.code == PERIOD:
        whole = SUBDIVIDER.join([heading, *(one.text for one in before), part.text])
        is_century = re.fullmatch(r"(?:1[6-9]th|20th|21st) century", part.text)
        return bool(is_century or lcsh_record(whole))
    if part.code == FORM:
        return key in forms() or bool(_FORM_FAMILIES.match(part.text))
    return key in forms() or key in subdivisions_in_use()


def with_added(chain: Chain, added: Chain) -> Chain:
    """In LC's order: the topics that a place may follow, the place, other topics, period, form.

    Several that are typed at once go to the end as they are.
    """
    if len({part.code for part in added}) > 1 or (len(added) > 1 and added[0].code != PLACE):
        return (*chain, *added)
    # Topics keep the order in which they were given: "Hospitals--Employees--Labor unions".
    stays_first = (LEADING, OTHER_TOPIC) if added[0].code == TOPIC else (LEADING,)
    start = max((at + 1 for at, part in enumerate(chain) if _rank(part) in stays_first), default=0)
    later = (at for at in range(start, len(chain)) if _rank(chain[at]) > _rank(added[0]))
    at = next(later, len(chain))
    return (*chain[:at], *added, *chain[at:])


def _rank(part: Subdivision) -> int:
    if part.code != TOPIC:
        return _RANKS[part.code]
    if part.text in followed_by_places():
        return LEADING
    return HISTORY if part.text.startswith("History") else OTHER_TOPIC
