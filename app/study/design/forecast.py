"""What a design asks of a person, and how sharp its results can be expected to be.

`benchmarks.study_power` holds the second against simulated studies.
"""

from math import sqrt
from statistics import NormalDist
from typing import NamedTuple

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from app.study.models import PREVIEW, Answer, Origin, Participant, Study
from app.study.results.bootstrap import CONFIDENCE
from app.study.taking.participants import participants_of
from app.study.tasks.registry import task_of

POWER = 0.8
# A score is taken as a mean of yes-or-no judgements at even odds, where their variance is largest.
VARIANCE = 0.25
# Assumed shares of it: people agree moderately on what is judged, and differ a little in manner.
ITEM_SHARE, PERSON_SHARE = 0.4, 0.05
LEAST_TIMED = 20  # answers, before their mean replaces a task's allowance


class Sharpness(NamedTuple):
    people: int
    items: int
    margin: float  # half the interval of one condition's score
    difference: float  # the smallest between two conditions that shows `POWER` of the time


class Forecast(NamedTuple):
    seconds: float  # of one sitting
    timed: int  # the earlier answers that this rests on; 0 where it is the task's allowance
    sharpness: list[Sharpness]  # as designed, with twice the people, and with twice the items


def forecast(db: Session, study: Study) -> Forecast:
    task, people, items = task_of(study), len(participants_of(db, study)), study.site_count
    timed, seconds = _time_taken(db, study)
    if timed < LEAST_TIMED:
        timed, seconds = 0, task.allowance(study)
    sizes = [(people, items), (2 * people, items), (people, 2 * items)]
    judgements = task.judgements(study)
    rows = [sharpness(*size, judgements) for size in sizes] if min(people, items) > 1 else []
    return Forecast(seconds * items, timed, rows)


def _time_taken(db: Session, study: Study) -> tuple[int, float]:
    """By people, on this task, in any of the collection's studies."""
    given = Answer.complete, Answer.origin == Origin.BROWSER, Answer.seconds > 0
    alike = Study.collection_id == study.collection_id, Study.task == study.task
    times = select(func.count(), func.avg(Answer.seconds)).select_from(Answer).join(Participant)
    found = db.execute(times.join(Study).where(*given, *alike, Participant.number > PREVIEW)).one()
    return found[0], found[1]


def sharpness(people: int, items: int, judgements: float) -> Sharpness:
    """Two conditions are taken to be unrelated. Where they are alike, less will show."""
    person = VARIANCE * PERSON_SHARE / people
    item = VARIANCE * ITEM_SHARE / judgements / items
    rest = VARIANCE * (1 - ITEM_SHARE - PERSON_SHARE) / judgements / (people * items)
    # Resampling n things finds (n − 1)/n of their variance, and resampling both people and items
    # finds the rest nearly three times over.
    of_people, of_items = 1 - 1 / people, 1 - 1 / items
    resampled = of_people * (person + rest) + of_items * (item + rest) + of_people * of_items * rest
    z = NormalDist().inv_cdf
    margin = z((1 + CONFIDENCE) / 2) * sqrt(resampled)
    difference = sqrt(2) * (margin + z(POWER) * sqrt(person + item + rest))
    return Sharpness(people, items, margin, difference)
