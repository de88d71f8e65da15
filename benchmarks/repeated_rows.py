"""False positives of `logistic` and `polynomial` where each subject has several rows.

    python benchmarks/repeated_rows.py [RUNS]

The predictor has no effect. Half of the outcome's variance (for `logistic`, of its latent variable)
lies between subjects, who have from two to six rows.
"""

import sys

import numpy as np

from stagewise.analyses.logistic.compute.likelihood import Likelihood, LogisticFit
from stagewise.stats.design import Formula, Numeric
from stagewise.stats.least_squares import compare, fit

SUBJECTS = (6, 12, 30)
SHARE_BETWEEN = {"between subjects": 1.0, "mixed": 0.5, "within subjects": 0.0}


def p_values(random, count, share):
    """By subject and as independent rows: of a line, then of the odds. NaN if separated."""
    who = np.repeat(np.arange(count), random.integers(2, 7, count))

    def clustered(between):
        own, each = random.normal(size=count)[who], random.normal(size=len(who))
        return between**0.5 * own + (1 - between) ** 0.5 * each

    design, y = Formula.of(Numeric("x")).matrix({"x": clustered(share)}), clustered(0.5)
    found = [
        compare(fit(design[:, :1], y), fit(design, y, subjects=subjects))["p_value"]
        for subjects in (who, None)
    ]
    likelihood = Likelihood(design, (y > 0).astype(float))
    point, settled = likelihood.maximum(steps=20)
    if not settled:
        return [*found, np.nan, np.nan]
    odds = LogisticFit(likelihood, point)
    plain = odds.wald(odds.estimates, np.eye(2)).p_value[1]
    return [*found, LogisticFit(odds.likelihood, odds.best, who).robust_test([1])["p_value"], plain]


def main():
    runs, random = int(sys.argv[1]) if sys.argv[1:] else 1000, np.random.default_rng(1)
    print("| Subjects | Predictor varies | Line | as independent | Odds | as independent |")
    print("|---|---|---|---|---|---|")
    for count in SUBJECTS:
        for name, share in SHARE_BETWEEN.items():
            p = np.array([p_values(random, count, share) for _ in range(runs)])
            rates = (p < 0.05).sum(axis=0) / (~np.isnan(p)).sum(axis=0)
            print(f"| {count} | {name} | {' | '.join(f'{rate:.1%}' for rate in rates)} |")


if __name__ == "__main__":
    main()
