"""What the organiser's routes get by naming these types."""

from dataclasses import asdict, replace
from typing import Annotated, Any

from fastapi import Depends, Form, Request, Response

from app.collections.store import owned
from app.http.access import Db, Here, curator
from app.http.edits import Edited
from app.http.responses import render
from app.study import store
from app.study.models import Participant, Study
from app.study.taking.participants import find_participant
from app.study.tasks.registry import task_of
from app.web.runs.wording import PRESETS

CURATORS = [Depends(curator)]

Field = Annotated[str, Form()]


def _study(db: Db, here: Here, study_id: int) -> Study:
    return owned(db, here, Study, study_id)


TheStudy = Annotated[Study, Depends(_study)]


def _participant(db: Db, study: TheStudy, number: int) -> Participant:
    return find_participant(db, study, number)


TheParticipant = Annotated[Participant, Depends(_participant)]


async def _typed(request: Request) -> dict[str, str]:
    """As a parameter, a field that she has emptied would look like one that was not sent."""
    form = await request.form()
    names = ("title", "instructions", "consent")
    return {
        name: str(form[name]).replace("\r\n", "\n").replace("\0", "")
        for name in names
        if name in form
    }


Typed = Annotated[dict[str, str], Depends(_typed)]


def _reworded(db: Db, study: TheStudy, typed: Typed, edit: Edited) -> Study:
    """Every button that leaves the design page saves the wording on it first."""
    wording = store.wording_of(study)
    store.reword(db, study, replace(wording, **edit.changes(typed, asdict(wording))))
    return study


Reworded = Annotated[Study, Depends(_reworded)]


def show(request: Request, page: str, study: Study, **context: Any) -> Response:
    context |= {"study": study, "task": task_of(study), "wording": store.wording_of(study)}
    return render(request, f"study/{page}.html", presets=PRESETS, **context)
