"""Receives a form's files, and anything pasted in their place, for an import job."""

import io
from dataclasses import dataclass
from typing import Annotated, Any

from fastapi import Depends, Request
from fastapi.concurrency import run_in_threadpool
from starlette.datastructures import UploadFile

from app.errors import InputError
from app.files.encodings import ENCODINGS
from app.files.sources import PASTED
from app.http.templating import templates
from app.jobs.uploads import StoredUpload, named_encoding
from app.web.multipart import LONGEST_FIELD, stream_form

templates.globals["encodings"] = ENCODINGS  # which every form for files offers


@dataclass(frozen=True)
class _Upload:
    arguments: dict[str, Any]  # for the job
    title: str  # such as "sites.csv and 2 more"
    fields: dict[str, str]  # the form's other fields


async def _receive(request: Request) -> _Upload:
    # Read here and not as route parameters, which FastAPI would take in before checking access.
    with StoredUpload() as upload:
        fields = await _read_form(request, upload)
        first = upload.names[0][:200] if upload.names else "a pasted list"
        if pasted := fields.get("pasted", "").strip():
            await run_in_threadpool(upload.add, PASTED, io.BytesIO(pasted.encode("utf-8-sig")))
        if not upload.names:
            raise InputError("Choose a file first.", field="files")
        title = first + (f" and {len(upload.names) - 1:,} more" if len(upload.names) > 1 else "")
        encoding = named_encoding(fields.get("encoding"))
        return _Upload(await run_in_threadpool(upload.keep) | encoding, title, fields)


async def _read_form(request: Request, upload: StoredUpload) -> dict[str, str]:
    # Without the header, the form has been read already to find its token.
    is_multipart = request.headers.get("Content-Type", "").lower().startswith("multipart/")
    if is_multipart and request.headers.get("X-CSRF-Token"):
        return await stream_form(request, upload)
    form = await request.form(max_part_size=LONGEST_FIELD)
    for file in form.getlist("files"):
        if isinstance(file, UploadFile) and file.filename:
            await run_in_threadpool(upload.add, file.filename, file.file)
    return {name: value for name, value in form.items() if isinstance(value, str)}


Upload = Annotated[_Upload, Depends(_receive)]
