"""Matching heading strings to records, and saying which matches a librarian must review."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum
from typing import Any

from app.headings.authority.file import AuthorityFile
from app.headings.identifiers import LOCAL, canonical_uri, vocabulary_name
from app.headings.labels import label_key
from app.headings.matching import Fit, HeadingIndex, Match, matches
from app.headings.merging import with_wording_of
from app.headings.models import Heading
from app.headings.record import HeadingRecord

MOST_CANDIDATES = 4


class MatchStatus(StrEnum):
    KNOWN = "known"  # the collection has this heading
    MATCHED = "matched"  # the authority file has its record
    DOUBTFUL = "doubtful"
    UNMATCHED = "unmatched"


@dataclass(frozen=True)
class Outcome:
    verdict: MatchStatus
    record: HeadingRecord  # what to store for the string
    candidates: list[dict[str, Any]] = field(default_factory=list)

    @property
    def best(self) -> dict[str, Any]:
        return next(iter(self.candidates), {})


class Reconciler:
    """`arriving` are the records of the same import, which count as if they were here already."""

    def __init__(
        self,
        headings: Iterable[Heading],
        authority: AuthorityFile,
        arriving: Sequence[HeadingRecord] = (),
    ) -> None:
        here = list(headings)
        self._stored = {heading.uri: heading for heading in here if heading.uri}
        self._settled = {_name(alias): heading for heading in here for alias in heading.aliases}
        coming = [Heading(**one.values(), aliases=[]) for one in arriving]
        self._local = {heading.key for heading in here + coming if not heading.uri}
        by_uri = self._stored | {heading.uri: heading for heading in coming if heading.uri}
        self._records = HeadingIndex(by_uri.values())
        self._labels = {heading.key for heading in here}
        self._authority = authority

    def reconcile(self, given: HeadingRecord) -> Outcome:
        """What has been settled stays so, and a local heading is left as it is."""
        if settled := self._settled_on(given):
            return Outcome(MatchStatus.KNOWN, _addition_to(settled, given))
        if given.complete or (not given.uri and label_key(given.label) in self._local):
            return Outcome(MatchStatus.KNOWN, given)
        return self._by_uri(given, given.uri) if given.uri else self.look_up(given)

    def fit_of(self, given: HeadingRecord) -> Outcome:
        """How its name fits the records, even if it is a local heading here already."""
        if settled := self._settled_on(given):
            return Outcome(MatchStatus.KNOWN, given, _candidates([Match(settled, Fit.VARIANT)]))
        if given.uri and given.uri not in self._stored:
            return self._by_uri(replace(given, label=given.uri), given.uri)
        return self._by_uri(given, given.uri) if given.uri else self.look_up(given)

    def look_up(self, given: HeadingRecord) -> Outcome:
        """By its label."""
        allowed = _vocabularies_for(given)
        own = matches(self._records, given.label)
        own = [match for match in own if not allowed or match.heading.vocabulary in allowed]
        if _is_exact(own):
            return Outcome(MatchStatus.KNOWN, given, _candidates(own))
        others = matches(self._authority.within(allowed), given.label)
        if _is_exact(others) and not others[0].heading.deprecated:
            record, uri = others[0].heading, str(others[0].heading.uri)
            if here := self._records.with_uri(uri):  # under another label
                return Outcome(MatchStatus.KNOWN, _addition_to(here, given), _candidates(others))
            if given.verbatim and not self._authority.loaded.with_uri(uri):
                record = replace(record, label=given.label)
            record = replace(self._with_record(given, record), uri_assumed=not allowed)
            return Outcome(MatchStatus.MATCHED, record, _candidates(others))
        if candidates := _candidates([*own, *others]):
            return Outcome(MatchStatus.DOUBTFUL, given, candidates)
        return Outcome(MatchStatus.UNMATCHED, given)

    def _settled_on(self, given: HeadingRecord) -> Heading | None:
        if given.uri:
            return None if given.uri in self._stored else self._settled.get(given.uri)
        key = label_key(given.label)
        return None if key in self._labels else self._settled.get(key)

    def _by_uri(self, given: HeadingRecord, uri: str) -> Outcome:
        here = self._stored.get(uri)
        if here and any(here.as_record().sourced_lists().values()):
            return Outcome(MatchStatus.KNOWN, given, _candidates([Match(here, Fit.EXACT)]))
        # The built-in LCSH has only a label to offer, and her file's own label comes first.
        is_nameless = canonical_uri(given.label) and not here
        record = (self._authority if is_nameless else self._authority.loaded).with_uri(uri)
        if record:
            found = _candidates([Match(record, Fit.EXACT)])
            return Outcome(MatchStatus.MATCHED, self._with_record(given, record), found)
        if here:
            return Outcome(MatchStatus.KNOWN, given, _candidates([Match(here, Fit.EXACT)]))
        return Outcome(MatchStatus.UNMATCHED, given)

    def _with_record(self, given: HeadingRecord, found: HeadingRecord) -> HeadingRecord:
        """SKOS gives no kind or subfields, which a catalogue record or a spreadsheet may have."""
        record = self._authority.filled_in(found)
        if record.kind_assumed and not given.kind_assumed:
            record = replace(record, kind=given.kind, kind_assumed=False)
        if not record.subfields and record.label == given.label:
            record.subfields, record.first_indicator = given.subfields, given.first_indicator
        if given.deprecated and not record.deprecated:
            record = replace(record, deprecated=True, replacement=given.replacement)
        record.unnamed = [*record.unnamed, *given.unnamed]
        return with_wording_of(record, given.own_lists(), given.description)


def _name(alias: str) -> str:
    return canonical_uri(alias) or label_key(alias)


def _addition_to(heading: Heading, given: HeadingRecord) -> HeadingRecord:
    """A record that names the heading, and takes nothing from it."""
    record = HeadingRecord(heading.label, heading.uri, uri_assumed=heading.uri_assumed)
    record = with_wording_of(record, heading.as_record().own_lists(), heading.description)
    return with_wording_of(record, given.own_lists(), given.description)


def _vocabularies_for(given: HeadingRecord) -> set[str] | None:
    if given.vocabulary == LOCAL:
        return None
    # A catalogue marks LC's names, too, as LCSH.
    return {"lcsh", "naf"} if given.vocabulary == "lcsh" else {given.vocabulary}


def _is_exact(found: list[Match]) -> bool:
    return len(found) == 1 and found[0].fit == Fit.EXACT


def _candidates(found: list[Match]) -> list[dict[str, Any]]:
    """Those that fit as well as any does. One of the collection's own comes before its namesake."""
    by_label: dict[str, list[Match]] = {}
    for match in sorted(found, key=lambda match: match.fit.rank):
        by_label.setdefault(match.heading.label, []).append(match)
    by_uri: dict[str, dict[str, Any]] = {}
    for namesakes in by_label.values():
        own = [match for match in namesakes if isinstance(match.heading, Heading)]
        for match in own or namesakes:
            heading = match.heading
            candidate = {
                "uri": heading.uri,
                "label": heading.label,
                "vocabulary": vocabulary_name(heading.vocabulary),
                "fit": match.fit.value,
                "deprecated": heading.deprecated,
            }
            by_uri.setdefault(heading.uri, candidate)
    ranked = list(by_uri.values())
    return [one for one in ranked if one["fit"] == ranked[0]["fit"]][:MOST_CANDIDATES]


def summary(verdicts: Mapping[MatchStatus, int]) -> str:
    wording = {
        MatchStatus.KNOWN: "already in the collection",
        MatchStatus.MATCHED: "matched to a record",
        MatchStatus.DOUBTFUL: "doubtful, to review on the Headings page",
        MatchStatus.UNMATCHED: "with no record, kept as local",
    }
    counts = [f"{verdicts[one]:,} {wording[one]}" for one in MatchStatus if verdicts.get(one)]
    return f"Headings given by name alone: {'; '.join(counts)}."
