"""The subjects that a seed sheet came with."""

from app.cataloguing.marc.matching import words_of
from app.cataloguing.verdicts import Verdicts
from app.metadata.describing import Description
from app.metadata.elements import Origin
from app.metadata.sheets import SUBJECT


def keywords(about: Description, verdicts: Verdicts) -> list[str]:
    return undecided(about.sources[Origin.SHEET].get(SUBJECT, []), verdicts)


def undecided(terms: list[str], verdicts: Verdicts) -> list[str]:
    """Those on which nobody has decided. They stay, as terms of no thesaurus."""
    subjects = [subject for subject in verdicts.accepted + verdicts.formerly if subject.reviewed]
    decided = {words_of(field.text) for subject in subjects for field in subject.fields}
    rejected = [words_of(heading.label) for heading in verdicts.rejected]
    return [
        term
        for term in terms
        if (words := words_of(term)) not in decided
        and not any(words[: len(name)] == name for name in rejected)
    ]
