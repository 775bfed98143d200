"""What a librarian says of a topic. Each route makes one edit, or takes one back."""

from typing import Annotated

from fastapi import Depends, Form, Request, Response
from sqlalchemy import func, select

from app.curation import by_topic
from app.curation.editing import TopicEditor, give_heading, undo_edit
from app.headings.models import Heading
from app.http.access import Db, SignedIn, collection_router
from app.http.edits import Edited
from app.http.responses import redirect
from app.runs.models import TopicEdit
from app.web.headings.picking import Picked
from app.web.runs.dependencies import ThisRun

router = collection_router("/runs/{run_id}")

Text = Annotated[str, Form()]


def _editor(db: Db, run: ThisRun, number: int, user: SignedIn) -> TopicEditor:
    return TopicEditor(db, run, number, user.name)


def _newest_heading(db: Db) -> int:
    return db.scalar(select(func.max(Heading.id))) or 0


Editor = Annotated[TopicEditor, Depends(_editor)]
# Named before `Picked`, it tells whether picking added the heading to the list.
NewestHeading = Annotated[int, Depends(_newest_heading)]


def _done(
    request: Request, editor: TopicEditor, edit: TopicEdit, notice: str, path: str | None = None
) -> Response:
    """Says too whose edit it replaced, and where it went if not to the topic on her page."""
    if other := editor.replaced(edit):
        said = other.heading.label if other.heading else other.text
        notice += f" It replaces “{said or 'none'}”, by {other.author}."
    if (reached := editor.reached(edit)) is None:
        notice += " It is not in the current topics until you carry it over."
    elif reached != editor.number:
        notice += f" In the current topics, it goes to topic {reached}."
    return redirect(request, path, notice)


@router.post("/topics/{number}/name")
def name(request: Request, edit: Edited, editor: Editor, name: Text = "") -> Response:
    stored = editor.topic.note.name
    name = edit.merged({"name": name}, {"name": stored})["name"]
    if name.strip() == stored:
        return redirect(request, notice="The name is saved.")
    return _done(request, editor, editor.name(name), "The name is saved.")


@router.post("/topics/{number}/verdict")
def judge(request: Request, editor: Editor, verdict: Text = "") -> Response:
    notice = f"Marked as {verdict}." if verdict else "No longer marked."
    return _done(request, editor, editor.judge(verdict), notice)


@router.post("/topics/{number}/heading")
def set_heading(
    request: Request, editor: Editor, newest: NewestHeading, heading: Picked
) -> Response:
    edit = give_heading(editor, heading, added=heading.id > newest)
    notice = f"Topic {editor.number} has the heading “{heading.label}”."
    has_sites = by_topic.candidates(editor.db, editor.run, editor.topic)[0]
    sites = f"/runs/{editor.run.id}/topics/{editor.number}/sites"
    return _done(request, editor, edit, notice, sites if has_sites else None)


@router.post("/topics/{number}/no-heading")
def refuse_heading(request: Request, editor: Editor) -> Response:
    edit = editor.set_heading(None)
    return _done(request, editor, edit, f"Topic {editor.number} has no heading.")


@router.post("/topics/{number}/keep")
def keep(request: Request, editor: Editor) -> Response:
    return _done(request, editor, editor.keep(), "The review is kept.")


@router.post("/topics/{number}/take-review")
def take_review(request: Request, editor: Editor, other: Annotated[int, Form()]) -> Response:
    editor.take_review(other)
    return redirect(request, notice=f"This topic now has the review of topic {other}.")


@router.post("/topics/{number}/push")
def push(request: Request, editor: Editor, word: Text) -> Response:
    edit = editor.push(word)
    return _done(
        request, editor, edit, f"“{edit.text}” will be removed when you update the topics."
    )


@router.post("/topics/{number}/pull")
def pull(request: Request, editor: Editor, word: Text) -> Response:
    edit = editor.pull(word)
    return _done(request, editor, edit, f"“{edit.text}” will be added when you update the topics.")


@router.post("/topics/{number}/merge")
def merge(request: Request, editor: Editor, other: Annotated[int, Form()]) -> Response:
    notice = f"Topic {other} will join this one when you update the topics."
    return _done(request, editor, editor.merge(other), notice)


@router.post("/edits/{edit_id}/undo")
def undo(request: Request, db: Db, run: ThisRun, edit_id: int, user: SignedIn) -> Response:
    undo_edit(db, run, edit_id, user.name)
    return redirect(request, notice="Undone.")
