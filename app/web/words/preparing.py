"""Pages never wait for a corpus. They show the last one while a job makes the next."""

from dataclasses import dataclass
from typing import Annotated

from fastapi import Depends, Request, Response

from app.corpus.corpus import Corpus
from app.corpus.current import latest_corpus
from app.errors import ConflictError
from app.history.log import history_mark
from app.http.access import Db, Here, collection_router
from app.http.responses import redirect, render
from app.pairs.jobs import FIND_WORDS, PREPARE
from app.pairs.upkeep import COUNTING, backlog
from app.upkeep import Backlog

router = collection_router("/vocabulary")


@dataclass(frozen=True)
class Preparation:
    corpus: Corpus | None
    backlog: Backlog
    seen: int  # for the page's forms to send back

    @property
    def is_behind(self) -> bool:
        return self.backlog != Backlog()

    @property
    def required_corpus(self) -> Corpus:
        """For downloads and fragments, which have no room to show progress."""
        if self.corpus is None:
            raise ConflictError("The words are still being prepared. Try again in a moment.")
        return self.corpus


def _prepared(db: Db, here: Here) -> Preparation:
    # In this order, so that a corpus which arrives meanwhile is awaited, and never missed.
    seen, awaited = history_mark(db, here), backlog(db, here, PREPARE)
    return Preparation(latest_corpus(here), awaited, seen)


Prepared = Annotated[Preparation, Depends(_prepared)]


@router.get("/progress")
def progress(request: Request, db: Db, here: Here, by_meaning: bool = False) -> Response:
    kind = FIND_WORDS if by_meaning else PREPARE
    return render(request, "words/progress.html", backlog=backlog(db, here, kind))


@router.post("/prepare")
def prepare_again(request: Request, db: Db, here: Here) -> Response:
    COUNTING.start(db, here)
    return redirect(request)
