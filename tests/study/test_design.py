from itertools import product

import pytest
from sqlalchemy import delete, func, select

from app.collections.store import delete_collection
from app.errors import ConflictError, InputError
from app.runs.finished import open_run
from app.runs.store import delete_run
from app.sites.models import Site
from app.study.design.plan import Wording
from app.study.models import Answer, Study
from app.study.results.report import results
from app.study.store import delete_study, described, open_study, reword
from app.study.taking.participants import add_participants, order_of, participants_of, withdraw
from app.study.taking.simulation import simulate_answers
from app.study.tasks.coverage import swaps
from app.study.tasks.coverage.material import Material
from tests.support.themes import train


def sites_of(condition):
    return [item.site_id for item in condition.items]


def topics_of(condition):
    return [cloud.topic for cloud in condition.clouds]


def assert_true_to_the_runs(study, runs):
    for condition, run in zip(study.conditions, runs, strict=True):
        finished = open_run(run)
        assert len(set(sites_of(condition))) == study.site_count
        assert len(set(topics_of(condition))) == study.topic_count
        for item in condition.items:
            shares = finished.site_shares[finished.snapshot.site_rows[item.site_id]]
            theirs = {topic: shares[finished.row(topic)] for topic in topics_of(condition)}
            assert item.content["shares"] == pytest.approx(list(theirs.values()))
            assigned = item.content["assigned"]
            assert assigned == [each for each in theirs if theirs[each] >= study.threshold]
            assert assigned
        assigned = {topic for item in condition.items for topic in item.content["assigned"]}
        assert assigned == set(topics_of(condition))


def test_a_seed_gives_one_paired_and_counterbalanced_design(db, make_study, runs):
    study, again = make_study(), make_study()
    assert_true_to_the_runs(study, runs)
    assert sites_of(study.conditions[0]) == sites_of(study.conditions[1])
    assert described(db, study)["conditions"] == described(db, again)["conditions"]

    people, twins = participants_of(db, study), participants_of(db, again)
    assert [each.schedule for each in people] == [each.schedule for each in twins]
    assert len({each.secret for each in [*people, *twins]}) == 6
    assert list(map(order_of, people)) == [(0, 1), (1, 0), (0, 1)]
    for shuffled in ("items", "clouds"):
        assert len({tuple(each.schedule[0][shuffled]) for each in people}) > 1

    withdraw(db, people[1])
    [late] = add_participants(db, study, [" LIBRARIAN "])
    assert (late.code, late.group, order_of(late)) == ("P4", "librarian", (1, 0))


def test_the_papers_design_has_one_order_and_separate_sites(db, make_study, runs):
    study = make_study(counterbalanced=False, same_sites=False, threshold=0.1)
    assert_true_to_the_runs(study, runs)
    assert set(map(order_of, participants_of(db, study))) == {(0, 1)}
    assert sites_of(study.conditions[0]) != sites_of(study.conditions[1])
    open_study(study)
    simulate_answers(db, study)
    cautions = " ".join(results(db, study)["findings"]["cautions"])
    assert "practice may favour" in cautions
    assert "its own sites" in cautions


OUT_OF_BOUNDS = [
    ({"task": "riddles"}, "task"),
    ({"runs": []}, "runs"),
    ({"topics": 27}, "topics"),
    ({"sites": 0}, "sites"),
    ({"seed": -1}, "seed"),
    ({"groups": []}, "group"),
    ({"groups": [("All", 2)]}, "group"),
    ({"groups": [("a", 150), ("b", 150)]}, "group"),
]


def test_a_plan_out_of_bounds_names_its_field(make_study):
    for changes, field in OUT_OF_BOUNDS:
        with pytest.raises(InputError) as refusal:
            make_study(**changes)
        assert refusal.value.field == field


def test_swaps_keep_the_rule_until_the_study_opens(db, make_study, runs):
    study = make_study(sites=6, topics=3)
    first, second = study.conditions
    for _ in range(3):
        swaps.swap_site(db, study, sites_of(first)[0])
    assert not set(study.rejected_sites) & set(sites_of(first))
    assert sites_of(first) == sites_of(second)
    assert_true_to_the_runs(study, runs)
    with pytest.raises(InputError, match="already in the study"):
        swaps.swap_site(db, study, *sites_of(first)[:2])

    before = set(topics_of(first))
    with pytest.raises(ConflictError, match=r"Swap (that|a) site"):
        swaps.swap_topic(db, study, first.run_id, min(before), 999)
    theirs = [Material.behind(db, study, first).assigned[site] for site in sites_of(first)]
    old = next(
        old
        for old, new in product(before, set().union(*theirs) - before)
        if all(topics & (before - {old} | {new}) for topics in theirs)
    )
    swaps.swap_topic(db, study, first.run_id, old)
    assert before - set(topics_of(first)) == {old}
    assert_true_to_the_runs(study, runs)

    open_study(study)
    with pytest.raises(ConflictError, match="no longer change"):
        swaps.swap_site(db, study, sites_of(first)[0])
    with pytest.raises(ConflictError, match="no longer change"):
        reword(db, study, Wording("Another", "Look."))


def test_a_topic_that_cannot_be_swapped_says_why(db, make_study):
    study = make_study(sites=1, topics=1)
    first = study.conditions[0]
    with pytest.raises(ConflictError, match=f"“{first.items[0].title}” would have none"):
        swaps.swap_topic(db, study, first.run_id, topics_of(first)[0], 999)
    study = make_study(sites=1, topics=2)
    first = study.conditions[0]
    with pytest.raises(ConflictError, match="no topic 999"):
        swaps.swap_topic(db, study, first.run_id, topics_of(first)[0], 999)


def test_an_open_study_outlives_its_sites_and_holds_its_runs(db, themed, study, runs, link, client):
    simulate_answers(db, study)
    db.commit()

    def seen():
        db.expire_all()
        return client.get(f"{link}/1/1?page=5").text, results(db, study)

    before = seen()
    train(db, themed, iterations=2)
    db.execute(delete(Site))
    db.commit()
    assert seen() == before
    assert "/c/default/sites/" not in client.get(f"/c/default/studies/{study.id}/results").text

    with pytest.raises(ConflictError, match="A study uses"):
        delete_run(db, runs[0])
    delete_study(db, study)
    delete_run(db, runs[0])


def test_a_study_goes_with_its_collection(db, themed, study):
    simulate_answers(db, study)
    delete_collection(db, themed)
    assert [db.scalar(select(func.count()).select_from(each)) for each in (Study, Answer)] == [0, 0]
