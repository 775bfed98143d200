"""Finds each heading's words from the passages that are about it."""

import hashlib
import json
from collections.abc import Mapping, Sequence

import numpy as np
from sqlalchemy import select
from sqlalchemy.orm import Session

from app.collections.models import Collection
from app.corpus.corpus import Corpus
from app.corpus.heading_text import field_texts
from app.embeddings.model_files import ModelUnavailableError
from app.embeddings.store import VectorStore
from app.headings.models import Heading
from app.headings.store import all_headings
from app.jobs.progress import Progress
from app.pairs.association import association
from app.pairs.derivation import derived_pairs
from app.pairs.meaning.findings import Findings, FindingsFile, Found, State
from app.pairs.meaning.sample import Sample, sample_of
from app.pairs.models import Candidate
from app.settings import settings
from app.text.analyser import Analyser
from app.text.passages import best_excerpt
from app.vectors import largest, unit
from app.vocabulary.alignment import encoder_for
from app.vocabulary.natural_order import spoken

VERSION = 1  # raise it when the same sites and headings would give other findings
ABOUT = 0.35  # the cosine from which a passage is about a heading
MOST_PASSAGES = 40
COMPARED_WORDS = 40  # of a heading's most associated, by the model
QUOTED = 110  # characters
FEWEST_PASSAGES = 3
SAME_NAME = 0.8  # a word this like the heading is its name, and leaves no rest to judge it by
FAR = 0.3  # the mean cosine from which its passages may well be about the heading
LEAST_LEAN = 0.15  # in standard deviations of all the passages


def wanted_state(db: Session, collection: Collection, corpus_stamp: str) -> State:
    """The findings are up to date while their state is this."""
    offers = json.dumps(sorted(_offered(db, collection).items())).encode()
    models = f"{settings().model}/{settings().multilingual_model}"
    return State(f"{VERSION}/{models}/{corpus_stamp}", hashlib.sha256(offers).hexdigest()[:16])


def find_words(db: Session, collection: Collection, corpus: Corpus, progress: Progress) -> None:
    """Where the model cannot be had, the cause is kept in place of findings."""
    state, file = wanted_state(db, collection, corpus.stamp), FindingsFile(collection)
    headings = all_headings(db, collection)
    if not (headings and corpus.counts.nnz):
        return file.save(state, {}, [])
    try:
        store = VectorStore(collection, encoder_for(collection.language, progress))
    except ModelUnavailableError as error:
        return file.save(state._replace(failure=str(error)), {}, [])
    sample = sample_of(db, collection, corpus, store, progress)
    vectors = _heading_vectors(headings, store, progress)
    columns, counts = corpus.analyser.columns, derived_pairs(db, collection, corpus).counts
    offered = _offered(db, collection)
    drafts = [
        _Draft(
            sample,
            vector,
            {columns[k] for keys in counts.get(one.id, {}).values() for k in keys if k in columns},
            {columns[key] for key in offered.get(one.id, ()) if key in columns},
        )
        for one, vector in zip(headings, vectors, strict=True)
    ]
    words = sorted(set().union(*(draft.words for draft in drafts)))
    terms = [corpus.vocabulary[word] for word in words]
    word_vectors = dict(zip(words, store.vectors(terms, progress, "Comparing words"), strict=True))
    findings = {}
    for done, (heading, draft) in enumerate(zip(headings, drafts, strict=True)):
        progress.update("Choosing each heading’s words", done, len(headings))
        findings[heading.id] = draft.findings(word_vectors, corpus.analyser)
    return file.save(state, findings, sample.texts)


def _offered(db: Session, collection: Collection) -> dict[int, list[str]]:
    query = select(Candidate.heading_id, Candidate.key).filter_by(collection_id=collection.id)
    offered: dict[int, list[str]] = {}
    for heading, key in db.execute(query.distinct().order_by(Candidate.heading_id, Candidate.key)):
        offered.setdefault(heading, []).append(key)
    return offered


def _heading_vectors(
    headings: Sequence[Heading], store: VectorStore, progress: Progress
) -> np.ndarray:
    """The label's, moved towards what the description, notes and variants say."""
    fields = (field_texts(heading) for heading in headings)
    rests = [
        "; ".join(filter(None, one["description"] + one["notes"] + one["variants"]))
        for one in fields
    ]
    labels = [spoken(heading.label) for heading in headings]
    said = [rest or label for rest, label in zip(rests, labels, strict=True)]
    vectors = store.vectors(labels + said, progress, "Reading the headings for their meaning")
    return unit(2 * vectors[: len(labels)] + vectors[len(labels) :])


class _Draft:
    """One heading's passages and associated words, before the model has seen the words."""

    def __init__(
        self, sample: Sample, vector: np.ndarray, recorded: set[int], offered: set[int]
    ) -> None:
        self._sample, self._vector, self._offered = sample, vector, offered
        self._recorded = {word for word in recorded if sample.having[word]}
        self._passages = largest(sample.vectors @ vector - ABOUT, MOST_PASSAGES)
        words, together = np.unique(sample.words[self._passages].indices, return_counts=True)
        close = association(together, len(self._passages), sample.having[words], len(sample.texts))
        self._favoured = {
            int(words[at]): (float(close[at]), int(together[at]))
            for at in largest(close, COMPARED_WORDS)
        }

    @property
    def words(self) -> set[int]:
        return self._favoured.keys() | self._recorded | self._offered

    def findings(self, vectors: Mapping[int, np.ndarray], analyser: Analyser) -> Findings:
        likeness = {word: round(float(vectors[word] @ self._vector), 4) for word in self.words}
        found = {
            analyser.keys[word]: Found(round(close, 4), likeness[word], passages)
            for word, (close, passages) in self._favoured.items()
        }
        return Findings(
            self._passages.tolist(),
            dict(sorted(found.items(), key=lambda item: -item[1].score)),
            {analyser.keys[word]: likeness[word] for word in sorted(self._offered)},
            {
                analyser.keys[word]: self._usual_use(word, analyser)
                for word in sorted(self._recorded)
                if is_in_another_sense(self._sample, word, vectors[word], self._vector)
            },
        )

    def _usual_use(self, word: int, analyser: Analyser) -> str:
        """A few words around it, from the passage that is most like the others that have it."""
        passages = self._sample.passages_with(word)
        vectors = self._sample.vectors[passages]
        text = self._sample.texts[passages[(vectors @ vectors.mean(axis=0)).argmax()]]
        excerpt = best_excerpt(text, analyser, {word: 1}, QUOTED)
        return excerpt.text if excerpt else ""


def is_in_another_sense(
    sample: Sample, word: int, word_vector: np.ndarray, heading_vector: np.ndarray
) -> bool:
    """Its passages are far from the heading, and no nearer than any others to the rest of it.

    Every passage with "san" is a little like "San (African people)", through that word alone. So
    the word's own direction is taken out of the heading, which leaves "African people".
    """
    passages, likeness = sample.passages_with(word), float(word_vector @ heading_vector)
    if len(passages) < FEWEST_PASSAGES or likeness >= SAME_NAME:
        return False
    if (sample.vectors[passages] @ heading_vector).mean() >= FAR:
        return False
    to_the_rest = sample.vectors @ unit(heading_vector - likeness * word_vector)
    return bool(to_the_rest[passages].mean() - to_the_rest.mean() < LEAST_LEAN * to_the_rest.std())
