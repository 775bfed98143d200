"""Plain sentences on what a study's data do and do not show."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from app.study.answers import MOST_PICKS
from app.study.models import Study
from app.study.plan import EVERYONE
from app.study.responses import Response

FEW_PARTICIPANTS = 10

Json = Mapping[str, Any]


def findings(study: Study, results: Json, responses: Sequence[Response]) -> dict[str, list[str]]:
    """What the answers show, and the cautions with which to read that."""
    if not responses:
        return {"shown": ["Not enough data: nobody has answered yet."], "cautions": []}
    shown = [_compared(row) for row in results["differences"] if row["group"] == EVERYONE]
    shown += [_matched(row) for row in results["rows"] if row["group"] == EVERYONE]
    return {"shown": shown, "cautions": list(_cautions(study, results, responses))}


def _compared(row: Json) -> str:
    """Judged on F alone: among five measures, one would often differ by chance."""
    run, other, interval = row["run"], row["minus_run"], row["intervals"]["f"]
    if interval is None:
        return (
            f"Not enough data to compare run {run} with run {other}: "
            "that takes two participants who have answered two sites in both."
        )
    low, high = interval
    if low < 1e-9 and high > -1e-9:
        return (
            f"The answers do not show that either run {other} or run {run} matches people’s "
            f"choices better. On a scale of agreement from 0 to 1, called F, run {run} could be "
            f"anywhere from {abs(low):.2f} lower to {abs(high):.2f} higher. "
            "That is no proof that they are equally good."
        )
    better, worse = (run, other) if low > 0 else (other, run)
    least, most = sorted(map(abs, interval))
    return (
        f"Run {better} matched people’s choices better than run {worse}. "
        f"On a scale of agreement from 0 to 1, called F, it was {abs(row['f']):.2f} higher "
        f"(95% interval {least:.2f} to {most:.2f})."
    )


def _matched(row: Json) -> str:
    if not row["answers"]:
        return f"Not enough data for run {row['run']}: it has no answers yet."
    if row["precision"] is None:
        return f"In run {row['run']}, every answer says that no topic fits."
    sentence = (
        f"In run {row['run']}, the model had assigned {row['precision']:.0%} of the topics that "
        f"people chose, and people chose {row['recall']:.0%} of the model’s (F {row['f']:.2f})."
    )
    if (between := row["f_between_participants"]) is not None:
        sentence += f" Between two people, F was {between:.2f}."
    return sentence


def _cautions(study: Study, results: Json, responses: Sequence[Response]) -> Iterator[str]:
    if results["simulated"]:
        yield "Simulated answers are included, so these figures say nothing about people."
    if results["participants"] < FEW_PARTICIPANTS:
        yield (
            f"Fewer than {FEW_PARTICIPANTS} participants have answered, "
            "so any interval is only a rough guide."
        )
    if len(study.conditions) > 1 and not _is_balanced(study, responses):
        yield "The runs did not come first equally often, so practice may favour one of them."
    if len(study.conditions) > 1 and not study.same_sites:
        yield "Each run had its own sites, so a difference may be due to the sites."
    if len(study.conditions) > 2:
        yield "Several pairs of runs are compared, so one pair may differ by chance."
    if crowded := ", ".join(_crowded(study)):
        yield (
            "Where a site has more topics than the three that a person may choose, "
            f"recall and F cannot reach 1. Such sites: {crowded}."
        )
    yield (
        f"The study covers {study.site_count} sites and {study.topic_count} topics a run. "
        "It does not test the other topics, or the headings that are linked to them."
    )


def _crowded(study: Study) -> Iterator[str]:
    for condition in study.conditions:
        if count := sum(len(item.assigned) > MOST_PICKS for item in condition.items):
            yield f"{count} in run {condition.run_id}"


def _is_balanced(study: Study, responses: Sequence[Response]) -> bool:
    firsts = {each.sitting for each in responses if each.sitting.number == 1}
    counts = Counter(sitting.condition for sitting in firsts)
    return len({counts[condition] for condition in study.conditions}) == 1
