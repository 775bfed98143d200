"""How near a heading's vector is to those of the site, its title, passages and keyphrases."""

import numpy as np

from app.suggest.comparison import Comparison, Features, votes


def features(pair: Comparison) -> Features:
    document = pair.document
    site = pair.vectors @ document.vector
    rivals = site
    if pair.scarcity:
        rivals = (pair.vectors @ pair.background.site_vectors.T).max(axis=1, initial=0)
    of_title = document.title_keys @ pair.vectors.T
    of_keys = np.vstack([of_title, document.body.keys.astype(np.float32) @ pair.vectors.T])
    return {
        "site cosine": site,
        "title cosine": pair.vectors @ document.title_vector,
        "best passage": pair.cosines.max(axis=0),
        "best passages": np.sort(pair.cosines, axis=0)[-3:].mean(axis=0),
        "title keyphrase": of_title.max(axis=0, initial=0),
        "votes of keyphrases": np.log(votes(of_keys).sum(axis=0) / max(len(of_keys), 1) + 1e-3),
        "distance from the usual": -(pair.vectors @ pair.background.mean_vector),
        "votes by meaning": np.log(document.shares @ votes(pair.centred_cosines) + 1e-3),
        # Where a list has a heading for every site or two, each goes to the site it suits best.
        "beside other sites": pair.scarcity**2 * np.minimum(site - rivals, 0),
    }
