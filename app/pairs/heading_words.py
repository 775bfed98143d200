"""One heading's words: those that it has, those paired by meaning, and those on offer."""

from typing import Any, NamedTuple

from sqlalchemy import select
from sqlalchemy.orm import Session

from app.collections.models import Collection
from app.corpus.corpus import Corpus
from app.corpus.rules import word_choices
from app.headings.models import Heading
from app.pairs.candidates import Ranked, candidates, reason_by_meaning
from app.pairs.curated import curated_pairs
from app.pairs.fields import MEANING
from app.pairs.listing import Pair, heading_vector, pairs_of_heading
from app.pairs.meaning.findings import NOTHING, FindingsFile
from app.pairs.meaning.pairing import other_senses, paired_by_meaning
from app.pairs.models import Dismissal


class HeadingWords(NamedTuple):
    pairs: list[Pair]  # from its record and her edits
    other_senses: dict[str, str]  # of those, by key, each with an example of its use
    by_meaning: list[Ranked]
    candidates: list[Ranked]

    def listed(self) -> list[dict[str, Any]]:
        """The words by meaning and the candidates together, best first."""
        words = sorted(self.by_meaning + self.candidates, key=lambda one: -one.score)
        return [
            {"word": one.word, "score": round(one.score, 4), "source": one.source}
            | {"paired": one in self.by_meaning, "reason": one.reason}
            for one in words
        ]


def words_of_heading(
    db: Session, collection: Collection, corpus: Corpus, heading: Heading, limit: int
) -> HeadingWords:
    pairs = pairs_of_heading(db, collection, corpus, heading)
    findings = FindingsFile(collection).of_headings([heading.id]).get(heading.id, NOTHING)
    curated = curated_pairs(db, collection, corpus, [*findings.words, *findings.other_senses])
    dismissed = db.scalars(select(Dismissal.key).filter_by(heading_id=heading.id))
    by_meaning = [
        Ranked(key, corpus.analyser.term(key), one.score, MEANING, reason_by_meaning(findings, one))
        for key, one in paired_by_meaning(curated, heading.id, findings, dismissed).items()
        if key in corpus.analyser.columns
    ]
    misused = other_senses(curated, heading.id, findings)
    vector = heading_vector((pair for pair in pairs if pair.key not in misused), corpus)
    settled = {one.key for one in (*pairs, *by_meaning)} | word_choices(db, collection).keys()
    offered = candidates(db, collection, heading, corpus, vector, settled, limit)
    return HeadingWords(pairs, misused, by_meaning, offered)
