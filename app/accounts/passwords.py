"""Hashing passwords, and slowing down whoever guesses at them."""

import threading
from datetime import timedelta
from functools import cache

from pwdlib import PasswordHash
from sqlalchemy import delete, select
from sqlalchemy.orm import Session

from app.accounts.credentials import hashed
from app.accounts.models import PasswordAttempt
from app.db import now
from app.errors import BusyError, InputError

SHORTEST_PASSWORD = 10
LONGEST_PASSWORD = 200

REMEMBERED_MINUTES = 15
# The tightest limit is on a name from one address, so that a stranger cannot easily lock it.
MOST_FOR_A_NAME_FROM_AN_ADDRESS = 5
MOST_FOR_A_NAME = 50
MOST_FROM_AN_ADDRESS = 100

_hashing = threading.Semaphore(2)  # each hash takes 64 MB


@cache
def _hasher() -> PasswordHash:
    return PasswordHash.recommended()


def hash_password(password: str) -> str:
    if not SHORTEST_PASSWORD <= len(password) <= LONGEST_PASSWORD:
        message = f"Use {SHORTEST_PASSWORD} to {LONGEST_PASSWORD} characters."
        raise InputError(message, field="password")
    with _hashing:
        return _hasher().hash(password)


def matches(password: str, password_hash: str | None) -> bool:
    with _hashing:
        if password_hash is None:
            _hasher().hash(password)  # takes as long, so the time does not tell who has an account
            return False
        return _hasher().verify(password, password_hash)


def count_attempt(db: Session, name: str, address: str) -> None:
    """Committed before the password is checked, so that guesses sent together all count."""
    _refuse_past_limits(db, name, address, counted=0)
    since = now() - timedelta(minutes=REMEMBERED_MINUTES)
    db.execute(delete(PasswordAttempt).where(PasswordAttempt.made_at < since))
    db.add(PasswordAttempt(name_hash=hashed(name), address=address))
    db.commit()
    _refuse_past_limits(db, name, address, counted=1)


def _refuse_past_limits(db: Session, name: str, address: str, counted: int) -> None:
    same_name = PasswordAttempt.name_hash == hashed(name)
    same_address = PasswordAttempt.address == address
    recent = PasswordAttempt.made_at >= now() - timedelta(minutes=REMEMBERED_MINUTES)
    found = db.execute(select(same_name, same_address).where(recent, same_name | same_address))
    attempts = found.all()
    if (
        sum(map(all, attempts)) - counted >= MOST_FOR_A_NAME_FROM_AN_ADDRESS
        or sum(row[0] for row in attempts) - counted >= MOST_FOR_A_NAME
        or sum(row[1] for row in attempts) - counted >= MOST_FROM_AN_ADDRESS
    ):
        message = f"Too many wrong passwords. Try again in {REMEMBERED_MINUTES} minutes."
        raise BusyError(message, field="password")


def forget_attempts(db: Session, name: str) -> None:
    db.execute(delete(PasswordAttempt).filter_by(name_hash=hashed(name)))
