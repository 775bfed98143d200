"""What a heading is like, whatever the site."""

import numpy as np

from app.suggest.comparison import Comparison, Features


def features(pair: Comparison) -> Features:
    queries = pair.queries
    return {
        "prior of use": np.array([query.prior for query in queries]),
        "breadth": np.array([query.breadth for query in queries]),
        "short label": -np.log1p([len(query.names[0]) / 2 for query in queries]),
        "no qualifier": np.array(["(" not in query.concept.label for query in queries]),
    }
