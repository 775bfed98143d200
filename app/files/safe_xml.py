"""XML from outside: checked piece by piece before any parser that builds something sees it."""

from collections.abc import Iterable, Iterator
from typing import IO
from xml.parsers import expat

from app.errors import InputError, LimitError

MAX_DEPTH = 100
MAX_BYTES_BETWEEN_TAGS = 2 * 1024 * 1024
CHUNK_BYTES = 64 * 1024


def chunks_of(stream: IO[bytes]) -> Iterator[bytes]:
    return iter(lambda: stream.read(CHUNK_BYTES), b"")


def checked_xml(chunks: Iterable[bytes], name: str) -> Iterator[bytes]:
    """Pass the chunks on, stopping at the first that is malformed, too big or declares entities."""
    guard = _Guard(name)
    for chunk in chunks:
        guard.check(chunk)
        yield chunk
    guard.check(b"", final=True)


class _Guard:
    def __init__(self, name: str) -> None:
        self.name = name
        self.depth = 0
        self.bytes_since_tag = 0
        self.parser = expat.ParserCreate(namespace_separator=" ")
        self.parser.StartElementHandler = self._enter
        self.parser.EndElementHandler = self._leave
        self.parser.StartDoctypeDeclHandler = self._refuse_definitions

    def check(self, chunk: bytes, *, final: bool = False) -> None:
        self.bytes_since_tag += len(chunk)
        try:
            self.parser.Parse(chunk, final)
        except expat.ExpatError as error:
            cause = expat.ErrorString(error.code)
            raise InputError(f"{self._place()}: the XML is malformed ({cause}).") from error
        except (LookupError, ValueError) as error:
            raise InputError(f"{self.name}: its encoding is unknown. Save it as UTF-8.") from error
        if self.bytes_since_tag > MAX_BYTES_BETWEEN_TAGS:
            limit = MAX_BYTES_BETWEEN_TAGS // 2**20
            raise LimitError(f"{self._place()}: one XML element holds more than {limit} MB.")

    def _enter(self, *_: object) -> None:
        self.depth += 1
        self.bytes_since_tag = 0
        if self.depth > MAX_DEPTH:
            raise LimitError(f"{self._place()}: the XML is nested more than {MAX_DEPTH} deep.")

    def _leave(self, _: str) -> None:
        self.depth -= 1

    def _refuse_definitions(self, *_: object) -> None:
        # Entities can only be declared or fetched through a DOCTYPE, and no record format has one.
        raise InputError(
            f"{self._place()}: the XML has a DOCTYPE, whose entities could name other files or "
            "expand without limit. Export it again without one."
        )

    def _place(self) -> str:
        return f"{self.name}, line {self.parser.CurrentLineNumber}"
