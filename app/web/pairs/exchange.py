"""Pairs out as CSV, and in again."""

from fastapi import Request, Response

from app.http.access import Db, Here, SignedIn, collection_router
from app.http.responses import download_csv, render, show_job
from app.jobs.queue import add_job, start
from app.pairs.jobs import IMPORT_PAIRS
from app.pairs.listing import COLUMNS, exported_pairs
from app.web.uploads import Upload
from app.web.words.preparing import Prepared

router = collection_router("/pairs")


@router.get("")
def show(request: Request, prepared: Prepared) -> Response:
    return render(request, "pairs/exchange.html", prepared=prepared)


@router.get("/download.csv")
def download(db: Db, here: Here, prepared: Prepared) -> Response:
    return download_csv("pairs.csv", COLUMNS, exported_pairs(db, here, prepared.required_corpus))


@router.post("/import")
def upload_pairs(request: Request, db: Db, here: Here, user: SignedIn, upload: Upload) -> Response:
    arguments, title = upload.arguments | {"author": user.name}, f"Import pairs from {upload.title}"
    job = add_job(db, here, IMPORT_PAIRS, title, arguments, "/pairs/history")
    return show_job(request, start(db, job))
