"""The history of a collection's headings, words and pairs."""

from fastapi import Request, Response

from app.heading_list import undoing
from app.history.models import Change
from app.http.access import Db, Here, SignedIn, collection_router
from app.http.responses import download_csv, redirect, render
from app.pairs import history
from app.web.listing import Listing

router = collection_router("/pairs/history")


@router.get("")
def show(request: Request, db: Db, here: Here, listing: Listing) -> Response:
    orders = {"when": Change.id, "author": Change.author}
    shown = listing.of_query(db, history.changes(here, listing.q), orders, "-when")
    return render(request, "pairs/history.html", shown=shown)


@router.get(".csv")
def download(db: Db, here: Here) -> Response:
    columns = ["made_at", "author", "summary", "origin", "undone_by", "undone_at"]
    changes = db.scalars(history.changes(here).order_by(Change.id))
    rows = ([getattr(change, column) for column in columns] for change in changes)
    return download_csv("history.csv", columns, rows)


@router.post("/{change_id:int}/undo")
def undo(request: Request, db: Db, here: Here, user: SignedIn, change_id: int) -> Response:
    change = undoing.undo(db, here, change_id, user.name)
    return redirect(request, notice=f"Undone: {change.summary}.")


@router.post("/{change_id:int}/redo")
def redo(request: Request, db: Db, here: Here, user: SignedIn, change_id: int) -> Response:
    change = undoing.redo(db, here, change_id, user.name)
    return redirect(request, notice=f"Redone: {change.summary}.")
