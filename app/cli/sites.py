"""`aboutness sites`."""

from typing import Annotated

import typer

from app.cli.options import AsJson, CollectionName, Encoding, Paths, opened
from app.cli.output import run_with_progress, show_json, show_report, show_rows
from app.cli.search import search
from app.sites.crawling.limits import Limits

commands = typer.Typer()
sites = typer.Typer(help="Import, crawl, list and search sites.", no_args_is_help=True)
commands.add_typer(sites, name="sites")
sites.command()(search)

SiteName = Annotated[str, typer.Argument(metavar="SITE", help="A site's key or address.")]


@sites.command("import")
def import_sites(
    paths: Paths,
    encoding: Encoding = None,
    collection: CollectionName = None,
    as_json: AsJson = False,
) -> None:
    """Import pages, web archives and seed lists, from files, folders or ZIPs."""
    from app.jobs.queue import add_job
    from app.jobs.uploads import named_paths
    from app.sites.jobs import IMPORT

    arguments = named_paths(paths, encoding)
    more = f" and {len(paths) - 1:,} more" if len(paths) > 1 else ""
    title = f"Import sites from {paths[0].resolve().name}{more}"
    with opened(collection, create=True) as (db, here):
        report = run_with_progress(db, add_job(db, here, IMPORT, title, arguments, "/sites"))
    show_report(report, as_json)


@sites.command("crawl")
def crawl(
    names: Annotated[
        list[str] | None, typer.Argument(metavar="[SITE]...", help="Only these sites.")
    ] = None,
    depth: Annotated[int, typer.Option(help="Links to follow from the seed.")] = Limits.depth,
    pages: Annotated[int, typer.Option(help="Most pages a site.")] = Limits.pages,
    megabytes: Annotated[int, typer.Option(help="Largest page.")] = Limits.megabytes,
    page_seconds: Annotated[int, typer.Option(help="Time for a page.")] = Limits.page_seconds,
    site_minutes: Annotated[int, typer.Option(help="Time for a site.")] = Limits.site_minutes,
    restart: Annotated[
        bool, typer.Option("--restart", help="Crawl every seed, though a crawl is unfinished.")
    ] = False,
    collection: CollectionName = None,
    as_json: AsJson = False,
) -> None:
    """Fetch the seeds' pages from the live web, or resume a crawl that was stopped."""
    from app.sites.crawling.planning import plan_crawl
    from app.sites.listing import find_site

    limits = Limits(depth, pages, megabytes, page_seconds, site_minutes)
    with opened(collection) as (db, here):
        which = [find_site(db, here, name).id for name in names or []] or ("all" if restart else "")
        report = run_with_progress(db, plan_crawl(db, here, limits, which))
    show_report(report, as_json)


@sites.command("list")
def list_sites(collection: CollectionName = None, as_json: AsJson = False) -> None:
    """List the sites, with the reason for each that is left out."""
    from app.sites.listing import all_sites, described

    with opened(collection) as (db, here):
        rows = [described(site) for site in all_sites(db, here)]
    columns = ["site", "pages", "words", "language", "included", "reason"]
    show_rows(rows, as_json, columns, "There are no sites yet.")


@sites.command("text")
def text(site: SiteName, collection: CollectionName = None, as_json: AsJson = False) -> None:
    """Print a site's text exactly as it is modelled."""
    from app.sites.listing import find_site, modelled_text

    with opened(collection) as (db, here):
        pages = modelled_text(db, here, find_site(db, here, site))
    if as_json:
        return show_json(pages)
    for number, page in enumerate(pages, 1):
        heading = " ".join(filter(None, [page["title"], page["url"]])) or f"Page {number}"
        print(f"== {heading}\n{page['text']}\n")
    return None


@sites.command("captures")
def captures(site: SiteName, collection: CollectionName = None, as_json: AsJson = False) -> None:
    """List every capture of a site's pages, with the reason for each that is not used."""
    from app.sites.listing import find_site
    from app.sites.timeline import captures_of

    with opened(collection) as (db, here):
        rows = [capture.described() for capture in captures_of(db, find_site(db, here, site))]
    show_rows(rows, as_json, ["date", "url", "words", "used", "reason"], "It has no pages yet.")
