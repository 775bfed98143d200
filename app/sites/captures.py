"""The dates of a site's pages, and the rules that go by them."""

import calendar
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from app.sites.models import Lapse, Page, PageCapture

Dates = Mapping[int, list[str]]  # each page's, in order

IN_ORDER = (
    func.min(Page.id).over(partition_by=(Page.site_id, Page.identity)),
    Page.captured.desc(),
    Page.id.desc(),
)
"""Addresses as they came, and the latest version of each first."""

LAPSES = {
    Lapse.MISSING: "a notice that the page is missing",
    Lapse.PARKED: "a parked or for-sale page",
    Lapse.SPAM: "spam",
    Lapse.OTHER: "a site about something else",
}


def dates_of(db: Session, site_ids: Collection[int]) -> Dates:
    dates = defaultdict(list)
    theirs = select(Page.id, PageCapture.date).join(PageCapture).where(Page.site_id.in_(site_ids))
    for page_id, date in db.execute(theirs.order_by(PageCapture.date)):
        dates[page_id].append(date)
    return dates


def is_own(her_word: bool | None, lapse: str) -> bool:
    return not lapse if her_word is None else her_word


def in_years(picked: Collection[str], dates: Sequence[str]) -> bool:
    """A page with no date belongs to every year."""
    return not picked or any(not date or date[:4] in picked for date in dates)


def said(date: str) -> str:
    """Gives "3 May 2024", or as much of it as is known."""
    month, day = int(date[4:6] or 0), date[6:8].lstrip("0")
    parts = [day, calendar.month_name[month]] if 1 <= month <= 12 else []
    return " ".join(filter(None, [*parts, date[:4]]))


def iso(date: str) -> str | None:
    """As ISO 8601, to the precision that is known."""
    day = "-".join(filter(None, [date[:4], date[4:6], date[6:8]]))
    time = ":".join(filter(None, [date[8:10], date[10:12], date[12:14]]))
    return f"{day}T{time}Z" if time else day or None
