"""Where suggestions come from, and setting their jobs going again."""

from typing import Annotated

from fastapi import Form, Request, Response

from app.cataloguing import upkeep
from app.headings.store import count_headings
from app.http.access import Db, Here, collection_router
from app.http.edits import Edited
from app.http.responses import redirect, render
from app.suggest import scope
from app.vocabulary.builtin import about
from app.web.catalogue.dependencies import source_of

router = collection_router("/catalogue")


@router.get("/source")
def show_source(request: Request, db: Db, here: Here) -> Response:
    return render(
        request,
        "catalogue/source.html",
        source=source_of(db, here),
        chosen=scope.chosen_vocabulary(db, here),
        vocabularies=scope.vocabularies(),
        headings=count_headings(db, here),
        lcsh=about(),
    )


@router.post("/source")
def choose_source(
    request: Request,
    db: Db,
    here: Here,
    edit: Edited,
    vocabulary: Annotated[str, Form()] = scope.CONFINED,
) -> Response:
    stored = {"vocabulary": scope.chosen_vocabulary(db, here)}
    scope.choose_vocabulary(db, here, edit.merged({"vocabulary": vocabulary}, stored)["vocabulary"])
    return redirect(request, "/catalogue/source", "Saved.")


@router.post("/try-again")
def try_again(request: Request, db: Db, here: Here) -> Response:
    upkeep.try_again(db, here)
    return redirect(request)
