"""The part of validation.py on runners' thresholds, holds that guard athletes, and noisy labs."""

import json
import tempfile
from dataclasses import replace
from functools import cache
from itertools import pairwise
from pathlib import Path

import numpy as np
from pages import analysed
from step_tests import FAMILIES, lactate_settings, step_test, true_curve, with_noise

from stagewise.analyses.lactate.compute.checks.noise import noise_multiple
from stagewise.analyses.lactate.compute.evaluate import evaluate

UNITS = {"running": "km/h", "cycling": "W", "rowing": "W", "kayak": "W"}
CANDIDATES = ("fixed_4", "fixed_3.5", "fixed_3", "baseline_1.5", "mod_dmax", "log_poly_mod_dmax")
LABS = 20


@cache
def dublin_results(folder):
    """Each sport's analysis of the tests with oxygen uptake, under the default settings."""
    file = str((folder / "dublin-with-oxygen.csv").resolve())
    keys = {"kind": "lactate", "subject": "athlete", "order_by": "day", "vo2_unit": "mL/kg/min"}
    named = ("test", "intensity", "lactate", "heart_rate", "vo2", "vo2max", "max_heart_rate")
    keys |= {name: name for name in named}
    spec = {
        "data": {f"{s}_rows": {"file": file, "where": {"sport": s}} for s in UNITS},
        "analyses": {s: keys | {"data": f"{s}_rows", "sport": s, "unit": UNITS[s]} for s in UNITS},
    }
    with tempfile.TemporaryDirectory() as scratch:
        path = Path(scratch) / "stagewise.yaml"
        path.write_text(json.dumps(spec), encoding="utf-8")
        return analysed(path).results


def runners_lt2(folder):
    yield "LT2", "Tests", "Median % of VO₂max", "At 95% or more", "Retest CV", "Last stage dropped"
    running = dublin_results(folder)["running"]
    athletes = [
        [record.result for record in records if record.result.status == "ok"]
        for records in running.athletes.values()
    ]
    results = [result for own in athletes for result in own]
    shorter = [
        evaluate(replace(r.test, samples=r.test.samples[:-1], accepted=""), running.settings)
        for r in results
    ]

    def log_ratios(pairs, method):
        loads = [[result.thresholds[method].intensity for result in pair] for pair in pairs]
        return np.array([np.log(after / before) for before, after in loads if before and after])

    for method in (*CANDIDATES, running.settings.lt1):
        uptakes = [(r.thresholds[method].measures.get("vo2_per_kg"), r.test) for r in results]
        shares = np.array([v / t.vo2max_per_kg for v, t in uptakes if v and t.vo2max_per_kg])
        retests = log_ratios([pair for own in athletes for pair in pairwise(own)], method)
        moved = np.abs(log_ratios(zip(results, shorter, strict=True), method))
        yield (
            f"`{method}`" + " (LT1)" * (method not in CANDIDATES),
            len(shares),
            f"{100 * np.median(shares):.1f}",
            f"{np.mean(shares >= 0.95):.1%}",
            f"{retests.std(ddof=1) / 2**0.5:.1%} ({len(retests)} pairs)",
            f"{np.median(moved):.1%}",
        )


def runners_retests(folder):
    """Each change in SDs, as its verdict counts them. They scatter by 1 if the CV is right."""
    yield "Runners", "Assumed CV", "Pairs", "Scatter, in assumed SDs", "Called clear"
    compared = [r.previous for r in dublin_results(folder)["running"].records if r.previous]
    for marker in ("lt1", "lt2"):
        changes = [c for each in compared if (c := each.changes.get(marker)) and c.likely_beyond]
        sizes = [
            np.log(c.after / c.before) / np.log1p(np.copysign(c.likely_beyond, c.percent) / 100)
            for c in changes
        ]
        scatter, clear = np.sqrt(np.mean(np.square(sizes))), [c.verdict == "clear" for c in changes]
        yield (
            marker.upper(),
            f"{changes[0].variation.cv}%",
            len(sizes),
            f"{scatter:.2f}",
            sum(clear),
        )


def holds_for_safety(folder):
    yield "Dublin, default settings", "Of", "Count", "Which"
    athletes = [own for each in dublin_results(folder).values() for own in each.athletes.values()]
    for name, part in [("First tests held", slice(1)), ("Retests held", slice(1, None))]:
        results = [record.result for own in athletes for record in own[part]]
        held = [result for result in results if result.status == "review"]
        which = ", ".join(f"{r.test.subject} (`{r.findings[0].code}`)" for r in held)
        yield name, len(results), f"{len(held)} ({len(held) / len(results):.1%})", which
    zonings = [r.zoning for own in athletes for r in own if r.result.status == "ok"]
    for name, count in [
        ("With a narrow zone", sum(bool(z.narrow or z.heart_rate_fails) for z in zonings)),
        ("Without an easy zone", sum(1 not in z.supported for z in zonings)),
    ]:
        yield name, len(zonings), f"{count} ({count / len(zonings):.1%})", ""


def noisy_labs(sets):
    yield "Lab", "Tests", "Labs", "Told", "Median multiple advised"
    random, loads = np.random.default_rng(2027), np.linspace(100, 340, 7)
    settings = lactate_settings(methods=[])

    def row(name, labs):
        found = list(filter(None, map(noise_multiple, labs)))
        return name, len(labs[0]), len(labs), len(found), f"{np.median(found):.1f}" if found else ""

    for name, tests in sets.items():
        results = [evaluate(test, own.model_copy(update={"methods": ()})) for test, own in tests]
        yield row(name, [results])
        yield row(f"{name}, in parts", [results[at : at + 20] for at in range(0, len(results), 20)])
    for scale in (1, 2, 3):
        curves = [true_curve(family, random, 100, 340) for family in [*FAMILIES] * 8 * LABS]
        tests = [step_test(loads, with_noise(curve(loads), random, scale)) for curve in curves]
        results = [evaluate(test, settings) for test in tests]
        for size in (20, 40):
            labs = [results[at : at + size] for at in range(0, len(results), size)]
            yield row(f"Simulated, error × {scale}", labs)
