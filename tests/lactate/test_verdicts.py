"""What an athlete is told of a change, and of zones, where a test could mislead."""

from dataclasses import replace
from itertools import permutations
from pathlib import Path
from statistics import NormalDist

import numpy as np
import pytest
from pages import analysed, worded_tables
from pytest import approx
from step_tests import FAMILIES, dublin_tests, lactate_settings, step_test, true_curve, with_noise
from support import reference, write_files

from stagewise.analyses.lactate.compute.evaluate import evaluate
from stagewise.analyses.lactate.compute.history import athlete_records, compare
from stagewise.analyses.lactate.compute.variation import known_variation
from stagewise.analyses.lactate.compute.zones import find_zones
from stagewise.analyses.lactate.wording import athlete, changes, zones
from stagewise.text.language import language
from stagewise.text.loads import Loads

FILES = Path(__file__).parent / "files"
SPEEDS = np.arange(10, 17)
LACTATE = [1.1, 1.0, 1.2, 1.6, 2.4, 3.9, 6.6]
PULSES = [136, 145, 153, 162, 171, 179, 186]
RUN = step_test(SPEEDS, LACTATE, PULSES)
SHARE_READINGS = ("RestOnly", "RestHigh", "Protocol", "Depleted")
KMH = Loads("km/h", language())


def records(*tests, **keys):
    settings = lactate_settings(**{"unit": "km/h", "methods": [], **keys})
    return athlete_records([evaluate(test, settings) for test in tests], settings, {})


def verdicts(*tests, **keys):
    latest = records(*tests, **keys)[-1].previous.changes
    return latest["lt1"].verdict, latest["lt2"].verdict


def _rows():
    return [line.split(",") for line in (FILES / "misleading.csv").read_text().splitlines()]


@pytest.fixture(scope="module")
def misleading(tmp_path_factory):
    # These share their readings on purpose, and would be held as copies.
    alike = ", ".join(
        f"{{subject: {who}, test: {date}}}"
        for who, date in sorted({(row[0], row[2]) for row in _rows() if row[0] in SHARE_READINGS})
    )
    spec = f"""
data: {{tests: {{file: {FILES / "misleading.csv"}}}}}
analyses:
  lactate: {{kind: lactate, data: tests, subject: Name, test: Date, unit: km/h, methods: [],
    intensity: Speed (km/h), lactate: Lactate, heart_rate: HR, stage_duration: Stage duration,
    accept: [{alike}]}}
"""
    return analysed(write_files(tmp_path_factory.mktemp("misleading"), spec=spec)).results[
        "lactate"
    ]


def test_a_resting_sample_neither_moves_lt1_nor_takes_the_zones(misleading):
    first, second = misleading.athletes["RestOnly"]
    (high,) = misleading.athletes["RestHigh"]
    assert first.result.lt1.intensity == second.result.lt1.intensity == high.result.lt1.intensity
    assert first.zoning == high.zoning and len(high.zoning.supported) == 5


@pytest.mark.parametrize(
    ("who", "code", "reason"),
    [("Protocol", "shorter_stages", "Shorter stages"), ("Depleted", "tired_now", "low glycogen")],
)
def test_a_gain_that_something_else_explains_is_doubtful(misleading, who, code, reason):
    table = worded_tables(misleading)["changes"].query("subject == @who and marker != 'peak'")
    assert set(table["verdict"]) == {"doubtful"} and table["reason"].str.contains(reason).all()
    assert [f.subject for f in misleading.findings if f.code == code] == [who]
    record = misleading.athletes[who][-1]
    assert "gain" not in changes.change_sentences(record, KMH)
    assert reason in changes.doubts(record, KMH)


@pytest.mark.parametrize("who", ["Unfit", "HighFirst"])
def test_a_test_that_starts_too_hard_gets_estimated_easy_zones(misleading, who):
    zoning = misleading.athletes[who][0].zoning
    assert list(zoning.supported) == [1, 2, 3, 4, 5]
    assert zoning.borders[1].intensity == approx(0.8 * zoning.borders[3].intensity)
    assert "does not show where the easy zones end" in zones.zone_advice(zoning, KMH)


def test_a_rower_is_told_the_same_in_watts_and_in_splits(tmp_path):
    both = "kind: lactate, data: d, subject: id, test: date, sport: rowing, lactate: la"
    spec = f"""
data: {{d: {{file: {FILES / "rower.csv"}}}}}
analyses:
  watts: {{{both}, unit: W, intensity: watts}}
  splits: {{{both}, unit: min/500m, intensity: split}}
"""
    study = analysed(write_files(tmp_path, spec=spec))
    watts, splits = (study.results[name].tables for name in ("watts", "splits"))
    assert watts["changes"]["verdict"].equals(splits["changes"]["verdict"])
    assert watts["changes"].query("marker == 'lt2'")["verdict"].iloc[0] == "likely"
    limits = [tables["zones"]["intensity_to"].dropna() for tables in (watts, splits)]
    assert len(limits[0]) == 8 and list(2.8 * limits[1] ** 3) == approx(list(limits[0]), rel=0.01)


@pytest.mark.parametrize("shift", [1.5, -1.5])
def test_a_runner_whose_whole_curve_moves_is_told_so(shift):
    assert verdicts(RUN, step_test(SPEEDS + shift, LACTATE)) == ("clear", "clear")


@pytest.mark.parametrize(
    ("sport", "unit"),
    [("swimming", "m/s"), ("kayak", "km/h"), ("rowing", "km/h"), ("cycling", "km/h")],
)
def test_no_figure_is_borrowed_from_another_sport_or_quantity(sport, unit):
    slow, fast = (step_test(SPEEDS * factor, LACTATE) for factor in (0.1, 0.13))
    assert verdicts(slow, fast, sport=sport, unit=unit) == (None, None)


def test_the_limits_of_a_change_by_hand():
    earlier, later = (record.result for record in records(RUN, step_test(SPEEDS + 1, LACTATE)))
    earlier = replace(earlier, lt2=replace(earlier.lt2, intensity=15, low=14, high=15.3))
    later = replace(later, lt2=replace(later.lt2, intensity=16, low=15.6, high=17))
    known = known_variation(lactate_settings(unit="km/h"), {})
    change = compare(later, earlier, known, 1).changes["lt2"]
    # √(2 · 0.028² + (ln(15.3 / 15) / 1.96)² + (ln(16 / 15.6) / 1.96)²) = 0.042859
    assert (change.likely_beyond, change.clear_beyond) == approx((4.379, 8.950), abs=0.001)
    assert change.verdict == "likely"


def test_a_poorly_fixed_threshold_is_no_clear_change():
    sparse = [step_test([8 * f, 12 * f, 16 * f], [1.2, 1.9, 6]) for f in (1, 1.1)]
    change = records(*sparse)[-1].previous.changes["lt1"]
    assert change.percent == approx(10) and change.verdict == "ordinary"
    assert changes.verdict(change, language()) == "Too uncertain to call"
    ends_at_lt2 = step_test(SPEEDS[:-1], [*LACTATE[:-2], 4.05])
    assert verdicts(ends_at_lt2, step_test(SPEEDS + 2, LACTATE), lt2="fixed_4")[1] == "likely"


@pytest.mark.parametrize(
    ("minutes", "shift", "verdict"),
    [(3, 1.2, "doubtful"), (3, 4, "clear"), (3, -1.5, "clear"), (8, -0.8, "doubtful"),
     (8, 1.5, "clear"), (5.8, 1.5, "clear")],
)  # fmt: skip
def test_stage_length_explains_only_so_much_and_only_one_way(minutes, shift, verdict):
    later = step_test(SPEEDS + shift, LACTATE, stage_seconds=60 * minutes)
    assert verdicts(replace(RUN, stage_seconds=360), later)[1] == verdict


SPENT = step_test([*SPEEDS, 17], [*LACTATE, 10.5], [*PULSES, 192])
BLUNTED = [0.7, 0.6, 0.7, 0.9, 1.4, 2.3, 4.1]


@pytest.mark.parametrize(
    ("tests", "verdict"),
    [
        ([SPENT, step_test(SPEEDS, BLUNTED)], "doubtful"),
        ([step_test(SPEEDS, BLUNTED), SPENT], "doubtful"),
        ([SPENT, step_test(SPEEDS + 1, [*BLUNTED[:-1], 5], PULSES)], "doubtful"),
        # The same heart rate, or a higher load, is no sign of fatigue.
        ([SPENT, step_test(SPEEDS + 1, [*BLUNTED[:-1], 5], [*PULSES[:-1], 191])], "clear"),
        ([SPENT, step_test(SPEEDS + 2, BLUNTED, PULSES)], "clear"),
        # Both stopped at the first reading above 4 mmol/L.
        ([RUN, step_test(SPEEDS, BLUNTED, [rate - 9 for rate in PULSES])], "likely"),
    ],
)
def test_the_signs_of_fatigue(tests, verdict):
    assert verdicts(*tests)[1] == verdict


def test_a_tired_test_is_no_gain_on_the_first_either():
    first = step_test(SPEEDS - 1, LACTATE)
    assert records(first, SPENT, step_test(SPEEDS, BLUNTED))[-1].first.changes["lt2"].doubt


@pytest.mark.parametrize(
    ("heading", "is_equipment"),
    [("Ergometer", True), ("Sampling site", True), ("Gerät", True), ("Age", False),
     ("Tester", False), ("Sampled by", False), ("Menstrual cycle", False)],
)  # fmt: skip
def test_another_ergometer_or_site_is_pointed_out(heading, is_equipment):
    tests = [replace(RUN, details={heading: value}) for value in ("Ear", "Finger", "finger ")]
    _, second, third = records(*tests)
    notices = changes.history(second, [second.result], 2, KMH).protocol
    assert any(f"{heading}: Ear then and Finger now" in text for text in notices) == is_equipment
    assert not third.previous.protocol


def test_heart_rate_is_compared_at_the_same_loads():
    later = step_test(SPEEDS[2:], LACTATE[2:], [rate - 7 for rate in PULSES[2:]])
    record = records(RUN, later)[-1]
    assert "7 beats lower" in changes.history(record, [record.result], 2, KMH).heart_rate


def test_chance_alone_is_seldom_clear():
    """benchmarks/validation.py does this on a larger scale, for each sport."""
    random, loads = np.random.default_rng(5), np.arange(10.0, 19)
    settings = lactate_settings(unit="km/h", methods=[])
    known, clear = known_variation(settings, {}), []
    for family in FAMILIES:
        truth = true_curve(family, random, loads[0], loads[-1])(loads)
        days = np.exp([NormalDist(0, 0.023).inv_cdf((n + 0.5) / 16) for n in range(16)])
        tests = [step_test(loads * day, with_noise(truth, random), accepted="") for day in days]
        for earlier, later in permutations([evaluate(test, settings) for test in tests], 2):
            found = compare(later, earlier, known, 1).changes
            clear.append([found[marker].verdict == "clear" for marker in ("lt1", "lt2")])
    assert (np.mean(clear, axis=0) <= 0.05).all() and np.any(clear)


def test_an_athlete_who_never_reaches_lt2_keeps_the_easy_zones():
    (record,) = records(step_test(SPEEDS[:5], LACTATE[:5], PULSES[:5]))
    settings = lactate_settings(unit="km/h")
    rows = zones.zone_rows(record.zoning, settings, KMH)
    assert [row.number for row in rows] == [1, 2, 3] and rows[2].load.startswith("from")
    assert record.result.lt2.intensity is None
    assert "LT2 is above 14.0\N{NO-BREAK SPACE}km/h" in athlete.meaning(record, KMH)[0]


@pytest.mark.parametrize(
    ("pulses", "advice"),
    [
        (PULSES, ""),
        ([150, 160, 168, 172, 175, 178, 180], "Zones 3 and 4 span too few beats"),
        ([150, 160, 170, 176, 176, 176, 177], "did not rise steadily"),
    ],
)
def test_where_heart_rate_cannot_tell_zones_apart_the_report_says_so(pulses, advice):
    text = zones.zone_advice(records(step_test(SPEEDS, LACTATE, pulses))[0].zoning, KMH)
    assert advice in text and text.endswith("Go by pace instead.") == bool(advice)


def test_the_zones_of_real_tests_can_be_trained_by():
    tests = dublin_tests(reference("dublin-step-tests.csv"))
    found = {"fixed_4": [], "dmax": []}
    for test, settings in tests:
        for lt2, zonings in found.items():
            chosen = settings.model_copy(update={"methods": (), "lt2": lt2})
            if (result := evaluate(test, chosen)).status == "ok":
                zonings.append(find_zones(result, chosen))
    assert np.mean([bool(z.narrow or z.heart_rate_fails) for z in found["fixed_4"]]) <= 0.1
    assert np.mean([not z.supported for z in found["fixed_4"]]) <= 0.01
    assert np.mean([len(z.supported) == 5 for z in found["dmax"]]) >= 0.8
