from fastapi import APIRouter

from app.web.study import designing, organising, paper, reporting, taking

router = APIRouter()
for part in (designing, organising, paper, reporting, taking):
    router.include_router(part.router)
