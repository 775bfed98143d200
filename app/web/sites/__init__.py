"""The Sites pages."""

from fastapi import APIRouter

from app.web.sites import adding, index, site

router = APIRouter()
for module in (index, adding, site):
    router.include_router(module.router)
