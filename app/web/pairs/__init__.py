"""The pair editor, and the pages about a collection's pairs as a whole."""

from fastapi import APIRouter

from app.web.pairs import attention, editor, exchange, fields, history

router = APIRouter()
for pages in (attention, editor, exchange, fields, history):
    router.include_router(pages.router)
