from fastapi import APIRouter

from app.web.study import designing, organising, reporting, taking

router = APIRouter()
for part in (designing, organising, reporting, taking):
    router.include_router(part.router)
