"""Which sites it would teach most to catalogue next."""

import numpy as np


def usefulness(scores: np.ndarray, alike: np.ndarray) -> np.ndarray:
    """Doubt about a site's headings, times its unlikeness to every site that is catalogued.

    `alike` is sites × catalogued sites.
    """
    doubt = (scores * (1 - scores)).sum(axis=1)
    return doubt * (1 - np.clip(alike, 0, 1).max(axis=1, initial=0))
