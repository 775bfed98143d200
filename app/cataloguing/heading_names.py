"""What each heading is called, in the keys of a run's vocabulary."""

from collections.abc import Container, Iterable, Sequence

from app.cataloguing.scoring.names import Name
from app.corpus.heading_text import label_parts
from app.text.analyser import Analyser
from app.text.stop_words import is_standard_stop_word

MOST_VARIANTS = 12


def names_of(
    label: str, variants: Sequence[str], analyser: Analyser, paired: Container[int]
) -> list[Name]:
    """`paired` has the words that the curated pairs give the heading. Any other was blocked."""

    def counts(key: str) -> bool:
        if key in analyser.columns:
            return analyser.columns[key] in paired
        return not is_standard_stop_word(key, analyser.language)

    def keys(lines: Iterable[str]) -> list[str]:
        found = (term.key for term in analyser.terms("\n".join(lines)))
        parts = ([key] if key in analyser.columns else key.split(" ") for key in found)
        return [key for part in parts for key in part if counts(key)]

    others = (label_parts(variant, own=False) for variant in variants[:MOST_VARIANTS])
    return [keys(label_parts(label)), *map(keys, others)]
