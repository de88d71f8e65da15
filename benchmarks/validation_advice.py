"""The part of validation.py that concerns what athletes are told: LT1, zones and verdicts."""

from dataclasses import replace
from itertools import permutations

import numpy as np
from step_tests import FAMILIES, lactate_settings, step_test, true_curve, with_noise

from stagewise.analyses.lactate.compute.evaluate import evaluate
from stagewise.analyses.lactate.compute.history import compare
from stagewise.analyses.lactate.compute.variation import known_variation, power_exponent
from stagewise.analyses.lactate.compute.zones import find_zones

PROTOCOLS = [
    ("cycling", "W", np.arange(120, 361, 40)),
    ("running", "km/h", np.arange(10, 19)),
    ("rowing", "W", np.arange(120, 331, 35)),
    ("rowing", "min/500m", (np.arange(120, 331, 35) / 2.8) ** (1 / 3)),
    ("kayak", "W", np.arange(60, 201, 20)),
]
ATHLETES, TESTS, PAIRS = 20, 12, 4


def _zoned(tests, **keys):
    """Each sound test's settings, result and zones."""
    for test, settings in tests:
        chosen = settings.model_copy(update={"methods": (), **keys})
        if (result := evaluate(test, chosen)).status == "ok":
            yield chosen, result, find_zones(result, chosen)


def _is_narrow(zoning):
    return bool(zoning.narrow or zoning.heart_rate_fails)


def first_thresholds(dublin):
    yield "LT1", "Athletes", "Tests", "Narrow zone", "Runners' heart rate", "Half-width"
    first_half = set(sorted({test.subject for test, _ in dublin})[::2])
    for method in ("baseline_1", "rise_0.5", "rise_0.3"):
        zoned = list(_zoned(dublin, lt1=method))
        for half in (True, False):
            rows = [row for row in zoned if (row[1].test.subject in first_half) == half]
            found = [(s.sport, r.lt1, r.peak_heart_rate) for s, r, _ in rows if r.lt1.intensity]
            runners = [
                t.heart_rate / top for sport, t, top in found if sport == "running" and t.heart_rate
            ]
            widths = [(t.high - t.low) / 2 / t.intensity for _, t, _ in found]
            narrow = np.mean([_is_narrow(zoning) for *_, zoning in rows])
            shares = f"{narrow:.1%}", f"{np.median(runners):.0%}", f"{np.median(widths):.1%}"
            yield f"`{method}`", "first half" if half else "second half", len(rows), *shares


def usable_zones(dublin):
    yield "LT2", "Tests", "All five zones", "Some", "None", "Narrow zone"
    for method in ("fixed_4", "dmax"):
        zonings = [zoning for *_, zoning in _zoned(dublin, lt2=method)]
        counts = np.array([len(zoning.supported) for zoning in zonings])
        shares = counts == 5, (counts > 0) & (counts < 5), counts == 0, [*map(_is_narrow, zonings)]
        yield f"`{method}`", len(zonings), *(f"{np.mean(share):.1%}" for share in shares)


def chance_verdicts():
    """Each test's loads are scaled by a day's form, and its samples get their error on top."""
    yield "Sport", "Unit", "Pairs", "LT1 clear", "LT2 clear", "LT1 likely", "LT2 likely"
    random = np.random.default_rng(2026)
    for sport, unit, loads in PROTOCOLS:
        settings = lactate_settings(sport=sport, unit=unit, methods=[])
        known, exponent = known_variation(settings, {}), power_exponent(settings)
        verdicts = {"lt1": [], "lt2": []}
        for family in [*FAMILIES] * (ATHLETES // len(FAMILIES)):
            power = loads**exponent
            truth = true_curve(family, random, power[0], power[-1])(power)
            tests = [step_test(loads, with_noise(truth, random), accepted="") for _ in range(TESTS)]
            for pair in permutations([evaluate(test, settings) for test in tests], 2):
                for marker, found in verdicts.items():
                    cv = known[getattr(settings, marker)].cv / 100
                    for days in 1 + cv * random.standard_normal((PAIRS, 2)):
                        later, earlier = map(_scaled, pair, [marker] * 2, days)
                        if change := compare(later, earlier, known, exponent).changes.get(marker):
                            found.append(change.verdict)
        shares = [
            np.mean(np.array(v) == name) for name in ("clear", "likely") for v in verdicts.values()
        ]
        yield sport.capitalize(), unit, len(verdicts["lt2"]), *(f"{share:.1%}" for share in shares)


def _scaled(result, marker, factor):
    """Thresholds and their intervals scale exactly with the loads, so nothing is fitted again."""
    found = getattr(result, marker)
    if found.intensity is None:
        return result
    ends = {name: factor * getattr(found, name) for name in ("intensity", "low", "high")}
    return replace(result, **{marker: replace(found, **ends)})
