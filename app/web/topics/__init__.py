"""Looking at a run's topics, and refining them."""

from fastapi import APIRouter

from app.web.topics import editing, fragments, gallery, overviews, sites, topic

router = APIRouter()
for part in (gallery, overviews, topic, editing, sites, fragments):
    router.include_router(part.router)
