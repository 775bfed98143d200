import numpy as np
import pytest

from app.embeddings.encoder import encoder
from app.jobs.progress import CancelledError, Progress
from app.vocabulary import index
from app.vocabulary.builtin import main_headings, prior_of_use, subdivided_headings
from app.vocabulary.natural_order import spoken


@pytest.fixture
def small(configure, tmp_path, monkeypatch):
    model = encoder()
    configure(cache=tmp_path)
    monkeypatch.setattr(index, "PART", 64)
    return lambda: index.VocabularyIndex(main_headings().labels[:200], prior_of_use()[:200], model)


def test_all_of_lcsh_is_there_with_the_most_used_first():
    main = main_headings()
    assert len(main.labels) + len(subdivided_headings().labels) > 450_000
    assert main.uri(main.labels.index("Hotels")).endswith("/subjects/sh85062487")
    assert (np.diff(prior_of_use()) <= 0).all()


@pytest.mark.parametrize(
    ("label", "said"),
    [
        ("Art, Canadian--History", "Canadian Art, History"),
        ("Iraq War, 2003-2011", "Iraq War, 2003-2011"),
        ("Mercury (Planet)", "Mercury (Planet)"),
    ],
)
def test_an_inverted_heading_is_said_naturally(label, said):
    assert spoken(label) == said


def test_the_nearest_headings_are_those_of_a_plain_search(small):
    built = small()
    built.build(Progress())
    queries = encoder().encode(["trains and locomotives", "teaching in schools"])
    rows, scores = built.nearest(queries, 5, prior_weight=0.05)
    plain = queries @ built.vectors(range(200)).T + 0.05 * built.prior
    assert built.labels[rows[0, 0]] == "Railroads"
    assert scores == pytest.approx(-np.sort(-plain)[:, :5], abs=0.01)


def test_a_build_goes_on_where_it_stopped_and_mends_a_damaged_part(small, tmp_path):
    small().build(Progress(), labels=100)
    stopped = Progress()
    stopped.cancelled = True
    with pytest.raises(CancelledError):
        small().build(stopped)
    assert small().ready == 128
    for part in tmp_path.rglob("*.npy"):
        part.write_bytes(part.read_bytes()[:500])
    mended = small()
    mended.build(Progress())
    assert mended.ready == 200
