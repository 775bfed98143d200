"""Makes what was written outlast a power failure."""

import errno
import fcntl
import os
from contextlib import suppress
from pathlib import Path


def sync(path: Path) -> None:
    """A file's content, or a folder's names: a rename lasts only once its folder is synced."""
    try:
        descriptor = os.open(path, os.O_RDONLY)
    except PermissionError:  # a folder that may be written and not listed
        return
    try:
        os.fsync(descriptor)
        if full_sync := getattr(fcntl, "F_FULLFSYNC", None):  # macOS's fsync stops at the drive
            with suppress(OSError):  # which network volumes do not offer
                fcntl.fcntl(descriptor, full_sync)
    except OSError as error:
        if error.errno not in (errno.EINVAL, errno.ENOTSUP):  # nor do all sync a folder
            raise
    finally:
        os.close(descriptor)
