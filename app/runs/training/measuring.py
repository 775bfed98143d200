"""What is worked out once, as a run ends, so that its pages need not read its counts."""

from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from app.runs.comparing import statistics
from app.runs.naming.resemblance import linked_headings, resemblance
from app.runs.snapshot import Snapshot
from app.sampler.model import Model
from app.vectors import cosines, dense_rows, largest, top_columns, unit_rows

TYPICAL_PAGES = 12


class Measures(NamedTuple):
    """Each has a row for each topic."""

    links: np.ndarray  # how much it resembles each heading
    similarity: np.ndarray  # the cosine with each topic
    coherence: np.ndarray
    typical_pages: np.ndarray  # places of the pages that show it best, padded with -1


def measure(snapshot: Snapshot, counts: sparse.csr_array, model: Model, document: str) -> Measures:
    topics = unit_rows(model.word_weights, snapshot.idf)
    shares = sparse.csr_array((model.document_topics / _lengths(model.document_topics)[:, None]).T)
    rows = np.arange(counts.shape[0]) if document == "page" else snapshot.page_sites
    by_word, damping = counts.T.tocsr(), _lengths(counts) ** 0.25
    coherence = np.zeros(len(model.numbers))
    typical_pages = np.full((len(model.numbers), TYPICAL_PAGES), -1)
    for row, words in enumerate(top_columns(model.word_weights, statistics.COHERENCE_WORDS)):
        found = dense_rows(by_word, words)
        coherence[row] = statistics.coherence(found.T > 0)
        evidence = snapshot.idf[words] @ np.sqrt(found) / damping
        best = largest(evidence * np.sqrt(dense_rows(shares, [row])[0, rows]), TYPICAL_PAGES)
        typical_pages[row, : len(best)] = best
    links = resemblance(snapshot, model.word_weights)
    return Measures(links, cosines(topics, topics), coherence, typical_pages)


def site_topic_tokens(snapshot: Snapshot, model: Model, document: str) -> np.ndarray:
    tokens = model.document_topics
    return (snapshot.by_site(tokens) if document == "page" else tokens).toarray()


def as_shares(tokens: np.ndarray) -> np.ndarray:
    return tokens / _lengths(tokens)[:, None]


def _lengths(tokens: np.ndarray | sparse.csr_array) -> np.ndarray:
    return np.maximum(tokens.sum(axis=1), 1)


def figures_of(
    snapshot: Snapshot, model: Model, measures: Measures, document: str
) -> dict[str, Any]:
    """The run's summary, kept in its row: lists of runs and Table 1 then open no file."""
    top_words = top_columns(model.word_weights, statistics.VOCABULARY_WORDS)
    shares = as_shares(site_topic_tokens(snapshot, model, document))
    return {
        "sites": len(snapshot.sites),
        "headings": len(snapshot.headings),
        "tokens": int(model.sizes.sum()),
        "words": len(snapshot.analyser.vocabulary),
        "names": snapshot.joining,
        "topics": len(model.numbers),
        "top_words": statistics.vocabulary_size(top_words),
        "jaccard": statistics.mean_jaccard(top_words),
        "assignments": statistics.assignments_by_percent(shares),
        "linked": float((linked_headings(measures.links) >= 0).mean()),
        "linked_as_in_paper": statistics.linked_as_in_paper(
            model.numbers, model.homes, model.label_topics
        ),
        "coherence": float(measures.coherence.mean()),
    }
