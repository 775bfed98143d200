"""Headings in groups: under a broader term that they share, or else by what they mean."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from contextlib import suppress
from math import ceil, sqrt
from typing import NamedTuple

import numpy as np
from sqlalchemy.orm import Session

from app.cataloguing.suggesting import suggester
from app.collections.models import Collection
from app.coverage.holdings import Holdings
from app.errors import ConflictError
from app.headings.labels import label_key, shortenings
from app.suggest.scope import Scope
from app.suggest.state import NotReadyError

MOST_DRAWN = 80
LEAST_FAMILY = 3  # two headings under one term are more often an accident than a theme


class HeadingUse(NamedTuple):
    id: int
    label: str
    uri: str | None
    accepted: int
    suggested: int


class Group(NamedTuple):
    name: str
    basis: str  # "broader", "meaning" or "none"
    subjects: list[HeadingUse]
    accepted: int  # sites that have any of them


def subjects_of(holdings: Holdings) -> list[HeadingUse]:
    """Those that any site has or is offered, the most used first."""
    found = (
        HeadingUse(
            heading.id,
            heading.label,
            heading.uri,
            len(holdings.accepted.get(heading.id, ())),
            len(holdings.suggested.get(heading.id, ())),
        )
        for heading in holdings.headings.values()
    )
    used = (one for one in found if one.accepted or one.suggested)
    return sorted(used, key=lambda one: (-one.accepted, -one.suggested, one.label))


def drawn(subjects: Sequence[HeadingUse]) -> list[HeadingUse]:
    """Those with the longest bars, in their order."""
    longest = set(sorted(subjects, key=lambda one: -one.accepted - one.suggested)[:MOST_DRAWN])
    return [one for one in subjects if one in longest]


def grouped(
    holdings: Holdings, subjects: Sequence[HeadingUse], vectors: Mapping[int, np.ndarray]
) -> list[Group]:
    """Each subject in one group, the largest group first."""

    def group(name: str, basis: str, members: list[HeadingUse]) -> Group:
        sites = set[int]().union(*(holdings.accepted.get(one.id, ()) for one in members))
        return Group(name, basis, members, len(sites))

    families = _families(holdings, subjects)
    placed = {one for members in families.values() for one in members}
    rest = [one for one in subjects if one not in placed]
    groups = [group(term, "broader", members) for term, members in families.items()]
    for members in _clusters([one for one in rest if one.id in vectors], vectors):
        groups.append(group(f"{_typical(members, vectors).label} and the like", "meaning", members))
        placed.update(members)
    groups.sort(key=lambda one: (-one.accepted, -sum(each.suggested for each in one.subjects)))
    if others := [one for one in rest if one not in placed]:
        groups.append(group("Other subjects" if groups else "Subjects", "none", others))
    return groups


def _families(holdings: Holdings, subjects: Sequence[HeadingUse]) -> dict[str, list[HeadingUse]]:
    """Each time, the term that takes in most of what is left. A term takes in itself."""
    names: dict[str, str] = {}
    terms: dict[HeadingUse, set[str]] = {}
    for one in subjects:
        own = [one.label, *shortenings(one.label), *holdings.headings[one.id].broader]
        names = {label_key(term): term for term in own} | names
        terms[one] = set(map(label_key, own))
    families = {}
    while counts := Counter(key for own in terms.values() for key in sorted(own)):
        [(key, count)] = counts.most_common(1)
        if count < LEAST_FAMILY:
            break
        families[names[key]] = [one for one, own in terms.items() if key in own]
        terms = {one: own for one, own in terms.items() if key not in own}
    return families


def _clusters(
    subjects: list[HeadingUse], vectors: Mapping[int, np.ndarray]
) -> list[list[HeadingUse]]:
    """Ward's method, cut at 1.5 √n groups: seven or fewer headings to a group, on average, which
    can be taken in at a glance. A heading that is left alone is in none."""
    from scipy.cluster.hierarchy import fcluster, linkage

    if len(subjects) < 2 * LEAST_FAMILY:
        return []
    tree = linkage([vectors[one.id] for one in subjects], "ward")
    found = defaultdict(list)
    cut = fcluster(tree, ceil(1.5 * sqrt(len(subjects))), "maxclust")
    for one, cluster in zip(subjects, cut, strict=True):
        found[cluster].append(one)
    return [members for members in found.values() if len(members) > 1]


def _typical(members: list[HeadingUse], vectors: Mapping[int, np.ndarray]) -> HeadingUse:
    """The nearest to the group's middle, towards which the much used pull harder."""
    own = np.array([vectors[one.id] for one in members])
    middle = np.log1p([one.accepted + one.suggested for one in members]) @ own
    return members[int(np.argmax(own @ middle))]


def meanings(db: Session, collection: Collection) -> dict[int, np.ndarray]:
    """The vectors that suggestions have made of the list's headings, if they have yet."""
    with suppress(NotReadyError, ConflictError):
        listed = suggester(db, collection, Scope.COLLECTION).retriever.listed
        rows = listed.rows.items()
        return {key: listed.vectors[row] for key, row in rows if key and listed.vectors[row].any()}
    return {}
