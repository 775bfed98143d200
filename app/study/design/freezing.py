"""The copies that a study keeps of its sites, and the runs that it takes them from."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from sqlalchemy import select
from sqlalchemy.orm import Session

from app.collections.models import Collection
from app.errors import InputError
from app.runs.finished import FinishedRun
from app.runs.models import Run
from app.runs.store import find_run
from app.sites.models import Page, Site
from app.study.design.plan import MOST_CONDITIONS, Plan, check_range
from app.study.models import Condition, Item

MOST_PAGES = 500


def runs_of(db: Session, collection: Collection, plan: Plan) -> list[Run]:
    check_range(len(plan.runs), 1, MOST_CONDITIONS, "The number of topic sets", "runs")
    runs = [find_run(db, collection, name) for name in plan.runs]
    if len(set(runs)) < len(runs):
        raise InputError("A run can be only one of a study's conditions.", field="runs")
    return runs


def condition_of(run: Run, position: int, items: list[Item]) -> Condition:
    return Condition(
        collection_id=run.collection_id,
        position=position,
        run_id=run.id,
        preset=run.preset,
        items=items,
    )


def site_as_trained(
    db: Session, finished: FinishedRun, site_id: int, position: int, content: dict[str, Any]
) -> Item:
    """With the texts that the run was trained on."""
    snapshot = finished.snapshot
    row = snapshot.site_rows[site_id]
    today = db.execute(select(Page.id, Page.title, Page.url).filter_by(site_id=site_id))
    titles = {page.id: page.title or page.url for page in today}
    pages = [
        {"title": titles.get(int(snapshot.page_ids[at]), ""), "digest": snapshot.page_digests[at]}
        for at in np.flatnonzero(snapshot.page_sites == row)
    ]
    return _item(snapshot.sites[row], pages, position, content)


def site_as_it_is(db: Session, site_id: int, position: int, content: dict[str, Any]) -> Item:
    included = select(Page.title, Page.url, Page.digest).filter_by(site_id=site_id, included=True)
    pages = [
        {"title": page.title or page.url, "digest": page.digest}
        for page in db.execute(included.order_by(Page.id))
    ]
    return _item(db.get_one(Site, site_id), pages, position, content)


def _item(
    site: Any, pages: Sequence[dict[str, str]], position: int, content: dict[str, Any]
) -> Item:
    """Of a very large site, it has an even spread of pages."""
    spread = np.linspace(0, len(pages) - 1, min(len(pages), MOST_PAGES)).round().astype(int)
    return Item(
        position=position,
        site_id=site.id,
        key=site.key,
        title=site.title,
        url=site.url,
        pages=[pages[at] for at in spread],
        content=content,
    )
