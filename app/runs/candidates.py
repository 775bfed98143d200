"""Offers each topic's top words to the pair editor, as candidates for the topic's heading."""

from sqlalchemy.orm import Session

from app.pairs.candidates import CandidateWord, offer
from app.runs.finished import open_run
from app.runs.models import Run
from app.runs.topics import topics_of

OFFERED_WORDS = 10


def offer_topic_words(db: Session, run: Run) -> None:
    finished = open_run(run)
    offers = [
        CandidateWord(word, topic.heading.id, probability, f"A top word of topic {number}")
        # Smallest first, as the last offer of a word holds.
        for number, topic in reversed(topics_of(db, run).items())
        if topic.heading and not topic.is_junk
        for word, probability in finished.top_words(number, OFFERED_WORDS)
    ]
    offer(db, run.collection, "topics", offers)
