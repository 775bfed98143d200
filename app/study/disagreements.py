"""The sites and topics on which people and the model differ, the worst first."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from statistics import fmean
from typing import Any

from app.study.answers import MOST_PICKS
from app.study.models import Condition, Item
from app.study.responses import Response

SIDES = ("both", "only_model", "only_people")  # who chose a topic for a site


def disputed_sites(responses: Sequence[Response]) -> list[dict[str, Any]]:
    about: dict[Item, list[Response]] = defaultdict(list)
    for response in responses:
        about[response.item].append(response)
    rows = [_site(item, its) for item, its in about.items()]
    return sorted(rows, key=lambda row: (row["f"], -row["answers"], row["run"], row["site"]))


def _site(item: Item, responses: Sequence[Response]) -> dict[str, Any]:
    chosen = Counter(topic for response in responses for topic in response.picks)
    return {
        "run": responses[0].sitting.condition.run_id,
        "site": item.key,
        "title": item.title,
        "answers": len(responses),
        "f": fmean(response.scores.f for response in responses),
        "none_fits": sum(not response.picks for response in responses),
        "model_topics": item.assigned,
        "most_chosen": [topic for topic, _ in chosen.most_common(MOST_PICKS)],
    }


def disputed_topics(responses: Sequence[Response]) -> list[dict[str, Any]]:
    counts: dict[Condition, Counter[tuple[int, str]]] = defaultdict(Counter)
    for response in responses:
        chosen, assigned = set(response.picks), set(response.item.assigned)
        sides = (chosen & assigned, assigned - chosen, chosen - assigned)
        for side, topics in zip(SIDES, sides, strict=True):
            counts[response.sitting.condition].update((topic, side) for topic in topics)
    rows: list[dict[str, Any]] = [
        {"run": condition.run_id, "topic": cloud.topic, "name": cloud.name}
        | {side: count[cloud.topic, side] for side in SIDES}
        for condition, count in counts.items()
        for cloud in condition.clouds
    ]
    return sorted(rows, key=lambda row: (-row["only_model"] - row["only_people"], row["run"]))
