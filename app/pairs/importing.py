"""Makes the pairs agree with a file, by as few edits as will do it."""

from collections.abc import Iterable, Mapping
from dataclasses import asdict, replace
from pathlib import Path

from sqlalchemy.orm import Session

from app.batching import batches
from app.collections.models import Collection
from app.corpus.current import current_corpus
from app.errors import InputError
from app.files.report import ImportReport
from app.files.sources import sources_in
from app.headings.matching import HeadingIndex
from app.history.log import history_mark
from app.jobs.progress import Progress
from app.pairs.curated import Curated, curated_pairs
from app.pairs.history import Editor, make_change
from app.pairs.pair_files import PairReader, Stated
from app.pairs.states import Kind, State, Target
from app.pairs.weights import ROUNDING, Edit, pinned_total

WORDS_A_CHANGE = 500  # keeps each transaction short

Rows = Mapping[int | None, Stated]  # one word's, by heading


def import_pairs(
    db: Session, collection: Collection, paths: Iterable[Path], author: str, progress: Progress
) -> ImportReport:
    corpus = current_corpus(db, collection, progress)
    report = ImportReport()
    reader = PairReader(corpus.analyser, HeadingIndex.of(db, collection), author, report)
    by_word = _gathered(reader, paths, progress)
    if not by_word and not report.skipped:
        raise InputError("No pairs were found: there are no rows under the header.")
    editor = Editor(author, "from a file", seen=history_mark(db, collection))
    curated = curated_pairs(db, collection, corpus)
    changed = [states for rows in by_word.values() if (states := _changes(curated, rows, reader))]
    for done, words in enumerate(batches(changed, WORDS_A_CHANGE)):
        progress.update("Saving pairs", done * WORDS_A_CHANGE, len(changed))
        states = {target: state for word in words for target, state in word.items()}
        summary = f"Imported pairs for {len(words):,} {'word' if len(words) == 1 else 'words'}"
        make_change(db, collection, editor, summary, states)
        db.commit()
        new = sum(heading not in curated.claims(key) for _, heading, key in states)
        report.added += new
        report.updated += len(states) - new
    return report


def _gathered(reader: PairReader, paths: Iterable[Path], progress: Progress) -> dict[str, Rows]:
    by_word: dict[str, dict[int | None, Stated]] = {}
    for row in (row for source in sources_in(paths) for row in reader.read(source)):
        progress.update("Reading pairs")
        first = by_word.setdefault(row.term.key, {}).setdefault(row.heading_id, row)
        if (first.weight, first.edit.blocked) != (row.weight, row.edit.blocked):
            reason = f"“{row.term.word}” has another weight for this heading at {first.place}."
            reader.report.skip(row.place, reason)
    return dict(by_word)


def _changes(curated: Curated, rows: Rows, reader: PairReader) -> dict[Target, State]:
    key, word = next(iter(rows.values())).term
    edits, before = _edits_for(curated, key, rows, reader.author), curated.edits_of(key)
    if (total := pinned_total(edits.values())) > 1 + ROUNDING:
        reason = f"The weights of “{word}” add up to {total:.4g}, and may not exceed 1."
        if edits.keys() - rows.keys():
            reason += " That includes those already set here for other headings."
        for row in rows.values():
            reader.report.skip(row.place, reason)
        return {}
    return {
        Target(Kind.PAIR, heading, key): asdict(edits[heading]) if heading in edits else None
        for heading in edits.keys() | before.keys()
        if _effect(edits.get(heading)) != _effect(before.get(heading))
    }


def _edits_for(curated: Curated, key: str, rows: Rows, author: str) -> dict[int, Edit]:
    """The word's edits once the file is applied."""
    stated = {heading: row for heading, row in rows.items() if heading is not None}
    edits = curated.edits_of(key) | {heading: row.edit for heading, row in stated.items()}
    if None in rows and rows[None].weight:  # The file gives the word's whole split.
        blocked = Edit(rows[None].term.word, blocked=True, credit=author)
        edits |= dict.fromkeys(curated.claims(key).keys() - stated.keys(), blocked)
    edits = {heading: edit for heading, edit in edits.items() if not edit.is_empty}
    weights = Curated(curated.derived, {key: edits}).weights(key)
    live = {heading: row for heading, row in stated.items() if not row.edit.blocked}
    if any(abs(weights.get(heading, 0) - row.weight) > 1e-6 for heading, row in live.items()):
        edits |= {heading: replace(row.edit, weight=row.weight) for heading, row in live.items()}
    return edits


def _effect(edit: Edit | None) -> object:
    return edit and (edit.added, edit.weight, edit.blocked)
