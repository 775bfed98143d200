"""How much each topic resembles each heading by its words alone, which needs no sentence model."""

import re
from collections.abc import Sequence
from itertools import chain

import numpy as np
from scipy import sparse

from app.runs.snapshot import Snapshot
from app.text.analyser import Analyser
from app.text.stop_words import is_standard_stop_word
from app.text.words import tokens
from app.vectors import cosines, unit_rows

LINK_THRESHOLD = 0.25
PRESENT = 0.01  # the probability from which a word is fully present in a topic
UNCONFIRMED = 0.3  # what is left of a cosine that rests on one stray word
FEW_WORDS, ENOUGH_WORDS = 1.5, 3  # shared with a heading's record: no proof yet, and full proof
ELSEWHERE = 0.6  # what is left of it if the heading's words are nearly all in other topics


class Lexicon:
    """A run's vocabulary, for comparing topics and headings by the words themselves."""

    def __init__(self, analyser: Analyser, idf: np.ndarray) -> None:
        self.analyser, self.idf, self.parts = analyser, idf, phrase_parts(analyser)

    def label_words(self, labels: Sequence[str]) -> sparse.csr_array:
        return label_words(labels, self.analyser, self.idf)

    def counts(self, texts: Sequence[str]) -> sparse.csr_array:
        """Short texts × words, with each phrase shared out."""
        words = [[span.word for span in self.analyser.spans(text)] for text in texts]
        starts = np.cumsum([0, *map(len, words)])
        columns = np.fromiter(chain.from_iterable(words), np.int64)
        shape = len(texts), len(self.idf)
        return sparse.csr_array((np.ones(len(columns)), columns, starts), shape) @ self.parts

    def resemblance(
        self,
        all_topics: sparse.csr_array,
        strengths: sparse.csr_array,
        labels: sparse.csr_array,
        rows: np.ndarray | slice = slice(None),
    ) -> np.ndarray:
        """These topics × headings, from 0 to 1: their words' cosine, as far as it is borne out."""
        idf, weights = self.idf, all_topics[rows]
        topics, headings = weights @ self.parts, strengths @ self.parts
        # Lest a rare narrower term outweigh the label, idf counts less and the label's words twice.
        headings += headings * (labels > 0)
        cosine = cosines(unit_rows(topics, idf), unit_rows(headings, np.sqrt(idf)))
        # On the cosine alone, any topic about victims would get the heading “Murder victims”.
        named = (presence(topics) @ labels.T).toarray()
        # A label that the sites never use, such as a code, leaves it to the rest of its record.
        named = np.where(labels.sum(axis=1) > 0, named, np.minimum(strengths.sum(axis=1), 1))
        shared = shared_words(unit_rows(weights, idf), unit_rows(strengths, np.sqrt(idf)))
        confirmed = np.maximum(named**3, np.interp(shared, (FEW_WORDS, ENOUGH_WORDS), (0, 1)))
        cosine *= UNCONFIRMED + (1 - UNCONFIRMED) * confirmed
        cosine *= ELSEWHERE + share_held(
            weights / np.maximum(all_topics.sum(axis=0), 1), strengths, idf
        )
        return np.minimum(cosine, 1)


def resemblance(snapshot: Snapshot, word_weights: sparse.csr_array) -> np.ndarray:
    """Topics × the snapshot's headings."""
    lexicon = Lexicon(snapshot.analyser, snapshot.idf)
    labels = lexicon.label_words([heading.label for heading in snapshot.headings])
    return lexicon.resemblance(word_weights, snapshot.strengths, labels)


def share_held(shares: sparse.csr_array, headings: sparse.csr_array, idf: np.ndarray) -> np.ndarray:
    """Topics × headings: a topic's share of the tokens of a heading's words, the rarer first."""
    weights = sparse.csr_array(headings * idf**2)
    held = sparse.csr_array(shares) @ weights.T
    return held.toarray() / np.maximum(weights.sum(axis=1), 1e-30)


def phrase_parts(analyser: Analyser) -> sparse.csr_array:
    """Words × words. Shares a phrase out between itself and its words, so that the heading
    “Human trafficking” can meet a topic that mostly says “trafficking”."""
    columns, lengths = [], []
    for column, key in enumerate(analyser.keys):
        words = key.split(" ") if " " in key else []
        own = [column, *(analyser.columns[word] for word in words if word in analyser.columns)]
        columns += own
        lengths.append(len(own))
    shares = np.repeat(1 / np.array(lengths, np.float32), lengths)
    return sparse.csr_array((shares, columns, np.cumsum([0, *lengths])), (len(lengths),) * 2)


def shared_words(topics: sparse.csr_array, headings: sparse.csr_array) -> np.ndarray:
    """How many words each cosine rests on, in effect: 1 if one gives it all, n if n give alike."""
    squares = (topics.power(2) @ headings.power(2).T).toarray()
    return cosines(topics, headings) ** 2 / np.maximum(squares, 1e-30)


def presence(topics: sparse.csr_array) -> sparse.csr_array:
    """Topics × words, from 0 to 1."""
    present = sparse.csr_array(topics, dtype=np.float32, copy=True)
    totals = np.repeat(present.sum(axis=1), np.diff(present.indptr))
    present.data = np.minimum(present.data / totals / PRESENT, 1)
    return present


def label_words(labels: Sequence[str], analyser: Analyser, idf: np.ndarray) -> sparse.csr_array:
    """Labels × words: each word's share of the label. A rarer word has more, and one that the
    sites never use keeps its share, so that the rest cannot pass for the whole."""
    shares, rarest = sparse.lil_array((len(labels), len(idf)), dtype=np.float32), idf.max()
    for row, label in enumerate(labels):
        keys = _content_words(label, analyser.language)
        columns = [analyser.columns[key] for key in keys & analyser.columns.keys()]
        shares[row, columns] = idf[columns] / (
            idf[columns].sum() + rarest * (len(keys) - len(columns))
        )
    return shares.tocsr()


def _content_words(label: str, language: str) -> set[str]:
    """Without a qualifier, which tells two senses apart and is seldom said: “AIDS (Disease)”."""
    keys = {token.key for token in tokens(re.sub(r"\(.*?\)", "", label), language)}
    return {key for key in keys if key and not is_standard_stop_word(key, language)}


def linked_headings(links: np.ndarray) -> np.ndarray:
    """For each topic, the column of the heading that it resembles most, or -1 if none will do."""
    if not links.shape[1]:
        return np.full(len(links), -1)
    return np.where(links.max(axis=1) >= LINK_THRESHOLD, links.argmax(axis=1), -1)
