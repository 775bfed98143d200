"""The files that an import job reads: uploaded into the data folder, or named in a command."""

import shutil
import uuid
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path, PurePosixPath
from typing import IO, Any, Self

from app.errors import InputError
from app.files.encodings import checked_encoding
from app.files.storing import sync
from app.jobs.models import Job
from app.settings import data_folder


class StoredUpload:
    """Files kept for a job. If its block fails, none is kept."""

    def __init__(self) -> None:
        self.names: list[str] = []
        self._id = uuid.uuid4().hex
        self._paths: dict[str, None] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, failure: object, *_: object) -> None:
        if failure:
            discard_upload({"upload": self._id})

    def open(self, name: str) -> IO[bytes]:
        *folders, leaf = _safe_parts(name)
        # A chosen folder stays one folder. Loose files stay apart, since their names may clash.
        top = data_folder("uploads", self._id, "folders" if folders else str(len(self.names)))
        path = top.joinpath(*folders, leaf)
        path.parent.mkdir(parents=True, exist_ok=True)
        self.names.append(name)
        self._paths[str(top / folders[0] if folders else path)] = None
        return path.open("wb")

    def add(self, name: str, stream: IO[bytes]) -> None:
        with self.open(name) as stored:
            shutil.copyfileobj(stream, stored)

    def keep(self) -> dict[str, Any]:
        """Gives the job's arguments, once the files are as safe as its row will be."""
        folder = data_folder("uploads", self._id)
        for path in (*folder.rglob("*"), folder, folder.parent):
            sync(path)
        return {"upload": self._id, "paths": list(self._paths)}


def store_upload(files: Iterable[tuple[str, IO[bytes]]]) -> dict[str, Any]:
    """Keep named streams for a job, and give the job's arguments."""
    with StoredUpload() as upload:
        for name, stream in files:
            upload.add(name, stream)
        return upload.keep()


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
