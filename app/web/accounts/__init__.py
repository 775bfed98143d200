"""Signing in, one's own account, and the administrator's list of people."""

from fastapi import APIRouter

from app.web.accounts import entering, own, people

router = APIRouter()
for part in (entering, own, people):
    router.include_router(part.router)
