"""What a librarian says of a topic. Each route makes one edit, or takes one back."""

from typing import Annotated

from fastapi import Depends, Form, Request, Response

from app.curation.discoveries import give_heading
from app.curation.editing import TopicEditor, undo_edit
from app.web.access import Db, SignedIn, collection_router
from app.web.headings.picking import Picked
from app.web.responses import redirect
from app.web.runs.finding import ThisRun

router = collection_router("/runs/{run_id}")

Text = Annotated[str, Form()]


def _editor(db: Db, run: ThisRun, number: int, user: SignedIn) -> TopicEditor:
    return TopicEditor(db, run, number, user.name)


Editor = Annotated[TopicEditor, Depends(_editor)]


@router.post("/topics/{number}/name")
def name(request: Request, editor: Editor, name: Text = "") -> Response:
    editor.name(name)
    return redirect(request, notice="The name is saved.")


@router.post("/topics/{number}/verdict")
def judge(request: Request, editor: Editor, verdict: Text = "") -> Response:
    editor.judge(verdict)
    return redirect(request, notice=f"Marked as {verdict}." if verdict else "No longer marked.")


@router.post("/topics/{number}/heading")
def set_heading(request: Request, editor: Editor, heading: Picked) -> Response:
    give_heading(editor, heading)
    return redirect(request, notice=f"Topic {editor.number} has the heading “{heading.label}”.")


@router.post("/topics/{number}/no-heading")
def refuse_heading(request: Request, editor: Editor) -> Response:
    editor.set_heading(None)
    return redirect(request, notice=f"Topic {editor.number} has no heading.")


@router.post("/topics/{number}/push")
def push(request: Request, editor: Editor, word: Text) -> Response:
    edit = editor.push(word)
    return redirect(request, notice=f"“{edit.text}” will leave when you update the topics.")


@router.post("/topics/{number}/pull")
def pull(request: Request, editor: Editor, word: Text) -> Response:
    edit = editor.pull(word)
    return redirect(request, notice=f"“{edit.text}” will come in when you update the topics.")


@router.post("/topics/{number}/merge")
def merge(request: Request, editor: Editor, other: Annotated[int, Form()]) -> Response:
    editor.merge(other)
    return redirect(request, notice=f"Topic {other} will join this one when you update the topics.")


@router.post("/edits/{edit_id}/undo")
def undo(request: Request, db: Db, run: ThisRun, edit_id: int, user: SignedIn) -> Response:
    undo_edit(db, run, edit_id, user.name)
    return redirect(request, notice="Undone.")
