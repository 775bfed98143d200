"""The first ranking, on planted collections."""

from dataclasses import replace

import numpy as np
import pytest
from scipy import sparse

from app.cataloguing.scoring import clues, consensus, resemblance, widening
from app.cataloguing.scoring.clues import Reader
from app.cataloguing.scoring.names import Names, TellingWords
from app.cataloguing.scoring.quality import cross_validate, marks
from app.cataloguing.scoring.terms import Terms
from app.text.analyser import Analyser
from tests.cataloguing.scoring.planted import examples, plant, read


def ndcg(**shape):
    reader, truth = read(**shape)
    return marks(reader.clues.first, truth).ndcg


def test_bare_labels_on_one_sentence_pages_are_widened(monkeypatch):
    widened = ndcg()
    monkeypatch.setattr(widening, "ROUNDS", 0)
    assert widened > 0.95 > 0.9 > ndcg()


@pytest.mark.parametrize(("module", "part"), [(widening, "HEARSAY"), (consensus, "WEIGHT")])
def test_other_pages_and_other_sites_help_where_pages_say_little(monkeypatch, module, part):
    helped = ndcg(length=2, sites=120)
    monkeypatch.setattr(module, part, 0)
    assert helped > ndcg(length=2, sites=120) + 0.005


def test_widening_is_not_trusted_where_long_pages_suit_every_heading():
    (analyser, texts, topics, strengths, names), _ = plant(length=60)
    assert Reader(analyser, texts, topics, strengths, names).profiles.trust == 1
    overlapping = sparse.csr_array(strengths.toarray() + 10 * strengths.sum(axis=0))
    assert Reader(analyser, texts, topics, overlapping, names).profiles.trust == 0


def test_sites_read_in_blocks_get_the_clues_that_they_get_at_once():
    given, _ = plant()
    reader = Reader(*given)
    whole = reader.read(given[1])
    reader._block = 60
    assert reader.read(given[1]).first == pytest.approx(whole.first, abs=1e-3)


def test_a_sample_of_pages_and_sites_serves_a_large_collection(monkeypatch):
    monkeypatch.setattr(clues, "MOST_PAGES", 1_000)
    monkeypatch.setattr(resemblance, "MOST_LANDMARKS", 40)
    monkeypatch.setattr(resemblance, "DENSE_COLUMNS", 100)
    assert ndcg(sites=100) > 0.9


@pytest.mark.parametrize(
    "shape",
    [{"sites": 1}, {"sites": 2, "pages": 1, "length": 1}, {"subjects": 1}, {"named": 0}],
    ids=str,
)
def test_the_smallest_collections_give_finite_clues(shape):
    reader, truth = read(**shape)
    assert np.exp(reader.clues.first).sum(axis=1) == pytest.approx(1, abs=1e-4)
    assert np.isfinite(reader.clues.lifts).all()
    quality = cross_validate(examples(reader, truth))
    assert quality is None or np.isfinite(quality.gap)


def test_a_site_whose_words_were_all_left_out_has_no_evidence():
    (analyser, texts, *rest), _ = plant()
    counts = sparse.csr_array(texts.counts.toarray() * (texts.page_sites > 0)[:, None])
    found = Reader(analyser, replace(texts, counts=counts), *rest).clues
    assert np.isfinite(found.first).all()
    assert (found.variety[0], found.mentions[0]) == (0, 0)


def test_sites_with_the_same_subjects_resemble_each_other():
    reader, truth = read()
    alike, shared = examples(reader, truth).alike, truth.astype(int) @ truth.T
    assert alike.diagonal() == pytest.approx(2 / 5, abs=1e-3), "only words and company differ"
    np.fill_diagonal(shared, -1)
    assert alike[shared == 2].mean() > alike[shared == 1].mean() > 0 > alike[shared == 0].mean()


def test_sites_are_not_alike_for_lacking_a_title():
    (analyser, texts, *rest), truth = plant()
    titled = sparse.csr_array(([1, 1], ([0, 1], [5, 5])), texts.titles.shape)
    before = examples(Reader(analyser, texts, *rest), truth).alike
    after = examples(Reader(analyser, replace(texts, titles=titled), *rest), truth).alike
    assert after[0, 1] > before[0, 1] + 0.15
    assert after[2:, 2:] == pytest.approx(before[2:, 2:], abs=0.05)


def test_a_name_is_said_wholly_in_part_or_through_a_variant():
    analyser = Analyser(["fugitive slave", "fugitive", "runaway", "migrant", "migration", "corn"])
    pages = sparse.eye_array(6, format="csr")
    terms = Terms(analyser, pages, np.ones(6))
    names = [[["fugitive slave"], ["runaway"]], [["corn", "unheard"]]]
    no_words = sparse.csr_array((2, len(terms.idf)))
    said = Names(terms, names, no_words).said_in((2 * terms.counts(pages)).minimum(1))
    assert said[[0, 2], 0] == pytest.approx(1)
    assert 0 < said[1, 0] < 0.5
    assert 0 < said[5, 1] < 0.51
    assert not said[3:, 0].any()


def test_the_word_that_a_heading_has_alone_tells_most():
    pages = sparse.csr_array([[9, 0, 0], [0, 9, 0], [0, 0, 9]])
    terms = Terms(Analyser(["african", "baptist", "poet"]), pages, np.ones(3))
    headings = sparse.csr_array([[1, 1, 0], [1, 0, 1], [1, 0, 0]]) @ terms.of_words
    telling, counts = TellingWords(headings, terms, pages), terms.counts(pages)
    assert telling.present(counts.minimum(1))[:, 0] == pytest.approx([1 / 4, 3 / 4, 0])
    used = telling.used(counts, np.full(3, 9))[:, 0]
    assert used[1] > 1 > used[0] > used[2] == 0
