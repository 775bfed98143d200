"""The Export tab: choosing a format, seeing what will change, and the downloads."""

from collections import Counter
from datetime import date
from typing import Annotated, Literal

from fastapi import Depends, Query, Request, Response
from pydantic import BeforeValidator
from sqlalchemy import func, select

from app.cataloguing import exporting
from app.cataloguing.browsing import standing
from app.cataloguing.exporting import FORMS, MOST_UNCHECKED, Form, Options
from app.cataloguing.exports.doubts import doubts_in
from app.cataloguing.marc.fields import displayed
from app.cataloguing.verdicts import verdicts_of
from app.collections.store import owned
from app.errors import ConflictError
from app.http.access import Db, Here, collection_router
from app.http.responses import download, render
from app.metadata.defaults import defaults_of
from app.sites.models import Site
from app.web.catalogue.dependencies import source_of
from app.web.listing import Listing

router = collection_router("/catalogue")

RECORDS_AT_ONCE = 25

# A date field that was left empty is still sent.
Day = Annotated[date | None, BeforeValidator(lambda text: text or None)]


def _form(
    form: Literal["mrc", "xml", "mrk", "csv", "mods", "ead", "seeds", "seeds-ods"] = "mrc",
) -> Form:
    return FORMS[form]


def _options(
    db: Db,
    here: Here,
    site: Annotated[list[int] | None, Query(max_length=1_000)] = None,
    every_site: bool = False,
    unchecked: Annotated[int, Query(ge=0, le=MOST_UNCHECKED)] = 0,
    since: Day = None,
    apply_decisions: bool = False,
    fast: bool = False,
) -> Options:
    site_ids = [owned(db, here, Site, one).id for one in site or []]
    return Options(site_ids, every_site, since, unchecked, apply_decisions, fast)


ChosenForm = Annotated[Form, Depends(_form)]
ChosenOptions = Annotated[Options, Depends(_options)]


@router.get("/export")
def choose_export(request: Request, db: Db, here: Here) -> Response:
    counts = select(func.count(), func.count(Site.marc)).where(Site.collection_id == here.id)
    sites, own_records = db.execute(counts).one()
    latest = exporting.latest_site(db, here)
    sample = exporting.one_record(db, here, latest).fields if latest else []
    return render(
        request,
        "catalogue/export.html",
        standing=standing(db, here),
        sites=sites,
        own_records=own_records,
        formats=FORMS,
        latest=latest,
        sample=list(map(displayed, sample)),
        doubts=doubts_in(verdicts_of(db, here)),
        defaults=defaults_of(db, here),
        can_suggest=source_of(db, here).suggester is not None,
    )


@router.get("/export/changes")
def preview(
    request: Request, db: Db, here: Here, form: ChosenForm, options: ChosenOptions, listing: Listing
) -> Response:
    try:
        (entries, warnings), refusal = exporting.chosen(db, here, form, options), ""
    except ConflictError as error:
        entries, warnings, refusal = [], [], str(error)
    amended = exporting.amendments(entries, options) if form.write_marc else []

    def losses_first(one: exporting.Amended) -> tuple[bool, int]:
        return all(line.change != "removed" for line in one.lines), one.site.id

    return render(
        request,
        "catalogue/export_changes.html",
        form=form,
        options=options,
        records=len(entries),
        warnings=warnings,
        refusal=refusal,
        amended=len(amended),
        changes=Counter(line.change for one in amended for line in one.lines),
        shown=listing.of_list(amended, {"order": losses_first}, "order", RECORDS_AT_ONCE),
    )


@router.get("/records")
def records(db: Db, here: Here, form: ChosenForm, options: ChosenOptions) -> Response:
    made = exporting.export(db, here, form, options)
    name = here.slug if form.command == "marc" else f"{here.slug}-{form.command}"
    return download(f"{name}{form.suffix}", made.content, form.media_type)


@router.get("/decisions.csv")
def decisions(db: Db, here: Here) -> Response:
    return download(f"{here.slug}-decisions.csv", exporting.decisions_table(db, here), "text/csv")
