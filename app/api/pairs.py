from typing import Annotated, Any, Literal

from fastapi import Query
from pydantic import BaseModel, Field

from app.api.common import Body, Id, Paged, Paging, collection_router
from app.collections.store import owned
from app.corpus.current import current_corpus
from app.headings.models import Heading
from app.http.access import ApiHere, ApiUser, Db
from app.pairs import editing
from app.pairs.history import Editor
from app.pairs.listing import listed_pairs

router = collection_router("Pairs")

EDITS = {"block": editing.block_words, "reset": editing.reset_words}


class Pair(BaseModel):
    word: str
    heading: str | None = Field(description="Null for the share that no heading takes.")
    weight: float


class PairEdit(Body):
    action: Literal["add", "block", "reset"] = Field(description="add, block or reset.")
    words: list[str] = Field(min_length=1)
    weight: float | None = Field(None, ge=0, le=1, description="For add: pins the weight.")


class Change(BaseModel):
    id: int
    summary: str


@router.get("/pairs", response_model=Paged[Pair])
def list_pairs(
    db: Db,
    here: ApiHere,
    paging: Paging,
    word: Annotated[str | None, Query(max_length=300, description="Only this word's.")] = None,
) -> Any:
    """A word's weights sum to 1. After an import, this waits until the new text has been read."""
    return paging.of(list(listed_pairs(db, here, current_corpus(db, here), word)))


@router.post("/headings/{heading_id}/pairs", response_model=Change)
def edit_pairs(db: Db, here: ApiHere, user: ApiUser, heading_id: Id, edit: PairEdit) -> Any:
    """The change shows in the history, where it can be undone."""
    heading, editor = owned(db, here, Heading, heading_id), Editor(user.name, "through the API")
    if edit.action == "add":
        return editing.add_words(db, here, heading, edit.words, editor, edit.weight)
    return EDITS[edit.action](db, here, heading, edit.words, editor)
