from math import log

import numpy as np
import pytest
from scipy.stats import spearmanr

from app.errors import InputError
from app.runs.finished import open_run
from app.study.models import Origin
from app.study.results.report import results
from app.study.store import open_study
from app.study.taking.answers import Reply, save_answers
from app.study.taking.paper import import_answers
from app.study.taking.participants import participants_of
from app.study.taking.sittings import Sitting
from app.study.tasks.intrusion import TopicScore, correlation
from app.study.tasks.registry import task_of


def choose(db, study, *by_participant):
    """Each gives, for each item, the place of her choice among its options. The last is right."""
    open_study(study)
    for her, places in zip(participants_of(db, study), by_participant, strict=False):
        replies = {}
        for item, place in zip(study.conditions[0].items, places, strict=True):
            hers = task_of(study).in_her_order(Sitting(her, 1), item)
            [letter] = [each for each in hers if hers[each] is item.content["options"][place]]
            replies[item.id] = Reply({"intruder": letter})
        save_answers(db, her, replies, Origin.BROWSER)
    db.commit()


def test_word_intrusion_as_worked_out_on_paper(db, make_study, runs, client, tmp_path):
    study = make_study(task="word-intrusion", runs=["1"], topics=3)
    finished, items = open_run(runs[0]), study.conditions[0].items
    tops = {topic: [word for word, _ in finished.top_words(topic, 5)] for topic in finished.numbers}
    for item in items:
        *own, intruder = [each["words"][0] for each in item.content["options"]]
        assert own == tops[item.content["topic"]]
        assert any(intruder in words for words in tops.values())
        assert intruder not in dict(finished.top_words(item.content["topic"], 10))
    sittings = [Sitting(her, 1) for her in participants_of(db, study)]
    assert len({str(task_of(study).options(each, items[0])) for each in sittings}) == 3

    choose(db, study, [5, 5, 0], [5, 1, 2])
    found = results(db, study)
    row = found["rows"][-1]
    assert (row["model_precision"], row["chance"]) == pytest.approx((1 / 2, 1 / 6))
    assert row["alpha"] == pytest.approx(1 - (2 / 6) / (18 / 30))
    topics = [item.content["topic"] for item in items]
    assert [(each["topic"], each["score"]) for each in found["topics"]] == list(
        zip(topics[::-1], [0, 0.5, 1], strict=True)
    )
    part = client.get(f"/c/default/fragments/runs/1/topics/{topics[1]}/studies").text
    assert "<strong>50%</strong> of 2 answers" in part
    assert (
        f"/topics/{topics[1]}/studies" in client.get(f"/c/default/runs/1/topics/{topics[1]}").text
    )
    assert "No <a" in client.get(f"/c/default/fragments/runs/2/topics/{topics[1]}/studies").text

    word = sittings[2].items[0].content["options"][-1]["words"][0]
    lines = ["Participant;Question;Word", f"P3;1.;{word.upper()}", "P3;1;A", "P3;2;G", "P3;4;A"]
    (tmp_path / "paper.csv").write_text("\n".join(lines))
    report = import_answers(db, study, [tmp_path / "paper.csv"])
    assert (report.added, len(report.skipped)) == (1, 3)
    assert results(db, study)["rows"][1]["model_precision"] == 1
    with pytest.raises(InputError, match="fewer topics"):
        make_study(task="word-intrusion", topics=99)


def test_topic_intrusion_as_worked_out_on_paper(db, make_study, runs):
    study = make_study(task="topic-intrusion", runs=["1"], sites=2)
    finished, items = open_run(runs[0]), study.conditions[0].items
    for item in items:
        shares = finished.site_shares[finished.snapshot.site_rows[item.site_id]]
        *own, intruder = item.content["options"]
        assert [each["share"] for each in own] == pytest.approx(np.sort(shares)[:-4:-1], abs=0.01)
        assert 0 < intruder["share"] <= own[-1]["share"]
        shares = zip(item.content["options"], (0.5, 0.25, 0.1, 0.01), strict=True)
        item.content = {"options": [topic | {"share": share} for topic, share in shares]}

    choose(db, study, [3, 0], [3, 2])
    found = results(db, study)
    row = found["rows"][-1]
    assert (row["model_precision"], row["chance"]) == (0.5, 0.25)
    assert row["topic_log_odds"] == pytest.approx(-(log(50) + log(10)) / 4)
    assert row["chance_log_odds"] == pytest.approx(-log(50 * 25 * 10) / 4)
    assert found["sites"][0]["site"] == items[1].key
    assert sum(each["answers"] * (1 - each["score"]) for each in found["topics"]) == pytest.approx(
        2
    )


def test_the_correlation_with_coherence_is_spearmans_or_undefined():
    coherences, scores = [0.1, 0.5, 0.2, 0.4, 0.3, 0.0], [0.5, 1, 0.5, 0.75, 1, 0]
    topics = [
        TopicScore(1, 1, "", one, 4, other) for one, other in zip(coherences, scores, strict=True)
    ]
    found = correlation(topics)
    assert found["correlation"] == pytest.approx(spearmanr(coherences, scores).statistic)
    assert -1 < found["interval"][0] < found["correlation"] < found["interval"][1] < 1
    assert correlation(topics[:4])["correlation"] is None
    assert correlation([topic._replace(score=1) for topic in topics])["correlation"] is None
