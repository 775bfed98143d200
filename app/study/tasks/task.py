"""What a task must provide. Links, consent, sittings, saving and intervals are shared by all."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from copy import copy
from random import Random
from typing import Any, ClassVar, NamedTuple, Self

from sqlalchemy.orm import Session

from app.collections.models import Collection
from app.files.report import ImportReport
from app.files.sources import Source
from app.files.tables import Columns, Row
from app.study.design.plan import Plan, Wording
from app.study.models import Condition, Item, Study
from app.study.results.responses import Picks, Response
from app.study.taking.sittings import Sitting

UNFILLED = "?"  # marks the cells of a blank table that are to be filled in

Json = dict[str, Any]
Options = Mapping[str, Any]  # what an item offers, by the letter or number that she sees
Arm = Any  # one of the things compared: a run's number, or a source's name


class Drawn(NamedTuple):
    conditions: list[Condition]
    on_offer: int
    sources: Sequence[Json] = ()


class Task(ABC):
    name: ClassVar[str]
    label: ClassVar[str]
    purpose: ClassVar[str]  # a sentence for the organiser
    wording: ClassVar[Wording]
    unit: ClassVar[str] = "site"  # what a participant calls an item; "question" if it has no site
    arm: ClassVar[str] = "run"  # the key of an arm in results
    run_in_words = "topic set"  # as pages say it; commands and the API say "run"

    measures: ClassVar[Mapping[str, str]]  # each score's key and label
    headline: ClassVar[str]  # the one measure on which arms are judged
    winning: ClassVar[str]  # completes "Topic set 1 … than topic set 2"
    scale: ClassVar[str]  # opens a sentence that gives the headline figure
    tables: ClassVar[Mapping[str, Sequence[str]]]  # the columns of each of its own `details`

    paper_columns: ClassVar[Columns]
    raw_columns: ClassVar[Sequence[str]]  # what the raw answers add to those

    # Designing

    @abstractmethod
    def draw(self, db: Session, collection: Collection, plan: Plan, random: Random) -> Drawn: ...

    @abstractmethod
    def described(self, study: Study) -> list[Json]:
        """For each arm, what was drawn."""

    @abstractmethod
    def allowance(self, study: Study) -> float:
        """Seconds for one item."""

    def judgements(self, study: Study) -> float:
        """How many yes-or-no judgements the headline score of one answer rests on."""
        return 1

    # Taking

    @abstractmethod
    def options(self, sitting: Sitting, item: Item) -> Options:
        """All that her page is told beside the site, so nothing that could unblind her."""

    @abstractmethod
    def practice_options(self) -> Options: ...

    @abstractmethod
    def check(self, picks: Picks, options: Options) -> None:
        """Refuses what could not be an answer, or a part of one."""

    @abstractmethod
    def is_whole(self, picks: Picks, options: Options) -> bool: ...

    @abstractmethod
    def said(self, picks: Picks, options: Options) -> str:
        """A whole answer, as the organiser would compare it with a paper sheet."""

    @abstractmethod
    def simulated(self, sitting: Sitting, item: Item, random: Random) -> Picks: ...

    # On paper

    def blank_rows(self, options: Options) -> list[list[str]]:
        """One item's cells under `paper_columns`."""
        return [[UNFILLED]]

    def prepared(self, rows: list[Row], source: Source, report: ImportReport) -> list[Row]:
        """A look at a whole table, before its rows are read one by one."""
        return rows

    def is_spare(self, row: Row) -> bool:
        return all(row[column] in ("", UNFILLED) for column in self.paper_columns)

    @abstractmethod
    def with_row(self, picks: Picks | None, row: Row, sitting: Sitting, item: Item) -> Picks:
        """The answer so far, with one more row of a table."""

    @abstractmethod
    def raw_rows(self, response: Response) -> list[Json]:
        """Under `paper_columns` and `raw_columns`."""

    # Results

    def arms(self, study: Study) -> list[Arm]:
        return [condition.run_id for condition in study.conditions]

    def calling_runs(self, word: str) -> Self:
        worded = copy(self)
        worded.run_in_words = word
        return worded

    @property
    def a_run(self) -> str:
        """As in “3 topics a run”, where “3 topics a topic set” would not read."""
        return "a run" if self.run_in_words == "run" else f"in each {self.run_in_words}"

    @property
    def arm_in_words(self) -> str:
        return self.run_in_words if self.arm == "run" else self.arm

    def name_of(self, arm: Arm) -> str:
        return f"{self.arm_in_words} {arm}"

    @abstractmethod
    def scores(self, response: Response) -> Mapping[Arm, Sequence[float]]:
        """For each arm that it bears on, in the order of `measures`. NaN is undefined."""

    @abstractmethod
    def row(self, study: Study, arm: Arm, responses: Sequence[Response]) -> Json:
        """Further figures on one group's answers about one arm."""

    @abstractmethod
    def details(
        self, study: Study, responses: Sequence[Response], unfinished: Sequence[Response]
    ) -> Json:
        """Its `tables`, and anything else that its page shows."""

    @abstractmethod
    def shown(self, row: Json, results: Json, responses: Sequence[Response]) -> str:
        """What everyone's answers, of which there are some, show about one arm."""

    @abstractmethod
    def cautions(self, study: Study, results: Json) -> Iterable[str]: ...
