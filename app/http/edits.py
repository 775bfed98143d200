"""Saving a form without undoing what a colleague or another tab has saved meanwhile.

`forms.js` sends `shown_NAME` with each field: what it held before she changed it. So this is a
three-way merge of what was shown, what she typed and what is stored now.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Annotated, Any

from fastapi import Depends, Request

from app.collections.store import take_turn
from app.errors import ConflictError
from app.http.access import Db, Here

PREFIX = "shown_"


class StaleEditError(ConflictError):
    """`stored` has what each field that clashes now holds, for the form to show."""

    def __init__(self, stored: dict[str, str], author: str) -> None:
        super().__init__(
            "Nothing was saved, because this was changed after you opened the page"
            f"{f' (last edited by {author})' if author else ', by a colleague or in another tab'}. "
            "Save again to use yours instead.",
            field=next(iter(stored)),
        )
        self.stored = stored


@dataclass(frozen=True)
class FormEdit:
    shown: dict[str, str]

    def changes(
        self, typed: Mapping[str, Any], stored: Mapping[str, Any], author: str = ""
    ) -> dict[str, Any]:
        """The part of `typed` that she changed. `author` is who last changed what is `stored`."""
        changes, clashes = {}, {}
        for name, value in typed.items():
            hers, now = _text(value), _text(stored[name])
            before = self.shown.get(name, now)
            if hers.splitlines() != before.splitlines():
                changes[name] = value
                # A one-line field cannot show line breaks, so spacing alone is no clash.
                if now.split() not in (before.split(), hers.split()):
                    clashes[name] = now
        if clashes:
            raise StaleEditError(clashes, author)
        return changes

    def merged(self, typed: Mapping[str, Any], stored: Mapping[str, Any]) -> dict[str, Any]:
        """Every field of `typed`: hers where she changed it, and otherwise as it is stored."""
        return {name: stored[name] for name in typed} | self.changes(typed, stored)


def _text(value: object) -> str:
    """As a field shows it."""
    if isinstance(value, list):
        return "\n".join(value)
    return "" if value is None else f"{value:g}" if isinstance(value, float) else str(value)


async def _shown(request: Request) -> dict[str, str]:
    sent = (await request.form()).items()
    return {name.removeprefix(PREFIX): str(text) for name, text in sent if name.startswith(PREFIX)}


def _edit(db: Db, here: Here, shown: Annotated[dict[str, str], Depends(_shown)]) -> FormEdit:
    """What the route reads from here on stays as it is until the route has written."""
    take_turn(db, here)
    db.expire_all()
    return FormEdit(shown)


Edited = Annotated[FormEdit, Depends(_edit)]


def saved(changes: object) -> str:
    return "Saved." if changes else "Nothing was changed."
