import pytest

from app.corpus.building import Recipe, build_corpus
from app.corpus.rules import Fate, Names, Rules
from app.errors import InputError
from app.jobs.progress import Progress
from app.sites.texts import ModelledPage
from app.text.batches import tokenise


def build(sites, **recipe):
    """`sites` holds each site's pages. Every distinct text is a batch of its own."""
    texts = [(site, text) for site, pages in enumerate(sites, 1) for text in pages]
    pages = [ModelledPage(site, number, text) for number, (site, text) in enumerate(texts)]
    batches = [tokenise({text: text}, "en") for text in sorted({text for _, text in texts})]
    return build_corpus("stamp", pages, batches, Recipe(**recipe), Progress())


def counts(corpus):
    return dict(zip(corpus.vocabulary, corpus.word_counts.tolist(), strict=True))


def same(*keys):
    return {key: key for key in keys}


def test_pages_and_sites_are_counted_without_stop_words():
    corpus = build([["The bees and a bee.", "Honey"], ["Honey", "of the"]])
    assert corpus.vocabulary == ["bee", "honey"]
    assert corpus.counts.toarray().tolist() == [[2, 0], [0, 1], [0, 1], [0, 0]]
    assert corpus.site_counts.toarray().tolist() == [[2, 1], [0, 1]]


def test_a_headings_phrase_is_one_term_and_never_spans_two_pages():
    pages = ["Freedom of the press, and a press for freedom of", "the press"]
    corpus = build([pages], heading_terms=same("freedom of the press"))
    assert counts(corpus) == {"freedom": 1, "freedom of the press": 1, "press": 2}
    assert [corpus.analyser.counts(page).tolist() for page in pages] == [[1, 1, 1], [0, 0, 1]]


def test_a_rare_phrase_stays_apart_unless_a_librarian_asked_for_it():
    sites, rules = [["queen bee. queen. bee."]], Rules(least_count=2)
    apart = build(sites, rules=rules, heading_terms=same("queen bee"))
    assert counts(apart) == {"bee": 2, "queen": 2}
    assert counts(build(sites, rules=rules, wanted=same("queen bee"))) == {"queen bee": 1}


def test_limits_drop_rare_and_common_words_but_never_a_headings():
    sites = [["hive wax bee clover clover moth"], ["hive wax bee"], ["hive wax sting"]]
    rules = Rules(least_count=2, least_sites=2, most_sites=0.7)
    census = build(sites, rules=rules, heading_terms=same("hive", "sting")).census
    assert dict(zip(census.terms, census.fates, strict=True)) == {
        "bee": Fate.KEPT,
        "clover": Fate.RARE,
        "hive": Fate.KEPT,
        "moth": Fate.RARE,
        "sting": Fate.KEPT,
        "wax": Fate.COMMON,
    }


def test_a_word_in_every_site_is_kept_and_still_weighs_something():
    corpus = build([["hive wax"], ["hive"]])
    assert corpus.vocabulary == ["hive", "wax"]
    assert 0 < corpus.idf[0] < corpus.idf[1]


def test_a_librarians_choice_overrules_the_stop_list_and_the_headings():
    corpus = build(
        [["The will of the queen bee. A bee in a hive."]],
        heading_terms=same("hive"),
        kept=same("will"),
        stopped=same("hive", "queen bee"),
    )
    assert counts(corpus) == {"bee": 1, "will": 1}


@pytest.mark.parametrize(("names", "joined"), [(Names.STATISTICAL, 4), (Names.OFF, None)])
def test_a_name_is_joined_wherever_it_stands(names, joined):
    text = "bees saw Sierra Leone. " * 3 + "so did sierra leone. " + "wax, honey. " * 20
    assert counts(build([[text]], rules=Rules(names=names))).get("sierra leone") == joined


def test_no_pages_give_an_empty_corpus():
    assert build([]).counts.shape == (0, 0)


@pytest.mark.parametrize(
    "bad", [{"least_count": 0}, {"least_sites": -1}, {"most_sites": 0}, {"names": "guess"}]
)
def test_an_impossible_rule_is_refused_by_field(bad):
    with pytest.raises(InputError) as refusal:
        Rules(**bad)
    assert [refusal.value.field] == list(bad)
