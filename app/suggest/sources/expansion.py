"""Query expansion by pseudo-relevance feedback: a heading gains the words of passages that it wins.

Only the list's headings compete for passages, so only they are expanded.
"""

from collections.abc import Sequence

import numpy as np
from scipy import sparse

from app.suggest.background import Background, centred_headings
from app.suggest.comparison import TEMPERATURE, Bags, Comparison, Features, relative, votes
from app.suggest.documents import Document
from app.suggest.queries import Query, Weighted
from app.suggest.terms import TERMS
from app.vectors import held, largest, unit_rows

ROUNDS = 2
GAINED_TERMS = 100
FEW_PASSAGES = 3  # a heading that wins so many trusts their words half as much as its own
MOST_PASSAGES = 12_000
LEAST_VOTE = 0.05
BLOCK_CELLS = 2_000_000


def features(pair: Comparison) -> Features:
    idf, weights = pair.background.idf, pair.document.passage_weights
    bags = [
        pair.expansions.get(query.concept.id)
        or Weighted(query.words.terms, query.words.weights * idf[query.words.terms])
        for query in pair.queries
    ]
    cosines = pair.word_cosines
    if pair.expansions:
        cosines = pair.passage_words @ Bags(bags).weighted(None, 2).within(pair.document)
    won = relative(weights @ votes(cosines, TEMPERATURE * 2 / 3), 0.01)
    # A scope note's many words find a heading's passages more surely than a label's few.
    described = np.mean([len(one.words.terms) > 2 * len(one.names[0]) + 4 for one in pair.queries])
    return {
        "expanded tf-idf": relative(weights @ cosines, 0.002),
        "passages won": won,
        "passages won by notes": described * won,
        "log of passages won by notes": described * np.log(won + 0.03),
    }


def expand(
    sample: Sequence[Document],
    queries: Sequence[Query],
    vectors: np.ndarray,
    background: Background,
) -> dict[int | None, Weighted]:
    """By heading id, its own terms and those that it has gained, with idf."""
    each = max(MOST_PASSAGES // max(len(sample), 1), 1)
    taken = [(one, min(each, len(one.shares))) for one in sample]
    if not (queries and sum(count for _, count in taken)):
        return {}
    counts = sparse.vstack([one.body.counts[:count] for one, count in taken], format="csr")
    words = unit_rows(counts.log1p(), background.idf)
    meaning = background.centred(np.vstack([one.passage_vectors[:count] for one, count in taken]))
    bags = Bags([query.words for query in queries]).weighted(background.idf, 2)
    own = sparse.csr_array((bags.weights, (bags.owners, bags.terms)), (len(queries), TERMS))
    expanded = own
    for _ in range(ROUNDS):
        expanded = _with_words_of(
            _won(words, meaning, expanded, centred_headings(vectors)), words, own
        )
    return {one.concept.id: Weighted(*held(expanded, row)) for row, one in enumerate(queries)}


def _won(
    words: sparse.csr_array, meaning: np.ndarray, queries: sparse.csr_array, vectors: np.ndarray
) -> sparse.csr_array:
    """Headings × passages. Words and meaning count alike."""
    by_term, block, won = queries.T.tocsr(), BLOCK_CELLS // len(vectors) + 1, []
    for start in range(0, len(meaning), block):
        rows = slice(start, start + block)
        both = (words[rows] @ by_term).toarray() + meaning[rows] @ vectors.T
        shares = votes(both.astype(np.float32), TEMPERATURE * 1.5)
        won.append(sparse.csr_array(shares * (shares > LEAST_VOTE)))
    return sparse.vstack(won).T.tocsr()


def _with_words_of(
    won: sparse.csr_array, words: sparse.csr_array, own: sparse.csr_array
) -> sparse.csr_array:
    """Each heading's own terms, with those that its passages have most beyond expectation."""
    sizes, totals = won.sum(axis=1), won @ words
    everywhere = np.bincount(words.indices, words.data, TERMS) / words.shape[0]
    expected = np.repeat(sizes, np.diff(totals.indptr)) * everywhere[totals.indices]
    totals.data = np.log((totals.data + 0.3) / (expected + 0.3)).astype(np.float32)
    for heading in range(totals.shape[0]):
        _, lifts = held(totals, heading)
        best = largest(lifts, GAINED_TERMS)
        kept, lifts[:] = lifts[best], 0
        lifts[best] = kept
    totals.eliminate_zeros()
    return unit_rows(own + sparse.diags_array(sizes / (sizes + FEW_PASSAGES)) @ unit_rows(totals))
