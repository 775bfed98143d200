"""Which of six words does not belong? It tests whether a topic's top words hang together."""

from collections.abc import Iterator, Sequence
from random import Random
from typing import ClassVar

import numpy as np
from sqlalchemy.orm import Session

from app.collections.models import Collection
from app.errors import InputError
from app.plurals import counted
from app.runs.finished import FinishedRun, open_run
from app.runs.topics import topics_of
from app.study.design.freezing import condition_of, runs_of
from app.study.design.plan import LETTERS, Plan, Wording
from app.study.models import Item, Study
from app.study.results.responses import Response
from app.study.taking import practice
from app.study.tasks.intrusion import Intrusion, TopicScore, frozen_topic
from app.study.tasks.task import Arm, Drawn, Json, Options

# Both as in oolong: five top words, and an intruder from the other topics' top words that is among
# the least likely 40% of those in this topic.
TOP_WORDS = 5
UNLIKELY = 0.4

INSTRUCTIONS = """\
You will see a series of short lists. In each, five words belong together and one has been slipped \
in from elsewhere.

Choose the word that does not belong. If you cannot tell, make your best guess: that is just as \
useful.

We are testing the lists, not you."""


class WordIntrusion(Intrusion):
    name = "word-intrusion"
    label = "The odd word out"
    purpose = "Do a topic’s words belong together? People look for a word that was slipped in."
    wording = Wording("Finding the odd word out", INSTRUCTIONS)
    unit = "question"
    usual_topics = 30

    measures: ClassVar = {"model_precision": "Model precision"}
    tables: ClassVar = {"topics": TopicScore._fields}
    paper_columns: ClassVar = {"intruder": ("word", "letter", "answer")}
    raw_columns = ("topic", "chosen", "found")

    choices = TOP_WORDS + 1
    option = "word"
    topic_score = "people found the word that was slipped in among its own"
    topic_chance = 1 / choices

    def draw(self, db: Session, collection: Collection, plan: Plan, random: Random) -> Drawn:
        runs = runs_of(db, collection, plan)
        lists = [word_lists(open_run(run), random) for run in runs]
        fewest = min(map(len, lists))
        count = plan.topics or min(self.usual_topics, fewest)
        if not 0 < count <= fewest:
            raise InputError(
                f"A set has only {counted(fewest, 'topic')} with five words and a word to slip in. "
                "Ask for fewer topics, or test another set.",
                field="topics",
            )
        conditions = []
        for position, (run, words) in enumerate(zip(runs, lists, strict=True)):
            named = topics_of(db, run)
            items = [
                Item(
                    position=at,
                    key=f"topic {topic}",
                    title=named[topic].title,
                    url="",
                    pages=[],
                    content=frozen_topic(named[topic])
                    | {"options": [{"words": [word]} for word in words[topic]]},
                )
                for at, topic in enumerate(sorted(random.sample(sorted(words), count)))
            ]
            conditions.append(condition_of(run, position, items))
        return Drawn(conditions, self.choices)

    def described(self, study: Study) -> list[Json]:
        return [
            {
                "run": condition.run_id,
                "topics": [item.content["topic"] for item in condition.items],
                "intruders": [item.content["options"][-1]["words"][0] for item in condition.items],
            }
            for condition in study.conditions
        ]

    def allowance(self, study: Study) -> float:
        return 15

    def practice_options(self) -> Options:
        words = practice.TOPICS[1].split()[:TOP_WORDS]
        words.insert(3, practice.TOPICS[0].split()[3])
        return {letter: [word] for letter, word in zip(LETTERS, words, strict=False)}

    def raw_rows(self, response: Response) -> list[Json]:
        return [
            row | {"topic": response.item.content["topic"]} for row in super().raw_rows(response)
        ]

    def scores(self, response: Response) -> dict[Arm, Sequence[float]]:
        return {response.sitting.condition.run_id: [self.found(response)]}

    def judged(self, response: Response) -> Iterator[tuple[Json, bool]]:
        yield response.item.content, self.found(response)

    def cautions(self, study: Study, results: Json) -> Iterator[str]:
        yield (
            f"The study covers {counted(study.site_count, 'topic')} {self.a_run}, each "
            "with one intruder, which may happen to be an easy or a hard one. It does not test "
            "whether the topics fit the sites."
        )


def word_lists(finished: FinishedRun, random: Random) -> dict[int, list[str]]:
    """For each topic that can have one, its top words and then an intruder."""
    tops = [columns[:TOP_WORDS] for columns in finished.top_columns]
    pool = np.unique(np.concatenate(tops))
    lists = {}
    for topic, own, chances in zip(
        finished.numbers, tops, finished.probabilities_of(pool), strict=True
    ):
        unlikely = pool[(chances <= np.quantile(chances, UNLIKELY)) & ~np.isin(pool, own)]
        if len(own) == TOP_WORDS and len(unlikely):
            columns = [*own.tolist(), random.choice(unlikely.tolist())]
            lists[topic] = [finished.vocabulary[column] for column in columns]
    return lists
