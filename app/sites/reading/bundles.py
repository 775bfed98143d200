"""Folders, ZIPs and WACZ files: each subfolder of pages is a site, and so is each loose page."""

import io
import shutil
import tempfile
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath
from typing import IO, Any

from app.errors import InputError, LimitError
from app.files.sources import ALWAYS_INFLATABLE, MOST_INFLATION, Source, folder_members, zip_members

MAX_ZIP_NESTING = 3

_ZIPS = (".zip", ".wacz")


class OverinflatedError(LimitError):
    """Refuses the outermost ZIP, where other failures only skip one file in it."""


@dataclass
class _Allowance:
    """What a ZIP may unpack to in all, however the ZIPs and gzips in it are nested."""

    name: str
    left: int
    read: Counter[str] = field(default_factory=Counter)

    def spend(self, member: str, position: int) -> None:
        """Reading a file's start again, as finding its header does, costs nothing."""
        if (fresh := position - self.read[member]) > 0:
            self.read[member] = position
            self.left -= fresh
        if self.left < 0:
            raise OverinflatedError(
                f"{self.name}: the files in it unpack to over {MOST_INFLATION} times its size."
            )


class _Metered(io.RawIOBase):
    def __init__(self, stream: Any, member: "Member") -> None:
        self._stream, self._member, self._position = stream, member, 0

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        size = self._stream.readinto1(buffer)
        self._position += size
        self._member.allowance.spend(self._member.name, self._position)
        return size


@dataclass(frozen=True)
class Member(Source):
    """A file in a ZIP."""

    allowance: _Allowance
    depth: int

    @contextmanager
    def open(self) -> Iterator[IO[bytes]]:
        with super().open() as stream:
            yield io.BufferedReader(_Metered(stream, self), 2**16)


@dataclass(frozen=True)
class Item:
    source: Source
    place: Sequence[str] = ()  # its path in its folder or ZIP
    within: str = ""  # the name of that folder or ZIP

    @property
    def is_zip(self) -> bool:
        return self.source.suffix in _ZIPS


def folder_items(folder: Path) -> list[Item]:
    return [
        Item(member, PurePosixPath(member.name).parts, folder.name)
        for member in folder_members(folder)
    ]


@contextmanager
def zip_items(source: Source) -> Iterator[list[Item]]:
    if isinstance(source, Member):
        allowance, depth = source.allowance, source.depth + 1
    else:
        size = max(ALWAYS_INFLATABLE, MOST_INFLATION * source.size)
        allowance, depth = _Allowance(source.name, size), 1
    if depth > MAX_ZIP_NESTING:
        raise OverinflatedError(f"{allowance.name}: it nests ZIPs over {MAX_ZIP_NESTING} deep.")
    with _seekable(source) as seekable, zip_members(seekable) as members:
        if not (members := _content(members)):
            raise InputError(f"{source.name}: there are no pages or archives in it.")
        places = _unwrapped([PurePosixPath(member.name).parts for member in members], source)
        yield [
            Item(
                Member(f"{source.name}/{m.name}", m.size, m.open_raw, allowance, depth),
                place,
                source.name,
            )
            for m, place in zip(members, places, strict=True)
        ]


@contextmanager
def _seekable(source: Source) -> Iterator[Source]:
    """A ZIP is read from its end, which inside another ZIP or a gzip means unpacking it all."""
    if not isinstance(source, Member) and not source.name.lower().endswith(".gz"):
        yield source
        return
    with tempfile.TemporaryDirectory() as folder:
        copy = Path(folder, "inner.zip")
        with source.open() as packed, copy.open("wb") as unpacked:
            shutil.copyfileobj(packed, unpacked)
        yield Source.at(copy, source.name)


def _content(members: list[Source]) -> list[Source]:
    """Of a WACZ, only the archives and the lists of pages."""
    if not any(member.name == "datapackage.json" for member in members):
        return members
    held = [m for m in members if m.name.startswith(("archive/", "pages/")) or m.suffix == ".wacz"]
    return held or members


def _unwrapped(places: list[tuple[str, ...]], source: Source) -> list[tuple[str, ...]]:
    """Zipping a folder of sites puts them all in one folder, which is not itself a site."""
    if len({place[0] for place in places}) > 1:
        return places
    loose = [place[1].lower() for place in places if len(place) == 2]
    subfolders = {place[1] for place in places if len(place) > 2}
    if not subfolders or any(name.startswith("index.") for name in loose):
        return places
    named_alike = places[0][0] == PurePosixPath(source.name).stem
    return [place[1:] for place in places] if named_alike or len(subfolders) > 1 else places
