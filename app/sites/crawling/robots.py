"""What a robots.txt asks of this crawler."""

import re

from protego import Protego

ROBOT_NAME = "Aboutness"
ROBOTS_BYTES = 512_000  # RFC 9309 asks that at least 500 KiB be read.

_AGENT = re.compile(r"^[ \t]*user[ -]?agent[ \t]*:?[ \t]*([\w-]+).*", re.IGNORECASE | re.MULTILINE)


class Robots:
    def __init__(self, text: str = "") -> None:
        self._rules = Protego.parse(_AGENT.sub(_us_or_another, "\n".join(text.splitlines())))

    def allows(self, url: str) -> bool:
        return self._rules.can_fetch(url, ROBOT_NAME)

    @property
    def delay(self) -> float:
        return self._rules.crawl_delay(ROBOT_NAME) or 0


def _us_or_another(line: re.Match[str]) -> str:
    """RFC 9309 matches a whole name. Protego would take "About" for us, and not "Aboutness/1.0"."""
    return f"User-agent: {ROBOT_NAME if line[1].lower() == ROBOT_NAME.lower() else 'another'}"
