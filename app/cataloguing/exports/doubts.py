"""What a cataloguer should know before she loads an export into her catalogue."""

from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from app.cataloguing.marc.subjects import Subject
from app.cataloguing.verdicts import Verdicts
from app.headings.labels import SUBDIVIDER
from app.headings.models import Heading
from app.sites.models import Site


class Doubt(NamedTuple):
    heading: Heading
    text: str  # of the whole subject string
    reason: str
    site_ids: list[int]

    def __str__(self) -> str:
        count = len(self.site_ids)
        return f"“{self.text}” ({count:,} site{'s' * (count > 1)}): {self.reason}"


def doubts_in(verdicts: Mapping[int, Verdicts]) -> list[Doubt]:
    """Deleted headings come first."""
    found: dict[tuple[str, str], Doubt] = {}
    for site_id, each in verdicts.items():
        for subject in each.accepted:
            for text, reason in _doubts(subject):
                doubt = found.setdefault((text, reason), Doubt(subject.heading, text, reason, []))
                doubt.site_ids.append(site_id)
    return sorted(found.values(), key=lambda doubt: (not doubt.heading.deprecated, doubt.text))


def _doubts(subject: Subject) -> Iterator[tuple[str, str]]:
    heading, local = subject.heading, "so it is written as a local heading"
    if heading.deprecated:
        instead = f" Use “{heading.replacement}” instead." if heading.replacement else ""
        yield heading.label, f"It was deleted from {heading.vocabulary_name}, {local}.{instead}"
    elif heading.subdivision:
        yield heading.label, f"It is established only as a subdivision, {local}."
    # Making a field takes look-ups, and most subjects are plainly in no doubt.
    parts = (part for chain in subject.subdivisions for part in chain)
    if SUBDIVIDER in heading.label or not all(part.settled for part in parts):
        reason = "Nobody has settled whether a part of it is a topic, a place, a period or a form."
        yield from ((field.text, reason) for field in subject.fields if not field.settled)


def rejections_kept(sites: Iterable[tuple[Site, Verdicts]]) -> list[str]:
    """For an export that only adds."""
    count = sum(len(verdicts.removed_from(site)) for site, verdicts in sites)
    warning = "This export only adds, so subjects that were rejected stay in the sites’ own records"
    return [f"{warning}: {count:,}."] if count else []
