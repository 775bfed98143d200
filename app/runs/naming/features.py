"""What speaks for a heading as a topic's: the topic's own words and passages, and its sites."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy import sparse

from app.embeddings.store import VectorStore
from app.jobs.progress import Progress
from app.runs.finished import FinishedRun
from app.runs.naming.resemblance import Lexicon
from app.vectors import cosines, unit, unit_rows

TOPIC_WORDS = 10
VOTING_SITES = 8
STAGE = "Reading the topics for their meaning"


class Candidates(NamedTuple):
    labels: Sequence[str]
    vectors: np.ndarray
    strengths: sparse.csr_array | None = None  # their paired words; without any, their labels'


class Features(NamedTuple):
    words: np.ndarray  # topics × headings: the cosine by meaning with its top words
    passages: np.ndarray  # likewise, with its passages
    resemblance: np.ndarray  # likewise, by the words themselves
    shares: np.ndarray  # topics × sites: its share of the sites that have most of it
    title: np.ndarray  # topics × sites × headings: the cosine by meaning with the site's title
    text: np.ndarray  # likewise, by tf-idf with its text
    in_title: np.ndarray  # likewise, how nearly the title has every word of the label


class FeatureExtractor:
    def __init__(
        self,
        finished: FinishedRun,
        passages: Sequence[Sequence[str]],
        store: VectorStore,
        progress: Progress,
    ) -> None:
        snapshot, shares = finished.snapshot, finished.site_shares.T
        self.weights = finished.model.word_weights
        self.lexicon = Lexicon(snapshot.analyser, snapshot.idf)
        tops = (finished.leading(number, TOPIC_WORDS) for number in finished.numbers)
        said = [", ".join(finished.vocabulary[word] for word in top) for top in tops]
        self.words = store.vectors(said, progress, STAGE)
        each = store.vectors([text for own in passages for text in own], progress, STAGE)
        parted = np.split(each, np.cumsum([len(own) for own in passages])[:-1])
        self.passages = unit(np.array([own.sum(axis=0) for own in parted]))

        voters = np.argsort(-shares, axis=1, kind="stable")[:, :VOTING_SITES]
        self.shares = np.take_along_axis(shares, voters, axis=1).astype(np.float32)
        sites, places = np.unique(voters, return_inverse=True)
        self.voters = places.reshape(voters.shape)
        titles = [snapshot.sites[site].title for site in sites]
        self.titles = store.vectors(titles, progress, STAGE)
        self.title_words = (self.lexicon.counts(titles) > 0).astype(np.float32)
        texts = snapshot.by_site(finished.counts())[sites] @ self.lexicon.parts
        self.texts = unit_rows(texts, snapshot.idf)

    def queries(self, rows: np.ndarray) -> np.ndarray:
        """Two vectors for each topic to look for headings by: alone, and with its sites."""
        own = unit(self.words[rows] + self.passages[rows])
        titles = np.einsum("ts,tsd->td", self.shares[rows] ** 2, self.titles[self.voters[rows]])
        return np.stack([own, unit(own + unit(titles))], axis=1)

    def features(self, rows: np.ndarray, headings: Candidates) -> Features:
        labels = self.lexicon.label_words(headings.labels)
        strengths = (
            (labels > 0).astype(np.float32) if headings.strengths is None else headings.strengths
        )
        paired = unit_rows(strengths @ self.lexicon.parts, np.sqrt(self.lexicon.idf))
        sites, places = np.unique(self.voters[rows], return_inverse=True)
        places = places.reshape(len(rows), -1)
        return Features(
            words=self.words[rows] @ headings.vectors.T,
            passages=self.passages[rows] @ headings.vectors.T,
            resemblance=self.lexicon.resemblance(self.weights, strengths, labels, rows),
            shares=self.shares[rows],
            title=(self.titles[sites] @ headings.vectors.T)[places],
            text=cosines(self.texts[sites], paired)[places],
            in_title=((self.title_words[sites] @ labels.T).toarray() ** 3)[places],
        )
