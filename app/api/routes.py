"""Puts the JSON API together."""

from fastapi import APIRouter

from app.api import (
    collections,
    headings,
    jobs,
    pairs,
    runs,
    search,
    showing,
    sites,
    studies,
    suggestions,
    topics,
)

router = APIRouter(prefix="/api", generate_unique_id_function=lambda route: route.name)
for noun in (
    collections,
    sites,
    search,
    headings,
    pairs,
    runs,
    topics,
    suggestions,
    studies,
    showing,
    jobs,
):
    router.include_router(noun.router)
