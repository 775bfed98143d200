"""How long a server has asked us to wait."""

from collections.abc import Mapping

from urllib3.exceptions import InvalidHeader
from urllib3.util import Retry


def seconds_asked(headers: Mapping[str, str]) -> float:
    """`Retry-After` as seconds or as a date. Zero if it is neither."""
    try:
        return Retry().parse_retry_after(headers.get("Retry-After", "0"))
    except (InvalidHeader, ValueError):
        return 0.0
