"""The files that an import job reads: uploaded into the data folder, or named in a command."""

import shutil
import uuid
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path, PurePosixPath
from typing import IO, Any

from app.errors import InputError
from app.files.encodings import checked_encoding
from app.jobs.models import Job
from app.settings import data_folder


def store_upload(files: Iterable[tuple[str, IO[bytes]]]) -> dict[str, Any]:
    """Keep named streams for a job, and give the job's arguments."""
    upload = uuid.uuid4().hex
    try:
        paths = [_store(upload, number, *file) for number, file in enumerate(files)]
    except OSError:
        discard_upload({"upload": upload})
        raise
    return {"upload": upload, "paths": list(dict.fromkeys(paths))}


def _store(upload: str, number: int, name: str, stream: IO[bytes]) -> str:
    *folders, leaf = _safe_parts(name)
    # A chosen folder stays one folder. Loose files stay apart, since their names may clash.
    top = data_folder("uploads", upload, "folders" if folders else str(number))
    path = top.joinpath(*folders, leaf)
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("wb") as stored:
        shutil.copyfileobj(stream, stored)
    return str(top / folders[0] if folders else path)


def _safe_parts(name: str) -> list[str]:
    parts = PurePosixPath(name.replace("\\", "/").replace("\0", "")).parts
    # File systems allow a name 255 bytes; its end holds the suffix, which tells the format.
    kept = [part.encode()[-200:].decode(errors="ignore") for part in parts if part.strip("./")]
    return kept[-12:] or ["upload"]


def named_paths(paths: Iterable[Path], encoding: str | None = None) -> dict[str, Any]:
    """A job's arguments for files and folders that stay where they are."""
    paths = list(paths)
    for path in paths:
        if not path.exists():
            raise InputError(f"{path}: there is no such file or folder.")
    return {"paths": [str(path.resolve()) for path in paths]} | named_encoding(encoding)


def named_encoding(encoding: str | None) -> dict[str, str]:
    return {"encoding": checked_encoding(encoding)} if encoding else {}


@contextmanager
def job_paths(job: Job) -> Iterator[list[Path]]:
    """The job's files and folders. Uploaded ones stay until it has ended, for another attempt."""
    yield [Path(path) for path in job.arguments["paths"]]


def discard_upload(arguments: dict[str, Any]) -> None:
    if upload := arguments.get("upload"):
        shutil.rmtree(data_folder("uploads") / upload, ignore_errors=True)
