"""What a librarian's verdicts on topics do to the headings of the sites that have those topics."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
from scipy import sparse

CONFIRMED = 8.0  # log odds, for a site that lies wholly in topics that she has given the heading
LEAST_KEPT = 0.05


class Topics(NamedTuple):
    words: sparse.csr_array  # tokens, topics × words
    worth: np.ndarray  # 0 for a junk topic, up to 1
    # A librarian's word on a topic's heading: its column, or None for "no heading".
    confirmed: Mapping[int, int | None]

    def word_worth(self) -> np.ndarray:
        """The share of each word's occurrences that lie outside junk topics."""
        return 1 - (self.worth == 0) @ self.words / np.maximum(self.words.sum(axis=0), 1)


class Verdicts:
    def __init__(self, topics: Topics, cosines: np.ndarray) -> None:
        """`cosines` is topics × headings. So is `links`, which has her word in their place."""
        self._cosines, self._confirmed = cosines, np.zeros_like(cosines)
        worth = topics.worth[:, None].astype(np.float32)
        self.links = cosines * worth
        for topic, heading in topics.confirmed.items():
            self.links[topic] = 0
            if heading is not None:
                self.links[topic, heading] = self._confirmed[topic, heading] = worth[topic, 0]

    def log_odds(self, topic_shares: np.ndarray) -> np.ndarray:
        """Sites × headings, all 0 until there is a verdict. A heading gains where its confirmed
        topics are, and loses the part of its topics' support that she has taken from it."""
        shares = topic_shares.astype(np.float32)
        kept = (shares @ self.links + 1e-3) / (shares @ self._cosines + 1e-3)
        return CONFIRMED * np.sqrt(shares @ self._confirmed) + np.log(np.clip(kept, LEAST_KEPT, 1))
