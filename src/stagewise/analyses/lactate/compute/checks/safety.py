"""What must reach a person before an athlete gets zones from a test."""

import math

from stagewise.analyses.lactate.compute.results import BY_HAND, TestResult
from stagewise.analyses.lactate.compute.stop_reasons import stopped_unusually
from stagewise.analyses.lactate.reading.recorded import LIFTED, StepTest
from stagewise.result import FOR_STAFF, Finding

# LT2 is at the maximum within these beats of maximal heart rate, or from this share of VO2max.
BEATS_TO_MAXIMUM, SHARE_OF_VO2MAX = 4, 0.98
# Lactate is flat below this level and this rise, in mmol/L, over these beats of a hard test.
FLAT_LEVEL, FLAT_RISE, FLAT_BEATS = 2.0, 0.5, 30
HARD_SHARE, HARD_BEATS = 0.95, 185


def unusual_stop(test: StepTest) -> list[Finding]:
    """A limit from an earlier test settles nothing: the symptom may now come sooner."""
    if not stopped_unusually(test) or test.heart_rate_limit not in (None, LIFTED):
        return []
    remedy = (
        f"The reason given is '{test.stop_reason}'. Set a `heart_rate_limit` for this test, or "
        "accept it if the athlete needs none."
    )
    return [Finding("unusual_stop", {FOR_STAFF: remedy}, "review", test.place)]


def flat_lactate(result: TestResult) -> list[Finding]:
    stages = [s for s in result.test.samples if s.role == "stage" and not s.excluded]
    levels = [sample.lactate for sample in stages if sample.lactate is not None]
    rates = [sample.heart_rate for sample in stages if sample.heart_rate and sample.lactate]
    if len(rates) < 3 or max(levels) >= FLAT_LEVEL or levels[-1] - min(levels) >= FLAT_RISE:
        return []
    maximum = result.test.max_heart_rate
    is_hard = max(rates) >= (HARD_SHARE * maximum if maximum else HARD_BEATS)
    if not is_hard or max(rates) - min(rates) < FLAT_BEATS:
        return []
    details = {"lactate": max(levels), "heart_rate": max(rates)}
    return [Finding("flat_lactate", details, "review", stages[-1].place)]


def lt2_at_maximum(result: TestResult) -> list[Finding]:
    test, measures = result.test, result.lt2.measures
    maxima = [
        ("heart_rate", "heart_rate", test.max_heart_rate),
        ("vo2", "vo2", test.vo2max),
        ("vo2", "vo2_per_kg", test.vo2max_per_kg),
    ]
    shares = {name: measures[key] / most for name, key, most in maxima if most and key in measures}
    spare_beats = (test.max_heart_rate or math.inf) - measures.get("heart_rate", 0)
    is_at = spare_beats < BEATS_TO_MAXIMUM or shares.get("vo2", 0) >= SHARE_OF_VO2MAX
    if result.lt2.method == BY_HAND or not is_at:
        return []
    code = "lt2_at_maximum" if len(shares) == 2 else f"lt2_at_max_{next(iter(shares))}"
    details = {f"{name}_percent": 100 * share for name, share in shares.items()}
    remedy = "Correct the maximum, set LT2 by hand or by another method, or accept the test."
    return [Finding(code, {**details, FOR_STAFF: remedy}, "review", test.place)]
