"""What an organiser asks for, and the limits on it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from string import ascii_uppercase

from app.db import LARGEST_ID
from app.errors import InputError
from app.files.sources import Source
from app.runs import defaults

LETTERS = ascii_uppercase
EVERYONE = "all"  # the group that results add
USUAL_SITES = 15  # as in Xie and Passonneau's study
MOST_CONDITIONS = 6
MOST_ITEMS = 100
MOST_HEADINGS = 10  # from one source, for one site
MOST_PARTICIPANTS = 200
LONGEST_NAME = 100
LONGEST_TEXT = 10_000

CONSENT = """\
Taking part is voluntary, and you may stop at any time. We record your choices, your comments and \
the time that you spend on each question, under a code and not your name. To have your answers \
deleted, tell the person who sent you this link."""


@dataclass(frozen=True)
class Wording:
    title: str
    instructions: str
    consent: str = CONSENT

    def __post_init__(self) -> None:
        limits = {"title": LONGEST_NAME, "instructions": LONGEST_TEXT, "consent": LONGEST_TEXT}
        for name, longest in limits.items():
            if not 0 < len(getattr(self, name).strip()) <= longest:
                raise InputError(f"The {name} must have 1 to {longest:,} characters.", field=name)


@dataclass(frozen=True)
class Plan:
    """A task uses what applies to it, and has its own default for whatever is None."""

    runs: Sequence[str]  # each a run's number, or `latest`
    groups: Sequence[tuple[str, int]]  # names and sizes
    sites: int | None = None
    topics: int | None = None
    seed: int | None = None
    threshold: float = defaults.THRESHOLD
    counterbalanced: bool = True
    same_sites: bool = True
    wording: Wording | None = None
    task: str = "coverage"
    sources: Sequence[str] | None = None  # of headings, besides the files
    files: Sequence[Source] = ()
    headings: int = 5

    def __post_init__(self) -> None:
        for name, count in (("sites", self.sites), ("topics", self.topics)):
            if count is not None:
                check_range(count, 1, MOST_ITEMS, f"The number of {name}", name)
        check_range(self.headings, 1, MOST_HEADINGS, "The number of headings", "headings")
        check_range(self.seed or 0, 0, LARGEST_ID, "The draw’s number", "seed")
        for name, size in self.groups:
            check_range(size, 1, MOST_PARTICIPANTS, f"The size of “{group_name(name)}”", "group")
        people = sum(size for _, size in self.groups)
        check_range(people, 1, MOST_PARTICIPANTS, "The number of participants", "group")


def check_range(value: int, least: int, most: int, what: str, name: str) -> None:
    if not least <= value <= most:
        raise InputError(f"{what} must be from {least} to {most:,}, not {value:,}.", field=name)


def group_name(typed: str, known: Iterable[str] = (), field: str = "group") -> str:
    """The name as one of the `known` groups already spells it, or else as typed."""
    name = " ".join(typed.replace("\0", "").split())
    if not 0 < len(name) <= LONGEST_NAME:
        raise InputError(f"A group needs a name of 1 to {LONGEST_NAME} letters.", field=field)
    if name.casefold() == EVERYONE:
        raise InputError(f"In results, “{name}” means everyone. Pick another name.", field=field)
    return next((each for each in known if each.casefold() == name.casefold()), name)


def read_group(name: str, size: str, row: int = 1) -> tuple[str, int]:
    """`row` is its place in the form, so that a fault is shown beside the right field."""
    name = group_name(name, field=f"group-{row}")
    if not size.strip().isdecimal() or len(size) > 9:
        raise InputError(f"Say how many participants “{name}” has.", field=f"size-{row}")
    check_range(int(size), 1, MOST_PARTICIPANTS, f"The size of “{name}”", f"size-{row}")
    return name, int(size)
