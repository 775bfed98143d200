"""The first account, passwords and sign-ins."""

import hashlib
import secrets
from datetime import timedelta

from pwdlib import PasswordHash
from sqlalchemy import delete, select
from sqlalchemy.orm import Session

from app.accounts.models import Credential, User
from app.db import now
from app.errors import InputError, NotFoundError

SIGN_IN_LASTS = timedelta(days=14)
SHORTEST_PASSWORD = 10

_passwords = PasswordHash.recommended()


def _hashed(secret: str) -> str:
    return hashlib.sha256(secret.encode()).hexdigest()


def _issue(db: Session, kind: str, user: User | None) -> str:
    secret = secrets.token_urlsafe(32)
    db.add(
        Credential(
            kind=kind,
            secret_hash=_hashed(secret),
            user_id=user and user.id,
            expires_at=now() + SIGN_IN_LASTS,
        )
    )
    return secret


def _find(db: Session, kind: str, secret: str) -> Credential | None:
    return db.scalar(
        select(Credential)
        .filter_by(kind=kind, secret_hash=_hashed(secret))
        .where(Credential.expires_at > now())
    )


def first_account_secret(db: Session) -> str | None:
    return None if db.scalar(select(User.id).limit(1)) else _issue(db, "welcome", None)


def create_user(db: Session, name: str, password: str, *, is_administrator: bool = False) -> User:
    if len(password) < SHORTEST_PASSWORD:
        raise InputError(f"Use at least {SHORTEST_PASSWORD} characters.", field="password")
    user = User(
        name=name.strip(),
        password_hash=_passwords.hash(password),
        is_administrator=is_administrator,
    )
    db.add(user)
    db.flush()
    return user


def create_first_user(db: Session, secret: str, name: str, password: str) -> User:
    if _find(db, "welcome", secret) is None:
        raise NotFoundError("This link has been used or has expired.")
    db.execute(delete(Credential).filter_by(kind="welcome"))
    return create_user(db, name, password, is_administrator=True)


def check_password(db: Session, name: str, password: str) -> User:
    user = db.scalar(select(User).filter_by(name=name.strip()))
    if user is None or not _passwords.verify(password, user.password_hash):
        raise InputError("That name and password do not go together.", field="password")
    return user


def sign_in(db: Session, user: User) -> str:
    return _issue(db, "sign-in", user)


def sign_out(db: Session, secret: str) -> None:
    db.execute(delete(Credential).filter_by(secret_hash=_hashed(secret)))


def signed_in_user(db: Session, secret: str) -> User | None:
    credential = _find(db, "sign-in", secret)
    return db.get(User, credential.user_id) if credential else None
