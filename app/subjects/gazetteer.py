"""Finding a place in FAST by any of its forms, and giving it the forms that LCSH wants."""

from functools import lru_cache

from app.headings.labels import SUBDIVIDER, search_key
from app.subjects.established import lcsh_record
from app.subjects.fast import Entry, Facet, fast
from app.subjects.jurisdictions import (
    DIVISIONS,
    NO_JURISDICTION,
    UNITED_STATES,
    direct_form,
    split_qualifier,
)
from app.subjects.strings import PLACE, Chain, Subdivision

# What the Subject Headings Manual lets follow a place (H 760) or a city (H 790).
_AROUND = (" Region", " Metropolitan Area", " Suburban Area")


def local_name(place: str) -> str:
    return split_qualifier(place.rpartition(SUBDIVIDER)[2])[0]


def place_within(path: str) -> Entry | None:
    """The place that an indirect form names, or the region of one: "Colorado--Denver Region"."""
    if found := fast(Facet.PLACE).find(path):
        return found
    for around in filter(path.endswith, _AROUND):
        if found := fast(Facet.PLACE).find(path.removesuffix(around)):
            return Entry(found.label + around, 0, 0)
    return None


@lru_cache(maxsize=50_000)
def places_called(name: str) -> tuple[Entry, ...]:
    """Those of this name, with or without a qualifier, the best known first."""
    key = search_key(name)
    filed = fast(Facet.PLACE).opening_with(key) if key else ()
    found = (place for place in filed if search_key(local_name(place.label)) == key)
    return tuple(sorted(found, key=lambda place: (-place.uses, place.number)))


@lru_cache(maxsize=10_000)
def place_headed(heading: str) -> Entry | None:
    """The place that has this heading: "Detroit (Mich.)", "Europe, Eastern", "Turkey"."""
    name, qualifier = split_qualifier(heading)
    first, comma, second = name.partition(", ")
    spoken = f"{second} {first}" if comma else name
    namesakes = [*places_called(name), *(places_called(spoken) if comma else ())]
    if qualifier == "U.S.":
        namesakes += places_called(f"{name} {UNITED_STATES}")
    key = search_key(heading)
    for place in namesakes:
        if key in (search_key(direct_form(place.label)), search_key(place_heading(place.label))):
            return place
    if (comma or " and " in qualifier or not qualifier) and _is_feature_in_lcsh(heading):
        return next((place for place in namesakes if crosses_borders(place.label)), None)
    for around in filter(name.endswith, _AROUND):
        core = name.removesuffix(around)
        if centre := place_headed(f"{core} ({qualifier})" if qualifier else core):
            return Entry(centre.label + around, 0, 0)
    return None


def _is_feature_in_lcsh(heading: str) -> bool:
    return lcsh_record(heading) is not None and fast(Facet.TOPIC).find(heading) is None


def crosses_borders(place: str) -> bool:
    """Such a place follows a heading directly. So do the regions of the federal countries."""
    larger, _, local = place.partition(SUBDIVIDER)
    return not local or larger in DIVISIONS or bool(NO_JURISDICTION.fullmatch(larger))


def place_heading(place: str) -> str:
    """The heading of a place in FAST, which LCSH may invert: "Michigan, Lake"."""
    direct = direct_form(place)
    name, qualifier = split_qualifier(direct)
    words = name.split()
    if words[1:] == UNITED_STATES.split():
        words, qualifier = words[:1], "U.S."
    inverted = (f"{' '.join(words[at:])}, {' '.join(words[:at])}" for at in range(1, len(words)))
    names = [" ".join(words), *inverted]
    forms = [f"{one} ({qualifier})" if qualifier else one for one in names]
    if place.startswith(UNITED_STATES + SUBDIVIDER):
        forms += names
    return next((form for form in forms if _is_feature_in_lcsh(form)), direct)


def place_chain(place: str) -> Chain:
    """As subdivisions: a local place comes after its country, state or province (H 830)."""
    if crosses_borders(place):
        return (Subdivision(PLACE, place_heading(place)),)
    return tuple(Subdivision(PLACE, part) for part in place.split(SUBDIVIDER))


def fast_form(place: str) -> str:
    """From a heading or a run of $z: "Europe, Eastern" is FAST's "Eastern Europe"."""
    found = None if SUBDIVIDER in place else place_headed(place)
    return found.label if found else place
