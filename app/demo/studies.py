"""One study of each task, with six simulated participants and a link for the visitor."""

from dataclasses import replace

from sqlalchemy.orm import Session

from app.collections.models import Collection
from app.runs.store import finished_runs
from app.study.design.creating import create_study
from app.study.design.plan import Plan
from app.study.store import all_studies, open_study
from app.study.taking.participants import add_participants
from app.study.taking.simulation import simulate_answers
from app.study.tasks.registry import TASKS

TITLES = {
    "coverage": "Matching topics to presidents’ messages",
    "word-intrusion": "Finding the odd word out",
    "topic-intrusion": "Finding the odd topic in a president’s message",
    "headings": "Rating the headings of presidents’ messages",
}


def add_studies(db: Session, collection: Collection) -> None:
    runs = {run.preset: str(run.id) for run in finished_runs(db, collection)}
    made = {study.task for study in all_studies(db, collection)}
    for task, title in TITLES.items():
        if task in made:
            continue
        plan = Plan(
            runs=[runs["hdp"], runs["recommended"]],
            groups=[("simulated", 6)],
            seed=0,
            task=task,
            wording=replace(TASKS[task].wording, title=title),
        )
        study = create_study(db, collection, plan)
        open_study(study)
        simulate_answers(db, study)
        add_participants(db, study, ["visitor"])
        db.commit()
