"""A simulated cataloguer works by topic, and then by site: `python -m benchmarks.routes`.

She knows the real cataloguers' subjects. A judgement is one look at a heading, for a topic or for
a site. A key is one press: by site every judgement is one, and by topic only confirming a heading,
unticking a site and accepting a screen are.
"""

import argparse
import random
from collections import defaultdict
from pathlib import Path

import numpy as np
from sqlalchemy import delete, select

from app.cataloguing.decisions import decide
from app.cataloguing.models import Decision, Verdict
from app.cataloguing.suggesting import prepared_suggester
from app.curation.by_topic import LEAST_TICKED, reach_of
from app.headings.models import Heading
from app.runs.finished import open_run
from app.runs.topics import topics_of
from app.runs.views.gallery import in_gallery_order
from app.sites.models import Site
from app.suggest.scope import Scope
from app.vectors import largest
from app.web.topics.cataloguing import SITES_A_PAGE
from benchmarks.trained import add_arguments, imported, named_run, subjects_of

BUDGETS = (50, 100, 200, 400)
TOP_SITES = 5  # she confirms a heading that most of them have
LOOKED_AT = 3  # of a site's suggestions
LEARNS_AT = (0, 5, 10, 20, 40, 80)  # sites, after which the suggestions are worked out again
BANDS = (0.05, 0.1, 0.2, 1.01)


def by_topic(db, run, subjects, bands):
    """For each judgement: the keys pressed, and the right headings that it adds."""
    finished, given = open_run(run), set()
    keys = [site.key for site in finished.snapshot.sites]
    for topic in in_gallery_order(topics_of(db, run).values()):
        shares = finished.site_shares[:, finished.row(topic.number)]
        rows, label = largest(shares, len(keys)), None
        for offer in (offer for offer in topic.offers if offer.heading_id):
            if 2 * sum(offer.label in subjects[keys[at]] for at in rows[:TOP_SITES]) > TOP_SITES:
                label = offer.label
                break
            yield 0, 0
        yield 1, 0
        waiting = [at for at in rows if label and (at, label) not in given]
        for at in waiting:
            bands[np.searchsorted(BANDS, shares[at], "right")].append(label in subjects[keys[at]])
        for place, at in enumerate(at for at in waiting if shares[at] >= LEAST_TICKED):
            given.add((at, label))
            is_right = label in subjects[keys[at]]
            yield (place % SITES_A_PAGE == 0) + (not is_right), int(is_right)


def by_site(db, collection, subjects):
    sites = db.scalars(select(Site).order_by(Site.key)).all()
    sites = random.Random(0).sample(sites, len(sites))[: -(-max(BUDGETS) // LOOKED_AT)]
    for first, last in zip(LEARNS_AT, (*LEARNS_AT[1:], None), strict=True):
        suggester = prepared_suggester(db, collection, Scope.COLLECTION)
        found = dict(suggester.of_sites([site.id for site in sites[first:last]], LOOKED_AT))
        for site in sites[first:last]:
            for one in found[site.id]:
                is_right = one.heading.label in subjects[site.key]
                verdict = Verdict.ACCEPTED if is_right else Verdict.REJECTED
                decide(db, collection, site, db.get(Heading, one.heading.id), verdict, "simulated")
                yield 1, int(is_right)
        db.commit()


def curves(topic_steps, site_steps):
    """By name: the effort so far, and the right headings so far."""
    (keys, right), (_, of_sites) = (
        np.cumsum(steps, axis=0).T for steps in (topic_steps, site_steps)
    )
    return {
        "By site": (np.arange(len(of_sites)) + 1, of_sites),
        "By topic, counting judgements": (np.arange(len(right)) + 1, right),
        "By topic, counting keys": (keys, right),
    }


def plot(results, path):
    from matplotlib.figure import Figure

    figure = Figure((3.4 * len(results), 3.3), layout="constrained")
    for axes, (name, lines) in zip(
        figure.subplots(1, len(results), squeeze=False)[0], results.items(), strict=True
    ):
        for (label, line), style in zip(lines.items(), ("-", "--", ":"), strict=True):
            axes.plot(*line, style, label=label)
        axes.set(title=name, xlim=(0, max(BUDGETS)), ylim=(0, max(BUDGETS)))
        axes.set(xlabel="Judgements, or keys", ylabel="Right headings")
    figure.legend(*axes.get_legend_handles_labels(), loc="outside lower center", ncols=3)
    figure.savefig(path, dpi=120)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    add_arguments(parser, ["narratives", "upr", "freedom"])
    parser.add_argument("--plot", type=Path, help="an image file to write")
    options, results = parser.parse_args(), {}
    print("Right headings after", *BUDGETS)
    for source in (options.source / name for name in options.collections):
        subjects, bands = subjects_of(source), defaultdict(list)
        with imported(source, options.keep) as (db, collection):
            db.execute(delete(Decision))
            db.commit()
            run = named_run(db, collection)
            print(f"{source.name}: a topic reaches {reach_of(run):.1f} sites")
            topic_steps = list(by_topic(db, run, subjects, bands))
            results[source.name] = curves(topic_steps, list(by_site(db, collection, subjects)))
        for name, (effort, right) in results[source.name].items():
            reached = [int(right[effort <= budget].max(initial=0)) for budget in BUDGETS]
            print(f"{source.name:<12}{name:<32}", *reached, f"(ends at {effort[-1]}: {right[-1]})")
        for band, rights in sorted(bands.items()):
            least = (0, *BANDS)[band]
            print(
                f"  from a share of {least:.0%}: {np.mean(rights):.0%} of {len(rights)} right",
                flush=True,
            )
    if options.plot:
        plot(results, options.plot)


if __name__ == "__main__":
    main()
