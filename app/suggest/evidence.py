"""Why a heading is suggested: the passages that are about it, and similar sites that have it."""

import re
from typing import NamedTuple

import numpy as np

from app.suggest.comparison import Comparison
from app.suggest.queries import Query
from app.suggest.ranker import fitted_constants
from app.suggest.terms import terms_of

MOST_FROM_WORDS = 0.25
IN_FULL = 0.99  # of a name, allowing for rounding
EXCERPT = 360  # characters

_WORD = re.compile(r"\w[\w'’-]*")
_SENTENCE = re.compile(r"[^.!?。！？\n]+[.!?。！？\n]*\s*")


class Closeness(NamedTuple):
    """From 1 up, a text is about a heading."""

    passages: np.ndarray  # embedded passages × headings
    nearest: np.ndarray  # for each heading, of anything in the site


def passage_closeness(
    pair: Comparison, cosine: float, word_cosine: float, margin: float = 1
) -> np.ndarray:
    """Shared words add to meaning but cannot stand in for it, or one in another sense would.

    Unless the passage names it, a heading must also come within `margin` of the best for it.
    """
    words = pair.word_cosines[: len(pair.cosines)] / word_cosine
    if not pair.vectors.size:
        return words
    needed = np.maximum(pair.cosines.max(axis=1, keepdims=True) - margin, cosine)
    needed = np.where(pair.naming[: len(words)] > IN_FULL, cosine, needed)
    return pair.cosines / needed + np.minimum(words, MOST_FROM_WORDS)


def closeness(pair: Comparison) -> Closeness:
    rule = fitted_constants(bool(pair.vectors.size))["evidence"]
    passages = passage_closeness(pair, rule["cosine"], rule["word cosine"])
    title = pair.vectors @ pair.document.title_vector / rule["cosine"]
    in_title = pair.named(np.minimum(pair.document.title_counts, 1)[None, :])[0] ** 3
    nearest = np.max([passages.max(axis=0), pair.naming.max(axis=0), title + in_title], axis=0)
    nearest[np.maximum(pair.naming.max(axis=0), in_title) > IN_FULL] = np.inf
    if pair.document.is_thin:
        nearest[pair.word_cosines.max(axis=0) == 0] = 0
    return Closeness(
        passage_closeness(pair, rule["cosine"], rule["word cosine"], rule["margin"]), nearest
    )


def excerpt(passage: str, query: Query, language: str) -> list[tuple[str, bool]]:
    """Its best few sentences in pieces, each with whether it is one of the heading's words."""
    wanted = set(np.concatenate(query.names)[1::2].tolist())

    def is_wanted(word: str) -> bool:
        return not wanted.isdisjoint(terms_of(word, language)[1::2].tolist())

    sentences = _SENTENCE.findall(passage) or [passage]
    hits = [sum(map(is_wanted, _WORD.findall(one))) for one in sentences]
    text = "".join(sentences[hits.index(max(hits)) if len(passage) > EXCERPT else 0 :])
    if len(text) < EXCERPT // 2:
        text = passage[-EXCERPT:].partition(" ")[2] if len(passage) > EXCERPT else passage
    if len(text) > EXCERPT:
        text = (text[:EXCERPT].rpartition(" ")[0] or text[:EXCERPT]) + " …"
    text = ("… " if text[:1].islower() else "") + text.strip()
    pieces, done = [], 0
    for word in _WORD.finditer(text):
        if is_wanted(word[0]):
            pieces += [(text[done : word.start()], False), (word[0], True)]
            done = word.end()
    return [piece for piece in [*pieces, (text[done:], False)] if piece[0]]
