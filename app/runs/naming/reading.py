"""Reads each topic's typical pages, for passages that show it and for its words' capitals."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping
from typing import NamedTuple

from sqlalchemy.orm import Session

from app.collections.models import Collection
from app.jobs.progress import Progress
from app.runs.finished import FinishedRun
from app.runs.views.inspecting import typical_pages, word_weights
from app.sites.texts import texts_of
from app.text.analyser import Analyser
from app.text.passages import best_excerpt

PASSAGES = 3
CHARACTERS_READ = 6_000  # of a page, for capitals
# Within a sentence and after a word in small letters, which leaves out titles and headlines too.
_RUNNING_TEXT = re.compile(r"(?:^|\s)[^\W\d_]+[,;]? \(?$")


class TopicTexts(NamedTuple):
    passages: list[list[str]]  # by topic
    spellings: dict[str, str]  # the words that are usually written with capitals


def read_topics(
    db: Session, collection: Collection, finished: FinishedRun, progress: Progress
) -> TopicTexts:
    passages, read = [], set()
    forms: dict[int, Counter[str]] = defaultdict(Counter)
    for done, number in enumerate(finished.numbers):
        progress.update("Reading the topics’ pages", done, len(finished.numbers))
        pages = typical_pages(finished, number, PASSAGES)
        digests = [finished.snapshot.page_digests[page] for page in pages]
        weights, found = word_weights(finished, number), []
        for page, text in zip(pages, texts_of(db, collection, digests), strict=True):
            if excerpt := best_excerpt(text, finished.analyser, weights):
                found.append(excerpt.text)
            if page not in read:
                count_forms(text[:CHARACTERS_READ], finished.analyser, forms)
                read.add(page)
        passages.append(found)
    return TopicTexts(passages, usual_spellings(finished.vocabulary, forms))


def count_forms(text: str, analyser: Analyser, forms: dict[int, Counter[str]]) -> None:
    """Adds how each word is written where nothing but the word itself calls for a capital."""
    for start, end, word in analyser.spans(text):
        before = _RUNNING_TEXT.search(text, max(start - 40, 0), start)
        if before and before[0].islower():
            forms[word][_cased_like(analyser.vocabulary[word], text[start:end])] += 1


def _cased_like(word: str, written: str) -> str:
    """The vocabulary has lemmas, so "NGOs" gives "NGO"."""
    if len(written) > 1 and written.isupper():
        return word.upper()
    pairs = zip(word, written.ljust(len(word)), strict=False)
    return "".join(theirs if theirs.lower() == ours else ours for ours, theirs in pairs)


def usual_spellings(vocabulary: list[str], forms: Mapping[int, Counter[str]]) -> dict[str, str]:
    usual = {vocabulary[word]: counts.most_common(1)[0][0] for word, counts in forms.items()}
    return {word: form for word, form in usual.items() if form != word}
