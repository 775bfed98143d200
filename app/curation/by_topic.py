"""Cataloguing by topic: a confirmed heading goes to many of the topic's sites in one step."""

from collections.abc import Collection as Several
from typing import NamedTuple

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from app import __version__
from app.cataloguing.decisions import Change, Provenance, record
from app.cataloguing.models import Decision, Origin, StepKind, Verdict
from app.collections.store import take_turn
from app.corpus.passages import Passage, best_passages
from app.db import now
from app.errors import ConflictError
from app.runs.finished import open_run
from app.runs.models import Run
from app.runs.snapshot import FrozenHeading, FrozenSite
from app.runs.topics import Topic
from app.runs.views.inspecting import best_pages, present_sites, word_weights

# See `python -m benchmarks.routes` for how often a site of each share has the heading.
LEAST_LISTED = 0.05
LEAST_TICKED = 0.1
WORTHWHILE_REACH = 5  # sites to a topic: the route by topic began ahead at 5.3, and behind at 1.3


class Candidate(NamedTuple):
    site: FrozenSite
    row: int
    share: float

    @property
    def is_ticked(self) -> bool:
        return self.share >= LEAST_TICKED


class Outcome(NamedTuple):
    step: str | None  # for `cataloguing.steps.undo`
    accepted: int
    rejected: int
    left: int  # as they were, since someone had decided on them meanwhile


def reach_of(run: Run) -> float:
    """How many sites a topic that has a suggested heading would have ticked, on average."""
    finished = open_run(run)
    rows = [finished.row(number) for number, named in finished.named.items() if named.fits]
    return float((finished.site_shares[:, rows] >= LEAST_TICKED).sum() / max(len(rows), 1))


def confirmed_heading(topic: Topic) -> FrozenHeading:
    if not (topic.note.confirmed and topic.heading):
        raise ConflictError("Confirm this topic’s heading first. It can then go to the sites.")
    return topic.heading


def candidates(db: Session, run: Run, topic: Topic) -> tuple[list[Candidate], int]:
    """The sites that its heading could go to, surest first, and how many more are decided."""
    finished, heading = open_run(run), confirmed_heading(topic)
    shares = finished.site_shares[:, finished.row(topic.number)]
    sites = present_sites(db, run.collection, finished)
    found = [
        Candidate(sites[at], at, float(shares[at])) for at in sites if shares[at] >= LEAST_LISTED
    ]
    decided = set(db.scalars(select(Decision.site_id).filter_by(heading_id=heading.id)))
    waiting = [one for one in found if one.site.id not in decided]
    return sorted(waiting, key=lambda one: (-one.share, one.row)), len(found) - len(waiting)


def passages_of(
    db: Session, run: Run, topic: Topic, shown: list[Candidate]
) -> dict[int, list[Passage]]:
    """By site id: one, from the site's page that has the most of the topic."""
    finished = open_run(run)
    weights = word_weights(finished, topic.number)
    pages = best_pages(finished, topic.number, [one.row for one in shown])
    places = [
        (one.site.id, finished.snapshot.page_digests[page])
        for one, page in zip(shown, pages, strict=True)
    ]
    return {
        place[0]: best_passages(db, run.collection, finished.analyser, weights, [place], 1)
        for place in places
    }


def catalogue(
    db: Session,
    run: Run,
    topic: Topic,
    heading_id: int,
    ticked: Several[int],
    unticked: Several[int],
    author: str,
) -> Outcome:
    """Accepts the heading for the sites that are ticked, and rejects it for those she unticked."""
    take_turn(db, run.collection)
    if (heading := confirmed_heading(topic)).id != heading_id:
        raise ConflictError(f"This topic’s heading is now “{heading.label}”. Reload the page.")
    verdicts = dict.fromkeys(unticked, Verdict.REJECTED) | dict.fromkeys(ticked, Verdict.ACCEPTED)
    waiting = [one.site.id for one in candidates(db, run, topic)[0] if one.site.id in verdicts]
    highest = select(func.max(Decision.position)).filter_by(collection_id=run.collection_id)
    position = (db.scalar(highest) or 0) + 1
    source = Provenance(Origin.BULK, f"aboutness {__version__}, by topic", now().date())
    changes = [Change(site, heading.id, verdicts[site], position, source) for site in waiting]
    title = f"{heading.label}, by topic"
    step = record(db, run.collection, changes, author, StepKind.BULK, title)
    accepted = sum(change.verdict == Verdict.ACCEPTED for change in changes)
    return Outcome(step, accepted, len(changes) - accepted, len(verdicts) - len(changes))
