"""The API's description: OpenAPI for programs, and a page made from it for people."""

from collections import defaultdict
from functools import cache
from typing import Any

from fastapi import APIRouter, Request, Response
from fastapi.openapi.utils import get_openapi

from app import __version__
from app.api import routes
from app.api.common import Problem
from app.http.responses import render, root

Json = dict[str, Any]

router = APIRouter(prefix="/api")

ERROR = {
    "description": "An error",
    "content": {"application/problem+json": {"schema": {"$ref": "#/components/schemas/Problem"}}},
}


@cache
def _description() -> Json:
    described = get_openapi(title="Aboutness", version=__version__, routes=routes.router.routes)
    # FastAPI describes its own answer to bad input, which this application replaces.
    schemas = described["components"]["schemas"]
    del schemas["HTTPValidationError"], schemas["ValidationError"]
    schemas["Problem"] = Problem.model_json_schema()
    for methods in described["paths"].values():
        for operation in methods.values():
            operation["responses"].pop("422", None)
            operation["responses"] |= {"4XX": ERROR, "503": ERROR}
    return described


@router.get("/openapi.json")
def openapi() -> Json:
    return _description() | {"servers": [{"url": root() or "/"}]}


@router.get("")
def reference(request: Request) -> Response:
    groups = defaultdict(list)
    for path, methods in _description()["paths"].items():
        for method, operation in methods.items():
            groups[operation["tags"][0]].append({"method": method, "path": path} | operation)
    schemas = _description()["components"]["schemas"]
    shapes = {name: shape for name, shape in schemas.items() if not name.startswith("Paged_")}
    return render(request, "api/reference.html", groups=groups, shapes=shapes)
