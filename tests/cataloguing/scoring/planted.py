"""Collections as arrays, whose right headings are known."""

import numpy as np
from scipy import sparse

from app.cataloguing.scoring.clues import Reader
from app.cataloguing.scoring.learning import Examples
from app.cataloguing.scoring.texts import Texts
from app.cataloguing.scoring.verdicts import Topics
from app.text.analyser import Analyser

WORDS_A_SUBJECT = 40


def plant(sites=60, subjects=8, pages=25, length=5, named=None):
    """Each site has two subjects, on two thirds of its pages. A subject's label is one of its
    words, and a rare one; from subject `named` on, the label is on no page. One topic holds all.
    """
    draw, size = np.random.default_rng(0), subjects * WORDS_A_SUBJECT
    own = np.array([draw.integers(subjects, size=2) for _ in range(sites)])
    truth = np.zeros((sites, subjects), bool)
    np.put_along_axis(truth, own, True, axis=1)
    page_sites = np.repeat(np.arange(sites), pages)
    about = own[page_sites, draw.integers(2, size=len(page_sites))]
    about = np.where(draw.random(len(about)) < 2 / 3, about, draw.permutation(about))
    rows = np.repeat(np.arange(len(about)), length)
    words = about[rows] * WORDS_A_SUBJECT + draw.integers(WORDS_A_SUBJECT, size=len(rows))
    words = np.where(draw.random(len(rows)) < 0.6, words, draw.integers(size, size=len(rows)))
    counts = sparse.csr_array((np.ones_like(rows), (rows, words)), (len(about), size))
    titles, same = sparse.csr_array((sites, size), dtype=int), np.ones((sites, 1))
    texts = Texts(counts, page_sites, titles, topic_shares=same, manner=same)
    vocabulary = [f"w{word}" for word in range(size)]
    labelled = np.arange(subjects if named is None else named)
    cells = (np.ones(len(labelled)), (labelled, labelled * WORDS_A_SUBJECT))
    names = [
        [[vocabulary[at * WORDS_A_SUBJECT] if at in labelled else "unseen"]]
        for at in range(subjects)
    ]
    topics = Topics(sparse.csr_array(counts.sum(axis=0)[None, :]), np.ones(1), {})
    strengths = sparse.csr_array(cells, (subjects, size))
    return (Analyser(vocabulary), texts, topics, strengths, names), truth


def read(**shape):
    given, truth = plant(**shape)
    return Reader(*given), truth


def examples(reader, accepted):
    """The first sites, with these headings."""
    clues = reader.clues[: len(accepted)]
    alike = reader.resemblance(clues.portraits, clues.portraits)
    return Examples(clues, accepted, np.zeros_like(accepted), alike)
