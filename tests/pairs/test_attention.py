"""The few things that would change the topics most."""

from app.corpus.current import current_corpus
from app.headings.record import HeadingRecord
from app.headings.store import add_headings
from app.pairs.attention import SHOWN, needs_attention
from app.pairs.editing import set_weight
from tests.support.themes import THEMES


def test_there_are_ten_at_most_the_weightiest_first_and_each_can_be_left(db, themed, client):
    words = THEMES["weaving"].split()[:14]
    add_headings(db, themed, [HeadingRecord(f"Craft {n}", variants=words) for n in "ABC"])
    db.commit()
    corpus = current_corpus(db, themed)
    items = needs_attention(db, themed, corpus)
    assert len(items) == SHOWN
    assert [item.concern for item in items[:3]] == ["twins"] * 3
    assert [item.moved for item in items] == sorted((item.moved for item in items), reverse=True)
    assert {item.concern for item in items[3:]} == {"vague"}
    assert "hard to tell apart" in client.get("/c/default/pairs/attention").text

    left, blocked = items[3:5]
    data = {"heading_id": left.heading_id, "key": left.key}
    assert client.post("/c/default/pairs/attention/leave", data=data).is_success
    assert client.post("/c/default/pairs/block", data={"words": blocked.word}).is_success
    after = [item.word for item in needs_attention(db, themed, corpus)]
    assert (len(after), left.word in after, blocked.word in after) == (SHOWN, False, False)


def test_a_name_that_others_take_is_asked_about_until_it_is_settled(db, themed, headings, edit):
    def concerns():
        items = needs_attention(db, themed, current_corpus(db, themed))
        return [(item.concern, item.word, round(item.share, 2)) for item in items]

    assert concerns() == [("shared", "police", 0.46)]
    edit(set_weight, "Police", "police", 1)
    assert concerns() == []
