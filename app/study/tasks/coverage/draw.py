"""Draws a study's sites and the topics on offer.

The rule: every site has an assigned topic on offer, and every topic on offer is assigned to a site.
"""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from random import Random

from app.errors import InputError

MOST_DRAWS = 500

Assigned = Mapping[int, frozenset[int]]  # a site's id → the topics that one run assigns to it


@dataclass(frozen=True)
class Draw:
    sites: list[int]
    topics: list[list[int]]  # those on offer, for each run


def eligible_sites(runs: Sequence[Assigned]) -> list[int]:
    return sorted(site for site in runs[0] if all(run.get(site) for run in runs))


def topics_of(sites: Sequence[int], run: Assigned) -> set[int]:
    return {topic for site in sites for topic in run[site]}


def offer(
    sites: Sequence[int], run: Assigned, count: int, random: Random, keep: Collection[int] = ()
) -> list[int] | None:
    """`count` topics that obey the rule, with as many of `keep` as may be; None if it fails."""
    candidates = sorted(topics_of(sites, run))
    random.shuffle(candidates)
    candidates.sort(key=lambda topic: topic not in keep)
    offered: list[int] = []
    for site in sites:
        if not run[site]:
            return None
        if run[site].isdisjoint(offered):
            offered.append(min(run[site], key=candidates.index))
    if not len(offered) <= count <= len(candidates):
        return None
    others = [topic for topic in candidates if topic not in offered]
    return sorted(offered + others[: count - len(offered)])


def draw(runs: Sequence[Assigned], site_count: int, topic_count: int, random: Random) -> Draw:
    """The same sites for all of `runs`, and each run's own topics."""
    eligible = eligible_sites(runs)
    if len(eligible) < site_count:
        raise InputError(
            f"The study needs {site_count} sites, but only {len(eligible)} have an assigned topic"
            f"{' in every set' if len(runs) > 1 else ''}. Ask for fewer sites.",
            field="sites",
        )
    most = 0
    for _ in range(MOST_DRAWS):
        sites = random.sample(eligible, site_count)
        offers = [found for run in runs if (found := offer(sites, run, topic_count, random))]
        if len(offers) == len(runs):
            return Draw(sites, offers)
        most = max(most, min(len(topics_of(sites, run)) for run in runs))
    if most < topic_count:
        cause = f"had at most {most} assigned topics between them, not {topic_count}"
        advice = "Ask for fewer topics or more sites."
    else:
        cause = f"always needed more than {topic_count} topics to have one each"
        advice = "Ask for more topics or fewer sites."
    raise InputError(f"In {MOST_DRAWS} draws, {site_count} sites {cause}. {advice}", field="topics")
