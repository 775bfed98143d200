"""What a main heading names, and so its tag: by the lists, or by the way it is written."""

import re
from functools import lru_cache
from typing import NamedTuple

from app.headings.labels import search_key
from app.headings.record import Kind
from app.subjects.established import lcsh_record, strings_under
from app.subjects.fast import Facet, fast
from app.subjects.gazetteer import place_headed, place_heading, places_called
from app.subjects.jurisdictions import split_qualifier
from app.subjects.names import DATES, MEETING_DETAILS, is_government, units

_NAMES = {Facet.BODY: Kind.BODY, Facet.PERSON: Kind.PERSON, Facet.MEETING: Kind.MEETING}
# The generic terms of features and areas, which the Subject Headings Manual (H 405) tags as places.
_FEATURE = re.compile(
    r"\b(?:Aquifer|Basin|Battlefield|Bay|Beach|Canal|Canyon|Cemetery|Coast|County|Creek|Dam|Delta"
    r"|Desert|Estuary|Forests?|Glacier|Grasslands?|Gulf|Harbor|Highway|Hills|Islands?|Lakes?"
    r"|Historic(?:al)? (?:Site|District)|Lakeshore|Monument|Mountains?|Ocean|Parks?|Parkway"
    r"|Peninsula|Plain|Plateau|Preserve|Range|Refuge|Region|Reservation|Reserve|Reservoir|River"
    r"|Sanctuary|Sea|Seashore|Sound|Strait|Trail|Valley|Volcano|Watershed|Wilderness|Area"
    r"|Air Force Base)(?:,|$| of )"
    r"|^(?:Fort|Camp|Lake|Mount) |, (?:Lake|Mount|Cape|Gulf of|Bay of)\b"
    r"|^(?:North|South)(?:ea|we)st, "
)
_SCRIPTURE = re.compile(r"(?:Bible|Qur.?an|Talmud|Book of Mormon)(?:$|\. )")
_TITLE = re.compile(
    r"\b(?:Agreement|Convention|Treaty|Protocol|Covenant|Charter|Declaration)\b.*\(\d{4}[^:]*\)$"
    r"|\((?:Computer file|Electronic resource|Online|Motion picture|(?:Television|Radio) program)"
)
_INVERTED_NAME = re.compile(r"((?:[a-z]+ )?[^\W\d_a-z][\w'-]+(?: [A-Z][\w'-]+)?), ([A-Z][\w'-]*)")
_MEETING = re.compile(r"\b(?:Conference|Congress|Summit|Symposium|Festival|Games|Exposition)\b")
_LONG_WORD = re.compile(r"[^\W\d_]{4,}")
_BODY = re.compile(
    r"\b(?:Administration|Agency|Alliance|Association|Authority|Bank|Board|Bureau|Cent(?:er|re)"
    r"|Church|Coalition|College|Commission|Committee|Company|Corporation|Corps|Council|Federation"
    r"|Foundation|Fund|Inc|Initiative|Institute|Laboratory|League|Library|Museum|Network|Office"
    r"|Organi[sz]ation|Party|Program|Project|School|Service|Society|System|Union|University)\b"
    r"|\((?:Firm|Organization|Ship|Spacecraft|Musical group|Political party|U\.S\.)"
)


class MainHeading(NamedTuple):
    label: str  # as it is established, if it is
    kind: Kind
    vocabulary: str = ""  # none if it is in no list
    uri: str | None = None
    is_sure: bool = True  # of its kind


@lru_cache(maxsize=10_000)
def main_heading(text: str) -> MainHeading:
    """FAST takes its names and places from LC's authority files, so they count as LC's."""
    record = lcsh_record(text)
    label, uri = (record.label, record.uri) if record else (text, None)
    if _SCRIPTURE.match(label):
        return MainHeading(label, Kind.TITLE, "lcsh" if record or strings_under(label) else "", uri)
    if record and fast(Facet.TOPIC).find(label):
        return MainHeading(label, Kind.TOPIC, "lcsh", uri)
    if place := place_headed(label):
        return MainHeading(label if record else _spelt(label, place.label), Kind.PLACE, "lcsh", uri)
    for facet, kind in _NAMES.items():
        # FAST has some of LCSH's events among its meetings, but LCSH has no meetings.
        if not (record and kind == Kind.MEETING) and (name := fast(facet).find(label)):
            return MainHeading(label if record else name.label, kind, "lcsh", uri)
    if record:
        return MainHeading(label, _kind_in_lcsh(label), "lcsh", uri)
    if genre := fast(Facet.FORM).find(label):
        return MainHeading(genre.label, Kind.GENRE, "fast", genre.uri)
    kind, is_sure = _kind_by_form(label)
    return MainHeading(label, kind, "lcsh" if strings_under(label) else "", is_sure=is_sure)


def _spelt(typed: str, place: str) -> str:
    established = place_heading(place)
    return established if search_key(established) == search_key(typed) else typed


def _kind_in_lcsh(label: str) -> Kind:
    """LCSH has topics, features of the land, families and buildings, but no other names."""
    name, qualifier = split_qualifier(label)
    if name.endswith(" family") and " " not in name.removesuffix(" family"):
        return Kind.PERSON
    is_place = _is_title_case(name) and (
        _FEATURE.search(name) or (qualifier and places_called(name))
    )
    return Kind.PLACE if is_place else Kind.TOPIC


def _kind_by_form(label: str) -> tuple[Kind, bool]:
    """LC writes a topic in lower case, so capitals mark a name."""
    name, qualifier = split_qualifier(label)
    if DATES.search(label) and _INVERTED_NAME.match(label) and label.count(",") > 1:
        return Kind.PERSON, True
    if len(units(label)) > 1 and is_government(label):
        return Kind.BODY, True
    if _TITLE.search(label):
        return Kind.TITLE, True
    if MEETING_DETAILS.search(label) and _MEETING.search(label):
        return Kind.MEETING, True
    if len(units(label)) > 1 and _is_title_case(units(label)[0]):
        return Kind.BODY, True
    if not _is_title_case(name):
        return Kind.TOPIC, " " in name
    if _FEATURE.search(name) or (qualifier[:1].isupper() and places_called(name)):
        return Kind.PLACE, bool(qualifier)
    if _BODY.search(label):
        return Kind.BODY, True
    if (inverted := _INVERTED_NAME.match(name)) and _is_personal(name, inverted[1]):
        return Kind.PERSON, False
    if _MEETING.search(name):
        return Kind.MEETING, False
    return Kind.TOPIC, False


def _is_title_case(name: str) -> bool:
    minor = ("from", "with", "against", "into", "between", "over", "under")
    return all(word[0].isupper() or word in minor for word in _LONG_WORD.findall(name))


def _is_personal(name: str, surname: str) -> bool:
    """Unlike "Poets, Welsh", which begins with a topic, or "Utah, Southern", with a place."""
    if DATES.search(name) or re.search(r" [A-Z]\.", name):
        return True
    is_other = fast(Facet.TOPIC).find(surname) or place_headed(surname)
    return not is_other
