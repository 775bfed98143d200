"""The Catalogue section: reviewing suggestions, browsing, and records in and out."""

from fastapi import APIRouter

from app.web.catalogue import browsing, deciding, exchange, judging, reviewing

router = APIRouter()
for module in (reviewing, deciding, browsing, judging, exchange):
    router.include_router(module.router)
