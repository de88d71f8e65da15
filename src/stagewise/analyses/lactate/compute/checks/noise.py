"""Whether a lab's samples scatter more than `sample_error` says, so that intervals are too narrow.

One test has too few samples to show that. The likelihoods of all tests are therefore pooled.
"""

import math
from collections.abc import Sequence

import numpy as np

from stagewise.analyses.lactate.compute.results import TestResult
from stagewise.analyses.lactate.settings import LactateSettings
from stagewise.result import FOR_STAFF, Detail, Finding

MULTIPLES = 1.0, 1.4, 2.2
LEAST_TESTS = 10
LEAST_MULTIPLE, MOST_MULTIPLE = 1.5, 3
# A log likelihood ratio against the stated error.
LEAST_EVIDENCE = 8
# A few contaminated samples are no reason to distrust all, so most tests must point the same way.
LEAST_SHARE = 0.5


def noise_multiple(results: Sequence[TestResult]) -> float | None:
    """The lab's sample error as a multiple of the stated one, where that is clearly too small."""
    rows = np.array([result.noise_evidence for result in results if result.noise_evidence])
    if len(rows) < LEAST_TESTS:
        return None
    pooled = rows.sum(axis=0)
    if pooled.max() - pooled[0] < LEAST_EVIDENCE or np.mean(rows[:, 1] > rows[:, 0]) < LEAST_SHARE:
        return None
    # The log likelihood of a normal SD s is a - n·log(s) - squares / (2·s²).
    terms = np.array([(1, -math.log(s), -0.5 / s**2) for s in MULTIPLES])
    _, count, squares = np.linalg.solve(terms, pooled)
    found = min(math.sqrt(max(squares, 0) / count), MOST_MULTIPLE) if count > 0 else MOST_MULTIPLE
    return found if found >= LEAST_MULTIPLE else None


def noisy_samples(results: Sequence[TestResult], settings: LactateSettings) -> list[Finding]:
    if not (multiple := noise_multiple(results)):
        return []
    error = settings.sample_error
    absolute, relative = multiple * error.absolute, min(multiple * error.relative, 0.99)
    remedy = (
        "Check the meter and how samples are taken, and set "
        f"`sample_error: {{absolute: {absolute:.2g}, relative: {relative:.2g}}}` in the analysis."
    )
    details: dict[str, Detail] = {"multiple": round(multiple, 1), FOR_STAFF: remedy}
    return [Finding("noisy_samples", details, "review", settings.place("sample_error"))]
