"""A site's text, coloured by topic."""

import numpy as np
from fastapi import Response
from sqlalchemy import select

from app.collections.store import owned
from app.errors import NotFoundError
from app.http.access import Here, collection_router
from app.runs.views.colouring import best_part, parts_of
from app.runs.views.inspecting import best_pages
from app.sites.models import Page, Site
from app.sites.texts import text_of
from app.web.runs.dependencies import Viewed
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
    owned(view.db, here, Site, site_id)
    if (row := snapshot.site_rows.get(site_id)) is None:
        raise NotFoundError("This site was not used to find these topics.")
    pages = np.flatnonzero(snapshot.page_sites == row)
    if sought := topic and page is None and view.topic(topic).number:
        page = best_pages(finished, sought, [row])[0] - int(pages[0]) + 1
    page = min(max(page or 1, 1), len(pages))
    place = pages[page - 1]
    parts = parts_of(text_of(view.db, here, snapshot.page_digests[place]))
    if sought:
        part = best_part(finished, sought, parts) + 1
    part = min(max(part, 1), len(parts))
    own = finished.page_shares(np.array([place]))[0]
    return view.render(
        "topics/site.html",
        site=view.sites[row],
        source=view.db.scalar(select(Page).filter_by(id=int(snapshot.page_ids[place]))),
        reading=reading(view, parts[part - 1], own, finished.site_shares[row], topic),
        only=topic if topic in view.topics else None,
        page=page,
        pages=len(pages),
        part=part,
        parts=len(parts),
    )
