"""A finished run, opened for reading."""

from functools import cached_property, lru_cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy import sparse

from app.errors import LimitError, NotFoundError
from app.files.storing import load_arrays, save_arrays
from app.runs import defaults
from app.runs.comparing import statistics
from app.runs.models import MODEL_FILE, SNAPSHOT_FILE, Run
from app.runs.naming.offers import NAMING_FILE, Named, load_naming
from app.runs.snapshot import FORMAT, load_counts, load_snapshot
from app.runs.store import require_finished
from app.runs.training.measuring import Measures, as_shares, site_topic_tokens
from app.runs.views import topic_map
from app.sampler.model import Model
from app.text.passages import Excerpt
from app.vectors import dense_rows, held, largest, top_columns

LISTED_WORDS = 20
TOP_WORDS = 100
OPEN_RUNS = 4
LONGEST_TEXT = 2_000_000  # characters: a long book


class Nearest(NamedTuple):
    """Each topic's nearest other topic."""

    rows: np.ndarray
    similarity: np.ndarray


class FinishedRun:
    """Requests share one of these, so never change its arrays.

    Every axis of topics is in the order of `numbers`; `row` finds a topic's place on it.
    """

    def __init__(self, run_id: int, folder: Path, document: str) -> None:
        self.id, self.folder, self.document = run_id, folder, document
        self.snapshot = load_snapshot(folder)
        arrays = load_arrays(folder / MODEL_FILE, FORMAT)
        self.model = Model.from_arrays(arrays)
        self.measures = Measures(*(arrays[name] for name in Measures._fields))
        self.naming = load_naming(folder)
        self.analyser = self.snapshot.analyser
        self.vocabulary = self.analyser.vocabulary
        self.numbers: list[int] = self.model.numbers.tolist()
        self.rows = {number: row for row, number in enumerate(self.numbers)}
        # By topic and count, with their sites' ids. `inspecting.passages` fills it.
        self.excerpts: dict[tuple[int, int], list[tuple[int, Excerpt]]] = {}

    def row(self, topic: int) -> int:
        if topic not in self.rows:
            raise NotFoundError(f"Run {self.id} has no topic {topic}.")
        return self.rows[topic]

    @cached_property
    def shares(self) -> np.ndarray:
        """Each topic's share of the collection's words."""
        return self.model.sizes / self.model.sizes.sum()

    @cached_property
    def site_shares(self) -> np.ndarray:
        """Sites × topics, in the order of `snapshot.sites`."""
        return as_shares(site_topic_tokens(self.snapshot, self.model, self.document))

    def assigned(self, threshold: float = defaults.THRESHOLD) -> np.ndarray:
        """Sites × topics: whether the topic counts as one of the site's."""
        return statistics.assigned(self.site_shares, threshold)

    def page_shares(self, pages: np.ndarray) -> np.ndarray:
        """These places of `snapshot.page_ids` × topics. Where sites were the documents, a page
        has its site's shares."""
        if self.document == "page":
            return as_shares(self.model.document_topics[pages].toarray())
        return self.site_shares[self.snapshot.page_sites[pages]]

    def counts(self) -> sparse.csr_array:
        """Pages × words, read from disk each time."""
        return load_counts(self.folder)

    @cached_property
    def named(self) -> dict[int, Named]:
        """By topic number: the headings on offer for it, and what kind of topic it is."""
        by_meaning, links = self.naming.topics, self.measures.links
        return {
            number: by_meaning.get(number) or Named.by_words(self.snapshot, links[row])
            for number, row in self.rows.items()
        }

    def written(self, word: str) -> str:
        """With the capitals that it usually has."""
        return self.naming.spellings.get(word, word)

    @cached_property
    def nearest(self) -> Nearest:
        others = self.measures.similarity.copy()
        np.fill_diagonal(others, -1)
        return Nearest(others.argmax(axis=1), np.maximum(others.max(axis=1), 0))

    @cached_property
    def mapped(self) -> tuple[np.ndarray, np.ndarray]:
        """The rows of the topics that the map shows, the largest first, and their positions."""
        rows = largest(self.shares, topic_map.MOST_TOPICS)
        return rows, topic_map.positions(self.measures.similarity[np.ix_(rows, rows)])

    @cached_property
    def top_columns(self) -> list[np.ndarray]:
        return top_columns(self.model.word_weights, TOP_WORDS)

    def leading(self, topic: int, count: int) -> list[int]:
        """The places in the vocabulary of the topic's likeliest words."""
        return self.top_columns[self.row(topic)][:count].tolist()

    @cached_property
    def listed_words(self) -> list[list[str]]:
        """Each topic's likeliest, as they are written."""
        leading = (columns[:LISTED_WORDS].tolist() for columns in self.top_columns)
        return [[self.written(self.vocabulary[word]) for word in words] for words in leading]

    def top_words(self, topic: int, count: int = 20) -> list[tuple[str, float]]:
        """The topic's likeliest words, with their probabilities."""
        columns, probabilities = self.words_held(topic)
        best = largest(probabilities, count)
        words = (self.vocabulary[column] for column in columns[best].tolist())
        return list(zip(words, probabilities[best].tolist(), strict=True))

    def words_held(self, topic: int) -> tuple[np.ndarray, np.ndarray]:
        """The places in the vocabulary of all the topic's words, and their probabilities."""
        row = self.row(topic)
        columns, weights = held(self.model.word_weights, row)
        return columns, (weights + self.model.eta) / self._totals[row]

    def probabilities_of(self, columns: np.ndarray) -> np.ndarray:
        """Topics × these words: a slice of φ."""
        weights = self.model.word_weights[:, columns].toarray()
        return (weights + self.model.eta) / self._totals[:, None]

    def word_shares(self, word: str) -> np.ndarray:
        """Each topic's share of a word's occurrences."""
        if (column := self.analyser.find(word)) is None:
            return np.zeros(len(self.numbers))
        tokens = dense_rows(self._by_word, [column])[0]
        return tokens / max(tokens.sum(), 1)

    @cached_property
    def _by_word(self) -> sparse.csr_array:
        return self.model.topic_words.T.tocsr()

    @cached_property
    def word_frequencies(self) -> np.ndarray:
        return self.model.topic_words.sum(axis=0)

    @cached_property
    def _totals(self) -> np.ndarray:
        return self.model.word_weights.sum(axis=1) + self.model.eta * len(self.vocabulary)

    def infer(self, text: str) -> np.ndarray:
        """Each topic's share of a new text: all zeros if the run knows none of its words."""
        if len(text) > LONGEST_TEXT:
            message = f"A text may have {LONGEST_TEXT:,} characters. This has {len(text):,}."
            raise LimitError(message, field="text")
        return self.model.infer(sparse.csr_array(self.analyser.counts(text)[None, :]))[0]


def open_run(run: Run) -> FinishedRun:
    require_finished(run)
    files = (run.folder / name for name in (SNAPSHOT_FILE, MODEL_FILE, NAMING_FILE))
    written = tuple(file.stat().st_mtime_ns for file in files if file.exists())
    return _opened(run.id, run.folder, run.settings.document, written)


@lru_cache(OPEN_RUNS)
def _opened(run_id: int, folder: Path, document: str, _written: tuple[int, ...]) -> FinishedRun:
    """A file that is lost, or restored from a backup, is noticed by when it was written."""
    return FinishedRun(run_id, folder, document)


def save_model(folder: Path, model: Model, measures: Measures) -> None:
    save_arrays(folder / MODEL_FILE, model.to_arrays() | measures._asdict(), FORMAT)
