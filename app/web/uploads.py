"""Receives a form's files, and anything pasted in their place, for an import job."""

import io
from dataclasses import dataclass
from typing import IO, Annotated, Any

from fastapi import Depends, Request
from fastapi.concurrency import run_in_threadpool
from starlette.datastructures import UploadFile

from app.errors import InputError
from app.files.encodings import ENCODINGS
from app.files.sources import PASTED
from app.jobs.uploads import named_encoding, store_upload
from app.web.templating import templates

MOST_FILES = 20_000
LONGEST_PASTE = 5 * 2**20

templates.globals["encodings"] = ENCODINGS  # which every form for files offers


@dataclass(frozen=True)
class _Upload:
    arguments: dict[str, Any]  # for the job
    title: str  # such as "sites.csv and 2 more"
    fields: dict[str, str]  # the form's other fields


async def _receive(request: Request) -> _Upload:
    # Read here and not as route parameters, which FastAPI would take in before checking access.
    form = await request.form(max_files=MOST_FILES, max_part_size=LONGEST_PASTE)
    fields = {name: value for name, value in form.items() if isinstance(value, str)}
    files: list[tuple[str, IO[bytes]]] = [
        (file.filename, file.file)
        for file in form.getlist("files")
        if isinstance(file, UploadFile) and file.filename
    ]
    names = [name[:200] for name, _ in files] or ["a pasted list"]
    if pasted := fields.get("pasted", "").strip():
        files.append((PASTED, io.BytesIO(pasted.encode("utf-8-sig"))))
    if not files:
        raise InputError("Choose a file first.", field="files")
    title = names[0] + (f" and {len(files) - 1:,} more" if len(files) > 1 else "")
    encoding = named_encoding(fields.get("encoding"))
    return _Upload(await run_in_threadpool(store_upload, files) | encoding, title, fields)


Upload = Annotated[_Upload, Depends(_receive)]
