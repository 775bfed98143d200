"""The installation's own secret. It is generated at first use, so there is no default to forget."""

import hmac
import secrets
from functools import cache
from pathlib import Path

from app.files.storing import replacing
from app.locks import holding
from app.settings import data_folder


def signature(*parts: str) -> str:
    message = "\n".join(parts).encode(errors="replace")
    return hmac.new(_key(data_folder() / "secret.key"), message, "sha256").hexdigest()


@cache
def _key(file: Path) -> bytes:
    with holding("secret"):
        if not file.exists():
            with replacing(file) as stream:
                stream.write(secrets.token_bytes(32))
            file.chmod(0o600)
        return file.read_bytes()
