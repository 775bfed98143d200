"""Moving pages, and everything else that points at a site, to another site."""

from collections import defaultdict

from sqlalchemy import (
    Column,
    PrimaryKeyConstraint,
    Table,
    UniqueConstraint,
    delete,
    func,
    select,
    update,
)
from sqlalchemy.orm import Session, aliased

from app.batching import batches
from app.collections.models import Collection
from app.collections.store import touch
from app.schema import all_tables
from app.sites.directory import Directory
from app.sites.models import Alias, Kind, Page, PageCapture, Site

_CAPTURES = PageCapture.metadata.tables[PageCapture.__tablename__]


def absorb(db: Session, collection: Collection, site: Site, other: Site) -> None:
    """`site` takes over `other`'s pages, names and decisions. Where they clash, its own stay."""
    db.add(Alias(site_id=site.id, kind=other.kind, key=other.key, url=other.url))
    if not site.url or (other.kind == Kind.SEED and site.kind != Kind.SEED):
        db.add(Alias(site_id=site.id, kind=site.kind, key="", url=site.url))
        site.kind, site.url = other.kind if other.kind == Kind.SEED else site.kind, other.url
    site.description = site.description or other.description
    site.marc = site.marc or other.marc
    site.needs_cleaning = True
    db.flush()
    for batch in batches(db.scalars(select(Page.id).filter_by(site_id=other.id)).all(), 500):
        _move(db, batch, other.id, site.id)
    for table in all_tables().sorted_tables:
        for key in table.foreign_keys:
            if key.column.table.name == Site.__tablename__:
                _repoint(db, table, key.parent, other.id, site.id)
    if other.in_scope:
        touch(db, collection, "sites")
    db.delete(other)
    db.flush()


def _repoint(db: Session, table: Table, column: Column[int], old: int, new: int) -> None:
    """Found through the metadata, since the tables belong to packages that this one cannot see."""
    twin = table.alias()
    for columns in _identities(table):
        if column.name in columns:
            same = [twin.c[name] == table.c[name] for name in columns - {column.name}]
            clash = select(twin).where(twin.c[column.name] == new, *same).correlate(table)
            db.execute(delete(table).where(column == old, clash.exists()))
    db.execute(update(table).where(column == old).values({column: new}))


def _identities(table: Table) -> list[set[str]]:
    """The sets of columns by which two rows speak of the same thing.

    A table that keeps a history names them with `info={"history of": columns}`.
    """
    unique = (UniqueConstraint, PrimaryKeyConstraint)
    rules = [rule.columns for rule in table.constraints if isinstance(rule, unique)]
    rules += [index.columns for index in table.indexes if index.unique]
    return [*(set(columns.keys()) for columns in rules), set(table.info.get("history of", ()))]


def hand_over_to_seeds(db: Session, collection: Collection, directory: Directory) -> None:
    """Gives archived pages to seeds that came after them, as if the seeds had come first."""
    moves: defaultdict[tuple[int, int], list[int]] = defaultdict(list)
    pages = select(Page.id, Page.site_id, Page.url).join(Site)
    for page in db.execute(pages.where(Site.collection_id == collection.id, Page.by_address)):
        if (site_id := directory.under_seed(page.url)) not in (None, page.site_id):
            moves[page.site_id, site_id].append(page.id)
    for (old, new), page_ids in moves.items():
        for batch in batches(page_ids, 500):
            _move(db, batch, old, new)
            db.commit()
    for old, new in moves:
        left = db.get(Site, old)
        is_empty = not db.scalar(select(Page.id).filter_by(site_id=old).limit(1))
        if left and left.kind == Kind.HOST and is_empty:
            _retire(db, collection, left, db.get_one(Site, new))


def _move(db: Session, page_ids: list[int], old: int, new: int) -> None:
    """Where the new site has the same text at the same address, that takes over the dates."""
    twin = aliased(Page)
    same = (twin.identity == Page.identity) & (twin.found_digest == Page.found_digest)
    twins = select(Page.id, twin.id).join(twin, same & (twin.site_id == new))
    for page_id, twin_id in db.execute(twins.where(Page.id.in_(page_ids))).all():
        _repoint(db, _CAPTURES, _CAPTURES.c.page_id, page_id, twin_id)
        latest = select(func.max(PageCapture.date)).filter_by(page_id=twin_id).scalar_subquery()
        db.execute(update(Page).filter_by(id=twin_id).values(captured=latest))
        db.execute(delete(Page).filter_by(id=page_id))
    db.execute(update(Page).where(Page.id.in_(page_ids)).values(site_id=new))
    db.execute(update(Site).where(Site.id.in_((old, new))).values(needs_cleaning=True))


def _retire(db: Session, collection: Collection, host: Site, heir: Site) -> None:
    """The heir gets the host's name and decisions, but no claim on the rest of the host."""
    host.kind, host.url = Kind.NAMED, ""
    absorb(db, collection, heir, host)
    db.commit()
