"""A site's text, coloured by topic."""

import numpy as np
from fastapi import Response
from sqlalchemy import select

from app.errors import NotFoundError
from app.runs.colouring import parts_of
from app.runs.finished import FinishedRun
from app.sites.models import Page
from app.sites.texts import text_of
from app.web.access import Here, collection_router
from app.web.runs.finding import Viewed
from app.web.runs.reading import reading

router = collection_router("/runs/{run_id}/sites")


@router.get("/{site_id}")
def coloured_text(
    view: Viewed,
    here: Here,
    site_id: int,
    page: int | None = None,
    part: int = 1,
    topic: int | None = None,
) -> Response:
    finished, snapshot = view.finished, view.finished.snapshot
    row = snapshot.site_rows.get(site_id)
    if row is None:
        raise NotFoundError(f"Run {view.run.id} was not trained on this site.")
    pages = np.flatnonzero(snapshot.page_sites == row)
    page = _best_page(finished, pages, topic) if page is None else min(max(page, 1), len(pages))
    place = pages[page - 1]
    parts = parts_of(text_of(view.db, here, snapshot.page_digests[place]))
    part = min(max(part, 1), len(parts))
    own = finished.page_shares(np.array([place]))[0]
    return view.render(
        "topics/site.html",
        site=snapshot.sites[row],
        source=view.db.scalar(select(Page).filter_by(id=int(snapshot.page_ids[place]))),
        reading=reading(view, parts[part - 1], own, finished.site_shares[row], topic),
        only=topic,
        page=page,
        pages=len(pages),
        part=part,
        parts=len(parts),
    )


def _best_page(finished: FinishedRun, pages: np.ndarray, topic: int | None) -> int:
    """The first page or, where one topic is asked for, the page that has the most of it."""
    if topic is None:
        return 1
    return int(finished.page_shares(pages)[:, finished.row(topic)].argmax()) + 1
