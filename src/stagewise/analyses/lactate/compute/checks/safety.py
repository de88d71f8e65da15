"""What must reach a person before an athlete gets zones from a test."""

import re

from stagewise.analyses.lactate.compute.results import BY_HAND, TestResult
from stagewise.analyses.lactate.reading.recorded import LIFTED, StepTest
from stagewise.data.cells import fold
from stagewise.data.vocabulary import WORD
from stagewise.result import FOR_STAFF, Finding

# A reason is ordinary only if each of its words is, so "exhaustion, chest pain" is not.
_ORDINARY = re.compile(
    r"exhaust(ion|ed)|volitional|voluntary|fatigued?|tired(ness)?|legs?|arms?|muscular|muscle"
    r"|protocol|test|end(ed)?|complete(d)?|completion|finish(ed)?|done|planned|normal|ordinary"
    r"|max(imal|imum)?|effort|lactate|threshold|mmol|l|rpe|target|reached|above|over|last|final"
    r"|stage|none|ok|s|of|the|as|and|to|at|due|general"
    r"|(muskuläre|subjektive|allgemeine|periphere)|(bein)?(erschöpfung|ermüdung)|erschöpft|beine"
    r"|ausbelast(ung|et)|(protokoll|test)?ende|protokolls?|beendet|abgeschlossen|geplant|regulär"
    r"|planmässig|laktat|erreicht|keiner?|des|der|und|wie"
    r"|utmatte(lse|t)|utslitt|slitne|sliten|bein|frivillig|fullført|ferdig|slutt|protokollen|på"
    r"|planlagt|nådd|ingen|som|og|utmattning|udmattelse|uitputting|épuisement|agotamiento"
    r"|esaurimento"
)
_ORDINARY_PHRASES = re.compile(r"(target|max\w*) (heart rate|hr)|no (symptoms|complaints)")

# As shares of the maximum. LT2 is too near it by one measure alone, or by both together.
AT_MAXIMUM = {"heart_rate": 0.99, "vo2": 0.98}
NEAR_MAXIMUM = {"heart_rate": 0.98, "vo2": 0.945}
# Lactate is flat below this level and this rise, in mmol/L, over these beats of a hard test.
FLAT_LEVEL, FLAT_RISE, FLAT_BEATS = 2.0, 0.5, 30
HARD_SHARE, HARD_BEATS = 0.95, 185


def stopped_unusually(test: StepTest) -> bool:
    text = _ORDINARY_PHRASES.sub("ok", fold(test.stop_reason or ""))
    words = WORD.findall(text)
    return bool(text) and not (words and all(map(_ORDINARY.fullmatch, words)))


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
    is_at = any(share >= AT_MAXIMUM[name] for name, share in shares.items())
    is_near = all(shares.get(name, 0) >= least for name, least in NEAR_MAXIMUM.items())
    if result.lt2.method == BY_HAND or not (is_at or is_near):
        return []
    code = "lt2_at_maximum" if len(shares) == 2 else f"lt2_at_max_{next(iter(shares))}"
    details = {f"{name}_percent": 100 * share for name, share in shares.items()}
    remedy = "Correct the maximum, set LT2 by hand or by another method, or accept the test."
    return [Finding(code, {**details, FOR_STAFF: remedy}, "review", test.place)]
