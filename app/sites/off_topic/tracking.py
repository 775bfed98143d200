"""Follows one site through its captures, day by day, and tells which are not its own.

A page is the site's own while it keeps the site's marks. When it has lost them, its meaning
decides. `benchmarks/lapses.py` measures the thresholds.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property

from app.sites.addresses import canonical
from app.sites.cleaning.prose import LEAST_WORDS, count_words
from app.sites.models import Lapse
from app.sites.off_topic.meaning import Meaning
from app.sites.off_topic.signs import (
    NOTICE_WORDS,
    Marks,
    Version,
    catch_alls,
    is_home,
    names_its_domain,
    without_domain,
)

SURELY_LIKE = 0.5
"""A cosine with a kind of notice at which a page is one, with nothing else known."""
LIKE = 0.35
"""The same, for a page that has taken the place of another, or that names its domain."""
UNRELATED = 0.15
"""A cosine with its site's earlier pages under which a page is about something else."""

_SAMPLE_PAGES = 6
_SHORTEST_PAGES = 10  # The model reads so many of a site's pages with no sign against them.


class Watch:
    """`read` gives a digest's text, and `meaning_for` a model that can read some versions."""

    def __init__(
        self,
        versions: Sequence[Version],
        read: Callable[[str], str],
        meaning_for: Callable[[Iterable[Version]], Meaning],
    ) -> None:
        self._versions, self._read, self._meaning_for = versions, read, meaning_for
        self._catch_alls = catch_alls(versions)
        front = min(versions, key=lambda one: len(canonical(one.url)))
        self._front = front.address
        # A stray page in another language is no reason to fetch a model for it.
        alike = (one for one in versions if one.words and one.language == front.language)
        short = sorted({(one.words, one.digest) for one in alike})
        self._shortest = {digest for _, digest in short[:_SHORTEST_PAGES]}
        self._lapses: dict[int, Lapse] = {}
        self._marks = Marks()
        self._unlearnt: list[Version] = []  # read only if a later day needs their marks
        self._own: dict[str, Version] = {}  # the latest of each address
        self._own_texts: set[str] = set()
        self._at_front: Lapse | None = None

    def lapses(self) -> dict[int, Lapse]:
        """By the versions' ids."""
        days = defaultdict(list)
        for version in self._versions:
            for day in version.days:
                days[day].append(version)
        for day in sorted(days):
            self._visit(day, sorted(days[day], key=lambda one: one.address != self._front))
        return self._lapses

    def _visit(self, day: str, versions: list[Version]) -> None:
        """The front page comes first, since the others follow it."""
        all_new = not any(one.found_digest in self._own_texts for one in versions)
        for version in versions:
            if version.days[0] == day and (lapse := self._lapse(version, all_new)):
                self._lapses[version.id] = lapse
            if version.address == self._front:
                self._at_front = None if version.own else self._lapses.get(version.id)
        for version in versions:
            is_own = version.id not in self._lapses if version.own is None else version.own
            if is_own and version.words and not version.is_error:
                self._own[version.address] = version
                if version.found_digest not in self._own_texts:
                    self._own_texts.add(version.found_digest)
                    self._unlearnt.append(version)

    def _lapse(self, version: Version, all_new: bool) -> Lapse | None:
        if version.found_digest in self._own_texts:
            return None
        earlier = self._own.get(version.address)
        if version.address != self._front:
            if self._at_front not in (None, Lapse.MISSING) and not self._old_share(version):
                return self._at_front
            if version.digest in self._catch_alls and not self._stands_at_front(version):
                return Lapse.MISSING
        elif not earlier and is_home(version):
            earlier = next(iter(self._own.values()), None)
        if earlier and version.family == earlier.family:
            return None
        if notice := self._notice(version, earlier):
            return notice
        return self._break(version, earlier, all_new) if earlier and version.days[0] else None

    def _stands_at_front(self, version: Version) -> bool:
        """A server may answer every address with the site's real front page."""
        return not self._at_front and version.digest in self._front_texts

    @cached_property
    def _front_texts(self) -> set[str]:
        return {one.digest for one in self._versions if one.address == self._front}

    def _notice(self, version: Version, earlier: Version | None) -> Lapse | None:
        """A short page that says only that there is nothing here."""
        if not 0 < version.words <= NOTICE_WORDS:
            return None
        if version.is_error:
            return Lapse.MISSING if earlier else None
        is_shrunk = earlier is not None and 2 * version.words < earlier.words
        if not (is_shrunk or version.address == self._front or version.digest in self._shortest):
            return None
        text = self._read(version.digest)
        by_domain = names_its_domain(version, text)
        meaning = self._meaning_for([version])
        if (vector := meaning.of([self._wording(version)])) is None:
            if not is_shrunk or self._old_share(version):
                return None
            is_catch_all = version.digest in self._catch_alls
            return Lapse.PARKED if by_domain else Lapse.MISSING if is_catch_all else None
        likeness = meaning.likeness(vector)
        kind = max((Lapse.PARKED, Lapse.MISSING), key=likeness.__getitem__)
        is_backed = is_shrunk or (by_domain and kind == Lapse.PARKED)
        return kind if likeness[kind] >= (LIKE if is_backed else SURELY_LIKE) else None

    def _break(self, version: Version, earlier: Version, all_new: bool) -> Lapse | None:
        """A page that has taken the place of one of the site's own."""
        old_share, is_named = self._old_share(version), self._marks.is_named(version)
        text = self._read(version.digest if version.words else version.found_digest)
        if not text or old_share > 0.5 or (old_share and is_named):
            return None
        own = list(self._own.values())
        sample = [earlier, *own[:: -(-len(own) // _SAMPLE_PAGES)]]
        meaning = self._meaning_for([version, *sample])
        texts = list(map(self._wording, sample))
        vector, page, site = map(meaning.of, ([self._wording(version)], texts[:1], texts))
        if vector is None or page is None or site is None:
            return None
        nearness = float(max(page @ vector, site @ vector))
        likeness, before = meaning.likeness(vector), meaning.likeness(site)
        kind = max(likeness, key=likeness.__getitem__)
        if likeness[kind] >= max(LIKE, nearness) and before[kind] < LIKE:
            return kind
        is_whole = version.address == self._front and all_new and not (old_share or is_named)
        was_a_site = earlier.words >= LEAST_WORDS and max(before.values()) < LIKE
        if not (is_whole and was_a_site and nearness < LIKE):
            return None
        if self._knows_only_its_domain(version):
            return None if self._knows_only_its_domain(earlier) else Lapse.PARKED
        if len(self._own_texts) == 1 and self._knows_only_its_domain(earlier):
            # It was the earlier page that stood in, before the site began.
            self._lapses[earlier.id] = Lapse.PARKED
            self._own_texts.discard(earlier.found_digest)
            return None
        return Lapse.OTHER if count_words(text) >= LEAST_WORDS and nearness < UNRELATED else None

    def _knows_only_its_domain(self, version: Version) -> bool:
        text = self._read(version.found_digest)
        return count_words(text) <= NOTICE_WORDS and names_its_domain(version, text)

    def _wording(self, version: Version) -> str:
        text = self._read(version.digest if version.words else version.found_digest)
        return without_domain(version, f"{version.title}\n{text}").strip()

    def _old_share(self, version: Version) -> float:
        while self._unlearnt:
            own = self._unlearnt.pop()
            self._marks.learn(own, self._read(own.found_digest))
        return self._marks.old_share(self._read(version.found_digest))
