"""One's own password and API tokens."""

from fastapi import APIRouter, Request, Response

from app.accounts import signing_in, tokens
from app.http.access import Db, SignedIn
from app.http.responses import redirect
from app.web.accounts.shown_once import redirect_with_secret, render_with_secret
from app.web.accounts.sign_in import PASSWORD_HINT, Field, client_address, enter

router = APIRouter(prefix="/account")


@router.get("")
def account(request: Request, db: Db, user: SignedIn) -> Response:
    theirs = tokens.tokens_of(db, user)
    return render_with_secret(
        request, "/account", "accounts/account.html", tokens=theirs, hint=PASSWORD_HINT
    )


@router.post("/password")
def change_password(
    request: Request, db: Db, user: SignedIn, current: Field, password: Field
) -> Response:
    signing_in.change_password(db, user, current, password, client_address(request))
    notice = "Your password is changed, and you are signed out everywhere else."
    return enter(request, db, user, "/account", notice)


@router.post("/tokens")
def create_token(request: Request, db: Db, user: SignedIn, label: Field) -> Response:
    return redirect_with_secret(request, "/account", tokens.create_token(db, user, label))


@router.post("/tokens/{token_id}/revoke")
def revoke_token(request: Request, db: Db, user: SignedIn, token_id: int) -> Response:
    tokens.revoke_token(db, user, token_id)
    return redirect(request, "/account", "The token no longer works.")
