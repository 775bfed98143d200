"""A collection's home page."""

from contextlib import suppress
from itertools import islice
from typing import Any

from fastapi import Request, Response
from sqlalchemy.orm import Session

from app.errors import UnavailableError
from app.http.access import Db, Here, collection_router
from app.http.responses import render
from app.runs.finished import open_run
from app.runs.models import Run
from app.runs.topics import topics_of
from app.runs.views.gallery import in_gallery_order
from app.web.runs.clouds import clouds_in_time
from app.workflow import workflow_status

router = collection_router()

TOPICS_SHOWN = 4


@router.get("/")
def home(request: Request, db: Db, here: Here) -> Response:
    standing = workflow_status(db, here)
    return render(request, "collections/home.html", standing=standing, **_glimpse(db, standing.run))


def _glimpse(db: Session, run: Run | None) -> dict[str, Any]:
    """A few large topics, subjects first. A damaged run must not take the page down."""
    with suppress(UnavailableError):
        if run:
            topics = (each for each in topics_of(db, run).values() if not each.is_junk)
            shown = islice(in_gallery_order(topics), TOPICS_SHOWN)
            return {"shown": list(shown), "finished": open_run(run), "cloud": clouds_in_time()}
    return {"shown": []}
