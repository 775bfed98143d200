"""The tf-idf cosine between a heading's own words and the site's passages."""

import numpy as np

from app.suggest.comparison import Comparison, Features, relative

SLIGHT = 0.002


def features(pair: Comparison) -> Features:
    mean = pair.document.passage_weights @ pair.word_cosines
    usual = pair.own_words.times(pair.background.mean_words)
    return {
        "tf-idf": np.sqrt(mean),
        "relative tf-idf": relative(mean, SLIGHT),
        "tf-idf on a long site": relative(mean, SLIGHT) * pair.document.log_length,
        "tf-idf lift": np.log((mean + usual / 3 + 1e-4) / (usual * 4 / 3 + 1e-4)),
    }
