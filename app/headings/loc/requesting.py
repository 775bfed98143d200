"""Polite requests to id.loc.gov: cached, paced, and backing off when the service objects.

The cache and the time of the next turn are in one small SQLite file, which the server, the worker
and commands share.
"""

import sqlite3
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from math import ceil

import requests

from app import __version__
from app.errors import BusyError, UnavailableError
from app.retry_after import seconds_asked
from app.settings import data_folder, settings

PAUSE_SECONDS = 3.0  # the crawl delay that the service asks for
PATIENCE_SECONDS = 10.0
LONGEST_BACK_OFF = 3600.0
TIMEOUT_SECONDS = 15.0
CACHE_SECONDS = 7 * 24 * 3600
LARGEST_REPLY = 8 * 2**20

_SCHEMA = """
CREATE TABLE IF NOT EXISTS replies (url PRIMARY KEY, body, fetched_at);
CREATE TABLE IF NOT EXISTS pace (service PRIMARY KEY, next_turn, refusals);
"""


class _RefusedError(Exception):
    def __init__(self, response: requests.Response) -> None:
        self.status = response.status_code
        self.wait = seconds_asked(response.headers)


def get(path: str, *, fresh: bool = False) -> bytes | None:
    """The body at a path of the service, or None where it has nothing. `fresh` skips the cache."""
    url = _service() + path
    if not fresh and (cached := _cached(url)) is not None:
        return cached
    for retry in (True, False):
        time.sleep(_take_turn())
        try:
            body = _fetch(url)
        except _RefusedError as refusal:
            wait = _back_off(refusal.wait)
            if not retry or wait > PATIENCE_SECONDS:
                raise UnavailableError(
                    f"id.loc.gov is turning requests away (HTTP {refusal.status}). "
                    f"Try again in {ceil(wait):,} seconds."
                ) from refusal
        else:
            break
    _remember(url, body)
    return body


def forget(path: str) -> None:
    """Drop a reply that proved unreadable, so that the next try asks again."""
    with _state() as state:
        state.execute("DELETE FROM replies WHERE url = ?", (_service() + path,))


def _service() -> str:
    return settings().loc_url.rstrip("/")


def _fetch(url: str) -> bytes | None:
    headers = {"User-Agent": f"Aboutness/{__version__} (subject headings for web archives)"}
    try:
        with requests.get(
            url, headers=headers, timeout=TIMEOUT_SECONDS, stream=True, allow_redirects=False
        ) as response:
            if response.status_code in (403, 429) or response.status_code >= 500:
                raise _RefusedError(response)
            if response.status_code not in (200, 404):
                raise UnavailableError(
                    f"id.loc.gov gave an answer that we do not know (HTTP {response.status_code})."
                )
            return _body(response) if response.ok else None
    except requests.RequestException as error:
        raise UnavailableError(
            "id.loc.gov is out of reach from this server. Try again later, "
            "or download the record and import it as a file."
        ) from error


def _body(response: requests.Response) -> bytes:
    body, deadline = bytearray(), time.monotonic() + TIMEOUT_SECONDS
    for piece in response.iter_content(8192):
        body += piece
        if len(body) > LARGEST_REPLY or time.monotonic() > deadline:
            raise UnavailableError("The answer from id.loc.gov was too long or too slow.")
    return bytes(body)


@contextmanager
def _state() -> Iterator[sqlite3.Connection]:
    with closing(sqlite3.connect(data_folder("cache") / "id.loc.gov.sqlite")) as state:
        state.executescript(_SCHEMA)
        with state:
            state.execute("INSERT OR IGNORE INTO pace VALUES (?, 0, 0)", (_service(),))
            yield state


def _cached(url: str) -> bytes | None:
    with _state() as state:
        state.execute("DELETE FROM replies WHERE fetched_at < ?", (time.time() - CACHE_SECONDS,))
        row = state.execute("SELECT body FROM replies WHERE url = ?", (url,)).fetchone()
    return row and row[0]


def _remember(url: str, body: bytes | None) -> None:
    with _state() as state:
        state.execute("UPDATE pace SET refusals = 0 WHERE service = ?", (_service(),))
        state.execute("INSERT OR REPLACE INTO replies VALUES (?, ?, ?)", (url, body, time.time()))


def _pace(state: sqlite3.Connection) -> tuple[float, int]:
    query = "SELECT next_turn, refusals FROM pace WHERE service = ?"
    return state.execute(query, (_service(),)).fetchone()


def _set_pace(state: sqlite3.Connection, wait: float, refusals: int) -> None:
    state.execute("REPLACE INTO pace VALUES (?, ?, ?)", (_service(), time.time() + wait, refusals))


def _take_turn() -> float:
    """Book the next free turn, and give the seconds until it comes."""
    with _state() as state:
        next_turn, refusals = _pace(state)
        wait = max(next_turn - time.time(), 0)
        if wait > PATIENCE_SECONDS:
            raise BusyError(f"id.loc.gov needs a pause. Try again in {ceil(wait):,} seconds.")
        _set_pace(state, wait + PAUSE_SECONDS, refusals)
    return wait


def _back_off(asked: float) -> float:
    """Double the pause with each refusal in a row, or wait as long as the service asks."""
    with _state() as state:
        refusals = _pace(state)[1] + 1
        wait = min(max(asked, PAUSE_SECONDS * 2 ** min(refusals, 20)), LONGEST_BACK_OFF)
        _set_pace(state, wait, refusals)
    return wait
