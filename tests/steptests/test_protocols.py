"""Gas in any unit, treadmills, swims, rowers, and loads that only the protocol gives."""

import datetime
import math

import pytest
from hypothesis import given
from hypothesis import strategies as st
from lab_files import LACTATES, LOADS, LONG, read, save, spec_text, thresholds

from stagewise.problems import InputError
from stagewise.text.language import language
from stagewise.text.loads import Loads

VO2 = [1600, 2200, 2800, 3400, 4000]


@pytest.fixture
def one(tmp_path):
    """The only test of a long table that is given by its columns."""

    def test(keys, file="t.csv", **columns):
        columns = {"load": LOADS, "lactate": LACTATES} | columns
        columns = {name: values for name, values in columns.items() if values}
        rows = [["A", *row] for row in zip(*columns.values(), strict=True)]
        (found,) = read(save(tmp_path / file, [["id", *columns], *rows]), keys).tests
        return found

    return test


def loads(test):
    return [sample.intensity for sample in test.samples]


def measured(test, key):
    return [sample.measures.get(key) for sample in test.samples]


@pytest.mark.parametrize(
    ("heading", "per"),
    [("vo2", 1), ("vo2", 1000), ("vo2", 80), ("VO2 (L/min)", 1000), ("VO2 [ml/kg/min]", 80)],
)
def test_oxygen_in_any_unit(one, heading, per):
    columns = {heading: [v / per for v in VO2], "kg": [80] * 5, "top": [4800 / per] * 5}
    test = one(f"{LONG}, vo2: vo2, mass: kg, vo2max: top", **columns)
    assert measured(test, "vo2") == pytest.approx(VO2)
    assert measured(test, "vo2_per_kg") == pytest.approx([20, 27.5, 35, 42.5, 50])
    assert (test.vo2max, test.vo2max_per_kg, test.vo2max_place.cell) == (4800, 60, "F2")


def test_oxygen_per_kg_without_a_mass_has_no_absolute_value(one):
    test = one(f"{LONG}, vo2: vo2", vo2=[20, 28, 35, 42, 50])
    assert (measured(test, "vo2"), measured(test, "vo2_per_kg")[0]) == ([None] * 5, 20)


def test_oxygen_of_no_clear_unit_is_named_until_the_spec_gives_one(one):
    test = one(f"{LONG}, vo2: vo2", vo2=[6, 7, 8, 9, 11])
    assert not test.is_held and "`vo2_unit`" in test.doubts[0].problem.message
    assert not any(sample.measures for sample in test.samples)
    test = one(f"{LONG}, vo2: vo2, vo2_unit: mL/kg/min", vo2=[6, 7, 8, 9, 11])
    assert (test.doubts, measured(test, "vo2_per_kg")[0]) == ((), 6)


def test_a_garbled_gas_cell_is_named_and_holds_no_threshold(tmp_path):
    rows = [["A", *row] for row in zip(LOADS, LACTATES, [*VO2[:4], "mask off"], strict=True)]
    path = save(tmp_path / "t.csv", [["id", "load", "lactate", "vo2"], *rows])
    (doubt,) = read(path, f"{LONG}, vo2: vo2").tests[0].doubts
    assert (doubt.cause, doubt.problem.place.cell) == ("unused_value", "D6")
    with_gas, without = (
        thresholds(tmp_path, spec_text("t.csv", LONG + k)) for k in (", vo2: vo2", "")
    )
    assert with_gas["A", "", "fixed_4"] == without["A", "", "fixed_4"] > 0


def test_a_wide_table_with_gas_and_the_labs_own_columns(tmp_path):
    families = {"lac": LACTATES, "VO2": VO2, "RPM": [90] * 5, "Glucose": [5.1, 5, "", 4.8, "low"]}
    head = [f"{name}.{load}" for name in families for load in LOADS]
    row = [value for values in families.values() for value in values]
    keys = (
        'subject: id, lactate: "lac.{intensity}", vo2: "VO2.{intensity}", '
        'cadence: "RPM.{intensity}", measures: ["Glucose.{intensity}"], details: [Site, Bike]'
    )
    path = save(tmp_path / "t.csv", [["id", "Site", "Bike", *head], ["A", "ear", "007", *row]])
    (test,) = read(path, keys).tests
    assert (measured(test, "vo2"), measured(test, "cadence")) == (VO2, [90] * 5)
    assert [s.further.get("Glucose") for s in test.samples] == [5.1, 5, None, 4.8, "low"]
    assert test.details == {"Site": "ear", "Bike": "007"}


def test_a_printed_cadence_does_not_make_a_stage(one):
    keys = f"{LONG}, heart_rate: hr, cadence: rate"
    test = one(keys, lactate=[*LACTATES[:4], None], hr=[110, 125, 140, 160, None], rate=[20] * 5)
    assert loads(test) == LOADS[:4]


RUN = f"{LONG}, unit: km/h, incline: slope"


def test_one_incline_leaves_the_speeds_as_they_were_run(one):
    test = one(RUN, load=[10, 12, 14, 16, 18], slope=[1] * 5)
    assert (loads(test), test.incline) == ([10, 12, 14, 16, 18], 1)
    assert measured(test, "speed") == [None] * 5


@pytest.mark.parametrize(
    "slope", [[1, 1, 1, 3, 5], [1, None, None, 3, 5], [0.01, 0.01, 0.01, 0.03, 0.05]]
)
def test_an_incline_that_rises_at_the_end(one, slope):
    test = one(RUN, load=[12, 14, 16, 16, 16], slope=slope)
    # ACSM: 0.2 v + 0.9 v g. At 16 km/h and 3% that is 3.632, and a km/h at 1% gives 0.209.
    assert loads(test) == pytest.approx([12, 14, 16, 3.632 / 0.209, 3.92 / 0.209])
    assert (measured(test, "speed"), test.incline) == ([12, 14, 16, 16, 16], 1)
    assert measured(test, "incline") == [1, 1, 1, 3, 5]


def test_the_usual_incline_is_the_one_at_which_loads_hold(one):
    test = one(RUN, load=[8, 10, 12, 14, 16], slope=[1, 1, 1, 1, 1])
    warmed_up = one(RUN, load=[8, 10, 12, 14, 16], slope=[0, 1, 1, 1, 1])
    assert (warmed_up.incline, loads(warmed_up)[1:]) == (1, loads(test)[1:])


def test_walking_stages_count_as_running_on_the_level(one):
    test = one(RUN, load=[2.7, 4, 5.5, 6.8, 8], slope=[10, 12, 14, 16, 18])
    # ACSM for walking: 0.1 v + 1.8 v g. Running on the level costs 0.2 v.
    assert (loads(test), test.incline) == (pytest.approx([3.78, 6.32, 9.68, 13.192, 14.48]), 0)


def test_roller_skiing_with_an_incline_in_degrees(one):
    degrees = [2, 3, 4, 5, 6]
    test = one(f"{RUN} (°), sport: roller_skiing", load=[11] * 5, **{"slope (°)": degrees})
    power = [math.sin(a) + 0.022 * math.cos(a) for a in map(math.radians, degrees)]
    # Inclines are kept to a hundredth of a percent.
    assert loads(test) == pytest.approx([11 * p / power[0] for p in power], rel=0.001)


def test_an_incline_that_the_spec_does_not_name_holds_the_test(one):
    test = one(f"{LONG}, unit: km/h", load=[12, 14, 16, 16, 16], incline=[1, 1, 1, 3, 5])
    assert test.is_held and 'incline: "incline"' in test.doubts[0].problem.message


def test_an_incline_as_the_load_may_start_on_the_level(one, tmp_path):
    keys = f'{LONG}, unit: "%", speed: speed'
    assert loads(one(keys, load=[0, 3, 6, 9, 12], speed=[10] * 5)) == [0, 3, 6, 9, 12]
    found = thresholds(tmp_path, spec_text("t.csv", keys))
    one(LONG)
    # The same readings stand at 100 to 300 W.
    watts = thresholds(tmp_path, spec_text("t.csv", LONG))
    for method in ("fixed_4", "dmax"):
        assert found["A", "", method] == pytest.approx((watts["A", "", method] - 100) * 3 / 50)
    with pytest.raises(InputError, match="The speed changes too"):
        one(keys, load=[0, 3, 6, 9, 12], speed=[10, 10, 10, 11, 12])


SWIM = f"{LONG}, unit: min/100m, distance: 200"
SECONDS = [170, 165, 160, 155, 148]


@pytest.mark.parametrize(
    "typed",
    [
        lambda m, s: f"{m}:{s:02}",
        lambda m, s: f"{m}.{s:02},0",
        lambda m, s: 60 * m + s,
        lambda m, s: datetime.time(m, s),
        lambda m, s: datetime.time(0, m, s),
    ],
)
def test_swimmers_times_for_a_distance(one, typed):
    test = one(SWIM, "t.xlsx", load=[typed(*divmod(seconds, 60)) for seconds in SECONDS])
    assert loads(test) == pytest.approx([200 / seconds for seconds in SECONDS])
    assert Loads("min/100m", language()).time_for(200, loads(test)[0]) == "2:50"


def test_a_timed_swim_keeps_its_tenth():
    assert Loads("min/100m", language("de")).time_for(200, 200 / 164.5, as_timed=True) == "2:44,5"


def test_short_swims_in_a_workbook(one):
    times = [datetime.time(0, seconds) for seconds in (40, 37, 34, 31, 28)]
    assert loads(one(SWIM.replace("200", "50"), "t.xlsx", load=times))[-1] == 50 / 28


def test_times_for_200_m_are_never_taken_as_a_pace(one):
    keys = 'subject: id, unit: min/100m, intensity: "Time 200m", lactate: lactate'
    with pytest.raises(InputError, match="`distance: 200`"):
        one(keys, load=None, **{"Time 200m": ["2:50", "2:45", "2:40", "2:35", "2:28"]})


def test_a_rowers_watts_and_split():
    # 2.80 / (125 / 500)³ = 179.2
    watts, split = Loads("W", language()), Loads("min/500m", language())
    assert watts.pace_beside("rowing").number(179.2) == "2:05"
    assert split.pace_beside("rowing").number(500 / 125) == "179"
    assert watts.pace_beside("cycling") is None


@given(st.floats(80, 600), st.sampled_from(["W", "min/500m", "km/h"]))
def test_a_printed_load_is_printed_alike_and_the_next_is_not(load, unit):
    own = Loads(unit, language())
    load = load if unit == "W" else load / 100 + 2
    for each in (own, own.pace_beside("rowing")):
        assert (
            each.number(each.printed(load)) == each.number(load) != each.number(each.next_up(load))
        )
        assert each.next_up(load) > load


STEPS = "subject: id, lactate: lactate, loads: {start: 100, step: 50}"


def test_stage_numbers_become_loads(one):
    test = one(f"{STEPS}, intensity: load", load=["rest", "Stage 1", 2, "3.", 5])
    assert loads(test) == [None, 100, 150, 200, 300]


def test_a_lost_sample_does_not_shift_the_later_loads(one):
    test = one(STEPS, load=None, lactate=[1, 1.1, "NA", 3.1, 6.2])
    assert [(s.intensity, s.lactate) for s in test.samples][2:4] == [(200, None), (250, 3.1)]


def test_each_test_may_have_its_own_start(one):
    assert loads(one(STEPS.replace("100", "first"), load=None, first=[80, *[None] * 4]))[1] == 130


def test_paces_from_the_protocol_in_a_wide_table(tmp_path):
    keys = 'subject: id, unit: min/km, lactate: "la{stage}", loads: {start: "5:00", step: "0:20"}'
    path = save(tmp_path / "t.csv", [["id", "la1", "la2", "la3"], ["A", 1, 2, 4]])
    assert loads(read(path, keys).tests[0]) == [1000 / 300, 1000 / 280, 1000 / 260]


def test_loads_are_no_stage_numbers(one):
    with pytest.raises(InputError, match="'100' is no stage number"):
        one(f"{STEPS}, intensity: load")


@pytest.mark.parametrize(
    ("column", "expected"),
    [
        ({"stage": [1, 2, 4, 5, 6]}, [120, 150, 210, 240, 270]),
        ({"sample": [0, 1, 2, 3, 4]}, [120, 150, 180, 210]),
        ({"sample": [311, 312, 313, 314, 315]}, [120, 150, 180, 210, 240]),
    ],
)
def test_stated_loads_go_by_stage_numbers_that_the_spec_does_not_name(one, column, expected):
    test = one("subject: id, lactate: lactate, loads: {start: 120, step: 30}", load=None, **column)
    assert [s.intensity for s in test.samples if s.role == "stage"] == expected


@pytest.mark.parametrize(
    ("load", "lactate", "is_held"), [(262, 4.0, True), (300, 4.0, False), (262, 4.3, False)]
)
def test_a_last_row_at_4_mmol_after_an_odd_step_may_be_a_result(one, load, lactate, is_held):
    assert one(LONG, load=[*LOADS[:4], load], lactate=[*LACTATES[:4], lactate]).is_held == is_held


def logged(tmp_path, *minutes, has_clock=True, every=1):
    """A sensor's log for each list of minutes at which lactate was read."""
    rows = [["id", "clock" if has_clock else "signal", "lactate"]]
    for subject, own in zip("ABC", minutes, strict=False):
        readings = dict(zip(own, LACTATES, strict=False))
        for minute in range(1, own[-1] + 1) if every else own:
            rows.append([subject, f"10:{minute:02}:00" if has_clock else 0.4, readings.get(minute)])
    return {test.subject: test for test in read(save(tmp_path / "t.csv", rows), STEPS).tests}


@pytest.mark.parametrize("log", [{}, {"has_clock": False}, {"every": 0}])
@pytest.mark.parametrize(
    ("minutes", "is_held"),
    [
        ([4, 8, 12, 16, 20], False),
        ([4, 9, 12, 16, 18], False),
        ([4, 8, 16, 20, 24], True),
        ([4, 8, 12, 16, 24], True),
        ([4, 8, 9, 12, 16], True),
    ],
)
def test_a_lost_or_repeated_reading_in_a_log_holds_its_test(tmp_path, log, minutes, is_held):
    tests = logged(tmp_path, [4, 8, 12, 16, 20], minutes, **log)
    assert (loads(tests["A"]), tests["B"].is_held) == (LOADS, is_held)


def test_a_late_first_reading_is_held_unless_the_lab_always_warms_up(tmp_path):
    late, later = [8, 12, 16, 20], [12, 16, 20, 24]
    assert logged(tmp_path, late)["A"].is_held
    assert [test.is_held for test in logged(tmp_path, late, late, later).values()] == [0, 0, 1]


@pytest.mark.parametrize(("third", "is_held"), [(12, False), (15, True)])
def test_a_meter_s_time_stamps_show_a_lost_reading(one, third, is_held):
    stamps = [f"2026-03-19 10:{minute:02}" for minute in (4, 8, third, third + 4, third + 8)]
    assert one(STEPS, load=None, timestamp=stamps).is_held == is_held


def test_a_log_may_begin_long_before_the_test(tmp_path):
    logs = [[first + 4 * n for n in range(5)] for first in (6, 9, 13)]
    assert not logged(tmp_path, logs[2])["A"].is_held
    assert not any(test.is_held for test in logged(tmp_path, *logs).values())


@pytest.mark.parametrize("column", ["timestamp", "clock"])
def test_samples_may_be_analysed_in_a_batch_after_the_test(one, column):
    day = "2026-03-19 " * (column == "timestamp")
    stamps = [f"{day}10:{minute}:00" for minute in (31, 32, 33, 36, 37)]
    assert not one(STEPS, load=None, **{column: stamps}).is_held
