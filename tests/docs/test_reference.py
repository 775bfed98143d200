"""The docs name every command, option and route, and show none that does not exist."""

import re
import shlex
from pathlib import Path

import pytest
from typer.main import get_command

from app.cli.main import commands

ROOT = Path(__file__).parents[2]
DOCS = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
EVERYWHERE = {"--collection", "--json", "--help", "--version"}


def options_by_command(command, name="aboutness"):
    if not hasattr(command, "commands"):
        shown = (each for each in command.params if not getattr(each, "hidden", False))
        # A switch that is on already is of use only in its negative form.
        flags = (each.secondary_opts if each.default is True else each.opts for each in shown)
        return {name: {flag for each in flags for flag in each if flag.startswith("--")}}
    groups = (options_by_command(each, f"{name} {key}") for key, each in command.commands.items())
    return {key: flags for group in groups for key, flags in group.items()}


OPTIONS = options_by_command(get_command(commands))


def test_the_reference_has_each_command_with_exactly_its_options():
    rows = re.findall(r"^\| `(.*?)`", (ROOT / "docs/commands.md").read_text(), re.M)
    documented = {
        "aboutness " + re.match(r"[a-z]+( [a-z]+)?", row)[0]: set(re.findall(r"--[a-z-]+", row))
        for row in rows
        if row[0].islower()
    }
    assert documented == {name: flags - EVERYWHERE for name, flags in OPTIONS.items()}


def test_the_reference_has_each_route(stranger):
    paths = stranger.get("/api/openapi.json").json()["paths"]
    routes = {
        (method.upper(), path.replace("/api/collections/{collection}/", "…/"))
        for path, methods in paths.items()
        for method in methods
    }
    rows = re.findall(r"^\| `([A-Z]+) (\S+)`", (ROOT / "docs/api.md").read_text(), re.M)
    assert set(rows) == routes


@pytest.mark.parametrize("doc", DOCS, ids=lambda doc: doc.name)
def test_the_commands_that_a_doc_shows_exist(doc):
    shown = re.findall(r"(?:^ *|`)(aboutness [a-z][^`\n#|>…]*)", doc.read_text(), re.M)
    for line in shown:
        words = shlex.split(line.rstrip("\\ "))
        flags = {word.partition("=")[0] for word in words if word.startswith("--")}
        named = (" ".join(words[:2]), " ".join(words[:3]))
        group = " ".join(words) + " "
        matching = [name for name in OPTIONS if name in named or name.startswith(group)]
        assert matching, line
        assert flags <= OPTIONS[matching[0]] | EVERYWHERE, line


@pytest.mark.parametrize("doc", DOCS, ids=lambda doc: doc.name)
def test_a_docs_links_lead_somewhere(doc):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", doc.read_text()):
        target = doc.parent / path if path else doc
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text().lower(), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", each).replace(" ", "-") for each in headings]
