"""The subdivisions that are offered for a heading on a site."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from sqlalchemy import select
from sqlalchemy.orm import Session

from app.cataloguing.decisions import accepted
from app.cataloguing.models import Decision, Origin
from app.cataloguing.places_and_names import Gazette
from app.collections.models import Collection
from app.headings.labels import SUBDIVIDER, label_key, search_key, search_words
from app.headings.models import Heading
from app.once import once
from app.sites.models import Site
from app.subjects.checking import shown_field
from app.subjects.established import forms, strings_under, subdivisions_in_use
from app.subjects.fast import Facet, fast
from app.subjects.gazetteer import place_chain
from app.subjects.parsing import split_string
from app.subjects.strings import (
    FORM,
    PLACE,
    Chain,
    Subdivision,
    chain_key,
)
from app.subjects.subdivisions import coded

PLACES, OTHERS = 4, 6  # offered at a time
STEM = 6  # the letters by which "statistical" in a text is known for "Statistics"
NAMED_THRICE = 3  # what a subdivision gains when the site has its words


class SubdivisionOffer(NamedTuple):
    chain: Chain
    reason: str


def offers(
    db: Session, collection: Collection, site: Site, heading: Heading, chain: Chain
) -> list[SubdivisionOffer]:
    """What might be added to a chain: the site's places, and then topics, periods and forms."""
    gazette, found = Gazette(db, collection), []
    if shown_field(heading, chain).takes_a_place:
        for place in gazette.places(site, PLACES):
            reason = "Named by the site" if place.is_named else "Usual in this collection"
            found.append(SubdivisionOffer(place_chain(place.path), reason))
    words = search_words(f"{site.title} {gazette.text(site)}")
    others = _subdivisions(db, collection, heading, {word[:STEM] for word in words})
    fresh = (one for one in others if chain_key(one.chain)[0] not in chain_key(chain))
    return [*found, *(one for _, one in zip(range(OTHERS), fresh, strict=False))]


def _subdivisions(
    db: Session, collection: Collection, heading: Heading, stems: set[str]
) -> Iterator[SubdivisionOffer]:
    """By their chance under this heading, backing off to the collection and then to LCSH.

    Each level counts for one use at the level before it, so her own choices soon lead.
    """
    with_heading: Counter[Subdivision] = Counter()
    anywhere: Counter[Subdivision] = Counter()
    query = select(Decision.heading_id, Decision.subdivisions).where(*accepted(collection))
    for heading_id, chains in db.execute(query.where(Decision.origin != Origin.BULK)):
        parts = [part for chain in chains for part in chain if part.code != PLACE and part.settled]
        anywhere.update(parts)
        with_heading.update(parts if heading_id == heading.id else [])
    established = _established_under(heading.label)
    general = established | {one: 1 for one in _forms() if _is_said(one, stems)}
    # One use under another heading may suit only that heading, so each count is discounted by one.
    reused = {
        part: count - 1 for part, count in anywhere.items() if count > 1 or with_heading[part]
    }
    usual = {part: count / (anywhere.total() + 1) for part, count in reused.items()}
    for part, uses in general.items():
        share = uses / sum(general.values())
        usual[part] = usual.get(part, 0) + share * (1 if part in established else 1 / OTHERS)

    def chance(part: Subdivision) -> float:
        return (with_heading[part] + usual[part]) * (NAMED_THRICE if _is_said(part, stems) else 1)

    for part in sorted(usual, key=lambda part: (-chance(part), part.text)):
        reasons = {
            "Given to this heading before": with_heading[part],
            "Given to other headings": part in reused,
            "Established with this heading": part in established,
            "In the site’s words": True,
        }
        yield SubdivisionOffer((part,), next(reason for reason, holds in reasons.items() if holds))


def _established_under(label: str) -> dict[Subdivision, float]:
    """Each that follows this heading in LCSH or FAST, by the root of its use under all headings."""
    in_fast = (one.label for one in fast(Facet.TOPIC).opening_with(search_key(label)))
    opening = label + SUBDIVIDER
    strings = [*strings_under(label), *(one for one in in_fast if one.startswith(opening))]
    texts = {one.removeprefix(opening).partition(SUBDIVIDER)[0] for one in strings}
    uses = {text: subdivisions_in_use().get(label_key(text), (text, 1))[1] for text in texts}
    most_used = sorted(uses, key=lambda text: (-uses[text], text))[: 10 * OTHERS]
    parts = ((coded([("", text)], label)[0], uses[text] ** 0.5) for text in most_used)
    return {part: weight for part, weight in parts if part.code != PLACE}


def _forms() -> list[Subdivision]:
    return [Subdivision(FORM, label) for label in forms().values()]


def _is_said(part: Subdivision, stems: set[str]) -> bool:
    words = [word for word in search_words(part.text) if word not in ("etc", "and", "aspects")]
    return all(word[:STEM] in stems for word in words)


def typed_offers(text: str, heading: Heading) -> list[SubdivisionOffer]:
    """The subdivisions and places that begin as the text does, and last the text itself."""
    typed = coded(split_string(f"A{SUBDIVIDER}{text}")[1], heading.label)
    key = search_key(text)
    found = []
    if key and SUBDIVIDER not in text:
        in_use = [pair for pair in _searchable() if f" {key}" in pair[0]]
        in_use.sort(key=lambda pair: not pair[0].startswith(f" {key}"))
        chains = [coded([("", label)], heading.label) for _, label in in_use[: 2 * OTHERS]]
        places = [place_chain(one.label) for one in fast(Facet.PLACE).starting_with(key, PLACES)]
        others = [one for one in chains if one[0].code != PLACE][:OTHERS]
        found = sorted([*others, *places], key=lambda one: _rank(one, key))
    is_new = typed and chain_key(typed) not in map(chain_key, found)
    known = [SubdivisionOffer(one, "") for one in dict.fromkeys(found)]
    own = [SubdivisionOffer(typed, "As you typed it")] if is_new else []
    return [*own, *known] if all(part.settled for part in typed) else [*known, *own]


def _rank(chain: Chain, key: str) -> tuple[bool, bool, bool, int]:
    """What is typed in full, then forms, which FAST does not count, then the most used."""
    own = search_key(chain[-1].text)
    place = fast(Facet.PLACE).find(SUBDIVIDER.join(part.text for part in chain))
    uses = subdivisions_in_use().get(label_key(chain[-1].text), ("", 0))[1]
    if chain[-1].code == PLACE:
        uses = place.uses if place else uses
    return own != key, not own.startswith(key), chain[-1].code != FORM, -uses


@once
def _searchable() -> list[tuple[str, str]]:
    """The forms, and the subdivisions that are in several strings, each after its words."""
    in_use = sorted(subdivisions_in_use().values(), key=lambda pair: -pair[1])
    labels = dict.fromkeys([*forms().values(), *(label for label, uses in in_use if uses > 1)])
    return [(f" {search_key(label)}", label) for label in labels]
