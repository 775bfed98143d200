"""A participant's pages. Her link is her only credential, and nothing here leads anywhere else."""

from collections.abc import Callable, Coroutine
from dataclasses import asdict
from typing import Annotated, Any
from urllib.parse import quote

from fastapi import APIRouter, Depends, Form, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from fastapi.routing import APIRoute
from sqlalchemy.orm import Session

from app.collections.models import Collection
from app.errors import AboutnessError, InputError, NotFoundError
from app.study import answers, practice, questions
from app.study.answers import Reply
from app.study.models import Origin, Participant
from app.study.participants import check_consent, holder_of, path_of, record_consent
from app.study.sittings import Sitting, answered_by, sittings_of
from app.web.access import Db
from app.web.failures import explain
from app.web.responses import is_scripted, redirect_to, render, root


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


def _show(request: Request, page: str, her: Participant, **context: Any) -> Response:
    study = her.study
    return render(
        request,
        f"study/take/{page}.html",
        base=request.state.base,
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
        has_begun=her.is_preview or her.study.opened_at is not None,
        has_consented=her.consented_at is not None,
        has_practised=answers.saved_practice(her).complete or bool(answered),
        sittings=[(each.is_open, each.progress(answered)) for each in sittings_of(her)],
    )


@router.post("/consent")
def consent(request: Request, her: Her, agree: Annotated[bool, Form()] = False) -> Response:
    if not agree:
        raise InputError("Tick the box if you agree to take part.", field="agree")
    record_consent(her)
    return redirect_to(request, f"{request.state.base}/practice")


@router.get("/practice")
def practise(request: Request, her: Her, page: int = 1) -> Response:
    check_consent(her)
    return _show(
        request,
        "question",
        her,
        sitting=None,
        reading=practice.reading(page),
        pictures=practice.pictures(),
        state=_state(answers.saved_practice(her)),
    )


@router.post("/practice")
def save_practice(her: Her, reply: Reply) -> Response:
    check_consent(her)
    answers.save_practice(her, reply, len(practice.TOPICS))
    return JSONResponse({"saved": True})


@router.get("/{sitting:int}/{step:int}")
def ask(request: Request, db: Db, her: Her, sitting: int, step: int, page: int = 1) -> Response:
    this = Sitting(her, sitting)
    item = this.item_at(db, step)
    return _show(
        request,
        "question",
        her,
        sitting=sitting,
        step=step,
        progress=this.progress(answered_by(db, her)),
        reading=questions.reading_of(db, this, item, page),
        pictures=questions.pictures_of(this),
        state=_state(answers.saved_reply(db, her, item.id)),
    )


def _state(saved: Reply) -> dict[str, Any]:
    """For the page's script, which stamps her changes by the server's clock."""
    return {"saved": asdict(saved), "now": answers.stamp_now()}


@router.post("/{sitting:int}/{step:int}")
def save(db: Db, her: Her, sitting: int, step: int, reply: Reply) -> Response:
    item = Sitting(her, sitting).item_at(db, step)
    answers.save_answers(db, her, {item.id: reply}, Origin.BROWSER)
    # Committed here, the write lock is not held while this request waits for another thread.
    db.commit()
    return JSONResponse({"saved": True})


@router.get("/{rest:path}")
def elsewhere(request: Request, _her: Her, rest: str) -> Response:
    if rest:
        raise NotFoundError("There is nothing at this address.")
    return redirect_to(request, request.state.base)
