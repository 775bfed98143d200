"""The subjects from A to Z, with their cross-references. None leads to a heading with no sites."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

from app.headings.labels import label_key, search_key, shortenings
from app.publishing.parts import PublicHeading

OTHER_LETTERS = "Other"
_INVERSES = {"Broader": "Narrower", "Narrower": "Broader", "Related": "Related"}


class Line(NamedTuple):
    """A heading in use, or a term that leads to some."""

    label: str
    subject: PublicHeading | None
    see: list[PublicHeading]


class References:
    def __init__(self, subjects: Sequence[PublicHeading]) -> None:
        self._subjects = subjects
        self._by_key = {label_key(one.label): one for one in subjects}
        self._links: defaultdict[tuple[PublicHeading, str], set[PublicHeading]] = defaultdict(set)
        for one in subjects:
            broader = [*one.broader, *shortenings(one.label)]
            for relation, labels in zip(
                _INVERSES, (broader, one.narrower, one.related), strict=True
            ):
                for other in filter(None, map(self._by_key.get, map(label_key, labels))):
                    if other is not one:  # a record may state a link that the other's leaves out
                        self._links[one, relation].add(other)
                        self._links[other, _INVERSES[relation]].add(one)

    def around(self, subject: PublicHeading) -> dict[str, list[PublicHeading]]:
        """Its broader, narrower and related headings, where it has any."""
        found = {name: self._links.get((subject, name), ()) for name in _INVERSES}
        return {name: sorted(own, key=_filing) for name, own in found.items() if own}

    def by_letter(self) -> dict[str, list[Line]]:
        lines = []
        leads: dict[str, Line] = {}
        for one in self._subjects:
            others = {other for own in self.around(one).values() for other in own}
            lines.append(Line(one.label, one, sorted(others, key=_filing)))
            for variant in one.variants:
                if (key := label_key(variant)) not in self._by_key:
                    lead = leads.setdefault(key, Line(variant, None, []))
                    lead.see.extend([] if one in lead.see else [one])
        lines += leads.values()
        lines.sort(key=lambda line: (_letter(line) == OTHER_LETTERS, _filing(line)))
        return {letter: list(own) for letter, own in groupby(lines, _letter)}


def _filing(one: PublicHeading | Line) -> tuple[str, str]:
    return search_key(one.label), one.label


def _letter(line: Line) -> str:
    first = search_key(line.label)[:1].upper()
    return first if len(first) == 1 and "A" <= first <= "Z" else OTHER_LETTERS
