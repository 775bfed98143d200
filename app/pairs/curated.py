"""The pairs as they stand: the derived ones with the librarians' edits on top."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

import numpy as np
from scipy import sparse
from sqlalchemy import select
from sqlalchemy.orm import Session

from app.batching import batches
from app.collections.models import Collection
from app.corpus.corpus import Corpus
from app.pairs.derivation import Derived, derived_pairs
from app.pairs.models import PairEdit
from app.pairs.weights import Edit, split
from app.text.analyser import Analyser

Edits = dict[str, dict[int, Edit]]  # key → heading → edit

# However high a weight is pinned, one word does not drown the rest of a heading's vector.
MOST_TIMES_STRONGEST = 2


@dataclass(frozen=True, eq=False)
class Pairs:
    heading_ids: list[int]
    weights: sparse.csr_array  # ψ: words × headings. What a word's row lacks of 1 is "none"
    vectors: sparse.csr_array  # headings × words: curated strengths, to be multiplied by idf


@dataclass(frozen=True, eq=False)
class Curated:
    derived: Derived
    edits: Edits

    @property
    def keys(self) -> set[str]:
        return self.derived.by_word.keys() | self.edits.keys()

    def edits_of(self, key: str) -> dict[int, Edit]:
        edits = self.edits.get(key, {})
        return {heading: edits[heading] for heading in edits if heading in self.derived.headings}

    def weights(self, key: str) -> dict[int, float]:
        """By heading. Blocked pairs are absent."""
        return split(self.claims(key), self.edits_of(key))

    def strengths(self, key: str) -> Mapping[int, float]:
        """The word's whole strength, shared out by its weights. Unedited, that changes nothing."""
        if key not in self.edits:
            return self.derived.by_word.get(key, {})
        total, strongest = sum(self.claims(key).values()), self.derived.strongest
        return {
            heading: min(weight * total, MOST_TIMES_STRONGEST * strongest[heading])
            for heading, weight in self.weights(key).items()
        }

    def claims(self, key: str) -> Mapping[int, float]:
        """The strengths that the weights are made from, before any is pinned."""
        claims = self.derived.name_claims.get(key) or self.derived.by_word.get(key, {})
        if key not in self.edits:
            return claims
        claims = dict(claims)
        for heading, edit in self.edits_of(key).items():
            if edit.blocked:
                claims.pop(heading, None)
            elif edit.added or heading not in claims:
                claims[heading] = self.derived.strongest[heading]
        return claims


def load_edits(db: Session, collection: Collection, keys: Iterable[str] | None = None) -> Edits:
    """Those of the words with these keys, or all."""
    columns = (PairEdit.word, PairEdit.added, PairEdit.weight, PairEdit.blocked, PairEdit.credit)
    query = select(PairEdit.key, PairEdit.heading_id, *columns)
    query = query.where(PairEdit.collection_id == collection.id)
    parts = (
        [query] if keys is None else [query.where(PairEdit.key.in_(b)) for b in batches(keys, 5000)]
    )
    edits: Edits = {}
    for part in parts:
        for row in db.execute(part):
            edits.setdefault(row.key, {})[row.heading_id] = Edit(*row[2:])
    return edits


def curated_pairs(
    db: Session, collection: Collection, corpus: Corpus, keys: Iterable[str] | None = None
) -> Curated:
    """With `keys`, it answers for those words only."""
    return Curated(derived_pairs(db, collection, corpus), load_edits(db, collection, keys))


def current_pairs(db: Session, collection: Collection, corpus: Corpus) -> Pairs:
    return as_matrices(curated_pairs(db, collection, corpus), corpus.analyser)


def as_matrices(curated: Curated, analyser: Analyser) -> Pairs:
    ids = list(curated.derived.headings)
    places, columns = {heading: place for place, heading in enumerate(ids)}, analyser.columns
    weights, vectors = [], []
    for key in sorted(curated.keys):
        if key in columns:
            weights += [(columns[key], places[h], w) for h, w in curated.weights(key).items()]
        # A phrase that this vocabulary never joined still says something through its words.
        words = [key] if key in columns or key in analyser.phrases else key.split(" ")
        for column in (columns[word] for word in words if word in columns):
            strengths = curated.strengths(key).items()
            vectors += [(places[h], column, strength / len(words)) for h, strength in strengths]
    size = len(analyser.vocabulary)
    return Pairs(ids, _matrix(weights, (size, len(ids))), _matrix(vectors, (len(ids), size)))


def _matrix(cells: list[tuple[int, int, float]], shape: tuple[int, int]) -> sparse.csr_array:
    rows, columns, values = np.array(cells, dtype=np.float64).reshape(-1, 3).T
    matrix = sparse.csr_array((values, (rows.astype(np.int32), columns.astype(np.int32))), shape)
    matrix.eliminate_zeros()
    return matrix
