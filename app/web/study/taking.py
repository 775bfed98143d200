"""A participant's pages. Her link is her only credential, and nothing here leads anywhere else."""

from collections.abc import Callable, Coroutine
from typing import Annotated, Any
from urllib.parse import quote

from fastapi import APIRouter, Depends, Form, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from fastapi.routing import APIRoute
from sqlalchemy.orm import Session

from app.collections.models import Collection
from app.errors import AboutnessError, InputError, NotFoundError
from app.http.access import Db
from app.http.failures import explain
from app.http.responses import is_scripted, redirect_to, render, root
from app.study.models import Participant
from app.study.taking import answers, practice
from app.study.taking.answers import Reply
from app.study.taking.participants import (
    check_consent,
    check_may_take_part,
    holder_of,
    may_take_part,
    path_of,
    record_consent,
)
from app.study.taking.reading import reading_of
from app.study.taking.sittings import answered_by, sitting_to_take, sittings_of
from app.study.tasks.registry import task_of


class _Enclosed(APIRoute):
    """Shows a failure on a page with no way out, where the usual one leads to the home page."""

    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        handle = super().get_route_handler()

        async def enclosed(request: Request) -> Response:
            try:
                return await handle(request)
            except (AboutnessError, RequestValidationError) as error:
                if is_scripted(request):
                    raise
                status, message, _ = explain(error)
                base = getattr(request.state, "base", None)
                return render(request, "study/take/stop.html", status, message=message, base=base)

        return enclosed


router = APIRouter(prefix="/take/{secret}", route_class=_Enclosed)


def _holder(request: Request, db: Db, secret: str) -> Participant:
    participant = holder_of(db, secret)
    request.state.base = root() + path_of(participant)
    return participant


Her = Annotated[Participant, Depends(_holder)]


async def _taking_part(her: Her) -> Participant:
    check_may_take_part(her)
    check_consent(her)
    return her


Taking = Annotated[Participant, Depends(_taking_part)]


def _show(request: Request, page: str, her: Participant, **context: Any) -> Response:
    study = her.study
    return render(
        request,
        f"study/take/{page}.html",
        base=request.state.base,
        task=task_of(study),
        title=study.title,
        instructions=study.instructions,
        is_preview=her.is_preview,
        notice="",
        **context,
    )


def _way_back(db: Session, her: Participant) -> str | None:
    """Only the organiser's preview has one."""
    if not her.is_preview:
        return None
    slug = db.get_one(Collection, her.study.collection_id).slug
    return f"{root()}/c/{quote(slug)}/studies/{her.study_id}/design"


@router.get("")
def welcome(request: Request, db: Db, her: Her) -> Response:
    answered = answered_by(db, her)
    return _show(
        request,
        "welcome",
        her,
        code=her.code,
        way_back=_way_back(db, her),
        consent=her.study.consent,
        state="open" if may_take_part(her) else her.study.state,
        has_consented=her.consented_at is not None,
        has_practised=answers.saved_practice(her).picks is not None or bool(answered),
        sittings=[(each.is_open, each.progress(answered)) for each in sittings_of(her)],
    )


@router.post("/consent")
def consent(request: Request, her: Her, agree: Annotated[bool, Form()] = False) -> Response:
    if not agree:
        raise InputError("Tick the box if you agree to take part.", field="agree")
    record_consent(her)
    return redirect_to(request, f"{request.state.base}/practice")


@router.get("/practice")
def practise(request: Request, her: Taking, page: int = 1) -> Response:
    task = task_of(her.study)
    return _show(
        request,
        "question",
        her,
        sitting=None,
        reading=practice.reading(page) if task.unit == "site" else None,
        options=task.practice_options(),
        saved=_for_script(answers.saved_practice(her)),
    )


@router.post("/practice")
def save_practice(her: Taking, reply: Reply) -> Response:
    return _outcome(answers.save_practice(her, reply))


@router.get("/{sitting:int}/{step:int}")
def ask(request: Request, db: Db, her: Taking, sitting: int, step: int, page: int = 1) -> Response:
    this = sitting_to_take(db, her, sitting)
    item = this.item_at(step)
    return _show(
        request,
        "question",
        her,
        sitting=sitting,
        step=step,
        progress=this.progress(answered_by(db, her)),
        reading=reading_of(db, her.study, item, page),
        options=task_of(her.study).options(this, item),
        saved=_for_script(answers.saved_reply(db, her, item)),
    )


@router.post("/{sitting:int}/{step:int}")
def save(db: Db, her: Taking, sitting: int, step: int, reply: Reply) -> Response:
    this = sitting_to_take(db, her, sitting)
    missed = answers.save_reply(db, this, this.item_at(step), reply)
    # Committed here, the write lock is not held while this request waits for another thread.
    db.commit()
    return _outcome(missed)


def _for_script(saved: Reply) -> dict[str, Any]:
    parts = ("picks", "draft", "comment", "seconds", "version")
    return {name: getattr(saved, name) for name in parts}


def _outcome(missed: Reply | None) -> Response:
    catch_up = {"stored": _for_script(missed)} if missed else {}
    return JSONResponse({"saved": missed is None} | catch_up)


@router.get("/read")
def list_sites(request: Request, her: Her) -> Response:
    """For someone who answers on paper, and has given her consent there."""
    check_may_take_part(her)
    titles = {
        each.number: [item.title for item in each.items if item.site_id] if each.is_open else None
        for each in sittings_of(her)
    }
    return _show(request, "sites", her, titles=titles)


@router.get("/read/{sitting:int}/{step:int}")
def read(request: Request, db: Db, her: Her, sitting: int, step: int, page: int = 1) -> Response:
    reading = reading_of(db, her.study, sitting_to_take(db, her, sitting).item_at(step), page)
    if reading is None:
        raise NotFoundError("This study has no sites to read.")
    count = her.study.site_count
    return _show(request, "site", her, sitting=sitting, step=step, count=count, reading=reading)


@router.get("/{rest:path}")
def elsewhere(request: Request, _her: Her, rest: str) -> Response:
    if rest:
        raise NotFoundError("There is nothing at this address.")
    return redirect_to(request, request.state.base)
