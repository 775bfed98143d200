from dataclasses import replace

import numpy as np
import pytest
from scipy import sparse

from app.cataloguing.scoring import manner
from app.cataloguing.scoring.clues import Reader
from app.cataloguing.scoring.manner import Manner, sampled_pages
from app.cataloguing.scoring.quality import cross_validate
from tests.cataloguing.scoring.planted import examples, plant


def test_pages_are_sampled_evenly_within_a_budget(monkeypatch):
    page_sites = np.repeat([0, 2], [2, 30])
    monkeypatch.setattr(manner, "MOST_PAGES", 9)
    assert [list(pages) for pages in sampled_pages(page_sites, 3)] == [[0, 1], [], [2, 12, 22]]
    monkeypatch.setattr(manner, "MOST_PAGES", 1)
    assert [list(pages) for pages in sampled_pages(page_sites, 3)] == [[0], [], [2]]


@pytest.mark.parametrize("trait", ["manner", "titles"])
def test_a_heading_for_a_form_is_learnt_from_how_sites_are_written_or_titled(trait):
    (analyser, texts, *rest), _ = plant(subjects=10, named=8)
    memoir = np.arange(len(texts)) % 2 == 0
    samples = ["I left my home" if one else "She left her home" for one in memoir]
    traits = {
        "manner": Manner(samples).counts(samples),
        "titles": sparse.eye_array(texts.counts.shape[1], format="csr")[1 + memoir],
    }
    truth = np.zeros((len(texts), 10), bool)
    truth[:, 8], truth[:, 9] = memoir, ~memoir

    def right(texts):
        quality = cross_validate(examples(Reader(analyser, texts, *rest), truth))
        return quality.learnt.first_is_right

    assert right(replace(texts, **{trait: traits[trait]})) > 0.95 > 0.7 > right(texts)
