"""Checks a JSON body before FastAPI parses it, which it does before it asks who sent it."""

import json
import re

from fastapi import Request
from starlette.exceptions import HTTPException

from app.accounts.roles import annif_collections
from app.accounts.tokens import token_user
from app.db import session
from app.files.text import without_lone_surrogates
from app.http.access import token_in
from app.http.failures import own_path

FROM_ANYONE_BYTES = 64 * 1024
MOST_VALUES = 1_000_000

_STRING = re.compile(r'"(?:[^"\\]++|\\.)*+"?', re.DOTALL)


def refuse_strangers(request: Request) -> None:
    with session() as db:
        if token := token_in(request):
            is_admitted = token_user(db, token) is not None
        else:
            is_admitted = own_path(request).startswith("/v1/") and bool(annif_collections(db, None))
    if not is_admitted:
        raise HTTPException(401, "Send a valid API token, as “Authorization: Bearer TOKEN”.")


def checked_json(body: bytes) -> bytes:
    """Parsing takes memory by the value, not by the byte."""
    try:
        text = body.decode(json.detect_encoding(body))
    except UnicodeDecodeError as error:
        raise HTTPException(400, "The body is not UTF-8.") from error
    if (
        _values(text) > MOST_VALUES
        and _values(_STRING.sub("", text, count=2 * MOST_VALUES)) > MOST_VALUES
    ):
        raise HTTPException(413, f"A body may have {MOST_VALUES:,} values. Send it in parts.")
    return without_lone_surrogates(text).encode()


def _values(text: str) -> int:
    return sum(map(text.count, ",[{"))
