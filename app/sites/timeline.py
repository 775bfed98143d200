"""A site's captures over the years: which describe it, and why the others do not."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Any, NamedTuple

from sqlalchemy import select
from sqlalchemy.orm import Session

from app.sites.captures import LAPSES, in_years, is_own, iso, said
from app.sites.inclusion import LATER_VERSION, OTHER_YEARS, SAME_TEXT
from app.sites.models import Lapse, Page, PageCapture, Site


class Capture(NamedTuple):
    page_id: int
    url: str
    date: str
    words: int
    lapse: str
    own: bool | None
    reason: str

    @property
    def is_own(self) -> bool:
        return is_own(self.own, self.lapse)

    @property
    def describes(self) -> bool:
        """Whether its text is used, be it from another capture."""
        return self.reason in ("", SAME_TEXT, LATER_VERSION)

    def described(self) -> dict[str, Any]:
        return {
            "url": self.url or None,
            "date": iso(self.date),
            "words": self.words,
            "used": not self.reason,
            "reason": self.reason or None,
        }


@dataclass(frozen=True)
class Stretch:
    """Days on end, within a year, on which the site stood alike."""

    captures: list[Capture]
    lapse: str  # what the program found in the site's place
    own: bool | None  # her word on that

    @property
    def days(self) -> tuple[str, str]:
        return self.captures[0].date[:8], self.captures[-1].date[:8]

    @property
    def each_day(self) -> list[str]:
        return sorted({capture.date[:8] for capture in self.captures})

    @property
    def when(self) -> str:
        first, last = map(said, self.days)
        return last if first == last else f"{first[:-5] or first} to {last}"

    @property
    def is_own(self) -> bool:
        return is_own(self.own, self.lapse)

    @property
    def is_used(self) -> bool:
        return any(capture.describes for capture in self.captures)

    @property
    def finding(self) -> str:
        return LAPSES[Lapse(self.lapse)] if self.lapse else ""

    @property
    def words(self) -> int:
        return sum({capture.page_id: capture.words for capture in self.captures}.values())


class Year(NamedTuple):
    year: str
    stretches: list[Stretch]

    @property
    def captures(self) -> list[Capture]:
        return [capture for stretch in self.stretches for capture in stretch.captures]


def captures_of(db: Session, site: Site) -> list[Capture]:
    """In order of time. Those with no date come first."""
    columns = (Page.id, Page.url, PageCapture.date, Page.word_count, Page.lapse, Page.own)
    query = select(*columns, Page.reason).join(PageCapture).where(Page.site_id == site.id)
    captures = map(Capture._make, db.execute(query.order_by(PageCapture.date, Page.id)))
    return [
        one._replace(reason=OTHER_YEARS)
        if one.describes and not in_years(site.years, [one.date])
        else one
        for one in captures
    ]


def timeline(db: Session, site: Site) -> list[Year]:
    """The years that have captures."""
    dated = (capture for capture in captures_of(db, site) if capture.date)
    days = [_day(list(own)) for _, own in groupby(dated, lambda capture: capture.date[:8])]
    return [Year(year, _joined(own)) for year, own in groupby(days, lambda day: day.days[0][:4])]


def _day(captures: list[Capture]) -> Stretch:
    """A day is taken for what most of its words are. A missing page among the rest is no lapse."""
    words: Counter[tuple[str, bool | None]] = Counter()
    for capture in captures:
        words[capture.lapse, capture.own] += capture.words + 1
    if any(capture.describes and not capture.lapse for capture in captures):
        return Stretch(captures, "", None)
    return Stretch(captures, *max(words, key=words.__getitem__))


def _joined(days: Iterable[Stretch]) -> list[Stretch]:
    return [
        Stretch([capture for day in alike for capture in day.captures], *standing)
        for standing, alike in groupby(days, lambda day: (day.lapse, day.own))
    ]


def account(db: Session, site: Site) -> str:
    """What the site is described from. Empty unless some of its life is left out."""
    return account_of(site, timeline(db, site)) if site.capture_days or site.lapsed else ""


def account_of(site: Site, years: Sequence[Year]) -> str:
    others = [one for year in years for one in year.stretches if not one.is_own]
    if not (others or site.years):
        return ""
    used = [year.year for year in years if any(one.is_used for one in year.stretches)]
    picked = ", as a curator picked" if site.years else ""
    sentences = [f"Described from its captures of {_listed(used)}{picked}."] if used else []
    for cause, alike in groupby(others, _cause):
        first, *later = alike
        days = said(first.days[0]), said([first, *later][-1].days[1])
        when = days[0] if days[0] == days[1] else " to ".join(days)
        subject = "Those" if sentences else "Its captures"
        sentences.append(f"{subject} of {when} are left out: {cause}.")
    return " ".join(sentences)


def _cause(stretch: Stretch) -> str:
    return "a curator decided so" if stretch.own is False else f"its address held {stretch.finding}"


def _listed(years: Sequence[str]) -> str:
    if len(years) > 4:
        return f"{len(years)} years from {years[0]} to {years[-1]}"
    return " and ".join(filter(None, [", ".join(years[:-1]), years[-1]]))
