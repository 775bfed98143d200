"""The pairs that the recommended preset uses: the curated ones, amended by meaning and by the
words of catalogued sites."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from sqlalchemy import select
from sqlalchemy.orm import Session

from app.collections.models import Collection
from app.corpus.corpus import Corpus
from app.jobs.progress import Progress
from app.pairs.curated import Curated, Pairs, as_matrices, curated_pairs
from app.pairs.fields import CATALOGUED, MEANING
from app.pairs.meaning.finding import find_words, wanted_state
from app.pairs.meaning.findings import MOST_SURE, SURE, Findings, FindingsFile, Found
from app.pairs.models import Candidate, Dismissal

# A word from catalogued sites counts as a good word by meaning does.
LENT_SCORE = 1.5 * SURE


@dataclass(frozen=True, eq=False)
class Amended(Curated):
    """A pair that she has edited is left as she made it. Both maps go by key, then by heading."""

    found: dict[str, dict[int, float]] = field(default_factory=dict)  # strengths
    misused: dict[str, set[int]] = field(default_factory=dict)

    @property
    def keys(self) -> set[str]:
        return super().keys | self.found.keys()

    def claims(self, key: str) -> Mapping[int, float]:
        """A found word takes no share from a heading that has it by its record or by her."""
        return self._in_its_sense(key, super().claims(key)) or self.found.get(key, {})

    def strengths(self, key: str) -> Mapping[int, float]:
        curated = Curated(self.derived, self.edits).strengths(key)
        return self._in_its_sense(key, curated) | self.found.get(key, {})

    def _in_its_sense(self, key: str, by_heading: Mapping[int, float]) -> dict[int, float]:
        misused = self.misused.get(key, ())
        return {heading: value for heading, value in by_heading.items() if heading not in misused}


def paired_by_meaning(
    curated: Curated, heading: int, findings: Findings, dismissed: Iterable[str] = ()
) -> dict[str, Found]:
    sure = findings.surest(curated.derived.by_heading.get(heading, ()))
    return {key: sure[key] for key in _unsettled(curated, heading, sure, dismissed, MEANING)}


def paired_by_cataloguing(
    curated: Curated, heading: int, offered: Iterable[str], dismissed: Iterable[str] = ()
) -> list[str]:
    """`offered` are its `catalogued_words`."""
    new = [key for key in offered if key not in curated.derived.by_heading.get(heading, ())]
    return _unsettled(curated, heading, new[:MOST_SURE], dismissed, CATALOGUED)


def _unsettled(
    curated: Curated, heading: int, keys: Iterable[str], dismissed: Iterable[str], source: str
) -> list[str]:
    """One that she blocks or accepts is hers from then on, and no other takes its place."""
    passed, is_on = set(dismissed), curated.derived.field_weights[source]
    untouched = (key for key in keys if heading not in curated.edits.get(key, ()))
    return [key for key in untouched if is_on and key not in passed]


def other_senses(curated: Curated, heading: int, findings: Findings) -> dict[str, str]:
    """The words of its record that lose their pull, each with an example of its use."""
    if not curated.derived.field_weights[MEANING]:
        return {}
    recorded = curated.derived.by_heading.get(heading, ())
    return {
        key: use
        for key, use in findings.other_senses.items()
        if key in recorded and heading not in curated.edits.get(key, ())
    }


def amended(
    curated: Curated,
    findings: Mapping[int, Findings],
    catalogued: Mapping[int, Iterable[str]],
    dismissed: Mapping[int, Iterable[str]],
) -> Amended:
    """A word counts as the heading's strongest, times its score."""
    result, derived = Amended(curated.derived, curated.edits), curated.derived

    def pair(heading: int, key: str, score: float) -> None:
        strengths = result.found.setdefault(key, {})
        strengths[heading] = max(strengths.get(heading, 0), derived.strongest[heading] * score)

    for heading in findings.keys() & derived.headings.keys():
        sure = paired_by_meaning(curated, heading, findings[heading], dismissed.get(heading, ()))
        for key, found in sure.items():
            pair(heading, key, derived.field_weights[MEANING] * found.score)
        for key in other_senses(curated, heading, findings[heading]):
            result.misused.setdefault(key, set()).add(heading)
    for heading in catalogued.keys() & derived.headings.keys():
        offered, passed = catalogued[heading], dismissed.get(heading, ())
        for key in paired_by_cataloguing(curated, heading, offered, passed):
            pair(heading, key, derived.field_weights[CATALOGUED] * LENT_SCORE)
    return result


def catalogued_words(db: Session, collection: Collection) -> dict[int, dict[str, str]]:
    """By heading, the keys that its catalogued sites offer, best first, each with the reason."""
    rows = select(Candidate.heading_id, Candidate.key, Candidate.reason)
    rows = rows.filter_by(collection_id=collection.id, source=CATALOGUED)
    words: dict[int, dict[str, str]] = {}
    for heading, key, reason in db.execute(rows.order_by(Candidate.score.desc(), Candidate.key)):
        words.setdefault(heading, {})[key] = reason
    return words


def dismissed_words(db: Session, collection: Collection) -> dict[int, set[str]]:
    dismissed: dict[int, set[str]] = {}
    rows = select(Dismissal.heading_id, Dismissal.key).filter_by(collection_id=collection.id)
    for heading, key in db.execute(rows):
        dismissed.setdefault(heading, set()).add(key)
    return dismissed


def amended_pairs(db: Session, collection: Collection, curated: Curated) -> Amended:
    """By the findings that were made last. For pages, which must not wait."""
    findings = FindingsFile(collection).of_headings(curated.derived.headings)
    return amended(
        curated, findings, catalogued_words(db, collection), dismissed_words(db, collection)
    )


def recommended_pairs(
    db: Session, collection: Collection, corpus: Corpus, progress: Progress
) -> Pairs:
    """May take a minute, so call it from a job or a command."""
    curated, state = curated_pairs(db, collection, corpus), FindingsFile(collection).state
    is_current = (
        state.stamp == wanted_state(db, collection, corpus.stamp).stamp and not state.failure
    )
    if curated.derived.field_weights[MEANING] and not is_current:
        find_words(db, collection, corpus, progress)
    return as_matrices(amended_pairs(db, collection, curated), corpus.analyser)
