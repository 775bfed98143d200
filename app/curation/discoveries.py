"""Giving a topic a heading that the run did not have."""

from app.curation.editing import TopicEditor
from app.headings.models import Heading
from app.runs.models import TopicEdit
from app.runs.views.inspecting import ranked_words

LENT_WORDS = 6


def give_heading(editor: TopicEditor, heading: Heading, *, added: bool = False) -> TopicEdit:
    """A heading that is new since the run also gets the topic's most telling words.

    Its record may be no more than a label, and then only these lead a fresh run to the same topic.
    """
    is_new = heading.id not in editor.finished.snapshot.heading_columns
    telling = ranked_words(editor.finished, editor.number, None, 0.4, LENT_WORDS) if is_new else []
    return editor.set_heading(heading, [ranked.word for ranked in telling], is_new=added)
