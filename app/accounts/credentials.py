"""The secrets that stand for a password: in a cookie, in a link, or in a program's request."""

import hashlib
import secrets
from datetime import timedelta
from typing import Literal

from sqlalchemy import and_, bindparam, delete, select
from sqlalchemy.orm import Session

from app.accounts.models import Credential, User
from app.db import now
from app.errors import NotFoundError

Kind = Literal["welcome", "password link", "sign-in", "token"]

SPENT = "This link has been used or has expired. Ask an administrator for a new one."
_VALID = and_(
    Credential.kind == bindparam("wanted"),
    Credential.secret_hash == bindparam("hash"),
    Credential.expires_at.is_(None) | (Credential.expires_at > bindparam("now")),
)
_HOLDER = select(User).join(Credential).where(_VALID)  # built once, as every request asks


def hashed(secret: str) -> str:
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()


def issue(
    db: Session, kind: Kind, user: User | None, lasts: timedelta | None, label: str = ""
) -> str:
    secret = secrets.token_hex(24)
    db.add(
        Credential(
            kind=kind,
            secret_hash=hashed(secret),
            user_id=user and user.id,
            label=label,
            expires_at=now() + lasts if lasts else None,
        )
    )
    db.flush()
    return secret


def _given(kind: Kind, secret: str) -> dict[str, object]:
    return {"wanted": kind, "hash": hashed(secret), "now": now()}


def holder(db: Session, kind: Kind, secret: str) -> User | None:
    return db.scalar(_HOLDER, _given(kind, secret)) if secret else None


def check_link(db: Session, kind: Kind, secret: str) -> None:
    if not db.scalar(select(Credential.id).where(_VALID), _given(kind, secret)):
        raise NotFoundError(SPENT)


def spend_link(db: Session, kind: Kind, secret: str) -> None:
    """Of two requests that bring one link at once, only one gets past this."""
    spend = delete(Credential).where(_VALID).returning(Credential.id)
    if not db.scalar(spend.execution_options(synchronize_session=False), _given(kind, secret)):
        raise NotFoundError(SPENT)


def revoke_all(db: Session, user: User | None, *kinds: Kind) -> None:
    theirs = delete(Credential).filter_by(user_id=user and user.id)
    db.execute(theirs.where(Credential.kind.in_(kinds)))


def forget_expired(db: Session) -> None:
    db.execute(delete(Credential).where(Credential.expires_at < now()))
