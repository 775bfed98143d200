"""Matching bare heading strings to records, and saying which matches a librarian must review."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from enum import StrEnum
from typing import Any

from app.headings.authority.file import AuthorityFile
from app.headings.identifiers import LOCAL, vocabulary_name
from app.headings.labels import label_key
from app.headings.matching import Fit, HeadingIndex, Match, matches
from app.headings.models import Heading
from app.headings.record import HeadingRecord

MOST_CANDIDATES = 4


class Verdict(StrEnum):
    KNOWN = "known"  # the collection has this heading
    MATCHED = "matched"  # the authority file has its record
    DOUBTFUL = "doubtful"
    UNMATCHED = "unmatched"


@dataclass(frozen=True)
class Outcome:
    verdict: Verdict
    record: HeadingRecord  # what to store for the string
    candidates: list[dict[str, Any]] = field(default_factory=list)

    @property
    def best(self) -> dict[str, Any]:
        return next(iter(self.candidates), {})


class Reconciler:
    def __init__(self, headings: Iterable[Heading], authority: AuthorityFile) -> None:
        headings = list(headings)
        self._local = {heading.key for heading in headings if not heading.uri}
        self._records = HeadingIndex(heading for heading in headings if heading.uri)
        self._authority = authority

    def reconcile(self, bare: HeadingRecord) -> Outcome:
        """A local heading that the collection has is left as it is: it may have been reviewed."""
        if not bare.uri and label_key(bare.label) in self._local:
            return Outcome(Verdict.KNOWN, bare)
        return self.look_up(bare)

    def look_up(self, bare: HeadingRecord) -> Outcome:
        own = self._fitting(self._records, bare)
        if _is_certain(own, bare) and not (bare.uri and own[0].heading.as_record().is_bare):
            return Outcome(Verdict.KNOWN, bare, _candidates(own))
        others = self._fitting(self._authority, bare)
        if _is_certain(others, bare):
            record = self._authority.filled_in(others[0].heading)
            return Outcome(Verdict.MATCHED, _with_what_was_given(record, bare), _candidates(others))
        if candidates := _candidates([*own, *others]):
            return Outcome(Verdict.DOUBTFUL, bare, candidates)
        return Outcome(Verdict.UNMATCHED, bare)

    @staticmethod
    def _fitting(index: Any, bare: HeadingRecord) -> list[Match]:
        found = matches(index, bare.uri or bare.label)
        if bare.vocabulary == LOCAL:
            return found
        # A catalogue marks LC's names, too, as LCSH.
        allowed = {"lcsh", "naf"} if bare.vocabulary == "lcsh" else {bare.vocabulary}
        return [match for match in found if match.heading.vocabulary in allowed]


def _is_certain(found: list[Match], bare: HeadingRecord) -> bool:
    if len(found) != 1 or found[0].fit != Fit.EXACT:
        return False
    return (
        bool(bare.uri) or isinstance(found[0].heading, Heading) or not found[0].heading.deprecated
    )


def _with_what_was_given(record: HeadingRecord, bare: HeadingRecord) -> HeadingRecord:
    """SKOS gives no kind or subfields, which a catalogue record or a spreadsheet may have."""
    if record.kind_assumed and not bare.kind_assumed:
        record = replace(record, kind=bare.kind, kind_assumed=False)
    if not record.subfields and record.label == bare.label:
        record = replace(record, subfields=bare.subfields, first_indicator=bare.first_indicator)
    return replace(record, description=bare.description)


def _candidates(found: list[Match]) -> list[dict[str, Any]]:
    by_uri: dict[str, dict[str, Any]] = {}
    for match in sorted(found, key=lambda match: match.fit.rank):
        heading = match.heading
        candidate = {
            "uri": heading.uri,
            "label": heading.label,
            "vocabulary": vocabulary_name(heading.vocabulary),
            "fit": match.fit.value,
            "deprecated": heading.deprecated,
        }
        by_uri.setdefault(heading.uri, candidate)
    return list(by_uri.values())[:MOST_CANDIDATES]


def summary(verdicts: Mapping[Verdict, int]) -> str:
    wording = {
        Verdict.KNOWN: "already in the collection",
        Verdict.MATCHED: "matched to a record",
        Verdict.DOUBTFUL: "doubtful, to review on the Headings page",
        Verdict.UNMATCHED: "with no record, kept as local",
    }
    counts = [f"{verdicts[one]:,} {wording[one]}" for one in Verdict if verdicts.get(one)]
    return f"Headings given by name alone: {'; '.join(counts)}."
