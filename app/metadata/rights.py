"""A statement of rights, which people write together with its URI."""

import re

_URI = re.compile(r"[(<]?(https?://[^\s<>]*[^\s<>.,;)])[)>]?\.?")


def statement_and_uri(rights: str) -> tuple[str, str]:
    """ "In Copyright: http://rightsstatements.org/vocab/InC/1.0/" gives the two apart.

    A URI in the middle of a sentence stays in it too.
    """
    if not (found := _URI.search(rights)):
        return rights, ""
    is_last = found.end() == len(rights)
    return rights[: found.start()].rstrip(" :,-") if is_last else rights, found[1]
