"""The Sites pages."""

from fastapi import APIRouter

from app.web.sites import adding, captures, index, site

router = APIRouter()
for module in (index, adding, site, captures):
    router.include_router(module.router)
