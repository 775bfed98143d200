"""Which of four topics does not belong to a site? It tests the shares that a run gives sites."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from math import log
from random import Random
from statistics import fmean
from typing import ClassVar, NamedTuple

import numpy as np
from sqlalchemy import select
from sqlalchemy.orm import Session

from app.collections.models import Collection
from app.errors import InputError
from app.plurals import counted
from app.runs.finished import open_run
from app.runs.models import Run
from app.runs.topics import LEAST_SHARE, topics_of
from app.runs.training.measuring import site_topic_tokens
from app.sites.models import Site
from app.study.design.freezing import condition_of, runs_of, site_as_trained
from app.study.design.plan import LETTERS, USUAL_SITES, Plan, Wording
from app.study.models import Item, Study
from app.study.results.responses import Response
from app.study.taking import practice
from app.study.tasks.intrusion import Intrusion, TopicScore, frozen_topic
from app.study.tasks.task import Arm, Drawn, Json, Options

# Both as in oolong.
TOP_TOPICS = 3
TOPIC_WORDS = 8

INSTRUCTIONS = """\
You will see a series of websites, each beside four lists of words. Each list stands for a topic. \
Three were found in the site, and one has been slipped in from elsewhere.

Browse the site until you have a sense of what it is about. Then choose the topic that has least \
to do with it. If you cannot tell, make your best guess: that is just as useful.

We are testing the topics, not you."""
PRACTICE_TOPIC = "neighbour community member volunteer group welcome together evening"


class SiteScore(NamedTuple):
    run: int | None
    site: str
    title: str
    answers: int
    model_precision: float
    topic_log_odds: float


class TopicIntrusion(Intrusion):
    name = "topic-intrusion"
    label = "The odd topic out"
    purpose = "Do a site’s topics belong to it? People look for a topic that was slipped in."
    wording = Wording("Finding the odd topic out", INSTRUCTIONS)

    measures: ClassVar = {"model_precision": "Model precision", "topic_log_odds": "Topic log odds"}
    tables: ClassVar = {"topics": TopicScore._fields, "sites": SiteScore._fields}
    paper_columns: ClassVar = {"intruder": ("topic", "letter", "answer")}
    raw_columns = ("chosen", "found", "topic_log_odds")

    choices = TOP_TOPICS + 1
    option = "topic"
    topic_score = "people left it with the site that it belongs to"
    topic_chance = 1 - 1 / choices

    def draw(self, db: Session, collection: Collection, plan: Plan, random: Random) -> Drawn:
        mixtures = [_Mixtures(db, run) for run in runs_of(db, collection, plan)]
        kept = set(db.scalars(select(Site.id).filter_by(collection_id=collection.id)))
        groups = [mixtures] if plan.same_sites else [[each] for each in mixtures]
        eligible = [sorted(kept.intersection(*(each.rows for each in group))) for group in groups]
        fewest = min(map(len, eligible))
        count = plan.sites or min(USUAL_SITES, fewest)
        if not 0 < count <= fewest:
            cause = f"The study can draw on only {counted(fewest, 'site')}. Ask for fewer."
            raise InputError(cause, field="sites")
        conditions = []
        for group, sites in zip(groups, eligible, strict=True):
            random.shuffle(sites)
            # A site with fewer than three topics of its own has more than one intruder.
            sites.sort(key=lambda site: -min(each.own_topics(site) for each in group))
            for each in group:
                items = [each.item(site, at, random) for at, site in enumerate(sites[:count])]
                conditions.append(condition_of(each.run, mixtures.index(each), items))
        return Drawn(conditions, self.choices)

    def described(self, study: Study) -> list[Json]:
        return [
            {
                "run": condition.run_id,
                "sites": {item.key: _numbers(item)[:-1] for item in condition.items},
                "intruders": {item.key: _numbers(item)[-1] for item in condition.items},
            }
            for condition in study.conditions
        ]

    def allowance(self, study: Study) -> float:
        return 120

    def practice_options(self) -> Options:
        topics = (practice.TOPICS[1], PRACTICE_TOPIC, practice.TOPICS[2], practice.TOPICS[3])
        return {LETTERS[at]: words.split()[:TOPIC_WORDS] for at, words in enumerate(topics)}

    def raw_rows(self, response: Response) -> list[Json]:
        odds = round(log_odds(response.item, self.chosen(response)), 4)
        return [row | {"topic_log_odds": odds} for row in super().raw_rows(response)]

    def scores(self, response: Response) -> dict[Arm, Sequence[float]]:
        odds = log_odds(response.item, self.chosen(response))
        return {response.sitting.condition.run_id: [self.found(response), odds]}

    def judged(self, response: Response) -> Iterator[tuple[Json, bool]]:
        chosen = self.chosen(response)
        for topic in response.item.content["options"][:-1]:
            yield topic, topic is not chosen

    def row(self, study: Study, arm: Arm, responses: Sequence[Response]) -> Json:
        guesses = [
            log_odds(each.item, topic)
            for each in responses
            for topic in each.item.content["options"]
        ]
        by_chance = fmean(guesses) if guesses else None
        return super().row(study, arm, responses) | {"chance_log_odds": by_chance}

    def details(
        self, study: Study, responses: Sequence[Response], unfinished: Sequence[Response]
    ) -> Json:
        scored = defaultdict(list)
        for response in responses:
            for run, scores in self.scores(response).items():
                scored[run, response.item.key, response.item.title].append(scores)
        rows = [
            SiteScore(*site, len(its), *np.mean(its, 0).tolist()) for site, its in scored.items()
        ]
        rows.sort(key=lambda row: (row.model_precision, row.topic_log_odds, row.run, row.site))
        sites = {"sites": [row._asdict() for row in rows]}
        return super().details(study, responses, unfinished) | sites

    def cautions(self, study: Study, results: Json) -> Iterator[str]:
        for condition in study.conditions:
            thirds = [item.content["options"][-2]["share"] for item in condition.items]
            if thin := sum(share < LEAST_SHARE for share in thirds):
                yield (
                    f"{self.name_of(condition.run_id).capitalize()} gives {counted(thin, 'site')} "
                    "fewer than three topics of any size. There a person may rightly reject one "
                    "that is not the intruder. Topic log odds allows for that, and model precision "
                    "does not."
                )
        yield (
            f"The study covers {counted(study.site_count, 'site')} {self.a_run}, and "
            "their three largest topics. It does not test the headings that are linked to them."
        )


def log_odds(item: Item, chosen: Json) -> float:
    """0 where she found the intruder, and the lower the more of the site her choice holds."""
    return log(item.content["options"][-1]["share"]) - log(chosen["share"])


def _numbers(item: Item) -> list[int]:
    return [topic["topic"] for topic in item.content["options"]]


class _Mixtures:
    """Each site's shares of a run's topics."""

    def __init__(self, db: Session, run: Run) -> None:
        self.run, self._db, self._finished = run, db, open_run(run)
        finished, self._topics = self._finished, topics_of(db, run)
        # A topic of only a few words would stand out by its length.
        self._shown = np.array([len(columns) >= TOPIC_WORDS for columns in finished.top_columns])
        if self._shown.sum() <= TOP_TOPICS:
            raise InputError(
                f"Topic set {run.id} has fewer than four topics to offer.", field="runs"
            )
        self.rows = finished.snapshot.site_rows
        # One more word, shared out as the collection's are, so that no share has a log of −∞.
        tokens = site_topic_tokens(finished.snapshot, finished.model, finished.document)
        tokens = tokens + (finished.model.sizes + 1) / (finished.model.sizes + 1).sum()
        self._shares = tokens / tokens.sum(axis=1, keepdims=True)

    def own_topics(self, site: int) -> int:
        return min(
            int((self._shares[self.rows[site], self._shown] >= LEAST_SHARE).sum()), TOP_TOPICS
        )

    def item(self, site: int, position: int, random: Random) -> Item:
        """The intruder is all but absent from the site, and is drawn by its size elsewhere."""
        shares = self._shares[self.rows[site]]
        ranked = [row for row in np.argsort(-shares, kind="stable").tolist() if self._shown[row]]
        absent = [row for row in ranked[TOP_TOPICS:] if shares[row] < LEAST_SHARE] or ranked[-1:]
        [intruder] = random.choices(absent, self._finished.shares[absent].tolist())
        options = []
        for row in (*ranked[:TOP_TOPICS], intruder):
            topic = self._topics[self._finished.numbers[row]]
            shown = {"words": topic.words[:TOPIC_WORDS], "share": float(shares[row])}
            options.append(frozen_topic(topic) | shown)
        return site_as_trained(self._db, self._finished, site, position, {"options": options})
