"""Changes to the vocabulary itself: stop words and limits. They share the pairs' history."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict
from pathlib import Path

from sqlalchemy.orm import Session

from app.collections.models import Collection
from app.corpus.rules import Choice, Rules, is_stopped, word_choices
from app.errors import InputError, LimitError
from app.files.report import ImportReport
from app.files.sources import Source, sources_in
from app.files.tables import SPREADSHEETS, read_rows
from app.files.text import read_lines
from app.history.models import Change
from app.jobs.progress import Progress
from app.pairs.history import Editor, make_change
from app.pairs.states import Kind, Target
from app.pairs.terms import MOST_AT_ONCE, Term, quoted, read_term, read_terms, reading_analyser

_COMMENT = re.compile(r"(?:^|\s)[#|].*")
_COLUMN_NAME = re.compile(r"(?i)(?:stop[ _-]?)?(?:words?|terms?|list)")


def entries(typed: str) -> list[str]:
    """No term has punctuation inside it, so any of these parts one from the next."""
    return [entry.strip() for entry in re.split(r"[,;\t\r\n，、]", typed) if entry.strip(' "')]


def choose_words(
    db: Session, collection: Collection, words: Iterable[str], editor: Editor, choice: Choice | None
) -> Change:
    """Makes stop words, keeps words come what may or, with None, withdraws either choice."""
    return _choose(db, collection, read_terms(collection, words), editor, choice)


def _choose(
    db: Session,
    collection: Collection,
    terms: Sequence[Term],
    editor: Editor,
    choice: Choice | None,
) -> Change:
    summary = {
        Choice.STOP: "Put {} on the stop list",
        Choice.KEEP: "Kept {} in the vocabulary",
        None: "Left {} to the standard stop list and the limits",
    }[choice].format(quoted(terms))
    states = {
        Target(Kind.WORD, key=key): {"word": word, "choice": choice} if choice else None
        for key, word in terms
    }
    return make_change(db, collection, editor, summary, states)


def set_rules(db: Session, collection: Collection, rules: Rules, editor: Editor) -> Change:
    if rules.as_possible_here() != rules:
        raise InputError(
            "spaCy or its model is not installed. An operator can add the extra “names”, "
            "and name the model in ABOUTNESS_SPACY_MODEL.",
            field="names",
        )
    summary = "Changed the frequency limits or the joining of names"
    return make_change(db, collection, editor, summary, {Target(Kind.RULES): asdict(rules)})


def import_stop_words(
    db: Session, collection: Collection, paths: Iterable[Path], author: str, progress: Progress
) -> ImportReport:
    progress.update("Reading the list")
    report, analyser = ImportReport(), reading_analyser(collection)
    terms: dict[str, Term] = {}
    for place, entry in (found for source in sources_in(paths) for found in _listed(source)):
        try:
            term = read_term(analyser, entry)
            terms[term.key] = term
        except InputError as error:
            report.skip(place, str(error))
        if len(terms) + len(report.skipped) > MOST_AT_ONCE:
            raise LimitError(f"{place}: a stop list may have {MOST_AT_ONCE:,} entries.")
    if not terms and not report.skipped:
        raise InputError("No words were found: the list is empty.")
    choices = word_choices(db, collection)
    new = [
        term for term in terms.values() if not is_stopped(term.key, choices, collection.language)
    ]
    if new:
        _choose(db, collection, new, Editor(author), Choice.STOP)
    if known := len(terms) - len(new):
        report.notes.append(f"Already stop words: {known:,}.")
    report.added = len(new)
    return report


def _listed(source: Source) -> Iterator[tuple[str, str]]:
    """Each entry with its place. A table's first row may name its column."""
    if source.suffix in SPREADSHEETS:
        lines = ((number, ",".join(cells)) for number, cells in read_rows(source, ","))
    else:
        lines = ((number, line) for number, line in enumerate(read_lines(source), 1))
    may_be_header = source.suffix != ".txt"
    for number, line in lines:
        for entry in entries(_COMMENT.sub("", line)):
            if not (may_be_header and _COLUMN_NAME.fullmatch(entry.strip('"'))):
                yield f"{source.name}, line {number}", entry
            may_be_header = False
