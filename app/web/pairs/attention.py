"""The list of what needs a librarian's attention."""

from fastapi import Request, Response

from app.pairs import attention
from app.pairs.derivation import derived_pairs
from app.pairs.editing import give_names_back
from app.pairs.history import recent_changes
from app.web.access import Db, Here, collection_router
from app.web.responses import render
from app.web.words.forms import Editing, changed
from app.web.words.preparing import Prepared

router = collection_router("/pairs")


@router.get("/attention")
def show(request: Request, db: Db, here: Here, prepared: Prepared, all_of: str = "") -> Response:
    if (corpus := prepared.corpus) is None:
        return render(request, "pairs/attention.html", prepared=prepared)
    coverage, derived = attention.coverage_of(db, here, corpus), derived_pairs(db, here, corpus)
    return render(
        request,
        "pairs/attention.html",
        prepared=prepared,
        coverage=coverage,
        outweighed=coverage.outweighed(derived),
        headings=derived.headings,
        deprecated=attention.deprecated_headings(db, here),
        changes=recent_changes(db, here, keys=None),
        limits=attention,
        all_of=all_of,
    )


@router.post("/own-names")
def own_names(
    request: Request, db: Db, here: Here, editor: Editing, prepared: Prepared
) -> Response:
    return changed(request, give_names_back(db, here, prepared.required_corpus, editor))
