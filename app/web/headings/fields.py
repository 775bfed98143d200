"""The form in which a librarian writes a heading."""

from typing import Annotated, Any

from fastapi import Depends, Form

from app.headings.record import Kind

Text = Annotated[str, Form(max_length=100_000)]


def _fields(
    label: Text = "",
    uri: Text = "",
    kind: Annotated[Kind, Form()] = Kind.TOPIC,
    description: Text = "",
    variants: Text = "",
    broader: Text = "",
    narrower: Text = "",
    related: Text = "",
    notes: Text = "",
) -> dict[str, Any]:
    return {
        "label": label,
        "uri": uri.strip() or None,
        "kind": kind,
        "description": description,
        "variants": variants.splitlines(),
        "broader": broader.splitlines(),
        "narrower": narrower.splitlines(),
        "related": related.splitlines(),
        "notes": notes.splitlines(),
    }


HeadingFields = Annotated[dict[str, Any], Depends(_fields)]
