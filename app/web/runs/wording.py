"""The presets and the sampler's settings, in a librarian's words."""

from typing import NamedTuple


class Explained(NamedTuple):
    label: str
    sentence: str
    choices: dict[str, str] | None = None
    zero: str = ""  # what a value of 0 stands for


PRESETS = {
    "recommended": Explained(
        "Recommended",
        "Starts from your headings, and finds the number of topics that fits the sites.",
    ),
    "hdp": Explained("No supervision", "Finds topics from the text alone. The paper’s HDP."),
    "initial": Explained(
        "Supervised start",
        "Each heading starts a topic, which is then left alone. The paper’s InitialSup.",
    ),
    "light": Explained(
        "Light supervision",
        "Now and then, some words are put back in their headings’ topics. The paper’s LightlySup.",
    ),
    "heavy": Explained(
        "Heavy supervision",
        "In every round, half of the headings’ words are put back. The paper’s HeavilySup.",
    ),
}

NAMES = {"statistical": "Automatically", "spacy": "With spaCy", "off": "No"}

SETTINGS = {
    "supervision": Explained(
        "Supervision, λ",
        "The chance, from 0 to 1, that a supervised iteration places a word by its heading.",
    ),
    "sup_lag": Explained(
        "Supervise every",
        "1 supervises every iteration, 20 every twentieth, and 0 none.",
        zero="Never",
    ),
    "initial": Explained(
        "Supervised start", "The chance, from 0 to 1, that a word starts in its heading’s topic."
    ),
    "specificity": Explained(
        "Discount for common words",
        "From 0 to 1: how far words that occur everywhere are freed from their headings.",
    ),
    "thinning": Explained(
        "Thin out ordinary words",
        "From 0 to 1: how far words that say little about a page’s subject are left out.",
    ),
    "alpha_shape": Explained(
        "α, shape",
        "α says how many topics a site mixes. It is learnt, from a guess of shape ÷ rate.",
    ),
    "alpha_rate": Explained("α, rate", "Raise shape and rate together to hold α near that guess."),
    "gamma_shape": Explained(
        "γ, shape",
        "γ says how readily new topics arise. It is learnt, from a guess of shape ÷ rate.",
    ),
    "gamma_rate": Explained("γ, rate", "Raise shape and rate together to hold γ near that guess."),
    "eta": Explained("Smoothing, η", "Larger values give fewer and broader topics."),
    "start_topics": Explained(
        "Topics to start with",
        "0 lets the headings and the collection’s size decide.",
        zero="Automatic",
    ),
    "moves": Explained(
        "Merge and split topics",
        "Lets the run find the number of topics, whatever it starts with.",
        {"true": "Yes", "false": "No"},
    ),
    "least_share": Explained(
        "Smallest topic",
        "Merging dissolves a topic that has less than this share of all words.",
    ),
    "document": Explained(
        "Unit of text",
        "Whether each page has its own mixture of topics, or each site as a whole.",
        {"page": "Page", "site": "Site"},
    ),
    "shards": Explained(
        "Shards",
        "The parts that are sampled side by side. 0 lets the collection’s size decide.",
        zero="Automatic",
    ),
}
