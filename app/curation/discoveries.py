"""Topics that no heading fits: headings to offer for them, and making one theirs."""

from sqlalchemy.orm import Session

from app.collections.models import Collection
from app.curation.editing import TopicEditor
from app.headings.models import Heading
from app.headings.offers import headings_for_words
from app.headings.search import Hit, with_ids
from app.runs.finished import FinishedRun
from app.runs.inspecting import ranked_words
from app.runs.models import TopicEdit
from app.runs.snapshot import FrozenHeading
from app.runs.topics import Topic, todays_headings
from app.vectors import largest

OFFERED = 5
CLOSEST = 3
LEAST_RESEMBLANCE = 0.05
LENT_WORDS = 6


def closest_other_headings(db: Session, finished: FinishedRun, topic: Topic) -> list[FrozenHeading]:
    """Of the headings that the run had, less the topic's own."""
    links = finished.measures.links[finished.row(topic.number)]
    closest = largest(links - LEAST_RESEMBLANCE, CLOSEST + 1)
    own = topic.heading and topic.heading.id
    ids = [finished.snapshot.headings[column].id for column in closest]
    today = todays_headings(db, ids)
    headings = (today[key] for key in ids if key in today)
    return [heading for heading in headings if heading.id != own][:CLOSEST]


def offers_for(db: Session, collection: Collection, topic: Topic) -> list[Hit]:
    return with_ids(db, collection, headings_for_words(topic.words, OFFERED))


def give_heading(editor: TopicEditor, heading: Heading, *, added: bool = False) -> TopicEdit:
    """A heading that is new since the run also gets the topic's most telling words.

    Its record may be no more than a label, and then only these lead a fresh run to the same topic.
    """
    is_new = heading.id not in editor.finished.snapshot.heading_columns
    telling = ranked_words(editor.finished, editor.number, None, 0.4, LENT_WORDS) if is_new else []
    return editor.set_heading(heading, [ranked.word for ranked in telling], is_new=added)
