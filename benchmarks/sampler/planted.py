"""A corpus made from known topics, and how many of them a model finds."""

from dataclasses import replace

from app.sampler import PRESETS, train
from benchmarks.sampler.bench import Bench
from tests.sampler.planting import plant, recovered, sizeable


def report(bench: Bench) -> None:
    print("Of 20 planted topics, recovered / topics over 0.5% (target: 19 or more / 25 or fewer)")
    for preset, seeds in (("recommended", 1 if bench.small else 5), ("hdp", 1)):
        for start in (2, 100):
            results = []
            for seed in range(seeds):
                counts, phi = plant(seed)
                settings = replace(PRESETS[preset], start_topics=start, seed=seed)
                model = train(counts, None, settings, bench.sweeps)
                results.append(f"{recovered(model, phi)}/{sizeable(model)}")
            print(f"  {preset} from {start}:", *results)
