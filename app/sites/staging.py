"""Holds what files gave until they have been read to their ends.

So a file that proves unreadable changes nothing, a seed list may come after its archives, and a
revisit before its body. Pages wait in a temporary database on disk, however many they are.
"""

import json
import sqlite3
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import NamedTuple

from app.sites.addresses import canonical, is_web_address
from app.sites.cleaning.prose import one_line, tidy
from app.sites.reading.entries import (
    Capture,
    Entry,
    Origin,
    Redirect,
    Rendering,
    Revisit,
    Seed,
    Skip,
)
from app.sites.renderings import Renderings
from app.sites.texts import digest_of

LONGEST_KEY = 500


class Staged(NamedTuple):
    """A capture made fit to store."""

    file: str
    place: str
    site: str
    site_title: str
    identity: str
    url: str
    title: str
    captured: str
    payload: str
    etag: str
    modified: str
    stated: str
    found_digest: str


class Version(NamedTuple):
    """One distinct text of an address."""

    latest: Staged
    payloads: dict[str, str]  # of its captures, by date
    text: str | None  # None if the collection has it already


@dataclass
class Findings:
    """All but the pages."""

    seeds: list[Seed] = field(default_factory=list)
    revisits: list[Revisit] = field(default_factory=list)
    redirects: dict[str, str] = field(default_factory=dict)
    skips: list[Skip] = field(default_factory=list)
    routine: Counter[tuple[str, str]] = field(default_factory=Counter)  # by file and reason

    def skip(self, skip: Skip) -> None:
        if skip.routine:
            self.routine[skip.origin.file, skip.reason] += 1
        else:
            self.skips.append(skip)

    def absorb(self, other: "Findings") -> None:
        self.seeds += other.seeds
        self.revisits += other.revisits
        self.redirects |= other.redirects
        self.skips += other.skips
        self.routine.update(other.routine)


def identity_of(url: str) -> str:
    """An address's fragment counts: a source that gives one means a part of a document."""
    return digest_of(canonical(url) + "".join(url.partition("#")[1:]).rstrip("#"))


class Stage:
    def __init__(self) -> None:
        self.findings = Findings()
        self._db = sqlite3.connect("")  # deleted when it is closed
        self._db.executescript(
            f"CREATE TABLE pages ({', '.join(Staged._fields)});"
            "CREATE INDEX payloads ON pages (payload);"
            "CREATE INDEX identities ON pages (identity);"
            "CREATE TABLE texts (digest PRIMARY KEY, text)"
        )
        self.renderings = Renderings(self._db, identity_of)

    def close(self) -> None:
        self._db.close()

    @contextmanager
    def all_or_nothing(self) -> Iterator[None]:
        """Forgets what the block took if it fails. Blocks nest, as a ZIP's files do."""
        before, self.findings = self.findings, Findings()
        self._db.execute("SAVEPOINT file")
        try:
            yield
            before.absorb(self.findings)
        except Exception:
            self._db.execute("ROLLBACK TO file")
            raise
        finally:
            self._db.execute("RELEASE file")
            self.findings = before

    def take(self, entry: Entry) -> None:
        found = self.findings
        match entry:
            case Skip():
                found.skip(entry)
            case Redirect() if is_web_address(entry.target):
                found.skip(Skip(entry.origin, "Redirects, which have no text of their own.", True))
                if canonical(entry.url) != canonical(entry.target):
                    found.redirects[canonical(entry.url)] = one_line(entry.target)
            case Redirect():
                found.skip(Skip(entry.origin, "It redirects to no web address."))
            case Rendering():
                self.renderings.add(entry)
            case Revisit():
                found.revisits.append(entry)
            case Capture() | Seed() if len(entry.site) > LONGEST_KEY:
                found.skip(Skip(entry.origin, f"The site's name is over {LONGEST_KEY} characters."))
            case Seed():
                found.seeds.append(entry)
            case Capture():
                text = tidy(entry.text)
                digest = digest_of(text)
                self._db.execute("INSERT OR IGNORE INTO texts VALUES (?, ?)", (digest, text))
                self.add(entry, digest)

    def add(self, capture: Capture, digest: str) -> None:
        url = one_line(capture.url, 4000)
        address = url or one_line(capture.path)
        staged = Staged(
            file=one_line(capture.origin.file),
            place=one_line(capture.origin.place),
            site=one_line(capture.site),
            site_title=one_line(capture.site_title),
            identity=identity_of(address) if address else digest,
            url=url,
            title=one_line(capture.title),
            captured=capture.captured,
            payload=one_line(capture.payload),
            etag=one_line(capture.etag),
            modified=one_line(capture.modified),
            stated=json.dumps(capture.stated),
            found_digest=digest,
        )
        self._db.execute(f"INSERT INTO pages VALUES ({', '.join('?' * len(staged))})", staged)

    def __len__(self) -> int:
        return self._db.execute("SELECT count(*) FROM pages").fetchone()[0]

    def body_of(self, revisit: Revisit) -> tuple[str, str] | None:
        """The digest and title of the text that a revisit refers to."""
        column, value = ("payload", revisit.payload)
        if not value:
            column, value = ("identity", identity_of(revisit.refers_to or revisit.url))
        query = (
            f"SELECT found_digest, title FROM pages WHERE {column} = ?"
            " ORDER BY captured <= ? DESC, captured DESC"
        )
        return self._db.execute(query, [value, revisit.captured]).fetchone()

    def versions(self) -> Iterator[Version]:
        """Each distinct text of each address, in the order in which they came."""
        self._drop_repeats()
        # SQLite takes the plain columns from the row that has the maximum.
        rows = self._db.execute(
            "SELECT *, max(captured), json_group_array(json_array(rowid, captured, payload)) AS own"
            " FROM pages GROUP BY site, identity, found_digest"
            " ORDER BY json_extract(own, '$[0][0]')"
        )
        for *fields, _, captures in rows:
            page = Staged(*fields)
            dates = {date: payload for _, date, payload in json.loads(captures)}
            yield Version(page, dates, self._text(page.found_digest))

    def _drop_repeats(self) -> None:
        """With no date, the same text again is not another capture."""
        earlier = (
            "FROM pages WHERE captured = '' AND rowid NOT IN (SELECT max(rowid) FROM pages"
            " WHERE captured = '' GROUP BY site, identity, found_digest)"
        )
        reason = "The same page comes again later, and the later one is kept."
        for file, place in self._db.execute(f"SELECT file, place {earlier} ORDER BY rowid"):
            self.findings.skip(Skip(Origin(file, place), reason))
        self._db.execute(f"DELETE {earlier}")

    def digests_at(self, page: Staged) -> set[str]:
        """Of all the texts that have come for this page's address."""
        query = "SELECT found_digest FROM pages WHERE identity = ? AND site = ?"
        return {digest for (digest,) in self._db.execute(query, [page.identity, page.site])}

    def _text(self, digest: str) -> str | None:
        row = self._db.execute("SELECT text FROM texts WHERE digest = ?", [digest]).fetchone()
        return row and row[0]
