"""Launching, following, comparing and downloading runs."""

from fastapi import APIRouter

from app.web.runs import carrying, comparing, downloads, launching, pages

router = APIRouter()
for part in (launching, carrying, comparing, downloads, pages):
    router.include_router(part.router)
