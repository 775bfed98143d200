import pytest

from app.web.listing import _Listing


@pytest.mark.parametrize(
    ("asked", "page", "rows"), [(-3, 1, [4, 3]), (2, 2, [2, 1]), (10**30, 3, [0])]
)
def test_a_page_beyond_either_end_is_the_nearest_one(asked, page, rows):
    shown = _Listing(sort="no such order", page=asked).of_list(range(5), {"n": int}, "-n", size=2)
    assert (shown.page, shown.pages, shown.rows, shown.sort) == (page, 3, rows, "-n")
