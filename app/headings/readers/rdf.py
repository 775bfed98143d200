"""MADS/RDF and SKOS as RDF/XML, Turtle or N-Triples. The parser never fetches anything."""

import io
import re
from collections.abc import Iterable, Iterator
from contextlib import closing
from itertools import chain, groupby
from typing import IO, Any

from pyoxigraph import NamedNode, Quad, RdfFormat, parse

from app.errors import InputError, LimitError
from app.files.encodings import decoded
from app.files.safe_xml import checked_xml, chunks_of
from app.headings.readers.concepts import read_concepts
from app.headings.readers.statements import NEXT_RECORD, Statements
from app.headings.record import HeadingRecord, Skip

MAX_LINE_BYTES = 8 * 1024 * 1024
# Thousands of these, one inside another, crash the parser. MADS and SKOS use none.
MAX_TRIPLE_TERMS = 100
# For files whose concepts have relative names: they load as local headings, with no URI.
_NO_BASE = "unknown:/"
_BEGIN = re.compile(rb"^# BEGIN /", re.MULTILINE)
_BEGIN_AS_STATEMENT = f"<{NEXT_RECORD}> <{NEXT_RECORD}> <{NEXT_RECORD}> . # /".encode()
_DECLARED_ENCODING = re.compile(rb"""^<\?xml[^>]*encoding=["']([\w.-]+)["'][^>]*>""")
_BETWEEN_DOCUMENTS = re.compile(rb"</(?:[\w.-]+:)?RDF>\s*(?=<\?xml|<(?:[\w.-]+:)?RDF\s)")
_HELD_BACK = 1024
_PARSER_PLACE = re.compile(r"^Parser error (at|between) [^:]*: ")


def read_rdf_xml(
    stream: IO[bytes], name: str, language: str, skip: Skip
) -> Iterator[HeadingRecord]:
    """One document, or one after another, as LC's bulk file has them: a record a line."""
    return _records(_quads_of_documents(stream, name), name, language, skip)


def read_turtle(stream: IO[bytes], name: str, language: str, skip: Skip) -> Iterator[HeadingRecord]:
    """Turtle, and so N-Triples, which is Turtle without its abbreviations."""
    return read_rdf(_with_boundaries(stream, name), RdfFormat.TURTLE, name, language, skip)


def read_rdf(
    chunks: Iterable[bytes], syntax: RdfFormat, name: str, language: str, skip: Skip
) -> Iterator[HeadingRecord]:
    return _records(_quads(chunks, syntax, name), name, language, skip)


def _records(
    quads: Iterable[Quad], name: str, language: str, skip: Skip
) -> Iterator[HeadingRecord]:
    with closing(Statements(quads)) as statements:
        yield from read_concepts(statements, statements.subjects(), language, name, skip)


def _quads(chunks: Iterable[bytes], syntax: RdfFormat, name: str) -> Iterator[Quad]:
    # Lenient about the spelling of URIs and language tags, which real vocabularies get wrong.
    stream = io.BufferedReader(_Chunks(chunks))
    try:
        yield from parse(stream, syntax, base_iri=_NO_BASE, lenient=True)
    except SyntaxError as error:
        place = f"{name}, line {error.lineno}" if error.lineno else name
        cause = _PARSER_PLACE.sub("", error.msg)[:200]
        raise InputError(f"{place}: this is not valid {syntax.name} ({cause}).") from error
    except MemoryError as error:
        raise LimitError(f"{name}: one value is longer than 16 MB, or is never closed.") from error


def _quads_of_documents(stream: IO[bytes], name: str) -> Iterator[Quad]:
    boundary = NamedNode(NEXT_RECORD)
    for number, pieces in groupby(_numbered_pieces(stream), key=lambda piece: piece[0]):
        place = f"{name}, document {number}" if number > 1 else name
        chunks = _as_utf8(checked_xml((chunk for _, chunk in pieces), place))
        yield from _quads(chunks, RdfFormat.RDF_XML, place)
        yield Quad(boundary, boundary, boundary)


def _numbered_pieces(stream: IO[bytes]) -> Iterator[tuple[int, bytes]]:
    """The stream in pieces, each with the number of the XML document that it is part of."""
    number, held = 1, b""
    for chunk in chunks_of(stream):
        held, start = held + chunk, 0
        for between in _BETWEEN_DOCUMENTS.finditer(held):
            yield number, held[start : between.end()]
            number, start = number + 1, between.end()
        # A boundary may be cut by the chunk's end, and a declaration must come in one piece.
        if len(held) - start > 2 * _HELD_BACK:
            yield number, held[start:-_HELD_BACK]
            start = len(held) - _HELD_BACK
        held = held[start:]
    yield number, held


def _with_boundaries(stream: IO[bytes], name: str) -> Iterator[bytes]:
    """LC's bulk files open each record with a comment. Make it a statement, which we get to see."""
    triple_terms = 0
    stream = io.BufferedReader(_Chunks(map(str.encode, decoded(chunks_of(stream), name))))
    for chunk in chunks_of(stream):
        rest_of_line = stream.readline(MAX_LINE_BYTES)
        if len(rest_of_line) == MAX_LINE_BYTES:
            raise LimitError(f"{name}: a line is longer than {MAX_LINE_BYTES // 2**20} MB.")
        lines = chunk + rest_of_line
        triple_terms += lines.count(b"<<(")
        if triple_terms > MAX_TRIPLE_TERMS:
            raise LimitError(
                f"{name}: it has over {MAX_TRIPLE_TERMS} statements inside statements."
            )
        yield _BEGIN.sub(_BEGIN_AS_STATEMENT, lines)


def _as_utf8(chunks: Iterator[bytes]) -> Iterator[bytes]:
    """The RDF parser reads only UTF-8, while XML may declare another encoding."""
    head = next(chunks, b"")
    declared = _DECLARED_ENCODING.match(head)
    texts = decoded(chain([head], chunks), declared=declared[1].decode() if declared else "")
    yield re.sub(r"^<\?xml[^>]*>", "", next(texts, "")).encode()
    yield from map(str.encode, texts)


class _Chunks(io.RawIOBase):
    """Pieces of bytes as the stream that the parser wants."""

    def __init__(self, chunks: Iterable[bytes]) -> None:
        self._chunks = filter(None, chunks)
        self._held = memoryview(b"")

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        held = self._held or memoryview(next(self._chunks, b""))
        size = min(len(buffer), len(held))
        buffer[:size], self._held = held[:size], held[size:]
        return size
