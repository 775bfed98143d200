"""Text as hashed terms, so that a site, a heading or a new text is read with no shared vocabulary.

Each content word gives two terms, its lemma and its stem: "migrants" half matches "migration".
"""

import zlib
from collections.abc import Callable, Iterable, Sequence
from functools import cache, lru_cache
from itertools import chain

import numpy as np
from scipy import sparse

from app.text.stop_words import is_standard_stop_word
from app.text.words import chunk_tokens

TERMS = 2**20
STEM_LETTERS = 6
LONGEST_PHRASE = 4
FUNCTION_WORD_BINS = 128

_MIXER = np.uint64(0x9E3779B97F4A7C15)


def terms_of(text: str, language: str) -> np.ndarray:
    """In the text's order: lemma, stem, lemma, stem and so on."""
    return np.fromiter(chain.from_iterable(map(_terms_reader(language), text.split())), np.int32)


def counted(texts: Sequence[np.ndarray]) -> sparse.csr_array:
    """Texts × terms."""
    starts = np.cumsum([0, *map(len, texts)], dtype=np.int32)
    terms = np.concatenate([*texts, np.zeros(0, np.int32)])
    counts = sparse.csr_array((np.ones(len(terms), np.float32), terms, starts), (len(texts), TERMS))
    counts.sum_duplicates()
    return counts


def phrases_in(terms: np.ndarray) -> np.ndarray:
    """A hash of every run of a few stems."""
    stems = terms[1::2].astype(np.uint64)
    runs = [stems]
    for length in range(1, LONGEST_PHRASE):
        runs.append(runs[-1][:-1] * _MIXER + stems[length:])
    return np.concatenate(runs)


def phrase_of(terms: np.ndarray) -> int:
    """The hash that `phrases_in` gives to these terms as a whole."""
    whole = 0
    for stem in terms[1::2].tolist():
        whole = (whole * int(_MIXER) + stem) % 2**64
    return whole


def function_words(texts: Iterable[str], language: str) -> np.ndarray:
    """How often the texts use the words that carry no subject, which tells a memoir from a law."""
    words = (word for text in texts for word in text.split())
    bins = [one for one in map(_function_word_reader(language), words) if one >= 0]
    return np.bincount(np.array(bins, int), minlength=FUNCTION_WORD_BINS).astype(np.float32)


@cache
def _terms_reader(language: str) -> Callable[[str], tuple[int, ...]]:
    @lru_cache(1 << 17)
    def read(chunk: str) -> tuple[int, ...]:
        keys = (token.key for token in chunk_tokens(chunk, language))
        kept = (key for key in keys if key and not is_standard_stop_word(key, language))
        return tuple(
            _hash(term) % TERMS for key in kept for term in (key, f"{key[:STEM_LETTERS]}*")
        )

    return read


@cache
def _function_word_reader(language: str) -> Callable[[str], int]:
    @lru_cache(1 << 16)
    def read(chunk: str) -> int:
        word = chunk.lower()
        return _hash(word) % FUNCTION_WORD_BINS if is_standard_stop_word(word, language) else -1

    return read


def _hash(term: str) -> int:
    return zlib.crc32(term.encode(errors="replace"))
