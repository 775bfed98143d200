"""What a program can rely on, a fact to a line: commands, options, routes and JSON keys."""

import io
import json
import re
from contextlib import redirect_stdout, suppress

from typer.main import get_command

from app.cli.main import commands, main
from tests.support.routes import all_routes

FOR_PROGRAMS = ("/api/", "/v1", "/reconcile/", "/healthz")
# For the data folder that `keep_release` leaves. The files are written in the current folder.
COMMANDS = (
    "collections list",
    "sites list",
    "headings list",
    "authority search bees",
    "words list",
    "words rules",
    "pairs list",
    "pairs export --out pairs.csv",
    "pairs import pairs.csv",
    "runs list",
    "topics {run_id}",
    "stats {run_id}",
    "infer {run_id} pairs.csv",
    "suggest {run_id}",
    "export marc --out records.mrc",
    "export decisions --out decisions.csv",
    "subjects import decisions.csv",
    "study list",
    "study results {study_id}",
    "study create --run {run_id} --group readers=1 --sites 2 --topics 2",
    "train --iterations 2",
    "runs delete latest --yes",
    "users list",
    "backup backup.zip",
)


def surface(application, api, known):
    """`api` is a client with a token. The commands come last, as some change the data."""
    routes = all_routes(application)
    lines = {*_options(get_command(commands)), *(one for each in routes for one in _inputs(each))}
    for route in routes:
        if route.method == "GET" and route.path.startswith(("/api/collections", "/v1")):
            answer = route.send(api, known)
            if answer.is_success and answer.headers["Content-Type"] == "application/json":
                lines |= {f"{_named(route)} gives {key}" for key in _keys(answer.json())}
    for command in COMMANDS:
        lines |= {f"{command} gives {key}" for key in _keys(ask(command.format(**known)))}
    return lines


def ask(command):
    with redirect_stdout(io.StringIO()) as printed, suppress(SystemExit):
        main([*command.split(), "--json"])
    return json.loads(printed.getvalue())


def _options(command, name="aboutness"):
    yield name
    for each in command.params:
        flags = (flag for flag in (*each.opts, *each.secondary_opts) if flag.startswith("--"))
        yield from (f"{name} {flag}" for flag in flags if not getattr(each, "hidden", False))
    for key, below in getattr(command, "commands", {}).items():
        yield from _options(below, f"{name} {key}")


def _named(route):
    return re.sub(r"{\w+}", "{}", str(route))


def _inputs(route):
    """Of the pages only the addresses are kept: one that moves must leave a redirect."""
    if route.path.startswith(FOR_PROGRAMS):
        yield _named(route)
        fields = route.fields.keys() - set(route.parameters)
        yield from (f"{_named(route)} takes {name}" for name in fields)
    elif route.method == "GET" and "/fragments/" not in route.path:
        yield _named(route)


def _keys(value, path=""):
    if isinstance(value, list):
        for item in value:
            yield from _keys(item, f"{path}[]")
    elif isinstance(value, dict):
        for key, item in value.items():
            below = f"{path}.{key if key.isidentifier() else '*'}"  # a site's name is no promise
            yield below
            yield from _keys(item, below)
