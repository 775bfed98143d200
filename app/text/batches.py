"""Many texts tokenised into arrays, on several cores when there are enough of them."""

from collections import defaultdict
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import chain, count, islice

import numpy as np

from app.batching import in_processes, usable_cores, weighed_batches
from app.text.names import capitalised_runs, entities
from app.text.phrases import phrase_in
from app.text.words import BREAK, chunk_tokens, chunks

MOST_PROCESSES = 8
BATCH_CHARACTERS = 3_000_000
SPACY_BATCH_CHARACTERS = 150_000  # a few seconds' work, so that progress moves and cancel is heard


@dataclass(frozen=True)
class Batch:
    """Text i is `keys[ids[offsets[i]:offsets[i + 1]]]`, and ends with a break."""

    digests: list[str]
    keys: list[str]
    ids: np.ndarray
    offsets: np.ndarray
    names: list[list[tuple[str, str]]]  # for each text, the key and spelling of proposed names

    def only(self, wanted: Container[str]) -> "Batch":
        keep = np.array([digest in wanted for digest in self.digests])
        if keep.all():
            return self
        lengths, kept = np.diff(self.offsets), np.flatnonzero(keep)
        return Batch(
            [self.digests[text] for text in kept],
            self.keys,
            self.ids[np.repeat(keep, lengths)],
            _offsets(lengths[keep]),
            [self.names[text] for text in kept],
        )


def tokenise(texts: Mapping[str, str], language: str, spacy_model: str | None = None) -> Batch:
    """`texts` go by digest. Names are proposed by spaCy if it is given a model."""
    chunk_numbers: dict[str, int] = defaultdict(count().__next__)
    by_text = [
        np.fromiter(map(chunk_numbers.__getitem__, chunks(text + "\n")), np.int32)
        for text in texts.values()
    ]
    key_numbers: dict[str, int] = defaultdict(count(1).__next__, {BREAK: 0})
    by_chunk = [
        [key_numbers[token.key] for token in chunk_tokens(chunk, language)]
        for chunk in chunk_numbers
    ]
    ids, chunk_offsets = _expand(np.concatenate(by_text), by_chunk)
    return Batch(
        list(texts),
        list(key_numbers),
        ids.astype(np.min_scalar_type(len(key_numbers))),
        chunk_offsets[_offsets([len(text) for text in by_text])],
        _names(list(texts.values()), language, spacy_model),
    )


def _expand(numbers: np.ndarray, parts: list[list[int]]) -> tuple[np.ndarray, np.ndarray]:
    """`parts[n]` for each of `numbers`, end to end, and where each begins."""
    sizes = np.array([len(part) for part in parts])
    flat = np.fromiter(chain.from_iterable(parts), np.int32)
    offsets = _offsets(sizes[numbers])
    shift = np.repeat(_offsets(sizes)[numbers] - offsets[:-1], sizes[numbers])
    return flat[np.arange(offsets[-1]) + shift], offsets


def _offsets(lengths: Sequence[int] | np.ndarray) -> np.ndarray:
    return np.concatenate([[0], np.cumsum(lengths, dtype=np.int64)])


def _names(texts: list[str], language: str, model: str | None) -> list[list[tuple[str, str]]]:
    proposed = list(entities(texts, model) if model else map(capitalised_runs, texts))
    phrases = {name: phrase_in(name, language) for name in set(chain.from_iterable(proposed))}
    return [[phrase for name in names if (phrase := phrases[name])] for names in proposed]


def tokenise_all(
    texts: Iterable[tuple[str, str]], language: str, spacy_model: str | None = None
) -> Iterator[Batch]:
    """Streams (digest, text) pairs into batches, in order."""
    characters = SPACY_BATCH_CHARACTERS if spacy_model else BATCH_CHARACTERS
    groups = map(dict, weighed_batches(texts, lambda pair: len(pair[1]), characters))
    read = partial(tokenise, language=language, spacy_model=spacy_model)
    opening, processes = list(islice(groups, 4)), min(usable_cores(), MOST_PROCESSES)
    if len(opening) < 4 or processes == 1:  # Starting processes would cost more than it saves.
        return map(read, chain(opening, groups))
    return in_processes(read, chain(opening, groups), processes, ahead=2 * processes)
