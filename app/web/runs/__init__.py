"""Launching, following, comparing and downloading runs."""

from fastapi import APIRouter

from app.web.runs import comparing, downloads, launching, pages

router = APIRouter()
for part in (launching, comparing, downloads, pages):
    router.include_router(part.router)
