"""What every format says of one site."""

from dataclasses import dataclass
from functools import cached_property

from pymarc import Record

from app.cataloguing.marc.matching import words_of
from app.cataloguing.marc.revising import revise_subjects
from app.cataloguing.marc.subjects import catalogued_in
from app.cataloguing.sheet_subjects import keywords
from app.cataloguing.verdicts import Verdicts
from app.headings.record import Kind
from app.metadata.describing import Description
from app.subjects.fields import TAGS, SubjectField

GENRE = TAGS[Kind.GENRE]


@dataclass(frozen=True)
class Entry:
    about: Description
    verdicts: Verdicts

    @cached_property
    def subjects(self) -> list[SubjectField]:
        """Those of its MARC record with the decisions applied, so that no two formats differ."""
        record = self.about.site.marc_record() or Record()
        record.remove_fields(GENRE)  # which the description has
        revise_subjects(record, self.verdicts, only_add=False)
        return [one.subject for one in catalogued_in(record) if one.reviewed]

    @property
    def unchecked(self) -> list[SubjectField]:
        return [field for subject, field in self.verdicts.fields if not subject.reviewed]

    @property
    def keywords(self) -> list[str]:
        written = {words_of(subject.text) for subject in self.subjects}
        return [one for one in keywords(self.about, self.verdicts) if words_of(one) not in written]

    @property
    def genres(self) -> list[str]:
        """Those of its description that are not among its subjects."""
        written = {words_of(subject.text) for subject in self.subjects if subject.tag == GENRE}
        return [one for one in self.about.all("genre") if words_of(one) not in written]
