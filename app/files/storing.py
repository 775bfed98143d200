"""Files in the data folder: written whole or not at all, and checked when read."""

import errno
import fcntl
import os
import uuid
import zipfile
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, Any

import numpy as np

from app.errors import UnavailableError


@contextmanager
def replacing(path: Path) -> Iterator[IO[bytes]]:
    """A stream whose bytes take the place of `path` only if the block ends well."""
    draft = path.with_name(f".{path.name}.{uuid.uuid4().hex}.part")
    try:
        with draft.open("wb") as stream:
            yield stream
        sync(draft)
        draft.replace(path)
        sync(path.parent)
    finally:
        draft.unlink(missing_ok=True)


def version_of(path: Path) -> tuple[int, int]:
    """Differs whenever the file has been replaced."""
    file = path.stat()
    return file.st_ino, file.st_mtime_ns


def save_arrays(path: Path, arrays: Mapping[str, Any], version: int) -> None:
    with replacing(path) as stream:
        np.savez(stream, allow_pickle=False, format_version=version, **arrays)


def load_arrays(path: Path, version: int, *names: str) -> dict[str, np.ndarray]:
    """The arrays of a file in format `version` or an earlier one: those named, or else all."""
    try:
        with path.open("rb") as stream, np.load(stream) as stored:
            arrays = {name: stored[name] for name in ("format_version", *(names or stored))}
        written_in = int(arrays.pop("format_version"))
    except (OSError, EOFError, KeyError, ValueError, zipfile.BadZipFile, zlib.error) as error:
        state = "damaged" if path.exists() else "missing"
        raise UnavailableError(
            f"The stored file {path.parent.name}/{path.name} is {state}. "
            "Restore it from a backup, or make it again."
        ) from error
    if written_in > version:
        raise UnavailableError(f"{path.name} was written by a newer release of Aboutness.")
    return arrays


def sync(path: Path) -> None:
    """A file's content, or a folder's names: a rename lasts only once its folder is synced."""
    try:
        descriptor = os.open(path, os.O_RDONLY)
    except PermissionError:  # a folder that may be written and not listed
        return
    try:
        os.fsync(descriptor)
        if full_sync := getattr(fcntl, "F_FULLFSYNC", None):  # macOS's fsync stops at the drive
            with suppress(OSError):  # which network volumes do not offer
                fcntl.fcntl(descriptor, full_sync)
    except OSError as error:
        if error.errno not in (errno.EINVAL, errno.ENOTSUP):  # nor do all sync a folder
            raise
    finally:
        os.close(descriptor)
