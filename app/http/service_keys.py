"""The addresses of the reconciliation service, and the key that they carry."""

from urllib.parse import quote

from fastapi import Request

from app.accounts.models import User
from app.accounts.secret import signature
from app.collections.models import Collection
from app.settings import settings


def key_for(user: User, collection: Collection) -> str:
    """OpenRefine sends no header, and saves a service's address in projects that get shared. So
    this stands in the address, and opens only the headings. A new password ends it."""
    signed = signature("reconcile", str(user.id), str(collection.id), user.password_hash or "")
    return f"{user.id}-{signed[:32]}"


def addresses_for(request: Request, collection: Collection, user: User) -> dict[str, str]:
    start, key = address_of(request, "reconcile", collection), key_for(user, collection)
    return {name: f"{start}/{name}?key={key}" for name in ("headings", "lcsh")}


def address_of(request: Request, part: str, collection: Collection) -> str:
    own = settings().url.rstrip("/") or f"{request.url.scheme}://{request.url.netloc}"
    return f"{own}/{part}/{quote(collection.slug)}"
