"""A spread of the collection's passages, with their words and their vectors."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse
from sqlalchemy.orm import Session

from app.collections.models import Collection
from app.corpus.corpus import Corpus
from app.embeddings.passages import PASSAGE_WORDS
from app.embeddings.store import VectorStore
from app.jobs.progress import Progress
from app.sites.passages import WORDS_A_SITE, site_passages

# About a minute of one core, whatever the collection's size. Suggestions read the same passages.
PASSAGES = 3_000


@dataclass(frozen=True, eq=False)
class Sample:
    texts: list[str]
    vectors: np.ndarray  # passages × dimensions, at length 1
    words: sparse.csr_array  # passages × the vocabulary: 1 where the passage has the word

    @cached_property
    def having(self) -> np.ndarray:
        """How many passages have each word."""
        return np.bincount(self.words.indices, minlength=self.words.shape[1])

    def passages_with(self, word: int) -> np.ndarray:
        by_word = self._by_word
        return by_word.indices[by_word.indptr[word] : by_word.indptr[word + 1]]

    @cached_property
    def _by_word(self) -> sparse.csc_array:
        return self.words.tocsc()


def sample_of(
    db: Session, collection: Collection, corpus: Corpus, store: VectorStore, progress: Progress
) -> Sample:
    site_ids = corpus.site_ids[:: len(corpus.site_ids) // PASSAGES + 1].tolist()
    budget = min(PASSAGES * PASSAGE_WORDS // max(len(site_ids), 1), WORDS_A_SITE)
    by_site = site_passages(db, collection, site_ids, budget)
    texts = list(dict.fromkeys(one.text for _, passages in by_site for one in passages))
    vectors = store.vectors(texts, progress, "Reading passages for their meaning")
    rows = []
    for done, text in enumerate(texts):
        progress.update("Finding the passages’ words", done, len(texts))
        rows.append(sorted({span.word for span in corpus.analyser.spans(text)}))
    columns = np.array([word for row in rows for word in row], np.int32)
    cells = np.ones(len(columns), np.float32), columns, np.cumsum([0, *map(len, rows)])
    return Sample(texts, vectors, sparse.csr_array(cells, (len(texts), len(corpus.vocabulary))))
