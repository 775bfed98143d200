"""How much each topic resembles each heading, and so which heading it has, if any."""

import numpy as np
from scipy import sparse

from app.runs.snapshot import Snapshot
from app.runs.vectors import cosines, unit_rows
from app.text.analyser import Analyser
from app.text.stop_words import is_standard_stop_word
from app.text.words import tokens

LINK_THRESHOLD = 0.2
PRESENT = 0.005  # the probability from which a word is fully present in a topic
UNNAMED = 0.4  # what is left of a cosine when the topic has none of the label's words


def resemblance(snapshot: Snapshot, word_weights: sparse.csr_array) -> np.ndarray:
    """Topics × headings: the cosine of their words, lessened where the topic lacks the label's.

    On the cosine alone, any topic about victims would get the heading “Murder victims”.
    """
    parts, idf = phrase_parts(snapshot.analyser), snapshot.idf
    topics = word_weights @ parts
    # With its full idf, a rare narrower term outweighs the heading's own word.
    cosine = cosines(unit_rows(topics, idf), unit_rows(snapshot.strengths @ parts, np.sqrt(idf)))
    labels = [heading.label for heading in snapshot.headings]
    named = label_coverage(topics, labels, snapshot.analyser)
    return (cosine * (UNNAMED + (1 - UNNAMED) * named**2)).astype(np.float32)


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


def label_coverage(topics: sparse.csr_array, labels: list[str], analyser: Analyser) -> np.ndarray:
    """Topics × labels: the share of a label's words that are present in the topic.

    A label that the sites never use is no evidence against any topic.
    """
    presence = topics.copy()
    totals = np.repeat(topics.sum(axis=1), np.diff(topics.indptr))
    presence.data = np.minimum(topics.data / totals / PRESENT, 1)
    wanted = sparse.lil_array((len(labels), topics.shape[1]), dtype=np.float32)
    for row, label in enumerate(labels):
        keys = _content_words(label, analyser.language)
        for key in keys & analyser.columns.keys():
            wanted[row, analyser.columns[key]] = 1 / len(keys)
    return np.where(wanted.sum(axis=1) > 0, (presence @ wanted.tocsr().T).toarray(), 1)


def _content_words(label: str, language: str) -> set[str]:
    keys = {token.key for token in tokens(label, language)}
    return {key for key in keys if key and not is_standard_stop_word(key, language)}


def linked_headings(links: np.ndarray) -> np.ndarray:
    """For each topic, the column of the heading that it resembles most, or -1 if none will do."""
    if not links.shape[1]:
        return np.full(len(links), -1)
    return np.where(links.max(axis=1) >= LINK_THRESHOLD, links.argmax(axis=1), -1)
