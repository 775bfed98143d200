"""`aboutness pairs` and `aboutness words`."""

from pathlib import Path
from typing import Annotated

import typer

from app.cli.options import COMMAND_AUTHOR, AsJson, CollectionName, Encoding, Paths, opened
from app.cli.output import run_with_progress, save, show_fields, show_report, show_rows

commands = typer.Typer()
pairs = typer.Typer(help="Weighted word–label pairs.", no_args_is_help=True)
words = typer.Typer(help="The vocabulary and its stop words.", no_args_is_help=True)
commands.add_typer(pairs, name="pairs")
commands.add_typer(words, name="words")

Least = Annotated[int | None, typer.Option(help="0 leaves it to the collection's size.")]


@pairs.command("list")
def list_pairs(
    word: Annotated[str | None, typer.Option(help="Only this word, in any spelling.")] = None,
    collection: CollectionName = None,
    as_json: AsJson = False,
) -> None:
    """List the labelled words of the vocabulary, with their weights."""
    from app.corpus.current import current_corpus
    from app.pairs.listing import listed_pairs

    with opened(collection) as (db, here):
        rows = list(listed_pairs(db, here, current_corpus(db, here), word))
    empty = f"No heading has “{word}”." if word else "No word of the sites has a heading."
    show_rows(rows, as_json, ["word", "heading", "weight"], empty)


@pairs.command("candidates")
def list_candidates(
    heading: Annotated[str, typer.Argument(help="A label or a URI.")],
    limit: Annotated[int, typer.Option(min=1, max=200, help="Besides those paired.")] = 20,
    collection: CollectionName = None,
    as_json: AsJson = False,
) -> None:
    """List the words that may belong to a heading, with those that are paired automatically."""
    from app.corpus.current import current_corpus
    from app.headings.store import heading_named
    from app.jobs.queue import add_job
    from app.pairs.heading_words import words_of_heading
    from app.pairs.jobs import FIND_WORDS
    from app.pairs.meaning.finding import wanted_state
    from app.pairs.meaning.findings import FindingsFile

    with opened(collection) as (db, here):
        named, corpus = heading_named(db, here, heading), current_corpus(db, here)
        if FindingsFile(here).state != wanted_state(db, here, corpus.stamp):
            run_with_progress(db, add_job(db, here, FIND_WORDS, "Find words by meaning", {}))
        if failure := FindingsFile(here).state.failure:
            typer.echo(f"No words were found by meaning. {failure}", err=True)
        rows = words_of_heading(db, here, corpus, named, limit).listed()
    show_rows(rows, as_json, ["word", "score", "source", "paired"], "No word was found for it.")


@pairs.command("export")
def export_pairs(
    out: Annotated[Path, typer.Option(metavar="FILE", help="The CSV file to write.")],
    collection: CollectionName = None,
    as_json: AsJson = False,
) -> None:
    """Write the pairs, with their origins and blocks, as `pairs import` reads them."""
    from app.corpus.current import current_corpus
    from app.files.tables import write_csv
    from app.pairs.listing import COLUMNS, exported_pairs

    with opened(collection) as (db, here):
        rows = list(exported_pairs(db, here, current_corpus(db, here)))
    save(out, write_csv(COLUMNS, rows))
    show_fields({"file": str(out), "pairs": len(rows)}, as_json)


@pairs.command("import")
def import_pairs(
    paths: Paths,
    encoding: Encoding = None,
    collection: CollectionName = None,
    as_json: AsJson = False,
) -> None:
    """Take weights from a table with the columns word, heading and weight."""
    from app.pairs.jobs import IMPORT_PAIRS

    _import(IMPORT_PAIRS, "Import pairs", paths, encoding, collection, as_json)


@words.command("list")
def list_words(collection: CollectionName = None, as_json: AsJson = False) -> None:
    """List the vocabulary, commonest first."""
    from app.corpus.current import current_corpus
    from app.corpus.vocabulary import vocabulary_of

    with opened(collection) as (db, here):
        vocabulary = vocabulary_of(db, here, current_corpus(db, here))
    found = sorted(
        map(vocabulary.word, vocabulary.corpus.analyser.keys), key=lambda w: -w.occurrences
    )
    rows = [{"word": w.term, "occurrences": w.occurrences, "sites": w.sites} for w in found]
    show_rows(rows, as_json, ["word", "occurrences", "sites"], "There are no words yet.")


@words.command("stop")
def stop_words(
    paths: Paths,
    encoding: Encoding = None,
    collection: CollectionName = None,
    as_json: AsJson = False,
) -> None:
    """Add the entries of a stop list, one a line."""
    from app.pairs.jobs import IMPORT_STOP_WORDS

    _import(IMPORT_STOP_WORDS, "Import stop words", paths, encoding, collection, as_json)


@words.command("rules")
def rules(
    least_count: Least = None,
    least_sites: Least = None,
    most_sites: Annotated[float | None, typer.Option(help="A percentage of the sites.")] = None,
    names: Annotated[str | None, typer.Option(help="statistical, spacy or off.")] = None,
    collection: CollectionName = None,
    as_json: AsJson = False,
) -> None:
    """Show or change the frequency limits, and how names are joined."""
    from dataclasses import asdict

    from app.corpus.rules import Rules, rules_of
    from app.pairs.history import Editor
    from app.pairs.word_editing import set_rules

    with opened(collection) as (db, here):
        old = rules_of(db, here)
        new = Rules(
            old.least_count if least_count is None else least_count or None,
            old.least_sites if least_sites is None else least_sites or None,
            old.most_sites if most_sites is None else most_sites / 100,
            names or old.names,
        )
        if new != old:
            set_rules(db, here, new, Editor(COMMAND_AUTHOR))
    show_fields(asdict(new) | {"most_sites": round(100 * new.most_sites, 6)}, as_json)


def _import(
    kind: str, title: str, paths: list[Path], encoding: str | None, name: str | None, as_json: bool
) -> None:
    from app.jobs.queue import add_job
    from app.jobs.uploads import named_paths

    arguments = named_paths(paths, encoding) | {"author": COMMAND_AUTHOR}
    with opened(name, create=True) as (db, here):
        show_report(run_with_progress(db, add_job(db, here, kind, title, arguments)), as_json)
