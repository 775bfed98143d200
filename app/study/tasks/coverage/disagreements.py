"""The sites and topics on which people and the model differ, the worst first."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from statistics import fmean
from typing import NamedTuple

from app.study.models import Condition, Item
from app.study.results.responses import Response
from app.study.tasks.coverage.scores import MOST_PICKS, assigned_in, chosen_in, scores_of


class DisputedSite(NamedTuple):
    run: int | None
    site: str
    title: str
    answers: int
    f: float
    none_fits: int
    model_topics: list[int]
    most_chosen: list[int]


class DisputedTopic(NamedTuple):
    """With the number of answers in which each side chose it."""

    run: int | None
    topic: int
    name: str
    both: int
    only_model: int
    only_people: int


def disputed_sites(responses: Sequence[Response]) -> list[DisputedSite]:
    about: dict[Item, list[Response]] = defaultdict(list)
    for response in responses:
        about[response.item].append(response)
    rows = [_site(item, its) for item, its in about.items()]
    return sorted(rows, key=lambda row: (row.f, -row.answers, row.run, row.site))


def _site(item: Item, responses: Sequence[Response]) -> DisputedSite:
    chosen = Counter(topic for response in responses for topic in chosen_in(response))
    return DisputedSite(
        responses[0].sitting.condition.run_id,
        item.key,
        item.title,
        answers=len(responses),
        f=fmean(scores_of(response).f for response in responses),
        none_fits=sum(not response.picks for response in responses),
        model_topics=item.content["assigned"],
        most_chosen=[topic for topic, _ in chosen.most_common(MOST_PICKS)],
    )


def disputed_topics(responses: Sequence[Response]) -> list[DisputedTopic]:
    counts: dict[Condition, Counter[tuple[int, int]]] = defaultdict(Counter)
    for response in responses:
        chosen, assigned = set(chosen_in(response)), assigned_in(response)
        for side, topics in enumerate((chosen & assigned, assigned - chosen, chosen - assigned)):
            counts[response.sitting.condition].update((topic, side) for topic in topics)
    rows = [
        DisputedTopic(
            condition.run_id, cloud.topic, cloud.name, *(count[cloud.topic, at] for at in range(3))
        )
        for condition, count in counts.items()
        for cloud in condition.clouds
    ]
    return sorted(rows, key=lambda row: (-row.only_model - row.only_people, row.run))
