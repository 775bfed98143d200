"""One heading's words: those that it has, those paired automatically, and those on offer."""

from typing import Any, NamedTuple

from sqlalchemy import select
from sqlalchemy.orm import Session

from app.collections.models import Collection
from app.corpus.corpus import Corpus
from app.corpus.rules import word_choices
from app.headings.models import Heading
from app.pairs.candidates import Ranked, candidates, reason_by_meaning, vouched_score
from app.pairs.curated import curated_pairs
from app.pairs.fields import CATALOGUED, MEANING
from app.pairs.listing import Pair, heading_vector, pairs_of_heading
from app.pairs.meaning.findings import NOTHING, FindingsFile
from app.pairs.meaning.pairing import (
    catalogued_words,
    other_senses,
    paired_by_cataloguing,
    paired_by_meaning,
)
from app.pairs.models import Dismissal


class HeadingWords(NamedTuple):
    pairs: list[Pair]  # from its record and her edits
    other_senses: dict[str, str]  # of those, by key, each with an example of its use
    automatic: list[Ranked]
    candidates: list[Ranked]

    def listed(self) -> list[dict[str, Any]]:
        """The automatic words and the candidates together, best first."""
        words = sorted(self.automatic + self.candidates, key=lambda one: -one.score)
        return [
            {"word": one.word, "score": round(one.score, 4), "source": one.source}
            | {"paired": one in self.automatic, "reason": one.reason}
            for one in words
        ]


def words_of_heading(
    db: Session, collection: Collection, corpus: Corpus, heading: Heading, limit: int
) -> HeadingWords:
    pairs = pairs_of_heading(db, collection, corpus, heading)
    findings = FindingsFile(collection).of_headings([heading.id]).get(heading.id, NOTHING)
    catalogued = catalogued_words(db, collection).get(heading.id, {})
    keys = [*findings.words, *findings.other_senses, *catalogued]
    curated = curated_pairs(db, collection, corpus, keys)
    dismissed = db.scalars(select(Dismissal.key).filter_by(heading_id=heading.id)).all()
    told = {
        key: (vouched_score(findings, key), CATALOGUED, catalogued[key])
        for key in paired_by_cataloguing(curated, heading.id, catalogued, dismissed)
    } | {
        key: (found.score, MEANING, reason_by_meaning(findings, found))
        for key, found in paired_by_meaning(curated, heading.id, findings, dismissed).items()
    }
    modelled = (key for key in told if key in corpus.analyser.columns)
    automatic = [Ranked(key, corpus.analyser.term(key), *told[key]) for key in modelled]
    automatic.sort(key=lambda one: -one.score)
    misused = other_senses(curated, heading.id, findings)
    vector = heading_vector((pair for pair in pairs if pair.key not in misused), corpus)
    settled = {one.key for one in pairs} | {one.key for one in automatic}
    settled |= word_choices(db, collection).keys()
    offered = candidates(db, collection, heading, corpus, vector, settled, limit)
    return HeadingWords(pairs, misused, automatic, offered)
