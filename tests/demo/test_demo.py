from itertools import islice

from sqlalchemy import select

from app.cataloguing.models import Decision, Origin
from app.coverage.overview import Coverage
from app.demo.loading import PAGE_WORDS, SCRIPT, load_demo, messages, pages_of
from app.jobs.progress import Progress
from app.runs.finished import open_run
from app.runs.store import current_run, finished_runs
from app.study.store import summaries
from app.study.tasks.registry import TASKS
from app.worker import run_here


def test_pages_keep_whole_paragraphs_and_lose_none():
    long = " ".join(["word"] * PAGE_WORDS)
    assert list(pages_of(f"one\n\n{long}\n \ntwo\nthree")) == [f"one\n{long}", "two\nthree"]


def test_the_demo_has_a_comparison_a_study_and_suggestions_and_loads_once(db, cli):
    def load():
        sample = islice(messages(), 0, None, 12)
        return load_demo(db, sample, lambda job: run_here(db, job, Progress()))

    demo = load()
    assert load() == demo
    db.commit()
    presets = sorted(run.preset for run in finished_runs(db, demo))
    assert presets == ["hdp", "heavy", "initial", "light", "recommended"]
    assert current_run(db, demo).preset == "recommended"
    assert open_run(current_run(db, demo)).naming.is_done
    studies = {each["task"]: each for each in summaries(db, demo)}
    assert studies.keys() == TASKS.keys()
    for study in studies.values():
        assert (study["state"], study["participants"]) == ("open", 7)
        assert 7 * study["answers"] == 6 * study["answers_wanted"]
    decided = {(one.origin, one.author) for one in db.scalars(select(Decision))}
    assert decided == {(Origin.BULK, SCRIPT)}
    coverage = Coverage.of(db, demo)
    assert coverage.periods[-1].first - coverage.periods[0].first > 200
    assert coverage.topic_trends[0].peak < coverage.topic_trends[-1].peak
    suggested = cli("suggest", 1, "--collection", demo.name, "--json").json
    assert max(len(site["headings"]) for site in suggested) == 10
