import loky
from hypothesis import given
from hypothesis import strategies as st

from app.text import batches
from app.text.words import tokens


def keys_by_digest(batch):
    return {
        digest: [batch.keys[key] for key in batch.ids[start:end]]
        for digest, start, end in zip(batch.digests, batch.offsets, batch.offsets[1:], strict=False)
    }


PIECES = st.sampled_from(["Prisons", "anti-war", "U.S.", "人权会", " ", "\n", "\u00a0", ",", "7"])


@given(st.lists(st.lists(PIECES | st.text(max_size=3)).map("".join), min_size=1, max_size=4))
def test_sites_in_bulk_get_the_keys_that_a_heading_would(texts):
    by_digest = {str(number): text for number, text in enumerate(texts)}
    expected = {
        digest: [token.key for token in tokens(text + "\n", "en")]
        for digest, text in by_digest.items()
    }
    batch = batches.tokenise(by_digest, "en")
    assert keys_by_digest(batch) == expected
    assert keys_by_digest(batch.only({"0"})) == {"0": expected["0"]}


def test_several_processes_give_what_one_does_in_the_same_order(monkeypatch):
    texts = {f"text {n}": "Ana Lopez " + "word " * n + "end" for n in range(12)}
    whole = keys_by_digest(batches.tokenise(texts, "xx"))
    monkeypatch.setattr(batches, "BATCH_CHARACTERS", 30)
    monkeypatch.setattr(loky, "cpu_count", lambda: 2)
    monkeypatch.setattr(batches, "_names", None)  # Only another process can now do the work.
    parts = list(batches.tokenise_all(texts.items(), "xx"))
    assert [item for part in parts for item in keys_by_digest(part).items()] == list(whole.items())
    assert parts[0].names[0] == [("ana lopez", "ana lopez")]
