"""Made-up answers for demonstrations and tests. They are stored, and reported, as simulated."""

from random import Random

from sqlalchemy.orm import Session

from app.study.models import Origin, Study
from app.study.store import check_opened
from app.study.taking.answers import Reply, save_answers
from app.study.taking.participants import participants_of
from app.study.taking.sittings import answered_in, sittings_of
from app.study.tasks.registry import task_of


def simulate_answers(db: Session, study: Study, seed: int = 0) -> int:
    """Answer every item that a participant has not, and say how many that was."""
    check_opened(study)
    task, random = task_of(study), Random(seed)
    answered, allowance, count = answered_in(db, study), task.allowance(study), 0
    for participant in participants_of(db, study):
        replies = {
            item.id: Reply(
                task.simulated(sitting, item, random), seconds=allowance * random.uniform(0.3, 1.2)
            )
            for sitting in sittings_of(participant)
            for item in sitting.items
            if item.id not in answered[participant.id]
        }
        save_answers(db, participant, replies, Origin.SIMULATED)
        count += len(replies)
    return count
