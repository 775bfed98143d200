"""All that was decided of each site's subjects, as a record needs it."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum

from sqlalchemy import select
from sqlalchemy.orm import Session

from app.cataloguing.decisions import Provenance
from app.cataloguing.marc.matching import field_key, gives, is_under
from app.cataloguing.marc.subjects import Subject, catalogued_in
from app.cataloguing.models import Decision, Origin, Verdict
from app.collections.models import Collection
from app.headings.models import Heading
from app.metadata.models import RemovedField
from app.sites.models import Site
from app.subjects.fields import SubjectField


class Fate(StrEnum):
    """Of a subject field in a site's own record."""

    ACCEPTED = "accepted"
    COVERED = "covered"  # its heading is accepted, with no word on subdivisions
    UNDECIDED = "undecided"
    REJECTED = "rejected"  # with its heading
    WITHDRAWN = "withdrawn"  # it was accepted, and then taken off
    STRUCK_OUT = "struck out"  # this field alone

    @property
    def stays(self) -> bool:
        return self in (Fate.ACCEPTED, Fate.COVERED, Fate.UNDECIDED)


@dataclass
class Verdicts:
    accepted: list[Subject] = field(default_factory=list)  # in her order
    rejected: list[Heading] = field(default_factory=list)
    formerly: list[Subject] = field(default_factory=list)  # acceptances that were superseded
    struck_out: set[str] = field(default_factory=set)
    had_headings: bool = False

    @property
    def fields(self) -> list[tuple[Subject, SubjectField]]:
        return [(subject, one) for subject in self.accepted for one in subject.fields]

    def fate(self, own: SubjectField) -> Fate:
        accepted = [one for one in self.accepted if one.reviewed]
        if _is_among(own, list(map(_exactly, accepted))):
            return Fate.ACCEPTED
        if field_key(own) in self.struck_out:
            return Fate.STRUCK_OUT
        if _is_among(own, accepted):
            return Fate.COVERED
        if any(is_under(own, heading) for heading in self.rejected):
            return Fate.REJECTED
        return Fate.WITHDRAWN if self._was_withdrawn(own) else Fate.UNDECIDED

    def _was_withdrawn(self, own: SubjectField) -> bool:
        """To accept "Torture" and then add a place is not to give up "Torture--Prevention"."""
        held = {subject.heading.id for subject in self.accepted}
        return _is_among(own, [_exactly(s) if s.heading.id in held else s for s in self.formerly])

    def removed_from(self, site: Site) -> list[SubjectField]:
        """The subjects of its own record that these decisions remove."""
        record = site.marc_record() if self.rejected or self.formerly or self.struck_out else None
        subjects = [one.subject for one in catalogued_in(record)] if record else []
        return [subject for subject in subjects if not self.fate(subject).stays]


def _exactly(subject: Subject) -> Subject:
    return subject if subject.subdivisions else replace(subject, subdivisions=[()])


def _is_among(own: SubjectField, subjects: list[Subject]) -> bool:
    return any(gives(own, subject, one) for subject in subjects for one in subject.fields)


def verdicts_of(
    db: Session, collection: Collection, site_ids: Sequence[int] = ()
) -> defaultdict[int, Verdicts]:
    """Of the named sites, or else of all."""
    ours = select(Site.id).filter_by(collection_id=collection.id)
    ours = ours.where(Site.id.in_(site_ids)) if site_ids else ours
    history = select(Decision, Heading).join(Heading).where(Decision.site_id.in_(ours))
    rows = db.execute(history.order_by(Decision.site_id, Decision.position, Decision.id)).all()
    newest = {(one.site_id, one.heading_id): one for one, _ in sorted(rows, key=lambda r: r[0].id)}
    found: defaultdict[int, Verdicts] = defaultdict(Verdicts)
    for decision, heading in rows:
        verdicts = found[decision.site_id]
        verdicts.had_headings |= decision.verdict == Verdict.ACCEPTED
        holds = newest[decision.site_id, heading.id] is decision
        if decision.verdict == Verdict.ACCEPTED and (holds or decision.origin != Origin.BULK):
            subject = Subject(heading, Provenance.of(decision), True, decision.subdivisions)
            (verdicts.accepted if holds else verdicts.formerly).append(subject)
        elif decision.verdict == Verdict.REJECTED and holds:
            verdicts.rejected.append(heading)
    for row in db.scalars(select(RemovedField).where(RemovedField.site_id.in_(ours))):
        found[row.site_id].struck_out.add(row.key)
    return found
