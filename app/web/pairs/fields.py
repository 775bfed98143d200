"""Which fields of a record count, with a preview."""

from collections.abc import Mapping
from typing import Annotated, Any

from fastapi import Depends, Request, Response

from app.errors import InputError
from app.files.tables import read_number
from app.http.access import Db, Here, collection_router
from app.http.edits import Edited
from app.http.responses import render
from app.pairs.coverage import coverage_of, coverage_with
from app.pairs.editing import set_field_weights
from app.pairs.fields import FIELDS, HEAVIEST, checked_weights, field_weights
from app.web.words.forms import Editing, changed
from app.web.words.preparing import Prepared

router = collection_router("/pairs/fields")


def _weights(typed: Mapping[str, Any]) -> dict[str, float]:
    """An empty box is a weight of 0."""
    weights = {}
    for field in FIELDS.keys() & typed.keys():
        if (weight := read_number(str(typed[field]) or "0")) is None:
            raise InputError(f"Give a number from 0 to {HEAVIEST}.", field=field)
        weights[field] = weight
    return weights


async def _posted(request: Request) -> dict[str, float]:
    return _weights(await request.form())


@router.get("")
def show(request: Request, db: Db, here: Here, prepared: Prepared) -> Response:
    return render(
        request,
        "pairs/fields.html",
        prepared=prepared,
        fields=FIELDS,
        weights=field_weights(db, here),
        heaviest=HEAVIEST,
    )


@router.get("/preview")
def preview(request: Request, db: Db, here: Here, prepared: Prepared) -> Response:
    corpus, saved = prepared.required_corpus, field_weights(db, here)
    weights = checked_weights(saved | _weights(request.query_params))
    now = coverage_of(db, here, corpus)
    then = now if weights == saved else coverage_with(db, here, corpus, weights)
    return render(request, "pairs/fields_preview.html", now=now, then=then)


@router.post("")
def save(
    request: Request,
    db: Db,
    here: Here,
    editor: Editing,
    edit: Edited,
    weights: Annotated[dict[str, float], Depends(_posted)],
) -> Response:
    stored = field_weights(db, here)
    weights = stored | edit.changes(weights, stored)
    return changed(request, set_field_weights(db, here, weights, editor))
