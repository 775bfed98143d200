"""People who reach a real server over HTTP, as its own pages' scripts do."""

import requests

from app.accounts import signing_in
from app.http.access import SIGN_IN_COOKIE
from app.http.csrf import CSRF_COOKIE, token_for


class Visitor(requests.Session):
    """Signed in if given a user. Addresses are paths below `base`."""

    def __init__(self, base, db=None, user=None):
        super().__init__()
        self.base = base
        self.trust_env = False
        self.headers["X-Requested-With"] = "fetch"
        if user is None:
            self.cookies[CSRF_COOKIE] = self.headers["X-CSRF-Token"] = "token"
        else:
            self.cookies[SIGN_IN_COOKIE] = secret = signing_in.sign_in(db, user)
            self.headers["X-CSRF-Token"] = token_for(secret)
            db.commit()

    def request(self, method, url, **options):
        answer = super().request(method, self.base + url, timeout=120, **options)
        if not answer.ok:
            raise requests.HTTPError(f"{method} {url}: {answer.status_code} {answer.text[:200]}")
        return answer
