"""A list's search, order and page, which live in its address."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from math import ceil
from typing import Annotated, Any

from fastapi import Depends, Query
from sqlalchemy import Select, func, select
from sqlalchemy.orm import Session

PAGE_SIZE = 50


@dataclass(frozen=True)
class Shown:
    """One page of a list."""

    rows: Sequence[Any]
    total: int
    page: int
    pages: int
    q: str
    sort: str


@dataclass
class _Listing:
    q: Annotated[str, Query(max_length=300)] = ""
    sort: str = ""  # a column's name, after a minus sign for descending
    page: int = 1

    def of_query(
        self, db: Session, query: Select[*tuple[Any, ...]], orders: Mapping[str, Any], default: str
    ) -> Shown:
        """`orders` maps the names that `sort` may take to SQL expressions."""
        sort = self._sort(orders, default)
        column = orders[sort.removeprefix("-")]
        total = db.scalar(select(func.count()).select_from(query.subquery())) or 0
        page, pages = self._place(total, PAGE_SIZE)
        # Ties go by the first column, so that no row moves between pages.
        query = query.order_by(
            column.desc() if sort.startswith("-") else column, query.selected_columns[0]
        )
        result = db.execute(query.limit(PAGE_SIZE).offset((page - 1) * PAGE_SIZE))
        rows = (result.scalars() if len(query.column_descriptions) == 1 else result).all()
        return Shown(rows, total, page, pages, self.q, sort)

    def of_list(
        self, rows: Sequence[Any], orders: Mapping[str, Any], default: str, size: int = PAGE_SIZE
    ) -> Shown:
        """`orders` maps the names that `sort` may take to key functions."""
        sort = self._sort(orders, default)
        rows = sorted(rows, key=orders[sort.removeprefix("-")], reverse=sort.startswith("-"))
        page, pages = self._place(len(rows), size)
        return Shown(rows[(page - 1) * size : page * size], len(rows), page, pages, self.q, sort)

    def _sort(self, orders: Mapping[str, Any], default: str) -> str:
        return self.sort if self.sort.removeprefix("-") in orders else default

    def _place(self, total: int, size: int) -> tuple[int, int]:
        pages = max(ceil(total / size), 1)
        return min(max(self.page, 1), pages), pages


Listing = Annotated[_Listing, Depends()]
