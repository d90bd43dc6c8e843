"""How often do the shuffle test and nested tuning find what is not there, or miss what is?

python -m benchmarks.false_positives [--tables 200] [--seed 2028]
"""

import argparse

import numpy as np

from benchmarks.simulated import SHIFTED_FEATURES, Population
from forestlab.analysis.chance import LEVEL
from forestlab.forest.settings import Settings
from forestlab.study import Study

NOISE = {
    "Noise": Population(0),
    "Two eyes, noise": Population(0, patients=57, eyes=2),
    "Affected and fellow eye, noise": Population(0, patients=57, eyes=2, fellow_eye=True),
}
SIGNAL = {
    "Shift 1": Population(1),
    "Affected and fellow eye, shift 0.5": Population(0.5, patients=57, eyes=2, fellow_eye=True),
}


def studies(population, tables, seed, **settings):
    for index in range(tables):
        random = np.random.default_rng([*np.atleast_1d(seed), index])
        yield Study(population.draw(random), Settings(**settings))


def shuffle_rates(population, tables, seed, shuffles=None, **settings):
    """The share of tables with p < 0.05 and with an idle feature listed, and of real ones found."""
    real = {f"x{index}" for index in range(SHIFTED_FEATURES)} if population.shift else set()
    trials = []
    for study in studies(population, tables, seed, **settings):
        result = study.chance(shuffles)
        listed = set(result.above_noise)
        found = len(listed & real) / SHIFTED_FEATURES
        trials.append((result.p_value < LEVEL, bool(listed - real), found))
    return np.mean(trials, axis=0)


def tuned_aucs(population, tables, seed, **settings):
    """The mean nested AUC, and the mean that the search promised."""
    results = [study.tuned() for study in studies(population, tables, seed, **settings)]
    return np.mean([(each.auc.value, each.promised_auc.mean()) for each in results], axis=0)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tables", type=int, default=200, help="of noise; a quarter with signal")
    parser.add_argument("--seed", type=int, default=2028)
    options = parser.parse_args()
    print("| Tables | Count | p < 0.05 | Any idle feature listed | Shifted features found |")
    print("|---|---|---|---|---|")
    for index, (name, population) in enumerate((NOISE | SIGNAL).items()):
        tables = options.tables if name in NOISE else max(options.tables // 4, 1)
        small_p, idle, found = shuffle_rates(population, tables, (options.seed, index))
        power = f"{found:.1%}" if population.shift else ""
        print(f"| {name} | {tables} | {small_p:.1%} | {idle:.1%} | {power} |", flush=True)
    tables = max(options.tables // 2, 1)
    nested, promised = tuned_aucs(NOISE["Noise"], tables, options.seed)
    print(f"\nTuning on {tables} tables of noise: nested AUC {nested:.3f}, promised {promised:.3f}")


if __name__ == "__main__":
    main()
