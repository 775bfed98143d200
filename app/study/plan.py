"""What an organiser asks for, and the limits on it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from string import ascii_uppercase

from app.db import LARGEST_ID
from app.errors import InputError
from app.runs.statistics import DEFAULT_THRESHOLD

LETTERS = ascii_uppercase
EVERYONE = "all"  # the group that results add
MOST_CONDITIONS = 6
MOST_SITES = 100
MOST_PARTICIPANTS = 200
LONGEST_NAME = 100
LONGEST_TEXT = 10_000

INSTRUCTIONS = """\
You will see a series of websites, each beside a set of word clouds. Each cloud stands for a topic.

Browse the site until you have a sense of what it is about. Then choose up to three clouds that \
describe it, and say roughly how much of the site each one covers. If none fits, say so: that is \
just as useful.

There are no right answers. We are testing the topics, not you."""

CONSENT = """\
Taking part is voluntary, and you may stop at any time. We record your choices, your comments and \
the time that you spend on each site, under a code and not your name. To have your answers \
deleted, tell the person who sent you this link."""


@dataclass(frozen=True)
class Wording:
    title: str = "Matching topics to websites"
    instructions: str = INSTRUCTIONS
    consent: str = CONSENT

    def __post_init__(self) -> None:
        limits = {"title": LONGEST_NAME, "instructions": LONGEST_TEXT, "consent": LONGEST_TEXT}
        for name, longest in limits.items():
            if not 0 < len(getattr(self, name).strip()) <= longest:
                raise InputError(f"The {name} must have 1 to {longest:,} characters.", field=name)


@dataclass(frozen=True)
class Plan:
    runs: Sequence[str]  # each a run's number, or `latest`
    groups: Sequence[tuple[str, int]]  # names and sizes
    sites: int = 15
    topics: int = 16
    seed: int | None = None  # None draws one
    threshold: float = DEFAULT_THRESHOLD
    counterbalanced: bool = True
    same_sites: bool = True
    wording: Wording = field(default_factory=Wording)

    def __post_init__(self) -> None:
        _check_range(len(self.runs), 1, MOST_CONDITIONS, "The number of runs", "runs")
        _check_range(self.sites, 1, MOST_SITES, "The number of sites", "sites")
        _check_range(self.topics, 1, len(LETTERS), "The number of topics", "topics")
        _check_range(self.seed or 0, 0, LARGEST_ID, "The seed", "seed")
        for name, size in self.groups:
            _check_range(size, 1, MOST_PARTICIPANTS, f"The size of “{group_name(name)}”", "group")
        people = sum(size for _, size in self.groups)
        _check_range(people, 1, MOST_PARTICIPANTS, "The number of participants", "group")


def _check_range(value: int, least: int, most: int, what: str, name: str) -> None:
    if not least <= value <= most:
        raise InputError(f"{what} must be from {least} to {most:,}, not {value:,}.", field=name)


def group_name(typed: str, known: Iterable[str] = ()) -> str:
    """The name as one of the `known` groups already spells it, or else as typed."""
    name = " ".join(typed.split())
    if not 0 < len(name) <= LONGEST_NAME:
        raise InputError(f"A group needs a name of 1 to {LONGEST_NAME} letters.", field="group")
    if name.casefold() == EVERYONE:
        raise InputError(f"In results, “{name}” means everyone. Pick another name.", field="group")
    return next((each for each in known if each.casefold() == name.casefold()), name)


def read_group(name: str, size: str) -> tuple[str, int]:
    if not size.strip().isdecimal() or len(size) > 9:
        raise InputError(f"Say how many participants “{name[:100]}” has.", field="group")
    return name, int(size)
