"""The pages of a collection's headings, and of the installation's authority file."""

from fastapi import APIRouter

from app.web.headings import (
    adding,
    authority,
    heading,
    index,
    merging,
    picking,
    proposing,
    reviewing,
)

router = APIRouter()
for pages in (index, adding, merging, picking, proposing, reviewing, heading, authority):
    router.include_router(pages.router)
