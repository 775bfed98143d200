"""A made-up vocabulary in the form of LC's bulk MADS/RDF, and pages that use its words."""

import gzip
import json

import numpy as np

from app.sites.reading.entries import Capture, Origin

SYLLABLES = [first + vowel for first in "bcdfghlmnprstv" for vowel in ("a", "e", "i", "on", "ur")]
WORDS = 60_000


class Labels:
    """Made-up headings whose words, like real ones, range from everywhere to once."""

    def __init__(self, size):
        random = np.random.default_rng(0)
        words = ["".join(random.choice(SYLLABLES, 2 + rank % 3)) for rank in range(WORDS)]
        weights = 1 / np.arange(5, WORDS + 5)
        self.drawn = random.choice(WORDS, (size, 5), p=weights / weights.sum())
        self.words = words

    def parts(self, number):
        words = [self.words[rank] for rank in self.drawn[number]]
        main = " ".join(words[: 1 + number % 3]).capitalize()
        return [main] if number % 3 and number % 2 else [main, " ".join(words[3:]).capitalize()]

    def __getitem__(self, number):
        return "--".join(self.parts(number))


def uri(number):
    return f"http://example.org/authorities/subjects/x{number}"


def bulk_line(labels, number):
    def text(value):
        return {"@language": "en", "@value": value}

    def blank(name, kind, **properties):
        nodes.append({"@id": f"_:n{number}{name}", "@type": kind} | mads(**properties))
        return {"@id": f"_:n{number}{name}"}

    def mads(**properties):
        return {f"madsrdf:{name}": value for name, value in properties.items()}

    def term(name, kind, field, value):
        element = blank(f"{name}e", "madsrdf:TopicElement", elementValue=text(value))
        properties = {field: text(value), "elementList": {"@list": [element]}}
        return blank(name, [f"madsrdf:{kind}", "madsrdf:Topic"], **properties)

    parts, parent = labels.parts(number), number // 7
    nodes = [{"@id": uri(parent)} | mads(authoritativeLabel=text(labels[parent]))] if number else []
    turned = " ".join(reversed(labels[number].replace("--", " ").split()))
    variants = [f"{turned} ({labels.words[number % 999 + n]})" for n in range(number % 3)]
    note = text(" ".join(labels[number // n] for n in range(2, 8)))
    record = mads(
        authoritativeLabel=text(labels[number]),
        componentList={
            "@list": [
                term(f"c{n}", "Authority", "authoritativeLabel", p) for n, p in enumerate(parts)
            ]
        },
        hasVariant=[term(f"v{n}", "Variant", "variantLabel", v) for n, v in enumerate(variants)],
        hasBroaderAuthority={"@id": uri(parent)},
        hasSource=blank("s", "madsrdf:Source", citationNote=note, citationStatus="found"),
        adminMetadata=[blank(f"a{n}", "ri:RecordInfo", status="revised") for n in range(2)],
        isMemberOfMADSScheme={"@id": "http://example.org/authorities/subjects"},
    )
    record["bflc:marcKey"] = "150  $a" + "$x".join(parts)
    nodes.append({"@id": uri(number), "@type": ["madsrdf:Authority", "madsrdf:Topic"]} | record)
    context, path = "http://example.org/context.json", f"/authorities/subjects/x{number}"
    return json.dumps({"@context": context, "@graph": nodes, "@id": path}) + "\n"


def write_bulk(path, labels, size):
    with gzip.open(path, "wt", compresslevel=1) as bulk:
        bulk.writelines(bulk_line(labels, number) for number in range(size))


def pages(labels, sites):
    """Ten pages of 1,000 words a site, with enough grammar to pass for English."""
    random = np.random.default_rng(2)
    sentence = "There is the {} {} and the {}, which should be with their {} or another {} {}."
    for site in range(sites):
        key = f"site-{site}"
        for _ in range(10):
            ranks = random.choice(labels.drawn.ravel(), (59, 6))
            text = " ".join(sentence.format(*(labels.words[r] for r in row)) for row in ranks)
            yield Capture(Origin(key), text, key)
