from hypothesis import given
from hypothesis import strategies as st

from app.embeddings.passages import passage, spread


@given(st.text("ab .\n。", max_size=400), st.integers(1, 9))
def test_a_pages_passages_hold_all_of_its_text_once(text, parts):
    joined = "".join(passage(text, part, parts) for part in range(parts))
    assert "".join(joined.split()) == "".join(text.split())


def test_a_cut_falls_at_the_end_of_a_sentence():
    text = "One two three four five six seven. Eight nine ten eleven twelve thirteen."
    assert passage(text, 0, 2) == "One two three four five six seven."


@given(st.lists(st.integers(0, 900), max_size=30), st.integers(1, 3000))
def test_a_larger_budget_only_adds_passages_until_all_are_taken(pages, budget):
    few, every = spread(pages, budget), spread(pages, sum(pages) + 1)
    assert few == every[: len(few)]
    assert len(set(every)) == len(every) == sum(-(-words // 100) for words in pages)


def test_the_first_few_passages_are_spread_over_the_site():
    assert [page for page, _, _ in spread([100] * 80, 300)] == [40, 20, 60]
