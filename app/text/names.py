"""Proposes the names of people, places and organisations in a text.

Either way only proposes. The corpus then joins a name wherever its words occur, so reading new
text needs nothing but the list of names.
"""

import importlib.util
import math
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import Any

import regex

from app.errors import UnavailableError

_CAPITALISED = r"(?:\p{Lu}\p{Ll}[\p{L}\p{M}]*+(?:-\p{L}++)?|\p{Lu}\.)"
_LINK = r"(?:of|on|for|against)(?: the)?|de(?: la)?|del|du|da|van|von|al|bin"
_RUN = regex.compile(rf"\b{_CAPITALISED}(?: (?:(?:{_LINK}) )?{_CAPITALISED})++")
_LIST_GOES_ON = regex.compile(r"(?:,| and) \p{Lu}")
_KINDS = {"PERSON", "PER", "ORG", "GPE", "LOC", "FAC"}
# spaCy needs about 1 GB for every 100,000 characters that it reads at once.
_PIECE = regex.compile(r"(?s).{1,5000}(?:\n|$)|.{1,5000}\s|.{1,5000}")

LEAST_CAPITALISED_SHARE = 0.5
LEAST_COHESION = 0.35


def capitalised_runs(text: str) -> list[str]:
    """Not those cut off in the middle of a list, as "Committee on Economic" would be."""
    return [
        run[0]
        for run in _RUN.finditer(text)
        if not (_LIST_GOES_ON.match(text, run.end()) and run[0].split()[-2].islower())
    ]


def is_name(proposed: int, together: int, first: int, last: int, words: int) -> bool:
    """Whether words are mostly written as a name, and meet far more often than by chance.

    They were `proposed` as a name so many times, out of the times they stand `together`. `first`
    and `last` count the outer two wherever they occur. Cohesion is their normalised pointwise
    mutual information.
    """
    if not 0 < together < words or proposed < LEAST_CAPITALISED_SHARE * together:
        return False
    cohesion = math.log(together * words / (first * last)) / math.log(words / together)
    return cohesion >= LEAST_COHESION


def spacy_is_available(model: str) -> bool:
    """`model` is an installed package's name or a folder. Answers without loading spaCy."""
    if importlib.util.find_spec("spacy") is None:
        return False
    is_package = model.isidentifier() and importlib.util.find_spec(model) is not None
    return is_package or (Path(model) / "config.cfg").is_file()


def entities(texts: Sequence[str], model: str) -> Iterator[list[str]]:
    """For each text, the names of several words that spaCy finds in it."""
    reader = _spacy(model)
    for text in texts:
        yield [
            entity.text
            for piece in reader.pipe(_PIECE.findall(text), batch_size=4)
            for entity in piece.ents
            if entity.label_ in _KINDS and len(entity) > 1
        ]


@cache
def _spacy(model: str) -> Any:
    import spacy

    try:
        return spacy.load(model, enable=["ner"])
    except (OSError, ValueError) as error:
        raise UnavailableError(f"spaCy could not load the model “{model}”: {error}") from error
