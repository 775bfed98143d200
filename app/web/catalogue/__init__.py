"""The Catalogue section: reviewing suggestions, browsing, and records in and out."""

from fastapi import APIRouter

from app.web.catalogue import (
    browsing,
    deciding,
    describing,
    exchange,
    exports,
    picking,
    quality,
    reviewing,
    sourcing,
    subdividing,
)

router = APIRouter()
for module in (
    reviewing,
    deciding,
    picking,
    subdividing,
    browsing,
    quality,
    sourcing,
    exchange,
    exports,
    describing,
):
    router.include_router(module.router)
