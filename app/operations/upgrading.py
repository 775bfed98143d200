"""Opening an installation that an earlier release may have left."""

import sys

from app.reserve import keep_reserve, make_room
from app.schema import migrate


def bring_up_to_date() -> None:
    """Every process calls this first."""
    make_room()
    if migrate(before_upgrade=_back_up):
        keep_reserve()


def _back_up() -> None:
    from app.operations.backing_up import keep_backup  # most commands never need it

    print(f"Backed up to {keep_backup('before-upgrade')}", file=sys.stderr)
