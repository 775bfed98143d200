"""How a site is written, as told by the commonest words, which topic models leave out.

"I" and "my" mark a memoir and "shall" a law, and headings for a form or a kind of author follow.
"""

from collections import Counter
from collections.abc import Sequence

import numpy as np

COMMON_WORDS = 150
SURVEYED_SITES = 200
PAGES_A_SITE = 12
MOST_PAGES = 10_000  # but one of every site
CHARACTERS = 2_000  # of each page


def sampled_pages(page_sites: np.ndarray, sites: int) -> list[np.ndarray]:
    """A few pages of each site, evenly spread. `page_sites` ascends."""
    most = np.clip(MOST_PAGES // sites, 1, PAGES_A_SITE)
    counts = np.bincount(page_sites, minlength=sites)
    return [
        start + np.linspace(0, count, min(most, count), endpoint=False, dtype=int)
        for start, count in zip(counts.cumsum() - counts, counts, strict=True)
    ]


class Manner:
    def __init__(self, samples: Sequence[str]) -> None:
        """`samples` has some of each site's text."""
        surveyed = _words(" ".join(samples[:: len(samples) // SURVEYED_SITES + 1]))
        self._common = [word for word, _ in surveyed.most_common(COMMON_WORDS)]

    def counts(self, samples: Sequence[str]) -> np.ndarray:
        """Samples × the common words."""
        rows = [[found[word] for word in self._common] for found in map(_words, samples)]
        return np.array(rows, np.float32)


def _words(text: str) -> Counter[str]:
    return Counter(text.lower().split())
