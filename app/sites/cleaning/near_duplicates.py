"""Versions of a page that differ by little, such as a date or one more item of news."""

from collections import deque

# Broder, Glassman, Manasse and Zweig, "Syntactic clustering of the Web" (1997), call documents
# roughly the same when they share half of all their shingles.
RESEMBLANCE = 0.5

_SHINGLE_WORDS = 4
_UNSPACED_WORD = 3  # characters, where a script has no spaces
_LONGEST_WORD = 12
_COMPARED = 8  # so that the work grows no faster than the versions


class NearCopies:
    """Takes the versions of one address after another."""

    def __init__(self) -> None:
        self._address = ""
        self._originals: deque[tuple[str, set[int]]] = deque(maxlen=_COMPARED)

    def original(self, address: str, digest: str, text: str) -> str:
        """The digest of a version already met that this one resembles, or else its own."""
        if address != self._address:
            self._address = address
            self._originals.clear()
        own = _shingles(text)
        for original, theirs in self._originals:
            if len(own & theirs) >= RESEMBLANCE * len(own | theirs):
                return original
        self._originals.appendleft((digest, own))
        return digest


def _shingles(text: str) -> set[int]:
    words = text.split()
    if len(words) * _LONGEST_WORD < len(text):
        size = _SHINGLE_WORDS * _UNSPACED_WORD
        return {hash(text[at : at + size]) for at in range(max(len(text) - size, 0) + 1)}
    starts = range(max(len(words) - _SHINGLE_WORDS, 0) + 1)
    return {hash(tuple(words[at : at + _SHINGLE_WORDS])) for at in starts}
