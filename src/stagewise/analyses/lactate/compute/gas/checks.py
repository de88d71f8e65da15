"""Whether gas values can be believed. What cannot is taken out, and the lactate stands."""

from dataclasses import replace
from itertools import combinations, pairwise
from statistics import median

from stagewise.analyses.lactate.compute.curves.draws import MOST_SAMPLES
from stagewise.analyses.lactate.compute.gas import formulas
from stagewise.analyses.lactate.compute.gas.costs import level_speed, rer, watts
from stagewise.analyses.lactate.reading.recorded import Sample, StepTest
from stagewise.analyses.lactate.settings import LactateSettings
from stagewise.measures import MEASURES
from stagewise.problems import Place
from stagewise.result import Detail, Finding

GASES = tuple(key for key, measure in MEASURES.items() if measure.is_gas)
# These ranges are wider than what athletes show, so that they catch faults alone.
RER = 0.65, 1.3
EFFICIENCY, ECONOMY = (6, 33), (100, 400)
VO2MAX = {"vo2_per_kg": (10, 100), "vo2": (500, 8000)}
# Of 340 real tests, none has a stage further than 25% from the line through its stages.
OFF_LINE = 0.3
# What one step may add beyond the usual rise, as a share of the median VO2.
JUMP = 0.25
# VO2max may come from another day, and an analyser is good to a few percent.
STAGE_OVER_MAXIMUM = 1.08


def without_implausible(
    test: StepTest, settings: LactateSettings
) -> tuple[StepTest, list[Finding]]:
    """The test without the gas values that cannot be right, and a finding for each."""
    is_typed = settings.vo2 or settings.vco2 or settings.ventilation or settings.vo2max
    if not (is_typed or test.vo2peak or test.has_max_cart):
        return test, []
    findings, samples = [], []
    for sample in test.samples:
        while fault := _fault(sample, settings):
            findings.append(fault[0])
            sample = _without(sample, fault[1])
        samples.append(sample)
    for check in (_beside_a_jump, _off_line):
        for index, finding in check(samples):
            findings.append(finding)
            samples[index] = _without(samples[index], GASES)
    test = replace(test, samples=tuple(samples))
    if doubt := _doubted_maximum(test):
        return replace(test, vo2max=None, vo2max_per_kg=None), [*findings, doubt]
    return test, findings


def _without(sample: Sample, keys: tuple[str, ...]) -> Sample:
    return replace(sample, measures={k: v for k, v in sample.measures.items() if k not in keys})


def _finding(code: str, place: Place | None, **details: Detail) -> Finding:
    return Finding(code, details, "review", place)


def _about(code: str, sample: Sample, key: str) -> Finding:
    value = round(sample.measures[key], 1)
    return _finding(code, sample.measure_places[key], value=value, unit=str(MEASURES[key].unit))


def _fault(sample: Sample, settings: LactateSettings) -> tuple[Finding, tuple[str, ...]] | None:
    """The first thing wrong with a sample, and the measures that go with it."""
    measures, places = sample.measures, sample.measure_places
    for key in filter(measures.__contains__, GASES):
        lost = ("vo2", "vo2_per_kg") if key.startswith("vo2") else (key,)
        low, high = MEASURES[key].plausible
        if not low <= measures[key] <= high:
            return _about("gas_out_of_range", sample, key), lost
    if sample.role != "stage":
        return None
    if (ratio := rer(sample)) and not RER[0] <= ratio <= RER[1]:
        details = {"rer": round(ratio, 2), "intensity": sample.intensity or 0}
        return _finding("gas_rer", places["vco2"], source=str(places["vo2"]), **details), GASES
    if "vo2" in measures and (work := watts(sample, settings)):
        share = formulas.efficiency(work, formulas.energy(measures["vo2"], 0.9 * measures["vo2"]))
        # At a light load, most of the oxygen goes to living and to moving the limbs.
        if share > EFFICIENCY[1] or (share < EFFICIENCY[0] and work >= 100):
            return _about("gas_unfit_for_load", sample, "vo2"), GASES
    if "vo2_per_kg" in measures and (speed := level_speed(sample, settings)) and speed >= 6:
        economy = formulas.economy(measures["vo2_per_kg"], speed)
        if not ECONOMY[0] <= economy <= ECONOMY[1]:
            return _about("gas_unfit_for_load", sample, "vo2_per_kg"), GASES
    return None


def _uptakes(samples: list[Sample]) -> tuple[str, dict[int, tuple[float, float]]]:
    """The measure in which VO2 is given, and each stage's load and VO2 by the sample's index."""
    key = "vo2" if any("vo2" in sample.measures for sample in samples) else "vo2_per_kg"
    return key, {
        index: (sample.intensity, sample.measures[key])
        for index, sample in enumerate(samples)
        if sample.intensity and key in sample.measures
    }


def _beside_a_jump(samples: list[Sample]) -> list[tuple[int, Finding]]:
    """The stages on the low side of a lasting jump in VO2, as from a mask that leaks."""
    key, stages = _uptakes(samples)
    steps = [(c - a, d - b) for (a, b), (c, d) in pairwise(stages.values())]
    if len(steps) < 4 or not all(run for run, _ in steps):
        return []
    slope = median(rise / run for run, rise in steps)
    excess = [rise - slope * run for run, rise in steps]
    *others, at = sorted(range(len(steps)), key=lambda step: abs(excess[step]))
    size, usual = abs(excess[at]), median(y for _, y in stages.values())
    if size < JUMP * usual or abs(excess[others[-1]]) > size / 2:
        return []
    # One stray value at an end is no lasting jump, and is judged by the line through the stages.
    if at == len(steps) - 1 or (at == 0 and excess[at] < 0):
        return []
    low_side = list(stages)[: at + 1] if excess[at] > 0 else list(stages)[at + 1 :]
    return [(index, _about("gas_jump", samples[index], key)) for index in low_side]


def _off_line(samples: list[Sample]) -> list[tuple[int, Finding]]:
    """The stages whose VO2 lies far from Theil and Sen's line, which a fault does not pull."""
    key, stages = _uptakes(samples)
    points = list(stages.values())
    if len({x for x, _ in points}) < 4 or len(points) > MOST_SAMPLES:
        return []
    slope = median((d - b) / (c - a) for (a, b), (c, d) in combinations(points, 2) if a != c)
    level, usual = median(y - slope * x for x, y in points), median(y for _, y in points)
    return [
        (index, _about("gas_off_line", samples[index], key))
        for index, (x, y) in stages.items()
        if abs(y - level - slope * x) > OFF_LINE * max(level + slope * x, usual)
    ]


def _doubted_maximum(test: StepTest) -> Finding | None:
    place = test.vo2max_place
    stages = [sample for sample in test.samples if sample.role == "stage"]
    for key, most in [("vo2_per_kg", test.vo2max_per_kg), ("vo2", test.vo2max)]:
        if most is None:
            continue
        details: dict[str, Detail] = {"value": round(most, 1), "unit": str(MEASURES[key].unit)}
        if not VO2MAX[key][0] <= most <= VO2MAX[key][1]:
            return _finding("vo2max_out_of_range", place, **details)
        used = [(s.measures[key], s.lactate or 0) for s in stages if key in s.measures]
        highest, lactate = max(used, default=(most, 0))
        details["highest"] = round(highest, 1)
        if highest > STAGE_OVER_MAXIMUM * most or (lactate >= 4 and highest < most / 2):
            return _finding("vo2max_off_stages", place, **details)
    return None
