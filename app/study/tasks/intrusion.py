"""What the two tests of Chang and others (2009) share: finding the option that does not belong.

An item's `options` each have `words` and, where they are topics, a `topic`, a `name` and a
`coherence`. The intruder is the last, and everyone meets the same one.
"""

from abc import abstractmethod
from collections import defaultdict
from collections.abc import Iterable, Sequence
from math import atanh, sqrt, tanh
from random import Random
from statistics import NormalDist, fmean
from typing import ClassVar, NamedTuple

import numpy as np

from app.errors import InputError
from app.files.tables import Row
from app.plurals import counted
from app.runs.topics import Topic
from app.study.design.plan import LETTERS
from app.study.models import Item, Study
from app.study.results.agreement import rating_agreement
from app.study.results.bootstrap import CONFIDENCE
from app.study.results.responses import Picks, Response
from app.study.taking.cells import loosely
from app.study.taking.sittings import Sitting
from app.study.tasks.task import Arm, Json, Options, Task

LEAST_CORRELATED = 5  # topics
SPEARMAN_VARIANCE = 1.06  # of its Fisher transform, times n − 3 (Fieller, Hartley and Pearson)
SIMULATED_SKILL = 0.6  # how often a simulated person sees the intruder, and does not guess


class TopicScore(NamedTuple):
    run: int | None
    topic: int
    name: str
    coherence: float
    answers: int
    score: float


class Intrusion(Task):
    headline = "model_precision"
    winning = "made its intruders easier to find"
    scale = "In the share of intruders found, from 0 to 1"

    choices: ClassVar[int]
    option: ClassVar[str]  # "word" or "topic"
    topic_score: ClassVar[str]  # completes "In 80% of answers, …"
    topic_chance: ClassVar[float]  # the score that guessing would give a topic

    @abstractmethod
    def judged(self, response: Response) -> Iterable[tuple[Json, bool]]:
        """The topics that an answer bears on, and whether each passed."""

    def in_her_order(self, sitting: Sitting, item: Item) -> dict[str, Json]:
        return dict(zip(LETTERS, sitting.shuffled(item, item.content["options"]), strict=False))

    def chosen(self, response: Response) -> Json:
        return self.in_her_order(response.sitting, response.item)[response.picks["intruder"]]

    def found(self, response: Response) -> bool:
        return self.chosen(response) is response.item.content["options"][-1]

    def options(self, sitting: Sitting, item: Item) -> Options:
        return {letter: each["words"] for letter, each in self.in_her_order(sitting, item).items()}

    def check(self, picks: Picks, options: Options) -> None:
        if picks.keys() - {"intruder"} or picks.get("intruder", "A") not in options:
            raise InputError(f"Choose one {self.option}, from A to {max(options)}.")

    def is_whole(self, picks: Picks, options: Options) -> bool:
        return bool(picks)

    def said(self, picks: Picks, options: Options) -> str:
        return f"{picks['intruder']}: {', '.join(options[picks['intruder']][:3])}"

    def simulated(self, sitting: Sitting, item: Item, random: Random) -> Picks:
        """It knows nothing of coherence, so that no finding about that is built in."""
        hers = self.in_her_order(sitting, item)
        right = [letter for letter in hers if hers[letter] is item.content["options"][-1]]
        return {"intruder": random.choice(right if random.random() < SIMULATED_SKILL else [*hers])}

    def with_row(self, picks: Picks | None, row: Row, sitting: Sitting, item: Item) -> Picks:
        """By her letter, or by the word itself."""
        if picks:
            raise InputError(f"Only one {self.option} can be the intruder, and this is a second.")
        typed = loosely(row["intruder"])
        for letter, words in self.options(sitting, item).items():
            if typed in map(loosely, (letter, f"{self.option} {letter}", ", ".join(words))):
                return {"intruder": letter}
        raise InputError(f"“{row['intruder'][:100]}” is not one of the choices on her sheet.")

    def raw_rows(self, response: Response) -> list[Json]:
        return [
            {
                "intruder": response.picks["intruder"],
                "chosen": ", ".join(self.chosen(response)["words"]),
                "found": "yes" if self.found(response) else "no",
            }
        ]

    def row(self, study: Study, arm: Arm, responses: Sequence[Response]) -> Json:
        found = defaultdict(list)
        for response in responses:
            found[response.item].append("found" if self.found(response) else "missed")
        alpha = rating_agreement(list(found.values()), ("found", "missed")).alpha
        return {"chance": 1 / self.choices, "alpha": alpha}

    def topic_scores(self, responses: Sequence[Response]) -> list[TopicScore]:
        """The weakest first."""
        passes = defaultdict(list)
        for response in responses:
            for topic, passed in self.judged(response):
                run = response.sitting.condition.run_id
                passes[run, topic["topic"], topic["name"], topic["coherence"]].append(passed)
        rows = [TopicScore(*topic, len(its), fmean(its)) for topic, its in passes.items()]
        return sorted(rows, key=lambda row: (row.score, -row.answers, row.run, row.topic))

    def details(
        self, study: Study, responses: Sequence[Response], unfinished: Sequence[Response]
    ) -> Json:
        topics = self.topic_scores(responses)
        return {
            "topics": [row._asdict() for row in topics],
            "coherence": [
                {"run": run} | correlation([row for row in topics if row.run == run])
                for run in self.arms(study)
            ],
        }

    def shown(self, row: Json, results: Json, responses: Sequence[Response]) -> str:
        interval = row["intervals"]["model_precision"]
        sentence = (
            f"In {self.name_of(row['run'])}, a person found {row['model_precision']:.0%} of the "
            f"intruders on average, where guessing would find {row['chance']:.0%}."
        )
        if interval:
            verdict = "is better" if interval[0] > row["chance"] else "is not shown to be better"
            sentence += f" That {verdict} than chance (95% interval {interval[0]:.0%} to "
            sentence += f"{interval[1]:.0%})."
        [related] = [each for each in results["coherence"] if each["run"] == row["run"]]
        return f"{sentence} {_prediction(related)}"


def frozen_topic(topic: Topic) -> Json:
    return {"topic": topic.number, "name": topic.title, "coherence": topic.coherence}


def correlation(topics: Sequence[TopicScore]) -> Json:
    """Spearman's, of coherence with score."""
    count = len(topics)
    ranks = [_ranks([row.coherence for row in topics]), _ranks([row.score for row in topics])]
    if count < LEAST_CORRELATED or not all(np.ptp(each) for each in ranks):
        return {"topics": count, "correlation": None, "interval": None}
    rho = float(np.corrcoef(np.array(ranks))[0, 1])
    centre = atanh(min(max(rho, -0.999), 0.999))
    reach = NormalDist().inv_cdf((1 + CONFIDENCE) / 2) * sqrt(SPEARMAN_VARIANCE / (count - 3))
    interval = [min(tanh(centre - reach), rho), max(tanh(centre + reach), rho)]
    return {"topics": count, "correlation": rho, "interval": interval}


def _ranks(values: Sequence[float]) -> np.ndarray:
    """Ties share their mean. The ranks are centred on 0, which a correlation does not notice."""
    return np.sign(np.subtract.outer(values, values)).sum(axis=1) / 2


def _prediction(related: Json) -> str:
    if related["correlation"] is None:
        return "Too few topics, or scores too alike, to say whether coherence predicts them."
    low, high = related["interval"]
    verdict = "The answers do not show that coherence predicts a topic’s score"
    if low > 0 or high < 0:
        verdict = f"Topics with a higher coherence scored {'better' if low > 0 else 'worse'}"
    figures = f"{related['correlation']:.2f}, from {low:.2f} to {high:.2f}".replace("-", "−")
    return f"{verdict} (rank correlation {figures}, over {counted(related['topics'], 'topic')})."
