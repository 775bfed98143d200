"""A seed sheet's rows as they were given, so that an export can hand the sheet back."""

from collections.abc import Iterable

from sqlalchemy import select
from sqlalchemy.orm import Session

from app.sites.models import SeedRow, Site

Cells = list[list[str]]  # [column, cell], in the sheet's order. A column's name may repeat


def keep_rows(db: Session, site: Site, rows: Iterable[tuple[str, Cells]]) -> bool:
    """Stores each row under its seed's address. Says whether anything changed."""
    changed = False
    for url, cells in rows:
        held = db.scalar(select(SeedRow).filter_by(site_id=site.id, url=url))
        if held is None:
            db.add(held := SeedRow(site_id=site.id, url=url, cells=[]))
        merged = _over(cells, held.cells)
        changed |= merged != held.cells
        held.cells = merged
    return changed


def _over(later: Cells, earlier: Cells) -> Cells:
    """A column that the later sheet lacks, or leaves empty, stays as it was."""
    filled = {column for column, cell in later if cell}
    kept = {column for column, _ in earlier} - filled
    merged = [pair for pair in earlier if pair[0] in kept]
    merged += [pair for pair in later if pair[0] not in kept]
    if not kept:
        return merged
    order = list(dict.fromkeys(column for column, _ in [*earlier, *later]))
    return sorted(merged, key=lambda pair: order.index(pair[0]))
