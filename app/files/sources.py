"""A file to read, wherever it lies: on its own, in a folder or in a ZIP, and gzipped or not."""

import gzip
import io
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO, Any

from app.errors import InputError, LimitError

# Text packs about 5 to 1 and RDF about 40 to 1; a bomb packs 1,000 to 1.
MOST_INFLATION = 200
ALWAYS_INFLATABLE = 64 * 2**20
MOST_ZIP_MEMBERS = 500_000
PASTED = "pasted list.txt"  # the name under which a form's text box is imported


@dataclass(frozen=True)
class Source:
    name: str  # as the user knows it, with the folders below what she gave
    size: int  # as stored
    open_raw: Callable[[], IO[bytes]]

    @classmethod
    def at(cls, path: Path, name: str | None = None) -> "Source":
        if not path.is_file():
            raise InputError(f"{path}: there is no such file.")
        return cls(name or path.name, path.stat().st_size, lambda: path.open("rb"))

    @classmethod
    def typed(cls, name: str, text: str) -> "Source":
        data = text.encode()
        return cls(name, len(data), partial(io.BytesIO, data))

    @property
    def suffix(self) -> str:
        """The format's suffix in lower case: `.csv` for `Sites.CSV.gz`."""
        return PurePosixPath(self.name.lower().removesuffix(".gz")).suffix

    @contextmanager
    def open(self) -> Iterator[IO[bytes]]:
        """The file's bytes, unpacked if they are gzipped."""
        try:
            with self.open_raw() as raw:
                packed = raw.read(2) == b"\x1f\x8b"
                raw.seek(0)
                yield io.BufferedReader(_Inflated(self, raw), 2**18) if packed else raw
        except (gzip.BadGzipFile, zipfile.BadZipFile, zlib.error, EOFError) as error:
            raise InputError(f"{self.name}: the file is damaged or cut short ({error}).") from error
        except PermissionError as error:
            raise InputError(f"{self.name}: there is no permission to read it.") from error


class _Inflated(io.RawIOBase):
    def __init__(self, source: Source, raw: IO[bytes]) -> None:
        self._source = source
        self._stream = gzip.GzipFile(fileobj=raw)

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        _check_inflation(self._source, self._stream.tell())
        return self._stream.readinto1(buffer)  # so that a cut file gives all it has


def _check_inflation(source: Source, size: int) -> None:
    if size > max(ALWAYS_INFLATABLE, MOST_INFLATION * source.size):
        raise LimitError(
            f"{source.name}: it unpacks to over {MOST_INFLATION} times its size, "
            "which no real text does."
        )


def _is_clutter(name: str) -> bool:
    """What macOS, Windows and Office leave among a user's files."""
    return any(
        part.startswith((".", "~$")) or part.lower() in ("__macosx", "thumbs.db", "desktop.ini")
        for part in PurePosixPath(name).parts
    )


def folder_members(folder: Path) -> list[Source]:
    named = {path.relative_to(folder).as_posix(): path for path in sorted(folder.rglob("*"))}
    return [
        Source.at(path, name)
        for name, path in named.items()
        if path.is_file() and not _is_clutter(name)
    ]


def sources_in(paths: Iterable[Path]) -> Iterator[Source]:
    """Each of these files, and each file of these folders."""
    for path in paths:
        yield from folder_members(path) if path.is_dir() else [Source.at(path)]


@contextmanager
def zip_members(source: Source) -> Iterator[list[Source]]:
    """The files of a ZIP, readable inside the block. Nothing is unpacked to disk."""
    with source.open() as stream, zipfile.ZipFile(stream) as archive:
        members = [member for member in archive.infolist() if not member.is_dir()]
        if len(members) > MOST_ZIP_MEMBERS:
            raise LimitError(f"{source.name}: it holds over {MOST_ZIP_MEMBERS:,} files.")
        # zipfile never yields more than a member declares, so the declared sizes can be trusted.
        _check_inflation(source, sum(member.file_size for member in members))
        named = {_member_name(source, member): member for member in members}
        yield [
            Source(name, member.compress_size, partial(archive.open, member))
            for name, member in sorted(named.items())
            if not _is_clutter(name)
        ]


def _member_name(source: Source, member: zipfile.ZipInfo) -> str:
    path = PurePosixPath(member.filename.replace("\\", "/"))
    if path.is_absolute() or ".." in path.parts or member.filename[1:2] == ":":
        raise InputError(f"{source.name}: “{member.filename}” names a path outside the ZIP.")
    if member.flag_bits & 1:
        raise InputError(f"{source.name}: it is protected by a password. Save it without one.")
    # zipfile unpacks the other methods with no bound on memory, or not at all.
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise InputError(f"{source.name}: it is packed in a rare way. Save it as an ordinary ZIP.")
    return path.as_posix()
