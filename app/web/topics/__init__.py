"""Looking at a run's topics, and refining them."""

from fastapi import APIRouter

from app.web.topics import cataloguing, editing, fragments, gallery, overviews, sites, topic

router = APIRouter()
for part in (gallery, overviews, topic, editing, cataloguing, sites, fragments):
    router.include_router(part.router)
