import pytest

from app.collections.store import find_collection
from app.runs.store import finished_runs
from app.study.design.creating import create_study
from app.study.design.plan import Plan
from app.study.store import open_study
from app.study.taking.participants import participants_of, path_of
from tests.support.themes import train
from tests.support.upkeep import catch_up


@pytest.fixture(scope="session")
def with_runs(with_themes, tmp_path_factory):
    def fill(db):
        for preset in ("initial", "heavy"):
            train(db, find_collection(db, "default"), preset, iterations=20)

    with with_themes.filled(tmp_path_factory, fill) as copy:
        yield copy


@pytest.fixture
def runs(db, themed):
    return sorted(finished_runs(db, themed), key=lambda run: run.id)


@pytest.fixture
def make_study(db, themed, runs):
    """A draft of two conditions, with three sites, four topics and three participants."""

    def make(**changes):
        groups = [("librarian", 2), ("student", 1)]
        plan = {"runs": [str(run.id) for run in runs], "groups": groups, "sites": 3, "topics": 4}
        if changes.get("task") == "headings":
            catch_up(db)
        made = create_study(db, themed, Plan(**plan | {"seed": 0} | changes))
        db.commit()
        return made

    return make


@pytest.fixture
def study(db, make_study):
    made = make_study()
    open_study(made)
    db.commit()
    return made


@pytest.fixture
def link(db, study, stranger):
    """The address of P1, who has given her consent."""
    path = path_of(participants_of(db, study)[0])
    stranger.post(f"{path}/consent", data={"agree": "true"}, follow_redirects=False)
    return path
