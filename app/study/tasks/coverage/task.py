"""Choosing up to three clouds for a site, each with a percentage. No picks means "none fits"."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from random import Random
from statistics import fmean
from typing import ClassVar

from sqlalchemy.orm import Session

from app.collections.models import Collection
from app.errors import InputError
from app.files.report import ImportReport
from app.files.sources import Source
from app.files.tables import Row
from app.plurals import counted
from app.study.design.freezing import condition_of, runs_of
from app.study.design.plan import LETTERS, USUAL_SITES, Plan, Wording, check_range
from app.study.models import Item, Study
from app.study.results.agreement import agreement
from app.study.results.responses import Picks, Response
from app.study.taking import practice
from app.study.taking.sittings import Sitting
from app.study.tasks.coverage import disagreements, rows
from app.study.tasks.coverage.draw import draw
from app.study.tasks.coverage.material import Material
from app.study.tasks.coverage.pictures import picture_of, picture_of_words
from app.study.tasks.coverage.scores import MOST_PICKS, assigned_in, chosen_in, scores_of, shares_in
from app.study.tasks.task import UNFILLED, Arm, Drawn, Json, Options, Task

INSTRUCTIONS = """\
You will see a series of websites, each beside a set of word clouds. Each cloud stands for a topic.

Browse the site until you have a sense of what it is about. Then choose up to three clouds that \
describe it, and say roughly how much of the site each one covers. If none fits, say so: that is \
just as useful.

There are no right answers. We are testing the topics, not you."""


class CoverageTask(Task):
    name = "coverage"
    label = "Matching topics to sites"
    purpose = (
        "Do people give a site the topics that Aboutness gives it? They pick among word clouds."
    )
    wording = Wording("Matching topics to websites", INSTRUCTIONS)
    usual_topics = 16

    measures: ClassVar = {
        "topics_per_site": "Topics per site",
        "precision": "Precision",
        "recall": "Recall",
        "f": "F",
        "coverage_error": "Coverage error",
    }
    headline = "f"
    winning = "matched people’s choices better"
    scale = "On a scale of agreement from 0 to 1, called F"
    tables: ClassVar = {
        "sites": disagreements.DisputedSite._fields,
        "topics": disagreements.DisputedTopic._fields,
    }
    paper_columns: ClassVar = {"topic": ("letter",), "percent": ("percentage", "coverage")}
    raw_columns = ("letter", "model_percent", "assigned")

    picture_of = staticmethod(picture_of)  # for its template

    def draw(self, db: Session, collection: Collection, plan: Plan, random: Random) -> Drawn:
        site_count, topic_count = plan.sites or USUAL_SITES, plan.topics or self.usual_topics
        check_range(topic_count, 1, len(LETTERS), "The number of topics", "topics")
        materials = [Material(db, run, plan.threshold) for run in runs_of(db, collection, plan)]
        conditions = []
        for together in [materials] if plan.same_sites else [[each] for each in materials]:
            drawn = draw([each.assigned for each in together], site_count, topic_count, random)
            for material, topics in zip(together, drawn.topics, strict=True):
                items, clouds = material.freeze(drawn.sites, topics)
                conditions.append(condition_of(material.run, materials.index(material), items))
                conditions[-1].clouds = clouds
        return Drawn(conditions, topic_count)

    def described(self, study: Study) -> list[Json]:
        return [
            {
                "run": condition.run_id,
                "topics": [cloud.topic for cloud in condition.clouds],
                "sites": {item.key: item.content["assigned"] for item in condition.items},
            }
            for condition in study.conditions
        ]

    def allowance(self, study: Study) -> float:
        return 240

    def judgements(self, study: Study) -> float:
        """The paper's participants chose about two topics a site."""
        return 2

    def options(self, sitting: Sitting, item: Item) -> Options:
        return sitting.clouds

    def practice_options(self) -> Options:
        return _practice_clouds()

    def check(self, picks: Picks, options: Options) -> None:
        if len(picks) > MOST_PICKS:
            raise InputError("This is a fourth topic: a site may have at most three.")
        if not picks.keys() <= options.keys():
            raise InputError(f"The topics go by the letters A to {max(options)}.")
        given = [percent for percent in picks.values() if percent is not None]
        if any(isinstance(percent, str) or percent < 1 for percent in given):
            raise InputError("A percentage must be from 1 to 100.")
        if (total := round(sum(given), 6)) > 100:
            raise InputError(f"The percentages come to {total:g}%, which is more than 100%.")

    def is_whole(self, picks: Picks, options: Options) -> bool:
        return None not in picks.values()

    def said(self, picks: Picks, options: Options) -> str:
        return (
            ", ".join(f"{letter} {percent:g}%" for letter, percent in picks.items()) or "None fits"
        )

    def simulated(self, sitting: Sitting, item: Item, random: Random) -> Picks:
        """The model's topics with noise: the larger are missed less often, and strays creep in."""
        shares = dict(zip(sitting.condition.clouds, item.content["shares"], strict=True))
        assigned = item.content["assigned"]
        guesses = {
            letter: shares[cloud] * random.uniform(0.6, 1.4) + 0.1
            for letter, cloud in sitting.clouds.items()
            if random.random() < (0.5 + shares[cloud] if cloud.topic in assigned else 0.03)
        }
        chosen = sorted(guesses, key=lambda letter: -guesses[letter])[:MOST_PICKS]
        whole = max(sum(guesses[letter] for letter in chosen), 1)
        return {letter: max(int(100 * guesses[letter] / whole), 1) for letter in chosen}

    def blank_rows(self, options: Options) -> list[list[str]]:
        return [[UNFILLED, ""]] * MOST_PICKS

    def prepared(self, table: list[Row], source: Source, report: ImportReport) -> list[Row]:
        rows.check_percentages(table, source)
        return list(rows.unambiguous(table, source, report))

    def with_row(self, picks: Picks | None, row: Row, sitting: Sitting, item: Item) -> Picks:
        return rows.with_row(picks, row, sitting)

    def raw_rows(self, response: Response) -> list[Json]:
        """One for each topic chosen, or one with no topic where none fits."""
        shares, assigned = shares_in(response), assigned_in(response)
        return [
            {
                "topic": topic,
                "percent": f"{percent:g}",
                "letter": letter,
                "model_percent": round(100 * shares[topic], 2),
                "assigned": "yes" if topic in assigned else "no",
            }
            for letter, (topic, percent) in zip(
                response.picks, chosen_in(response).items(), strict=True
            )
        ] or [{}]

    def scores(self, response: Response) -> dict[Arm, Sequence[float]]:
        return {response.sitting.condition.run_id: scores_of(response)}

    def row(self, study: Study, arm: Arm, responses: Sequence[Response]) -> Json:
        choices = defaultdict(list)
        for response in responses:
            choices[response.item].append(frozenset(chosen_in(response)))
        [items] = [each.items for each in study.conditions if each.run_id == arm]
        return {
            "model_topics_per_site": fmean(len(item.content["assigned"]) for item in items),
            **agreement(list(choices.values()))._asdict(),
        }

    def details(
        self, study: Study, responses: Sequence[Response], unfinished: Sequence[Response]
    ) -> Json:
        return {
            "sites": [row._asdict() for row in disagreements.disputed_sites(responses)],
            "topics": [row._asdict() for row in disagreements.disputed_topics(responses)],
        }

    def shown(self, row: Json, results: Json, responses: Sequence[Response]) -> str:
        run = self.name_of(row["run"])
        if row["precision"] is None:
            return f"In {run}, every answer says that no topic fits."
        topics = [each for each in results["topics"] if each["run"] == row["run"]]
        both, only_model, only_people = (
            sum(each[side] for each in topics) for side in ("both", "only_model", "only_people")
        )
        averaged = f"{row['precision']:.0%}", f"{row['recall']:.0%}"
        by_count = f"{both / (both + only_people):.0%}", f"{both / (both + only_model):.0%}"
        sentence = (
            f"In {run}, the model had assigned {by_count[0]} of the topics that "
            f"people chose, and people chose {by_count[1]} of the model’s"
        )
        if averaged == by_count:
            sentence += f" (F {row['f']:.2f})."
        else:
            sentence += (
                ", counting every choice once. Averaged over each person’s sites and then over "
                f"people, as in the table, those are {averaged[0]} and {averaged[1]}, "
                f"and F is {row['f']:.2f}."
            )
        if (between := row["f_between_participants"]) is not None:
            sentence += f" Between two people, F was {between:.2f}."
        return sentence

    def cautions(self, study: Study, results: Json) -> Iterator[str]:
        crowded = [
            f"{count} in {self.name_of(each.run_id)}"
            for each in study.conditions
            if (count := sum(len(item.content["assigned"]) > MOST_PICKS for item in each.items))
        ]
        if crowded:
            yield (
                "Where a site has more topics than the three that a person may choose, "
                f"recall and F cannot reach 1. Such sites: {', '.join(crowded)}."
            )
        yield (
            f"The study covers {counted(study.site_count, 'site')} and "
            f"{counted(study.topic_count, 'topic')} {self.a_run}. "
            "It does not test the other topics, or the headings that are linked to them."
        )


@cache
def _practice_clouds() -> Options:
    pictures = (picture_of_words(words.split()) for words in practice.TOPICS)
    return dict(zip(LETTERS, pictures, strict=False))
