"""Pages never wait for a corpus. They show the last one while a job makes the next."""

from dataclasses import dataclass
from typing import Annotated

from fastapi import Depends, Request, Response

from app.corpus.corpus import Corpus
from app.corpus.current import current_stamp, latest_corpus
from app.errors import ConflictError
from app.history.log import history_mark
from app.jobs.models import Job
from app.pairs.jobs import preparation
from app.web.access import Db, Here, collection_router
from app.web.responses import redirect

router = collection_router("/vocabulary")


@dataclass(frozen=True)
class Preparation:
    corpus: Corpus | None
    job: Job | None  # while the corpus is missing or out of date
    seen: int  # for the page's forms to send back

    @property
    def required_corpus(self) -> Corpus:
        """For downloads and fragments, which have no room to show progress."""
        if self.corpus is None:
            raise ConflictError("The words are still being prepared. Try again in a moment.")
        return self.corpus


def _prepared(db: Db, here: Here) -> Preparation:
    seen, corpus = history_mark(db, here), latest_corpus(here)
    is_current = corpus is not None and corpus.stamp == current_stamp(db, here)
    return Preparation(corpus, None if is_current else preparation(db, here), seen)


Prepared = Annotated[Preparation, Depends(_prepared)]


@router.post("/prepare")
def prepare_again(request: Request, db: Db, here: Here) -> Response:
    preparation(db, here, again=True)
    return redirect(request)
