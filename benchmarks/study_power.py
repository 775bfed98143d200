"""Holds the design page's forecast, and the intervals, against simulated studies.

`python -m benchmarks.study_power`. A simulated person makes yes-or-no judgements: yes where the sum
of a condition's level, the thing judged, her own manner and noise is above zero. Scores go through
the bootstrap that results use.

Each line gives a design; its forecast margin and the one found; the forecast difference; how often
the interval held a score of 0.5, one of 0.8, and a difference of 0; and how often the forecast
difference showed.
"""

import argparse
from math import pi, sin, sqrt
from statistics import NormalDist

import numpy as np

from app.study.design.forecast import ITEM_SHARE, PERSON_SHARE, POWER, sharpness
from app.study.results.bootstrap import CONFIDENCE, Bootstrap

# People, items, and judgements in one answer.
DESIGNS = [(3, 15, 2), (6, 15, 1), (6, 15, 2), (6, 15, 5), (6, 30, 1), (12, 30, 5), (20, 15, 2)]
# The shares of a judgement's variance that are due to the thing judged, and to the person.
WORLDS = {
    "as assumed": (ITEM_SHARE, PERSON_SHARE),
    "people agree little": (0.1, PERSON_SHARE),
    "people differ much": (0.2, 0.2),
}
COLUMNS = "people\titems\tjudged\tmargin\tfound\tdiffer\tat 0.5\tat 0.8\tof diff\tpower"


def scores(random, level, design, shares):
    """People × items. Where normal variables correlate by sin(πr/2), their signs do by r."""
    people, items, judgements = design
    item, person = (sin(pi * share / 2) for share in shares)
    latent = (
        sqrt(item) * random.normal(size=(1, items, judgements))
        + sqrt(person) * random.normal(size=(people, 1, 1))
        + sqrt(1 - item - person) * random.normal(size=design)
    )
    return (latent + NormalDist().inv_cdf(level) > 0).mean(axis=2)


def simulate(design, shares, studies):
    """How often: a score's interval holds, a difference's does, and the forecast one shows."""
    random, forecast = np.random.default_rng(0), sharpness(*design)
    bootstrap, gap = Bootstrap(design[1], seed=0), forecast.difference
    outcomes = []
    for _ in range(studies):
        one, other, high, worse, better = (
            scores(random, level, design, shares)
            for level in (0.5, 0.5, 0.8, 0.5 - gap / 2, 0.5 + gap / 2)
        )
        low, top = bootstrap.mean(one).interval
        outcomes.append(
            (
                (top - low) / 2,
                low <= 0.5 <= top,
                _holds(bootstrap.mean(high), 0.8),
                _holds(bootstrap.difference(one, other), 0),
                bootstrap.difference(better, worse).interval[0] > 1e-9,
            )
        )
    return np.mean(outcomes, axis=0)


def _holds(estimate, truth):
    return estimate.interval[0] - 1e-9 <= truth <= estimate.interval[1] + 1e-9


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--small", action="store_true", help="20 studies of each design, not 1,000")
    studies = 20 if parser.parse_args().small else 1_000
    print(f"Targets: intervals hold {CONFIDENCE:.0%} of the time, and the power is {POWER:.0%}.")
    for world, shares in WORLDS.items():
        print(f"\n{world.capitalize()}")
        print(COLUMNS)
        for design in DESIGNS:
            forecast, (margin, *rates) = sharpness(*design), simulate(design, shares, studies)
            figures = (forecast.margin, margin, forecast.difference)
            print(
                *design,
                *(f"{each:.3f}" for each in figures),
                *(f"{r:.1%}" for r in rates),
                sep="\t",
            )


if __name__ == "__main__":
    main()
