"""Reads a form whose fields may be longer than the one megabyte that Starlette allows."""

from fastapi import Request
from starlette.datastructures import FormData

FORM_LIMIT_MB = 32


async def whole_form(request: Request) -> FormData:
    """An upload's fields keep the lower limit, since its size as a whole has a far higher one."""
    if request.headers.get("Content-Type", "").lower().startswith("multipart/"):
        return await request.form()
    return await request.form(max_part_size=FORM_LIMIT_MB * 2**20)
