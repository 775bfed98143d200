"""Are the headings right? All sources share one sitting, in which their headings are pooled."""

from collections.abc import Iterator, Sequence
from random import Random
from statistics import fmean
from typing import ClassVar

from sqlalchemy.orm import Session

from app.collections.models import Collection
from app.errors import InputError
from app.files.tables import Row
from app.headings.labels import label_key
from app.plurals import counted
from app.study.design.freezing import site_as_it_is
from app.study.design.plan import Plan, Wording
from app.study.models import Condition, Item, Study
from app.study.results.agreement import rating_agreement
from app.study.results.responses import Picks, Response
from app.study.taking.cells import loosely, numbered
from app.study.taking.sittings import Sitting
from app.study.tasks.headings import ratings, sources
from app.study.tasks.headings.ratings import MISSING, PARTLY, RIGHT, SCALE, WRONG
from app.study.tasks.task import UNFILLED, Arm, Drawn, Json, Options, Task

INSTRUCTIONS = """\
You will see a series of websites, each beside some subject headings. They stand in no order.

Browse the site until you have a sense of what it is about. Then rate each heading. It is right if \
you would give it to the site, partly right if it is too broad, too narrow or about a small part \
only, and otherwise wrong. If an important heading is missing, name it.

We are testing the headings, not you."""
PRACTICE = ("Cooking", "Community gardens", "Railroads", "Vegetable gardening", "Compost")
TYPED = {  # a rating, as a table may have it
    **{name: rating for rating in (*SCALE, MISSING) for name in (rating, rating[0])},
    **dict.fromkeys(["partly", "partly-right", "partly_right"], PARTLY),
}
SECONDS_TO_READ, SECONDS_TO_RATE = 120, 10


class Headings(Task):
    name = "headings"
    label = "Rating headings"
    purpose = (
        "Are the suggested headings good? People rate them blind, beside your catalogue’s "
        "or another system’s."
    )
    wording = Wording("Rating subject headings", INSTRUCTIONS)
    arm = "source"

    measures: ClassVar = {
        "precision": "Right",
        "lenient_precision": "Right or partly right",
        "pooled_recall": "Share of the right ones",
        "headings_per_site": "Headings per site",
    }
    headline = "precision"
    winning = "had a larger share of its headings rated right"
    scale = "On a scale from 0 to 1"
    tables: ClassVar = {
        "headings": ratings.RatedHeading._fields,
        "missing": ratings.MissingHeading._fields,
    }
    paper_columns: ClassVar = {"heading": ("subject", "number"), "rating": ("answer", "verdict")}
    raw_columns = ("uri", "sources")

    choices = SCALE  # for its template

    def draw(self, db: Session, collection: Collection, plan: Plan, random: Random) -> Drawn:
        found = sources.gather(db, collection, plan)
        items = [
            site_as_it_is(db, site, at, {"pool": sources.pool_of(site, found, plan.headings)})
            for at, site in enumerate(sources.draw_sites(db, collection, found, plan, random))
        ]
        condition = Condition(collection_id=collection.id, position=0, preset="", items=items)
        kept = [{"name": each.name, "kind": each.kind, "notes": each.notes} for each in found]
        return Drawn([condition], plan.headings, kept)

    def described(self, study: Study) -> list[Json]:
        return [
            {"source": source["name"], "kind": source["kind"], "notes": source["notes"]}
            | {"sites": _offered(study, source["name"])}
            for source in study.sources
        ]

    def allowance(self, study: Study) -> float:
        pools = (item.content["pool"] for item in study.conditions[0].items)
        return SECONDS_TO_READ + SECONDS_TO_RATE * fmean(map(len, pools))

    def judgements(self, study: Study) -> float:
        offers = (_offered(study, source).values() for source in self.arms(study))
        return fmean(len(labels) for its in offers for labels in its)

    def options(self, sitting: Sitting, item: Item) -> Options:
        return {at: each["label"] for at, each in ratings.in_her_order(sitting, item).items()}

    def practice_options(self) -> Options:
        return {str(at): label for at, label in enumerate(PRACTICE, 1)}

    def check(self, picks: Picks, options: Options) -> None:
        for number, value in picks.items():
            if not (isinstance(value, str) if number == MISSING else value in SCALE):
                raise InputError("A rating must be right, partly right or wrong.")
            if number not in (*options, MISSING):
                raise InputError(f"The headings go by the numbers 1 to {len(options)}.")

    def is_whole(self, picks: Picks, options: Options) -> bool:
        return picks.keys() >= options.keys()

    def said(self, picks: Picks, options: Options) -> str:
        given = {each: ", ".join(at for at in options if picks[at] == each) for each in SCALE}
        given[MISSING] = picks.get(MISSING, "")
        return " · ".join(f"{name.capitalize()}: {text}" for name, text in given.items() if text)

    def simulated(self, sitting: Sitting, item: Item, random: Random) -> Picks:
        """Each heading gets a worth by lot, whatever its source, and people see that with noise."""
        picks = {}
        for number, label in self.options(sitting, item).items():
            seen = Random(f"{item.key} {label}").random() + random.gauss(0, 0.15)
            picks[number] = RIGHT if seen > 0.5 else PARTLY if seen > 0.25 else WRONG
        return picks

    def blank_rows(self, options: Options) -> list[list[str]]:
        return [*([label, UNFILLED] for label in options.values()), ["", MISSING]]

    def is_spare(self, row: Row) -> bool:
        is_missing = TYPED.get(loosely(row["rating"])) == MISSING
        return row["heading" if is_missing else "rating"] in ("", UNFILLED)

    def with_row(self, picks: Picks | None, row: Row, sitting: Sitting, item: Item) -> Picks:
        picks, typed = picks or {}, row["heading"]
        if (rating := TYPED.get(loosely(row["rating"]))) is None:
            raise InputError(
                f"“{row['rating'][:100]}” is not right, partly right, wrong or missing."
            )
        if rating == MISSING:
            return picks | {MISSING: "; ".join(filter(None, [picks.get(MISSING), typed]))}
        options = self.options(sitting, item)
        by_label = {label_key(label): at for at, label in options.items()}
        number = by_label.get(label_key(typed)) or str(numbered(typed, "heading"))
        if number not in options:
            raise InputError(f"“{typed[:100]}” is not among the headings of this site.")
        if number in picks:
            raise InputError(f"“{options[number]}” is rated twice for this site.")
        return picks | {number: rating}

    def raw_rows(self, response: Response) -> list[Json]:
        return [
            {"heading": entry["label"], "rating": rating}
            | {"uri": entry["uri"], "sources": "; ".join(entry["sources"])}
            for entry, rating in ratings.rated_in(response)
        ] + [{"heading": label, "rating": MISSING} for label in ratings.missing_in(response)]

    def arms(self, study: Study) -> list[Arm]:
        return [source["name"] for source in study.sources]

    def name_of(self, arm: Arm) -> str:
        return f"“{arm}”"

    def scores(self, response: Response) -> dict[Arm, ratings.Scores]:
        return ratings.scores_by_source(response)

    def row(self, study: Study, arm: Arm, responses: Sequence[Response]) -> Json:
        offered = _offered(study, arm)
        rated = ratings.ratings_by_heading(responses).items()
        its = [given for (item, label), given in rated if label in offered[item.key]]
        return rating_agreement(its, SCALE)._asdict()

    def details(
        self, study: Study, responses: Sequence[Response], unfinished: Sequence[Response]
    ) -> Json:
        rated = ratings.rated_headings(study.conditions[0].items, responses)
        missing = ratings.missing_headings([*responses, *unfinished])
        units = list(ratings.ratings_by_heading(responses).values())
        return {
            "agreement": rating_agreement(units, SCALE)._asdict(),
            "headings": [row._asdict() for row in rated],
            "missing": [row._asdict() for row in missing],
        }

    def shown(self, row: Json, results: Json, responses: Sequence[Response]) -> str:
        interval = row["intervals"]["precision"]
        within = f" (95% interval {interval[0]:.0%} to {interval[1]:.0%})" if interval else ""
        return (
            f"“{row['source']}”: on an average site, a person rated {row['precision']:.0%} of its "
            f"headings right{within}, and {row['lenient_precision']:.0%} at least partly right."
        )

    def cautions(self, study: Study, results: Json) -> Iterator[str]:
        for source in self.arms(study):
            if (count := len(_offered(study, source))) < study.site_count:
                yield (
                    f"“{source}” has headings for {count} of the {study.site_count} sites. "
                    "It is scored, and compared with others, on those alone."
                )
        if {sources.SUGGESTIONS, sources.ACCEPTED} <= {each["kind"] for each in study.sources}:
            yield (
                "Our suggestions did not use a site’s own decisions. But a cataloguer may have "
                "accepted headings from them, so the two are not independent."
            )
        yield (
            f"The study covers {counted(study.site_count, 'site')}, and at most "
            f"{counted(study.topic_count, 'heading')} from each source. "
            "A source that gives fewer has it easier to be right."
        )


def _offered(study: Study, source: str) -> dict[str, list[str]]:
    """The source's labels, by the key of each site for which it has any."""
    return {
        item.key: labels
        for item in study.conditions[0].items
        if (labels := [each["label"] for each in item.content["pool"] if source in each["sources"]])
    }
