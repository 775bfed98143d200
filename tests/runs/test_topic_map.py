import json

import numpy as np
import pytest
from scipy.spatial.distance import pdist, squareform

from app.runs.views.topic_map import positions, spread_out


@pytest.mark.parametrize(
    "similarity", [np.ones((1, 1)), np.ones((2, 2)), np.ones((5, 5)), np.eye(4)]
)
def test_lone_identical_and_unrelated_topics_have_finite_places_apart(similarity):
    radii = np.full(len(similarity), 20.0)

    centres = spread_out(positions(similarity), radii, (400, 300))

    json.dumps(centres.tolist(), allow_nan=False)
    assert ((centres >= 20) & (centres <= (380, 280))).all()
    assert (pdist(centres) >= 39).all()


def test_like_lies_near_like():
    family = np.repeat(np.arange(6), 10)
    similarity = np.where(family[:, None] == family, 0.6, 0.02)

    apart = squareform(pdist(positions(similarity))) + 9 * np.eye(60)

    assert (family[apart.argmin(axis=1)] == family).all()
