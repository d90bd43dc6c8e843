"""How often do the 95% intervals hold the fitted forest's true performance?

python -m benchmarks.coverage [--tables 500] [--seed 2028]
"""

import argparse

import numpy as np
from sklearn import metrics

from benchmarks.simulated import Population
from forestlab.forest.settings import Settings
from forestlab.study import Study

NEW_ROWS = 5000  # that stand for the truth
MEASURES = ("auc", "sensitivity", "specificity", "accuracy", "ppv", "npv", "brier")
CASES = {
    "Noise": (Population(0), {}),
    "Shift 0.5": (Population(0.5), {}),
    "Shift 0.8": (Population(0.8), {}),
    "Two eyes, noise": (Population(0, patients=57, eyes=2), {}),
    "Two eyes, shift 0.8": (Population(0.8, eyes=2), {}),
    "15% positives, shift 0.8": (Population(0.8, positives=0.15), {}),
    "Nearly separable, shift 2": (Population(2), {}),
    "Three classes, shift 0.8": (Population(0.8, third_class=True), {}),
    "40 patients, shift 0.8": (Population(0.8, patients=40), {}),
    "500 features, shift 0.8": (Population(0.8, features=500), {}),
    "Alpha 0.06, shift 0.3": (Population(0.3), {"ccp_alpha": 0.06}),
    "One yes/no feature, noise": (Population(0, features=1, yes_no=True), {}),
    "One yes/no feature, shift 1": (Population(1, features=1, yes_no=True), {}),
    "Two yes/no features, 1,000 patients": (Population(1, 1000, 2, yes_no=True), {}),
    "Alpha 0.04, one feature, 300 patients": (Population(1, 300, 1), {"ccp_alpha": 0.04}),
}


def truth(y, proba):
    """By scikit-learn's definitions; a predictive value that no row has is NaN."""
    counts = metrics.confusion_matrix(y, proba.argmax(axis=1))
    hits, cases, calls = counts.diagonal(), counts.sum(axis=1), counts.sum(axis=0)
    cleared = len(y) - cases - calls + hits
    with np.errstate(invalid="ignore"):
        rates = {
            "sensitivity": hits / cases,
            "specificity": cleared / (len(y) - cases),
            "ppv": hits / calls,
            "npv": cleared / (len(y) - calls),
        }
    is_binary = len(counts) == 2
    score = proba[:, 1] if is_binary else proba
    return {
        "auc": metrics.roc_auc_score(y, score, multi_class="ovr"),
        "accuracy": hits.sum() / len(y),
        "brier": metrics.brier_score_loss(y, score),
        **{name: rate[1] if is_binary else rate.mean() for name, rate in rates.items()},
    }


def simulate(population, tables, seed, new_rows=NEW_ROWS, **settings):
    """Each measure's coverage and mean width, over the tables in which it is defined."""
    trials = []
    for index in range(tables):
        random = np.random.default_rng([*np.atleast_1d(seed), index])
        study = Study(population.draw(random), Settings(**settings))
        new = population.draw(random, new_rows // population.eyes)
        true, found = truth(new.y, study.forest.predict_proba(new.X)), study.performance()
        trials.append([(getattr(found, m).low, true[m], getattr(found, m).high) for m in MEASURES])
    results = {}
    for name, trial in zip(MEASURES, np.moveaxis(np.array(trials), 1, 0), strict=True):
        low, true, high = trial[~np.isnan(trial).any(axis=1)].T
        results[name] = np.mean((low <= true) & (true <= high)), np.mean(high - low)
    return results


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tables", type=int, default=500)
    parser.add_argument("--seed", type=int, default=2028)
    options = parser.parse_args()
    print(f"| Tables | {' | '.join(MEASURES)} | AUC width |\n|{'---|' * (len(MEASURES) + 2)}")
    for index, (name, (population, settings)) in enumerate(CASES.items()):
        results = simulate(population, options.tables, (options.seed, index), **settings)
        cells = " | ".join(f"{100 * results[measure][0]:.1f}" for measure in MEASURES)
        print(f"| {name} | {cells} | {results['auc'][1]:.3f} |", flush=True)


if __name__ == "__main__":
    main()
