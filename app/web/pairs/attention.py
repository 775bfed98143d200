"""What needs a librarian's attention most, and the whole account of the pairs' coverage."""

from typing import Annotated

from fastapi import Form, Request, Response

from app.collections.store import owned
from app.headings.models import Heading
from app.http.access import Db, Here, collection_router
from app.http.responses import render
from app.pairs import coverage
from app.pairs.attention import Concern, leave_as_it_is, needs_attention
from app.pairs.derivation import derived_pairs
from app.pairs.history import recent_changes
from app.pairs.jobs import FIND_WORDS
from app.pairs.upkeep import backlog
from app.web.words.forms import Editing, changed
from app.web.words.preparing import Prepared

router = collection_router("/pairs")

ItemKey = Annotated[str, Form(max_length=300, pattern=rf"^({'|'.join(Concern)}):[^\x00]+$")]


@router.get("/attention")
def show(request: Request, db: Db, here: Here, prepared: Prepared) -> Response:
    if (corpus := prepared.corpus) is None:
        return render(request, "pairs/attention.html", prepared=prepared)
    return render(
        request,
        "pairs/attention.html",
        prepared=prepared,
        finding=backlog(db, here, FIND_WORDS),
        items=needs_attention(db, here, corpus),
        headings=derived_pairs(db, here, corpus).headings,
        deprecated=coverage.deprecated_headings(db, here),
        changes=recent_changes(db, here, keys=None),
    )


@router.post("/attention/leave")
def leave(
    request: Request,
    db: Db,
    here: Here,
    editor: Editing,
    heading_id: Annotated[int, Form()],
    key: ItemKey,
) -> Response:
    heading = owned(db, here, Heading, heading_id)
    return changed(request, leave_as_it_is(db, here, heading, key, editor))


@router.get("/coverage")
def show_coverage(
    request: Request, db: Db, here: Here, prepared: Prepared, all_of: str = ""
) -> Response:
    if (corpus := prepared.corpus) is None:
        return render(request, "pairs/coverage.html", prepared=prepared)
    return render(
        request,
        "pairs/coverage.html",
        prepared=prepared,
        coverage=coverage.coverage_of(db, here, corpus),
        headings=derived_pairs(db, here, corpus).headings,
        deprecated=coverage.deprecated_headings(db, here),
        changes=recent_changes(db, here, keys=None),
        limits=coverage,
        all_of=all_of,
    )
