"""Making a study from a plan."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict
from random import Random

from sqlalchemy.orm import Session

from app.collections.models import Collection
from app.errors import InputError
from app.runs.store import find_run
from app.study.draw import draw
from app.study.material import Material
from app.study.models import Condition, Study
from app.study.participants import add_participants
from app.study.plan import Plan


def create_study(db: Session, collection: Collection, plan: Plan) -> Study:
    """A draft, with its participants. `store.open_study` makes their links work."""
    runs = [find_run(db, collection, name) for name in plan.runs]
    if len(set(runs)) < len(runs):
        raise InputError("A run can be only one of a study's conditions.", field="runs")
    materials = [Material(db, run, plan.threshold) for run in runs]
    seed = Random().randrange(1_000_000) if plan.seed is None else plan.seed
    study = Study(
        collection_id=collection.id,
        seed=seed,
        site_count=plan.sites,
        topic_count=plan.topics,
        threshold=plan.threshold,
        counterbalanced=plan.counterbalanced,
        same_sites=plan.same_sites,
        conditions=list(_conditions(materials, plan, Random(seed))),
        **asdict(plan.wording),
    )
    db.add(study)
    db.flush()
    add_participants(db, study, [name for name, size in plan.groups for _ in range(size)])
    return study


def _conditions(materials: Sequence[Material], plan: Plan, random: Random) -> Iterator[Condition]:
    for together in [materials] if plan.same_sites else [[each] for each in materials]:
        drawn = draw([each.assigned for each in together], plan.sites, plan.topics, random)
        for material, topics in zip(together, drawn.topics, strict=True):
            items, clouds = material.freeze(drawn.sites, topics)
            yield Condition(
                collection_id=material.run.collection_id,
                position=materials.index(material),
                run_id=material.run.id,
                preset=material.run.preset,
                items=items,
                clouds=clouds,
            )
