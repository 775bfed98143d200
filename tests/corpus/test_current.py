import pytest

from app.corpus import tokens
from app.corpus.current import current_corpus, latest_corpus
from app.headings.record import HeadingRecord
from app.headings.store import add_heading
from app.sites.importing import add_entries
from app.sites.reading.entries import Capture, Origin
from tests.support.themes import theme_text


@pytest.fixture
def read(monkeypatch):
    """The texts that have been tokenised."""
    found, real = [], tokens.tokenise_all

    def watched(texts, *settings):
        texts = list(texts)
        found.extend(text for _, text in texts)
        return real(texts, *settings)

    monkeypatch.setattr(tokens, "tokenise_all", watched)
    return found


def test_only_new_text_is_tokenised(db, themed, read):
    first = current_corpus(db, themed)
    assert len(read) == 100

    add_heading(db, themed, HeadingRecord("Moths"))
    assert current_corpus(db, themed).stamp != first.stamp
    assert len(read) == 100

    text = theme_text("bees", "new") + " There are moths."
    add_entries(db, themed, [Capture(Origin("new"), text, "new")])
    assert latest_corpus(themed).counts.shape[0] == 100
    corpus = current_corpus(db, themed)
    assert read[100:] == [text]
    assert corpus.counts[[100]].toarray()[0].tolist() == corpus.analyser.counts(text).tolist()
    assert "moth" in corpus.vocabulary


def test_damaged_files_are_made_again(db, themed):
    first = current_corpus(db, themed)
    for path in themed.folder("corpus").rglob("*.npz"):
        path.write_bytes(path.read_bytes()[:100])
    assert latest_corpus(themed) is None
    assert (current_corpus(db, themed).counts != first.counts).nnz == 0
