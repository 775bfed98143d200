"""Puts the failures of the disk and the database into sentences that a user can act on."""

import errno
from collections.abc import Iterator
from contextlib import contextmanager

from sqlalchemy.exc import DBAPIError, NoResultFound, OperationalError, StatementError
from sqlalchemy.orm.exc import ObjectDeletedError, StaleDataError

from app.errors import AboutnessError, ConflictError, InputError, UnavailableError

FULL = "The disk is full, so this was not saved. Free some space and try again."
UNWRITABLE = "The database cannot be written. Check the data folder's free space and permissions."
DAMAGED = "The database is damaged. Restore it from a backup."
BUSY = "The database is busy, so this was not saved. Try again in a moment."
CLASH = "Something that this depends on has just been changed or deleted. Look again, and retry."
NO_MEMORY = "There was not enough memory for this. Try it in smaller parts."
UNSTORABLE = "A number is too large, or a text holds a character that cannot be stored."

# By the start of SQLite's name for the error, or of PostgreSQL's SQLSTATE.
_BY_CODE: dict[tuple[str, ...], tuple[type[AboutnessError], str]] = {
    ("SQLITE_FULL", "53100"): (UnavailableError, FULL),
    ("SQLITE_IOERR", "SQLITE_CANTOPEN", "SQLITE_READONLY"): (UnavailableError, UNWRITABLE),
    ("SQLITE_CORRUPT", "SQLITE_NOTADB", "XX001"): (UnavailableError, DAMAGED),
    ("SQLITE_BUSY", "40P01", "40001"): (UnavailableError, BUSY),
    ("SQLITE_CONSTRAINT_FOREIGNKEY", "23503"): (ConflictError, CLASH),
    ("22003", "22021", "22P05"): (InputError, UNSTORABLE),
}


def explained(error: BaseException) -> BaseException:
    """An `AboutnessError` if the cause is known, and otherwise the same error."""
    cause = error.orig if isinstance(error, StatementError) else error
    code = getattr(cause, "sqlite_errorname", None) or getattr(cause, "sqlstate", None) or ""
    for codes, (kind, message) in _BY_CODE.items():
        if code.startswith(codes):
            return kind(message)
    if isinstance(error, NoResultFound | ObjectDeletedError | StaleDataError):
        return ConflictError(CLASH)
    if isinstance(cause, MemoryError) or getattr(cause, "errno", None) == errno.ENOMEM:
        return UnavailableError(NO_MEMORY)
    if isinstance(cause, OSError):
        return _of_the_disk(cause)
    if _is_unstorable(error, cause):
        return InputError(UNSTORABLE)
    if isinstance(error, OperationalError) and not code.startswith("SQLITE"):
        return UnavailableError(f"The database cannot be reached: {str(cause).splitlines()[0]}")
    return error


def _of_the_disk(error: OSError) -> Exception:
    if error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
        return UnavailableError(FULL)
    return UnavailableError(f"{error.filename}: {error.strerror}.") if error.filename else error


def _is_unstorable(error: BaseException, cause: BaseException | None) -> bool:
    """The drivers refuse these values before the database sees them, and so give no code."""
    return (
        (isinstance(cause, OverflowError) and "SQLite" in str(cause))
        or (isinstance(cause, UnicodeEncodeError) and "surrogates" in cause.reason)
        or (isinstance(error, DBAPIError) and "NUL" in str(cause).split())
    )


@contextmanager
def explaining() -> Iterator[None]:
    try:
        yield
    except Exception as error:
        if (known := explained(error)) is error:
            raise
        raise known from error
