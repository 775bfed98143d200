"""What every route shares: the collection's address, paging, and the shape of an error."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Annotated, Any, Generic, TypeVar

from fastapi import APIRouter, Depends, Path, Query
from pydantic import BaseModel, ConfigDict, Field, model_validator

from app.db import LARGEST_ID
from app.http.access import api_collection

Item = TypeVar("Item")
Id = Annotated[int, Path(ge=1, le=LARGEST_ID)]
Search = Annotated[str, Query(max_length=300, description="Only those with all these words.")]


class Body(BaseModel):
    """A request's body. A key that is mistyped is refused, not ignored."""

    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)

    @model_validator(mode="before")
    @classmethod
    def _few_keys(cls, given: Any) -> Any:
        """Each unknown key makes an error, and only the first is shown."""
        most = len(cls.model_fields) + 1
        if isinstance(given, dict) and len(given) > most:
            known = {key: given[key] for key in cls.model_fields if key in given}
            return known | {next(key for key in given if key not in known): None}
        return given


class Problem(BaseModel):
    """Every error, as RFC 9457 lays it out."""

    type: str
    title: str
    status: int
    detail: str = Field(description="A sentence for a person.")
    field: str | None = Field(None, description="The parameter or key at fault.")


class Paged(BaseModel, Generic[Item]):
    items: list[Item]
    total: int
    offset: int
    limit: int


@dataclass
class _Paging:
    offset: Annotated[int, Query(ge=0, le=LARGEST_ID, description="Items to pass over.")] = 0
    limit: Annotated[int, Query(ge=1, le=1000, description="The most items to give.")] = 100

    def of(self, rows: Sequence[Any], describe: Callable[[Any], Any] = dict) -> dict[str, Any]:
        items = [describe(row) for row in rows[self.offset : self.offset + self.limit]]
        return {"items": items, "total": len(rows), "offset": self.offset, "limit": self.limit}


Paging = Annotated[_Paging, Depends()]


def collection_router(tag: str, *first: Any) -> APIRouter:
    """Routes that need a reader's token to read, and a curator's to change anything."""
    return APIRouter(
        prefix="/collections/{collection}",
        tags=[tag],
        dependencies=[*first, Depends(api_collection)],
    )
