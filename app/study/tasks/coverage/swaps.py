"""Swapping a draft's sites and topics, under the rule of the draw."""

from collections.abc import Sequence
from random import Random

from sqlalchemy.orm import Session

from app.errors import ConflictError, InputError, NotFoundError
from app.study.models import Condition, Study
from app.study.store import hold_draft
from app.study.taking.participants import end_preview
from app.study.tasks.coverage.draw import MOST_DRAWS, eligible_sites, offer, topics_of
from app.study.tasks.coverage.material import Material

RULE = "each site needs one of its own topics on offer, and each topic must belong to a site"

Change = tuple[Condition, Material, list[int], list[int]]  # with its new sites and topics


def swap_site(db: Session, study: Study, old: int, new: int | None = None) -> None:
    """Put `new`, or a random site, in the place of `old` wherever the study has it."""
    if not study.conditions[0].clouds:
        raise ConflictError("Only a study of word clouds can have a site swapped.")
    affected = [
        (each, Material.behind(db, study, each)) for each in study.conditions if old in _sites(each)
    ]
    if not affected:
        raise NotFoundError("That site is not in this study. Reload the page.")
    used = {site for each in study.conditions for site in _sites(each)}
    spare = sorted(set(eligible_sites([material.assigned for _, material in affected])) - used)
    if new is not None and new not in spare:
        cause = "is already in the study" if new in used else "lacks an assigned topic in a run"
        raise InputError(f"That site {cause}.", field="new")
    random = Random(f"{study.seed} site {old}")
    random.shuffle(spare)
    candidates = [new] if new else [site for site in spare if site not in study.rejected_sites]
    for site in candidates[:MOST_DRAWS]:
        changes = [found for each in affected if (found := _with_site(*each, old, site, random))]
        if len(changes) == len(affected):
            _apply(db, study, changes)
            study.rejected_sites = [*study.rejected_sites, old]
            return
    raise ConflictError(f"{'That site cannot' if new else 'No site can'} take its place: {RULE}.")


def _with_site(
    condition: Condition, material: Material, old: int, new: int, random: Random
) -> Change | None:
    sites = [new if site == old else site for site in _sites(condition)]
    offered = _topics(condition)
    rejected = set(condition.rejected_topics) - set(offered)
    allowed = {site: material.assigned[site] - rejected for site in sites}
    topics = offer(sites, allowed, len(offered), random, keep=offered)
    return (condition, material, sites, topics) if topics else None


def swap_topic(db: Session, study: Study, run: int, old: int, new: int | None = None) -> None:
    """Put `new`, or a random topic of the same sites, in the place of `old`."""
    condition = next((each for each in study.conditions if each.run_id == run), None)
    if condition is None or old not in _topics(condition):
        raise NotFoundError("That topic is not on offer. Reload the page.")
    offered, sites = _topics(condition), _sites(condition)
    if new in offered:
        raise InputError(f"Topic {new} is already on offer.", field="new")
    material = Material.behind(db, study, condition)
    spare = sorted(topics_of(sites, material.assigned) - {*offered, *condition.rejected_topics})
    random = Random(f"{study.seed} topic {old}")
    random.shuffle(spare)
    for topic in spare if new is None else [new]:
        wanted = sorted(topic if each == old else each for each in offered)
        if offer(sites, material.assigned, len(wanted), random, keep=wanted) == wanted:
            _apply(db, study, [(condition, material, sites, wanted)])
            condition.rejected_topics = [*condition.rejected_topics, old]
            return
    raise ConflictError(_obstacle(condition, material, old, new))


def _obstacle(condition: Condition, material: Material, old: int, new: int | None) -> str:
    """Which half of the rule stops a topic's swap, and what to do about it."""
    for site, item in zip(_sites(condition), condition.items, strict=True):
        if item.content["assigned"] == [old] and new not in material.assigned[site]:
            return f"“{item.title}” would have none of its topics on offer. Swap that site instead."
    cause = "no other topic to offer" if new is None else f"no topic {new}"
    return f"These sites have {cause}. Swap a site first, to bring in other topics."


def _apply(db: Session, study: Study, changes: Sequence[Change]) -> None:
    frozen = [(each, material.freeze(sites, topics)) for each, material, sites, topics in changes]
    hold_draft(db, study)
    end_preview(db, study)
    for condition, (items, clouds) in frozen:
        condition.items, condition.clouds = items, clouds


def _sites(condition: Condition) -> list[int]:
    return [item.site_id for item in condition.items if item.site_id]


def _topics(condition: Condition) -> list[int]:
    return [cloud.topic for cloud in condition.clouds]
