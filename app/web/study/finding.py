"""What the organiser's routes get by naming these types."""

from typing import Annotated

from fastapi import Depends, Form

from app.collections.store import owned
from app.study.models import Participant, Study
from app.study.participants import find_participant
from app.web.access import Db, Here, curator

CURATORS = [Depends(curator)]

Field = Annotated[str, Form()]


def _study(db: Db, here: Here, study_id: int) -> Study:
    return owned(db, here, Study, study_id)


TheStudy = Annotated[Study, Depends(_study)]


def _participant(db: Db, study: TheStudy, number: int) -> Participant:
    return find_participant(db, study, number)


TheParticipant = Annotated[Participant, Depends(_participant)]
