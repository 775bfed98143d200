"""Signing in and out, and changing a password."""

from datetime import timedelta

from sqlalchemy import delete
from sqlalchemy.orm import Session

from app.accounts import credentials, passwords
from app.accounts.models import Credential, User
from app.accounts.people import create_user, folded, named, set_password
from app.db import now
from app.errors import InputError
from app.reserve import make_room
from app.settings import settings

__all__ = ["change_password", "check_password", "create_user", "sign_in", "sign_out"]


def sign_in_lasts() -> timedelta:
    return timedelta(days=settings().sign_in_days)


def check_password(db: Session, name: str, password: str, address: str) -> User:
    """`address` is where the request came from. Wrong passwords are counted against it."""
    make_room()
    passwords.count_attempt(db, folded(name), address)
    user = named(db, name)
    if not passwords.matches(password, user.password_hash if user else None) or user is None:
        raise InputError("That name and password do not go together.", field="password")
    passwords.forget_attempts(db, user.folded_name)
    return user


def change_password(db: Session, user: User, current: str, password: str, address: str) -> None:
    password_hash = passwords.hash_password(password)
    try:
        check_password(db, user.name, current, address)
    except InputError:
        raise InputError("That is not your current password.", field="current") from None
    set_password(db, user, password_hash)


def sign_in(db: Session, user: User) -> str:
    user.signed_in_at = now()
    return credentials.issue(db, "sign-in", user, sign_in_lasts())


def sign_out(db: Session, secret: str) -> None:
    db.execute(delete(Credential).filter_by(kind="sign-in", secret_hash=credentials.hashed(secret)))


def signed_in_user(db: Session, secret: str) -> User | None:
    return credentials.holder(db, "sign-in", secret)
