import numpy as np

from app.runs.comparing.matching import Match, match_topics


def test_topics_are_kept_changed_split_new_and_gone():
    similarity = np.array(
        [
            [0.95, 0.0, 0.0, 0.0, 0.1],
            [0.0, 0.6, 0.0, 0.0, 0.0],
            [0.0, 0.0, 0.6, 0.7, 0.0],
            [0.0, 0.0, 0.0, 0.0, 0.2],
            [0.7, 0.0, 0.0, 0.0, 0.0],
        ]
    )

    assert set(match_topics(similarity, [1, 2, 3, 4, 5], [11, 12, 13, 14, 15])) == {
        Match("kept", 1, (11,), 0.95),
        Match("changed", 2, (12,), 0.6),
        Match("split", 3, (14, 13), 0.7),
        Match("gone", 4, (), None),
        Match("gone", 5, (11,), 0.7),
        Match("new", None, (15,), None),
    }


def test_a_continued_run_matches_by_number_and_an_edited_topic_has_changed():
    similarity = np.array([[0.3, 0.9], [0.9, 0.99]])

    assert match_topics(similarity, [1, 2], [1, 2], continued=True, edited={2}) == [
        Match("changed", 1, (1,), 0.3),
        Match("changed", 2, (2,), 0.99),
    ]
