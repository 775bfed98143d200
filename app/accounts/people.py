"""Making, finding and removing accounts, and the links by which people choose a password."""

import unicodedata
from collections.abc import Sequence
from datetime import timedelta

from sqlalchemy import delete, select, update
from sqlalchemy.orm import Session

from app.accounts import credentials
from app.accounts.models import User
from app.accounts.passwords import forget_attempts, hash_password
from app.db import LARGEST_ID, upsert
from app.errors import ConflictError, InputError, NotFoundError

LONGEST_NAME = 100
LINK_LASTS = timedelta(days=7)


def folded(name: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())


def everyone(db: Session) -> Sequence[User]:
    return db.scalars(select(User).order_by(User.folded_name)).all()


def named(db: Session, name: str) -> User | None:
    return db.scalar(select(User).filter_by(folded_name=folded(name)))


def find_user(db: Session, name: str) -> User:
    if (user := named(db, name)) is None:
        raise NotFoundError(f"There is nobody called “{name}”.")
    return user


def user_by_id(db: Session, user_id: int) -> User:
    if not (0 < user_id <= LARGEST_ID and (user := db.get(User, user_id))):
        raise NotFoundError("There is no such person.")
    return user


def create_user(
    db: Session, name: str, password: str | None = None, *, is_administrator: bool = False
) -> User:
    """Without a password, the account waits for its `password_link` to be followed."""
    name = " ".join(name.split())
    if not (0 < len(name) <= LONGEST_NAME and name.isprintable()):
        raise InputError(f"Give a name of 1 to {LONGEST_NAME} characters.", field="name")
    new = upsert(db, User).values(
        name=name,
        folded_name=folded(name),
        password_hash=None if password is None else hash_password(password),
        is_administrator=is_administrator,
    )
    if (user_id := db.scalar(new.on_conflict_do_nothing().returning(User.id))) is None:
        raise ConflictError(f"There is already someone called “{name}”.", field="name")
    if is_administrator:
        credentials.revoke_all(db, None, "welcome")
    return db.get_one(User, user_id)


def first_account_secret(db: Session) -> str | None:
    """The secret of a link that makes an administrator, for as long as there is none."""
    return None if administrators(db) else credentials.issue(db, "welcome", None, LINK_LASTS)


def create_first_user(db: Session, secret: str, name: str, password: str) -> User:
    credentials.spend_link(db, "welcome", secret)
    return create_user(db, name, password, is_administrator=True)


def password_link(db: Session, user: User) -> str:
    """The path of an invitation or a reset. It works once, and replaces any earlier one."""
    credentials.revoke_all(db, user, "password link")
    return "/join/" + credentials.issue(db, "password link", user, LINK_LASTS)


def invited(db: Session, secret: str) -> User:
    if (user := credentials.holder(db, "password link", secret)) is None:
        raise NotFoundError(credentials.SPENT)
    return user


def follow_password_link(db: Session, secret: str, password: str) -> User:
    user, password_hash = invited(db, secret), hash_password(password)
    credentials.spend_link(db, "password link", secret)
    set_password(db, user, password_hash)
    return user


def set_password(db: Session, user: User, password_hash: str) -> None:
    """Whoever knew the old one is signed out."""
    user.password_hash = password_hash
    credentials.revoke_all(db, user, "sign-in", "password link")
    forget_attempts(db, user.folded_name)


def set_administrator(db: Session, user: User, is_administrator: bool) -> None:
    if is_administrator:
        credentials.revoke_all(db, None, "welcome")
    elif user.is_administrator:
        # Writing to them all makes two administrators who remove each other take turns.
        db.execute(update(User).where(User.is_administrator).values(is_administrator=True))
        others = db.scalars(select(User).where(User.is_administrator, User.id != user.id)).all()
        if not others:
            raise ConflictError("This is the only administrator. Make another one first.")
        if _has_joined(user) and not any(map(_has_joined, others)):
            raise ConflictError(
                f"This is the only administrator until {others[0].name} takes up the invitation."
            )
    user.is_administrator = is_administrator


def _has_joined(user: User) -> bool:
    return user.password_hash is not None or user.signed_in_at is not None


def remove_user(db: Session, user: User) -> None:
    """Their sign-ins and tokens go too. Their work stays, under their name."""
    set_administrator(db, user, False)
    db.execute(delete(User).filter_by(id=user.id))


def administrators(db: Session) -> list[int]:
    return list(db.scalars(select(User.id).where(User.is_administrator)))
