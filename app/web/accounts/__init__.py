"""Signing in, one's own account, and the administrator's list of people."""

from fastapi import APIRouter

from app.web.accounts import own, people, sign_in

router = APIRouter()
for part in (sign_in, own, people):
    router.include_router(part.router)
