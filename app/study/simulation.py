"""Made-up answers for demonstrations and tests. They are stored, and reported, as simulated."""

from random import Random

from sqlalchemy.orm import Session

from app.study.answers import MOST_PICKS, Picks, Reply, save_answers
from app.study.models import Item, Origin, Study
from app.study.participants import participants_of
from app.study.sittings import Sitting, answered_in, sittings_of
from app.study.store import check_opened


def simulate_answers(db: Session, study: Study, seed: int = 0) -> int:
    """Answer every site that a participant has not, and say how many that was."""
    check_opened(study)
    random = Random(seed)
    answered, count = answered_in(db, study), 0
    for participant in participants_of(db, study):
        replies = {
            item.id: Reply(simulated_picks(sitting, item, random), seconds=random.randint(40, 240))
            for sitting in sittings_of(participant)
            for item in sitting.items
            if item.id not in answered[participant.id]
        }
        save_answers(db, participant, replies, Origin.SIMULATED)
        count += len(replies)
    return count


def simulated_picks(sitting: Sitting, item: Item, random: Random) -> Picks:
    """The model's own topics with noise: the larger are missed less often, and strays creep in."""
    shares = dict(zip(sitting.condition.clouds, item.shares, strict=True))
    guesses = {
        letter: shares[cloud] * random.uniform(0.6, 1.4) + 0.1
        for letter, cloud in sitting.clouds.items()
        if random.random() < (0.5 + shares[cloud] if cloud.topic in item.assigned else 0.03)
    }
    chosen = sorted(guesses, key=lambda letter: -guesses[letter])[:MOST_PICKS]
    whole = max(sum(guesses[letter] for letter in chosen), 1)
    return {letter: max(int(100 * guesses[letter] / whole), 1) for letter in chosen}
