"""Plain sentences on what a study's data do and do not show."""

from collections import Counter
from collections.abc import Iterator, Sequence

from app.plurals import counted
from app.study.design.plan import EVERYONE
from app.study.models import Study
from app.study.results.responses import Response
from app.study.tasks.task import Json, Task

FEW_PARTICIPANTS = 10


def findings(
    task: Task, study: Study, results: Json, responses: Sequence[Response]
) -> dict[str, list[str]]:
    """What the answers show, and the cautions with which to read that."""
    if not responses:
        return {"shown": ["Not enough data: nobody has answered yet."], "cautions": []}
    shown = [_compared(task, row) for row in results["differences"] if row["group"] == EVERYONE]
    shown += [
        task.shown(row, results, responses)
        if row["answers"]
        else f"Not enough data for {task.name_of(row[task.arm])}: it has no answers yet."
        for row in results["rows"]
        if row["group"] == EVERYONE
    ]
    cautions = [*_cautions(task, study, results, responses), *task.cautions(study, results)]
    return {"shown": shown, "cautions": cautions}


def _compared(task: Task, row: Json) -> str:
    """Judged on one measure alone: among several, one would often differ by chance."""
    one, other = task.name_of(row[task.arm]), task.name_of(row[f"minus_{task.arm}"])
    interval = row["intervals"][task.headline]
    if interval is None:
        return (
            f"Not enough data to compare {one} with {other}: "
            f"that takes two participants who have answered two {task.unit}s in both."
        )
    low, high = interval
    if low < 1e-9 and high > -1e-9:
        return (
            f"The answers do not show that either {other} or {one} {task.winning}. "
            f"{task.scale}, {one} could be anywhere from {abs(low):.2f} lower to "
            f"{abs(high):.2f} higher. That is no proof that they are equally good."
        )
    better, worse = (one, other) if low > 0 else (other, one)
    least, most = sorted(map(abs, interval))
    return (
        f"{better[0].upper()}{better[1:]} {task.winning} than {worse}. "
        f"{task.scale}, the lead was {abs(row[task.headline]):.2f} "
        f"(95% interval {least:.2f} to {most:.2f})."
    )


def _cautions(
    task: Task, study: Study, results: Json, responses: Sequence[Response]
) -> Iterator[str]:
    run = task.run_in_words
    if results["simulated"]:
        yield "Simulated answers are included, so these figures say nothing about people."
    if results["participants"] < FEW_PARTICIPANTS:
        yield (
            f"Fewer than {FEW_PARTICIPANTS} participants have answered, "
            "so any interval is only a rough guide."
        )
    given = Counter(response.sitting.participant for response in responses).values()
    if 2 * min(given) < max(given):
        yield (
            f"Someone has given only {counted(min(given), 'answer')}, and another {max(given)}. "
            "In the averages each person counts the same."
        )
    intervals = (row["intervals"][task.headline] for row in results["rows"])
    if any(each and each[1] - each[0] < 1e-9 for each in intervals):
        yield "Where all answers scored alike, an interval has no width. That is not certainty."
    if len(study.conditions) > 1 and not _is_balanced(study, responses):
        yield f"The {run}s did not come first equally often, so practice may favour one of them."
    if len(study.conditions) > 1 and not study.same_sites and task.unit == "site":
        yield f"Each {run} had its own sites, so a difference may be due to the sites."
    if len(task.arms(study)) > 2:
        arm = task.arm_in_words
        yield f"Several pairs of {arm}s are compared, so one pair may differ by chance."


def _is_balanced(study: Study, responses: Sequence[Response]) -> bool:
    firsts = {each.sitting for each in responses if each.sitting.number == 1}
    counts = Counter(sitting.condition for sitting in firsts)
    return len({counts[condition] for condition in study.conditions}) == 1
