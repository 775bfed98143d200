"""Whether the site says what the heading is called."""

import numpy as np

from app.suggest.comparison import Comparison, Features, relative

# A term that makes up one in so many of a long site's is half way to being said often.
OFTEN = 2_000


def features(pair: Comparison) -> Features:
    document, queries = pair.document, pair.queries
    totals = document.totals
    often = totals / (totals + 0.5 + totals.sum() / OFTEN)
    in_text, in_title = pair.named(np.array([often, np.minimum(document.title_counts, 1)], "f"))
    owners = np.repeat(np.arange(len(queries)), [len(one.phrases) for one in queries])
    phrases = np.array([one for query in queries for one in query.phrases], np.uint64)
    times = document.phrases.searchsorted(phrases, "right") - document.phrases.searchsorted(phrases)
    said = np.bincount(owners, times, len(queries))
    naming = relative(document.passage_weights @ pair.naming, 0.01)
    return {
        "named often": in_text,
        "named in title": in_title**3,
        "phrase": np.array([len(query.names[0]) > 2 for query in queries]) * said / (said + 1),
        "named on a long site": naming * document.log_length,
    }
