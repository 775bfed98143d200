"""How near a heading's vector is to those of the site, its title and its passages."""

import numpy as np

from app.suggest.comparison import Comparison, Features, votes


def features(pair: Comparison) -> Features:
    document = pair.document
    site = pair.vectors @ document.vector
    rivals = site
    if pair.scarcity:
        rivals = (pair.vectors @ pair.background.site_vectors.T).max(axis=1, initial=0)
    return {
        "site cosine": site,
        "title cosine": pair.vectors @ document.title_vector,
        "best passage": pair.cosines.max(axis=0),
        "votes by meaning": np.log(document.shares @ votes(pair.centred_cosines) + 1e-3),
        # Where a list has a heading for every site or two, each goes to the site it suits best.
        "beside other sites": pair.scarcity**2 * np.minimum(site - rivals, 0),
    }
