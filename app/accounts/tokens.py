"""API tokens. A token may do whatever its owner may, until it is revoked."""

from collections.abc import Sequence

from sqlalchemy import delete, select
from sqlalchemy.orm import Session

from app.accounts import credentials
from app.accounts.models import Credential, User
from app.errors import InputError, LimitError, NotFoundError

LONGEST_LABEL = 100
MOST_TOKENS = 50


def create_token(db: Session, user: User, label: str) -> str:
    """The token itself, which cannot be had again."""
    label = " ".join(label.split())
    if not 0 < len(label) <= LONGEST_LABEL:
        raise InputError(f"Say what it is for, in up to {LONGEST_LABEL} characters.", field="label")
    if len(tokens_of(db, user)) >= MOST_TOKENS:
        raise LimitError(f"Nobody may have more than {MOST_TOKENS} tokens. Revoke one first.")
    return credentials.issue(db, "token", user, None, label)


def tokens_of(db: Session, user: User) -> Sequence[Credential]:
    theirs = select(Credential).filter_by(kind="token", user_id=user.id)
    return db.scalars(theirs.order_by(Credential.id)).all()


def revoke_token(db: Session, user: User, token_id: int) -> None:
    if token_id not in [token.id for token in tokens_of(db, user)]:
        raise NotFoundError(f"{user.name} has no token {token_id}.")
    db.execute(delete(Credential).filter_by(id=token_id))


def token_user(db: Session, token: str) -> User | None:
    return credentials.holder(db, "token", token)
