"""CPU time of the trend and polynomial analyses as the data grow, without reading or documents.

python benchmarks/trend.py
"""

import sys
import time
from pathlib import Path

import numpy as np
import statsmodels.api  # noqa: F401  So that no analysis is charged for the import.

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

from imputation import tests_of
from unreached_studies import ends_early, training_study

from stagewise.analyses.polynomial import compute as polynomial
from stagewise.analyses.polynomial.settings import PolynomialSettings
from stagewise.analyses.trend import compute as trend
from stagewise.analyses.trend.settings import TrendSettings
from stagewise.data.table import Column, Table
from stagewise.problems import Place

SHARED = {"data": "simulated", "outcome": "y"}


def place(row):
    return Place("simulated.csv", line=row + 2)


def seconds(module, settings, **values):
    columns = {
        name: Column(name, np.asarray(column).tolist(), place) for name, column in values.items()
    }
    start = time.process_time()
    module.analyse(Table(columns, len(values["y"]), place), settings)
    return time.process_time() - start


def main():
    random = np.random.default_rng(1)
    repeated = TrendSettings(kind="trend", predictor="week", subject="who", group="arm", **SHARED)
    for subjects in (50, 500, 5_000, 50_000):
        who, week = np.divmod(np.flatnonzero(random.random(4 * subjects) > 0.1), 4)
        y = random.normal(250, 25, subjects)[who] + random.normal(2 * week, 6)
        took = seconds(trend, repeated, who=who, week=week, arm=who % 3, y=y)
        print(f"Repeated measures, {subjects} subjects at 4 visits in 3 groups: {took:.2f} s")
    for subjects in (500, 2_000):
        stages, _ = training_study(random, "power", ends_early(), 12, 10, subjects, visits=4)
        who, week, cells = tests_of(stages)
        y, arm = np.array(cells, dtype=object), np.arange(len(cells)) // 4 % 3
        took, count = seconds(trend, repeated, who=who, week=week, arm=arm, y=y), sum(y == "n/a")
        print(f"The same for {subjects} subjects, with {count} thresholds imputed: {took:.2f} s")
    for count in (1, 10):
        x = {f"x{number}": random.normal(size=100_000) for number in range(count)}
        settings = PolynomialSettings(kind="polynomial", predictors=list(x), **SHARED)
        took = seconds(polynomial, settings, y=random.normal(x["x0"] ** 2), **x)
        print(f"Polynomial, 100,000 rows, predictors: {count}: {took:.2f} s")


if __name__ == "__main__":
    main()
