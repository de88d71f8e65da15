"""The simulated half of validation.py: how often the 95% intervals hold the truth."""

from dataclasses import dataclass
from functools import cache

import numpy as np
from step_tests import FAMILIES, lactate_settings, step_test, true_curve, with_noise

from stagewise.analyses.lactate.compute.evaluate import evaluate
from stagewise.analyses.lactate.compute.methods.registry import METHODS

# Running, so that every method applies. The priors were tuned with another seed.
SEED = 2026
FIRST, LAST = 8.0, 18.0
STAGES = range(3, 11)
LEVELS = 2, 2.5, 3, 3.5, 4
RECOVERY = {1: 1.12, 3: 1.18, 5: 1.06, 7: 0.9, 10: 0.7}
TESTS_PER_CELL = 80


@dataclass(frozen=True)
class Case:
    family: str
    stages: int
    crossings: dict
    noise_free: dict
    found: dict


@cache
def simulate(curve="cubic", noise=1.0, tests_per_cell=TESTS_PER_CELL):
    random = np.random.default_rng(SEED)
    settings = lactate_settings(sport="running", unit="km/h", curve=curve)
    fine = np.linspace(FIRST, LAST, 5001)

    def thresholds(loads, lactate):
        recovery = zip(RECOVERY, lactate[len(loads) :], strict=True)
        test = step_test(loads, lactate[: len(loads)], None, recovery, stage_seconds=180)
        result = evaluate(test, settings)
        return result.details.provisional or result.thresholds

    cases = []
    for family, stages in [(f, n) for f in FAMILIES for n in STAGES] * tests_per_cell:
        truth, loads = true_curve(family, random, FIRST, LAST), np.linspace(FIRST, LAST, stages)
        rising = fine[truth(fine).argmin() :]
        crossings = {level: np.interp(level, truth(rising), rising) for level in LEVELS}
        exact = np.append(truth(loads), truth(LAST) * np.array(list(RECOVERY.values())))
        found = thresholds(loads, with_noise(exact, random, noise))
        noise_free = thresholds(loads, exact) if (curve, noise) == ("cubic", 1) else {}
        cases.append(Case(family, stages, crossings, noise_free, found))
    return cases


def _summary(pairs):
    """Of (threshold, true value) pairs: coverage, median half-width, 95th percentile of error."""
    pairs = [(t, truth) for t, truth in pairs if t.status == "ok" and truth is not None]
    covered = np.mean([t.low <= truth <= t.high for t, truth in pairs])
    half_width = np.median([(t.high - t.low) / 2 for t, _ in pairs])
    error = np.quantile([abs(t.intensity - truth) for t, truth in pairs], 0.95)
    return len(pairs), f"{covered:.1%}", f"{half_width:.2f}", f"{error:.2f}"


def _at_levels(cases, levels=LEVELS):
    return _summary((c.found[f"fixed_{y}"], c.crossings[y]) for c in cases for y in levels)


_COLUMNS = "Intervals", "Coverage", "Median half-width", "95th percentile of error"


def fixed_levels():
    cases = simulate()
    yield "", *_COLUMNS
    yield "**All**", *_at_levels(cases)
    for level in LEVELS:
        yield f"`fixed_{level}`", *_at_levels(cases, [level])
    for family in FAMILIES:
        yield family.capitalize(), *_at_levels([c for c in cases if c.family == family])
    for stages in STAGES:
        yield f"{stages} stages", *_at_levels([c for c in cases if c.stages == stages])


def other_methods():
    cases = simulate()
    yield "Method", *_COLUMNS
    for name in METHODS:
        yield f"`{name}`", *_summary((c.found[name], c.noise_free[name].intensity) for c in cases)


def other_noise():
    yield "Curve", "Noise", *_COLUMNS
    for curve, noise in [("robust", 1.0), ("cubic", 0.5), ("cubic", 1.5), ("cubic", 2.0)]:
        yield curve, f"× {noise:g}", *_at_levels(simulate(curve, noise, TESTS_PER_CELL // 4))
