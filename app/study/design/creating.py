"""Making a study from a plan."""

from dataclasses import asdict
from random import Random

from sqlalchemy.orm import Session

from app.collections.models import Collection
from app.study.design.plan import Plan
from app.study.models import Study
from app.study.taking.participants import add_participants
from app.study.tasks.registry import find_task


def create_study(db: Session, collection: Collection, plan: Plan) -> Study:
    """A draft, with its participants. `store.open_study` makes their links work."""
    task = find_task(plan.task)
    seed = Random().randrange(1_000_000) if plan.seed is None else plan.seed
    drawn = task.draw(db, collection, plan, Random(seed))
    study = Study(
        collection_id=collection.id,
        task=task.name,
        seed=seed,
        site_count=len(drawn.conditions[0].items),
        topic_count=drawn.on_offer,
        sources=list(drawn.sources),
        threshold=plan.threshold,
        counterbalanced=plan.counterbalanced,
        same_sites=plan.same_sites,
        conditions=drawn.conditions,
        **asdict(plan.wording or task.wording),
    )
    db.add(study)
    db.flush()
    add_participants(db, study, [name for name, size in plan.groups for _ in range(size)])
    return study
