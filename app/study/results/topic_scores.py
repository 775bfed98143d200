"""What people made of one topic, in the studies that put it to an intrusion test."""

from sqlalchemy import select
from sqlalchemy.orm import Session

from app.runs.models import Run
from app.study.models import Condition, Origin, Study
from app.study.results.responses import responses_of
from app.study.tasks.intrusion import Intrusion
from app.study.tasks.registry import task_of
from app.study.tasks.task import Json


def scores_of_topic(db: Session, run: Run, topic: int) -> list[Json]:
    """The newest study first."""
    studies = select(Study).join(Condition).where(Condition.run_id == run.id)
    scores = []
    for study in db.scalars(studies.order_by(Study.id.desc())):
        if isinstance(task := task_of(study), Intrusion):
            responses = responses_of(db, study)
            simulated = any(response.origin == Origin.SIMULATED for response in responses)
            scores += [
                {"study": study, "task": task, "simulated": simulated} | row._asdict()
                for row in task.topic_scores(responses)
                if (row.run, row.topic) == (run.id, topic)
            ]
    return scores
