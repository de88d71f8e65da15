"""How often a repeated-measures trend finds what is not there. docs/validation.md has the results.

python benchmarks/error_rates.py [STUDIES]     the default covariance, in each design
python benchmarks/error_rates.py STUDIES random_intercept
"""

import math
import sys
from collections import Counter
from itertools import product

import numpy as np

from stagewise.analyses.trend.compute.contrasts import type_iii_weights
from stagewise.result import CannotAnswerError
from stagewise.stats.levels import Levels
from stagewise.stats.mixed import fit_mixed
from stagewise.stats.mixed.grid import SubjectGrid
from stagewise.stats.significance import ALPHA

# Subjects, groups and visits.
SIZES = [
    (8, 1, 3),
    (8, 2, 4),
    (8, 2, 10),
    (12, 3, 3),
    (20, 2, 4),
    (18, 2, 10),
    (30, 3, 6),
    (60, 2, 10),
]
# In W: the SD of the subjects' total responses, beside 30 between subjects and 8 of error.
RESPONSES = {"equal": 0, "unequal": 15}
MISSED = 0, 0.15
TESTS = "Mean change", "Any change over time", "Groups' total changes", "Groups' courses"


def study(random, subjects, groups, visits, response_sd, missed):
    """Nothing changes on average, in any group. Everyone comes to the first visit."""
    values = random.normal(250, 30, (subjects, 1)) + random.normal(0, 8, (subjects, visits))
    values += random.normal(0, response_sd, (subjects, 1)) * np.linspace(0, 1, visits)
    values[:, 1:][random.random((subjects, visits - 1)) < missed] = np.nan
    levels = Levels(list(map(str, range(visits))), np.arange(visits, dtype=float), ())
    return SubjectGrid(
        values, values[None], np.arange(subjects) % groups, list("abc"[:groups]), levels
    )


def hypotheses(layout):
    """Those of a headline, as weights on the means of groups by visits."""
    visits = layout.counts.shape[1]
    both = np.eye(len(layout.names))[layout.counts[:, -1] > 0]
    change = np.eye(visits)[-1] - np.eye(visits)[0]
    terms = type_iii_weights(layout)
    return [
        np.multiply.outer(both.mean(axis=0, keepdims=True), change),
        terms["time"],
        np.multiply.outer(both[1:] - both[0], change),
        terms.get("group:time", []),
    ]


def p_values(covariance, count, *design):
    """A row for each study, and how each was analysed."""
    random, known, rows, methods = np.random.default_rng(2026), {}, [], Counter()
    for _ in range(count):
        layout = study(random, *design)
        try:
            model = fit_mixed(layout, covariance)
            if (filled := (layout.counts > 0).tobytes()) not in known:
                known[filled] = hypotheses(layout)
        except CannotAnswerError:
            methods["refused"] += 1
        else:
            methods[model.covariance] += 1
            rows.append([model.f_test(weights)["p_value"] for weights in known[filled]])
    return np.array(rows), methods


def main(count=2000, covariance="unstructured"):
    count = int(count)
    header = ["Subjects", "Groups", "Visits", "Responses", "Missed", "Robust", "Refused", *TESTS]
    print("|", " | ".join(header), "|\n" + "|---" * len(header) + "|")
    for size, responses, missed in product(SIZES, RESPONSES, MISSED):
        p, methods = p_values(covariance, count, *size, RESPONSES[responses], missed)
        rates = [f"{np.mean(x[x >= 0] < ALPHA):.1%}" if (x >= 0).any() else "" for x in p.T]
        row = [*size, responses, f"{missed:.0%}", f"{methods['robust'] / count:.0%}"]
        print("|", " | ".join(map(str, [*row, methods["refused"], *rates])), "|", flush=True)
    print(f"\nMonte Carlo standard error at 5%: {math.sqrt(ALPHA * (1 - ALPHA) / count):.2%}")


if __name__ == "__main__":
    main(*sys.argv[1:])
