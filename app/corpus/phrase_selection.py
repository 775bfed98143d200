"""Chooses the phrases that become single terms, and finds what is left of those that do not."""

from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import combinations

import numpy as np

from app.text.batches import Batch
from app.text.names import is_name
from app.text.phrases import Phrasebook

LEAST_NAME_COUNT = 3
LEAST_SHARE_ALONE = 0.25
MOST_IN_FRAGMENTS = 0.05  # of all words; beyond it the capitals are those of titles


def key_counts(batches: Sequence[Batch]) -> Counter[str]:
    """How often each single word occurs, before any is joined."""
    counts: Counter[str] = Counter()
    for batch in batches:
        found = np.bincount(batch.ids, minlength=len(batch.keys)).tolist()
        counts.update(dict(zip(batch.keys[1:], found[1:], strict=True)))
    return counts


def occurrences(batches: Sequence[Batch], keys: Sequence[str]) -> dict[str, int]:
    book = Phrasebook(keys)
    counts = np.zeros(len(keys), dtype=np.int64)
    for batch in batches:
        matches = book.every_match(book.encode(batch.keys)[batch.ids])
        counts += np.bincount(matches.phrase, minlength=len(keys))
    return dict(zip(keys, counts.tolist(), strict=True))


def frequent(batches: Sequence[Batch], phrases: Mapping[str, str], least: int) -> dict[str, str]:
    """A rarer phrase stays as separate words, which say more than a term that hardly occurs."""
    counts = occurrences(batches, list(phrases))
    return {key: term for key, term in phrases.items() if counts[key] >= least}


def names_in(batches: Sequence[Batch], counts: Counter[str], least: int) -> dict[str, str]:
    """The proposed names that the whole collection bears out, each in its commonest spelling."""
    spellings = Counter(
        (key, term) for batch in batches for names in batch.names for key, term in names
    )
    proposed: Counter[str] = Counter()
    terms: dict[str, str] = {}
    for (key, term), count in sorted(spellings.items(), key=lambda item: (-item[1], item[0])):
        proposed[key] += count
        terms.setdefault(key, term)
    keys = [key for key, count in proposed.items() if count >= max(least, LEAST_NAME_COUNT)]
    words, within = counts.total(), _within_any(proposed, set(keys))

    def borne_out(key: str, together: int) -> bool:
        first, *_, last = key.split(" ")
        return is_name(within[key], together, counts[first], counts[last], words)

    return {key: terms[key] for key, n in occurrences(batches, keys).items() if borne_out(key, n)}


def name_fragments(batches: Sequence[Batch], unjoined: Mapping[str, int]) -> set[str]:
    """Words like “José” and “López”, which stand mostly in names too rare to be joined.

    Modelled, they gather into topics that are only lists of people.
    """
    names = (key for batch in batches for proposed in batch.names for key, _ in proposed)
    in_names = Counter(word for key in names for word in key.split(" "))
    alone = key_counts(batches) - in_names
    found = {word for word in in_names if alone[word] < LEAST_SHARE_ALONE * unjoined.get(word, 0)}
    occurring = sum(unjoined[word] for word in found)
    return found if occurring <= MOST_IN_FRAGMENTS * sum(unjoined.values()) else set()


def _within_any(proposed: Counter[str], keys: set[str]) -> Counter[str]:
    """How often each of `keys` was proposed, alone or inside a longer name."""
    counts: Counter[str] = Counter()
    for name, count in proposed.items():
        words = name.split(" ")
        for start, last in combinations(range(len(words)), 2):
            if (key := " ".join(words[start : last + 1])) in keys:
                counts[key] += count
    return counts
