"""From a site's scored candidates to the headings that are worth showing, best first."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.special import expit

from app.suggest.candidates import Candidates
from app.suggest.evidence import closeness
from app.suggest.queries import Concept
from app.suggest.ranker import Ranker, fitted_constants

LEAST_CHANCE, LEAST_SHARE = 0.01, 0.1  # a heading must have one or the other
SYNONYMS = 0.85  # the cosine from which two labels say the same
LOOKED_AT = 3  # times as many as are wanted, since some will give way


@dataclass(frozen=True, eq=False)
class Shortlist:
    """All that ranking needs of `Candidates`, which are too large to keep for many sites."""

    concepts: list[Concept]
    table: np.ndarray  # candidates × the ranker's features
    doubt: np.ndarray
    shares: np.ndarray  # of the site's text, that is about each
    support: np.ndarray  # the closeness of its best evidence
    used: np.ndarray  # whether another site has it
    vectors: np.ndarray
    words: list[frozenset[int]]  # of each label

    @classmethod
    def of(cls, candidates: Candidates, names: Sequence[str]) -> Self:
        groups, features = candidates.groups, candidates.features
        near = [closeness(group) for group in groups]
        shares = np.concatenate([candidates.document.shares @ (one.passages >= 1) for one in near])
        nearest = np.concatenate([one.nearest for one in near])
        return cls(
            candidates.concepts,
            candidates.table(names),
            candidates.around.doubt([one.key for one in candidates.concepts]),
            shares,
            np.where(features["nearest site"] > 0, np.inf, nearest),
            np.array([candidates.around.uses(one) > 0 for one in candidates.ids]),
            np.vstack([group.vectors for group in groups]).astype(np.float16),
            [frozenset(one.names[0][::2].tolist()) for group in groups for one in group.queries],
        )

    def chances(self, ranker: Ranker, least: float | None = None) -> np.ndarray:
        """A heading with no evidence to show has none."""
        if least is None:
            least = fitted_constants(bool(self.vectors.shape[1]))["evidence"]["least"]
        odds = ranker.scores(self.table).astype(np.float64) - self.doubt
        return expit(odds) * (self.support >= least)

    def ranked(
        self,
        chances: np.ndarray,
        limit: int,
        without: Collection[int | str | None] = (),
        broader: Mapping[str, list[str]] | None = None,
    ) -> list[tuple[int, float]]:
        """Rows, with their chances. The list ends where the evidence does.

        A cataloguer gives one of two synonyms, and no heading beside its narrower term. So the
        weaker of two such keeps only its chance of being right where the stronger is wrong, halved
        for being no likelier than it. A heading that she uses is left to what her decisions say.
        """
        is_worthy = (chances >= LEAST_CHANCE) | ((chances > 0) & (self.shares >= LEAST_SHARE))
        likely = (row for row in np.argsort(-chances).tolist() if is_worthy[row])
        rows = [row for row in likely if self.concepts[row].key not in without][: LOOKED_AT * limit]
        vectors = self.vectors[rows].astype(np.float32)
        synonyms, found = vectors @ vectors.T >= SYNONYMS, []
        for place, row in enumerate(rows):
            chance = float(chances[row])
            for above in range(0 if self.used[row] else place):
                if synonyms[place, above] or self._is_broader(row, rows[above], broader or {}):
                    chance *= (1 - chances[rows[above]]) / 2
                    break
            found.append((row, chance))
        return sorted(found, key=lambda pair: -pair[1])[:limit]

    def _is_broader(self, row: int, other: int, broader: Mapping[str, list[str]]) -> bool:
        on_record = self.concepts[row].label in broader.get(self.concepts[other].label, ())
        return on_record or bool(self.words[row] and self.words[row] < self.words[other])
