"""What the forms about words and pairs have in common."""

from typing import Annotated

from fastapi import Depends, Form, Request, Response

from app.history.models import Change
from app.http.access import SignedIn
from app.http.responses import redirect
from app.pairs.history import Editor
from app.pairs.word_editing import entries


def _editor(user: SignedIn, seen: Annotated[int | None, Form(ge=0, lt=2**31)] = None) -> Editor:
    return Editor(user.name, seen=seen)


def _words(words: Annotated[list[str] | None, Form()] = None) -> list[str]:
    return [entry for typed in words or [] for entry in entries(typed)]


Editing = Annotated[Editor, Depends(_editor)]
Words = Annotated[list[str], Depends(_words)]  # ticked in a list, or typed with commas between


def changed(request: Request, change: Change) -> Response:
    return redirect(request, notice=f"{change.summary}.")
