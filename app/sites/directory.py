"""Finds the site that a name or an address belongs to, and makes the ones that are missing."""

from collections.abc import Iterable, Mapping

from sqlalchemy import select
from sqlalchemy.orm import Session

from app.collections.models import Collection
from app.sites.addresses import canonical, host_of, plain_host, prefixes, scope
from app.sites.models import Alias, Kind, Site
from app.sites.reading.entries import Seed

MAX_HOPS = 10


class Directory:
    def __init__(self, db: Session, collection: Collection) -> None:
        self._db, self._collection_id = db, collection.id
        self._keys: dict[str, int] = {}
        self._hosts: dict[str, int] = {}
        self._homes: dict[str, int] = {}  # of the sites that have no seed
        self._seeds: dict[str, int] = {}
        self._folders: dict[str, int] = {}  # that a seed lies in: a weaker claim than its address
        ours = Site.collection_id == collection.id
        sites = select(Site.id, Site.kind, Site.key, Site.url).where(ours).order_by(Site.id)
        aliases = select(Alias.site_id, Alias.kind, Alias.key, Alias.url).join(Site).where(ours)
        for row in (*db.execute(sites), *db.execute(aliases.order_by(Alias.id))):
            self._enter(*row)

    def _enter(self, site_id: int, kind: str, key: str, url: str) -> None:
        if key:
            self._keys.setdefault(key, site_id)
        if kind == Kind.HOST:
            self._hosts.setdefault(plain_host(url), site_id)
        if kind == Kind.SEED:
            self._seeds.setdefault(canonical(url), site_id)
            self._folders.setdefault(scope(url), site_id)
        elif url:
            self._homes.setdefault(canonical(url), site_id)

    def by_key(self, key: str) -> int | None:
        return self._keys.get(key)

    def under_seed(self, url: str) -> int | None:
        """The site whose seed is the longest prefix of `url`."""
        for prefix in prefixes(url) if self._seeds else ():
            if site_id := self._seeds.get(prefix) or self._folders.get(prefix):
                return site_id
        return None

    def at_address(self, url: str) -> int | None:
        return self.under_seed(url) or self._hosts.get(plain_host(url))

    def for_page(self, name: str, url: str) -> int:
        if name:
            return self.by_key(name) or self._make(Kind.NAMED, name, "").id
        if site_id := self.at_address(url) or self.by_key(host_of(url)):
            return site_id
        home = "/".join(url.partition("?")[0].split("/")[:3]) + "/"
        return self._make(Kind.HOST, host_of(url), home).id

    def for_seed(self, seed: Seed) -> tuple[Site, bool]:
        """Its site, and whether that is new. One known by this name or address takes the seed."""
        address = canonical(seed.url)
        site_id = self.by_key(seed.site or seed.url)
        if site_id is None and not seed.site:
            site_id = self._seeds.get(address) or self._homes.get(address)
        if site_id is None:
            return self._make(Kind.SEED, seed.site or seed.url, seed.url), True
        site = self._db.get_one(Site, site_id)
        if site.kind != Kind.SEED or seed.site == site.key:
            site.kind, site.url = Kind.SEED, seed.url
            self._enter(site.id, site.kind, site.key, site.url)
        return site, False

    def add_addresses(self, site: Site, urls: Iterable[str]) -> bool:
        """Gives a site further seeds, as a merge does. Says whether any was new."""
        aliases = select(Alias.url).filter_by(site_id=site.id, kind=Kind.SEED)
        known = {canonical(url) for url in (site.url, *self._db.scalars(aliases))}
        new = {canonical(url): url for url in urls if canonical(url) not in known}
        for url in new.values():
            self._db.add(Alias(site_id=site.id, kind=Kind.SEED, key=url, url=url))
            self._enter(site.id, Kind.SEED, url, url)
        return bool(new)

    def follow(self, redirects: Mapping[str, str]) -> bool:
        """Extends each seed to where it redirects. Says whether any was extended."""
        known = len(self._seeds)
        for address, site_id in list(self._seeds.items()):
            for _ in range(MAX_HOPS):
                target = redirects.get(address, "")
                address = canonical(target)
                if not target or self.under_seed(target) not in (None, site_id):
                    break
                if address not in self._seeds:
                    self._db.get_one(Site, site_id).needs_cleaning = True  # for its title
                    self._db.add(Alias(site_id=site_id, kind=Kind.SEED, key="", url=target))
                    self._enter(site_id, Kind.SEED, "", target)
        return len(self._seeds) > known

    def _make(self, kind: Kind, key: str, url: str) -> Site:
        site = Site(collection_id=self._collection_id, kind=kind, key=key, title=key, url=url)
        self._db.add(site)
        self._db.flush()
        self._enter(site.id, kind, key, url)
        return site
