"""Space held back in the data folder, so that someone can still get in and clear a full disk."""

import os
import shutil
from contextlib import suppress

from app.settings import data_folder

PIECES, PIECE_BYTES = 16, 2**20
ROOM = 2 * PIECE_BYTES  # for the database's log, during a few small changes


def keep_reserve() -> None:
    """Only where that takes little of what is left."""
    if _free() > 4 * PIECES * PIECE_BYTES:
        for piece in (data_folder("reserve") / str(number) for number in range(PIECES)):
            if not piece.exists():
                piece.write_bytes(os.urandom(PIECE_BYTES))  # which no file system can compress


def make_room() -> None:
    """A little at a time, since whatever filled the disk may take it too."""
    if _free() < ROOM:
        for piece in sorted(data_folder().glob("reserve/*"))[: ROOM // PIECE_BYTES]:
            with suppress(FileNotFoundError):
                piece.unlink()


def _free() -> int:
    return shutil.disk_usage(data_folder()).free
