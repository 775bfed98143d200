"""`aboutness export` and `aboutness metadata`."""

import sys
from datetime import datetime
from pathlib import Path
from typing import Annotated, Any

import typer

from app.cli.options import COMMAND_AUTHOR, AsJson, CollectionName, opened
from app.cli.output import run_with_progress, save, show_fields, show_rows
from app.errors import InputError

commands = typer.Typer()
exports = typer.Typer(help="Write catalogue records.", no_args_is_help=True)
metadata = typer.Typer(help="Show and set what records say besides subjects.", no_args_is_help=True)
commands.add_typer(exports, name="export")
commands.add_typer(metadata, name="metadata")

XmlFile = Annotated[Path, typer.Option(metavar="FILE", help="Ends in .xml.")]
EverySite = Annotated[bool, typer.Option("--every-site", help="Include sites with no heading.")]
Since = Annotated[
    datetime | None,
    typer.Option(formats=["%Y-%m-%d"], help="Only sites that changed from this day (UTC)."),
]
Settings = Annotated[
    list[str] | None,
    typer.Option("--set", metavar="ELEMENT=VALUE", help="Repeat it for several values."),
]


@exports.command("marc")
def export_marc(
    out: Annotated[Path, typer.Option(metavar="FILE", help="Ends in .mrc, .xml, .mrk or .csv.")],
    every_site: EverySite = False,
    unchecked: Annotated[
        int, typer.Option(min=0, max=10, help="Add so many suggestions to each unreviewed site.")
    ] = 0,
    since: Since = None,
    apply_decisions: Annotated[
        bool,
        typer.Option(
            "--apply-decisions", help="Reorder and remove subjects in sites' own records."
        ),
    ] = False,
    fast: Annotated[bool, typer.Option("--fast", help="Write FAST headings beside LCSH.")] = False,
    collection: CollectionName = None,
    as_json: AsJson = False,
) -> None:
    """Write the accepted headings as MARC 21, or as CSV with Dublin Core columns."""
    options = {"unchecked": unchecked, "apply_decisions": apply_decisions, "fast": fast}
    _export("marc", out, collection, as_json, since, every_site=every_site, **options)


@exports.command("changes")
def show_changes(
    since: Since = None,
    fast: Annotated[bool, typer.Option("--fast", help="With FAST headings beside LCSH.")] = False,
    collection: CollectionName = None,
    as_json: AsJson = False,
) -> None:
    """Show what `export marc --apply-decisions` will change in the records that sites came with."""
    from app.cataloguing.exporting import FORMS, Options, amendments, chosen

    options = Options(since=since.date() if since else None, apply_decisions=True, fast=fast)
    with opened(collection) as (db, here):
        amended = amendments(chosen(db, here, FORMS["mrc"], options)[0], options)
    rows = [
        {"site": site.key, "change": line.change, "field": line.text}
        for site, lines in amended
        for line in lines
        if line.change
    ]
    show_rows(rows, as_json, ["site", "change", "field"], "No site’s own record will change.")


@exports.command("mods")
def export_mods(
    out: XmlFile,
    every_site: EverySite = False,
    since: Since = None,
    collection: CollectionName = None,
    as_json: AsJson = False,
) -> None:
    """Write a MODS record for each site that has headings."""
    _export("mods", out, collection, as_json, since, every_site=every_site)


@exports.command("ead")
def export_ead(
    out: XmlFile,
    every_site: EverySite = False,
    since: Since = None,
    collection: CollectionName = None,
    as_json: AsJson = False,
) -> None:
    """Write the sites that have headings as a finding aid in EAD 2002, for ArchivesSpace."""
    _export("ead", out, collection, as_json, since, every_site=every_site)


@exports.command("seeds")
def export_seeds(
    out: Annotated[Path, typer.Option(metavar="FILE", help="Ends in .csv or .ods.")],
    since: Since = None,
    collection: CollectionName = None,
    as_json: AsJson = False,
) -> None:
    """Write the seed sheet with all its columns, and with Subject filled in."""
    _export("seeds", out, collection, as_json, since)


def _export(
    command: str,
    out: Path,
    collection: str | None,
    as_json: bool,
    since: datetime | None,
    **options: Any,
) -> None:
    from app.cataloguing.exporting import Options, export, form_for
    from app.cataloguing.upkeep import preparation
    from app.suggest.scope import default_scope

    form, day = form_for(command, out), since.date() if since else None
    with opened(collection) as (db, here):
        if options.get("unchecked"):
            run_with_progress(db, preparation(db, here, default_scope(db, here)))
        made = export(db, here, form, Options(since=day, **options))
    save(out, made.content)
    for warning in made.warnings:
        print(f"Warning: {warning}", file=sys.stderr)
    told = {"file": str(out), "records": made.records, "subjects": made.subjects}
    show_fields(told | {"warnings": made.warnings} if as_json else told, as_json)


@exports.command("decisions")
def export_decisions(
    out: Annotated[Path, typer.Option(metavar="FILE", help="The CSV file to write.")],
    collection: CollectionName = None,
    as_json: AsJson = False,
) -> None:
    """Write every decision, rejections too, as CSV that `subjects import` reads."""
    from app.cataloguing.exporting import decisions_table

    with opened(collection) as (db, here):
        save(out, decisions_table(db, here))
    show_fields({"file": str(out)}, as_json)


@metadata.command("site")
def site_metadata(
    site: Annotated[str, typer.Argument(metavar="SITE", help="Its key, address or title.")],
    settings: Settings = None,
    collection: CollectionName = None,
    as_json: AsJson = False,
) -> None:
    """Show a site's title, creator, rights and the rest, after any changes that are given."""
    from app.cataloguing.finding_sites import SiteFinder
    from app.metadata.describing import describe
    from app.metadata.editing import edit_site
    from app.metadata.elements import ELEMENTS
    from app.sites.models import Site

    with opened(collection) as (db, here):
        found = db.get_one(Site, SiteFinder(db, here).named(site))
        if settings:
            edit_site(db, here, found, _typed(settings), COMMAND_AUTHOR)
        about = describe(db, here, found)
    rows = [{"element": n, "values": about.all(n), "origin": about.origin(n)} for n in ELEMENTS]
    show_rows(rows, as_json, ["element", "origin", "values"], "")


@metadata.command("defaults")
def default_metadata(
    settings: Settings = None, collection: CollectionName = None, as_json: AsJson = False
) -> None:
    """Show the collection's defaults and Wayback address, after any changes that are given."""
    from app.metadata.defaults import defaults_of
    from app.metadata.editing import DEFAULTS, edit_defaults

    with opened(collection) as (db, here):
        if settings:
            edit_defaults(db, here, _typed(settings))
        held = defaults_of(db, here)
    rows = [{"element": name, "values": held.get(name, [])} for name in DEFAULTS]
    show_rows(rows, as_json, ["element", "values"], "")


def _typed(settings: list[str]) -> dict[str, str]:
    typed: dict[str, str] = {}
    for setting in settings:
        name, is_pair, value = setting.partition("=")
        if not is_pair:
            raise InputError(f"Write “{setting[:50]}” as ELEMENT=VALUE.")
        name = name.strip().lower()
        typed[name] = f"{typed[name]}\n{value}" if name in typed else value
    return typed
