"""Gas exchange, from a lab's file to the result tables and the athlete's page."""

import pandas as pd
import pytest
from pages import analysed, jobs, lab, look_at
from support import reference, write_files

import stagewise

# Load, lactate, heart rate, VO2 and VCO2. The last stage's RER is 1.05.
RIDE = [
    (100, 1.0, 110, 1600, 1360),
    (150, 1.1, 130, 2200, 1914),
    (200, 1.6, 150, 2800, 2520),
    (250, 3.1, 170, 3400, 3264),
    (300, 6.2, 190, 4000, 4200),
]
KEYS = "vo2: vo2\nvco2: vco2\nvo2max: vo2max\nmass: mass\n"
COLUMNS = ",vo2,vco2,vo2max,mass"


def ride(subject="Ann", test=1, stages=RIDE, vo2max=4500):
    return "".join(f"{subject},{test},{','.join(map(str, s))},{vo2max},75\n" for s in stages)


def changed(stage, vo2=None, vco2=None):
    load, lactate, rate, old_vo2, old_vco2 = RIDE[stage]
    new = (load, lactate, rate, vo2 or old_vo2, vco2 or old_vco2)
    return [*RIDE[:stage], new, *RIDE[stage + 1 :]]


def result_of(folder, rows, keys=KEYS):
    return analysed(lab(folder, rows, keys, columns=COLUMNS)).results["lactate"]


def by_load(result):
    return result.tables["samples"].set_index("intensity")


def test_a_stage_costs_what_the_formulas_give_by_hand(tmp_path):
    stage = by_load(result_of(tmp_path, ride())).loc[200]
    # 16.89 * 2.8 + 4.84 * 2.52; 200 / (59.4888 * 1000 / 60); 1.695 * 2.8 - 1.701 * 2.52;
    # 4.585 * 2.52 - 3.226 * 2.8
    expected = {"energy": 59.4888, "efficiency": 20.17186, "fat": 0.45948, "carbohydrate": 2.5214}
    assert dict(stage[list(expected)]) == pytest.approx(expected, rel=1e-6)
    assert (stage["rer"], stage["vo2_per_kg"]) == pytest.approx((0.9, 2800 / 75))


def test_nothing_rests_on_an_rer_above_one(tmp_path):
    stage = by_load(result_of(tmp_path, ride())).loc[300]
    assert stage[["energy", "efficiency", "fat", "carbohydrate"]].isna().all()
    assert (stage["rer"], stage["reason"].code) == (1.05, "gas_rer_above_one")


def test_short_stages_give_a_share_of_vo2max_but_no_costs(tmp_path):
    result = result_of(tmp_path, ride(), KEYS + 'stage_duration: "2:30"')
    assert by_load(result)["energy"].isna().all()
    assert result.tables["tests"]["lt2_percent_vo2max"].notna().all()


def test_the_share_of_vo2max_is_read_at_the_threshold(tmp_path):
    tables = result_of(tmp_path, ride()).tables
    at = tables["thresholds"].set_index("method").loc["fixed_4"]
    # The stages' VO2 lies on the line 400 + 12 * watts.
    assert at["percent_vo2max"] == pytest.approx((400 + 12 * at["intensity"]) / 45)
    test = tables["tests"].iloc[0]
    assert (test["vo2max_per_kg"], test["lt2_percent_vo2max"]) == (60, at["percent_vo2max"])


def test_an_hour_in_a_zone_stays_within_the_valid_stages(tmp_path):
    zones = result_of(tmp_path, ride(), KEYS + "zones: three").tables["zones"]
    easy = zones.iloc[0]
    assert easy["fuel_intensity"] == pytest.approx((100 + easy["intensity_to"]) / 2)
    # 33.6064 kJ/min at 100 W, and 46.42176 at 150 W.
    minute = 33.6064 + (easy["fuel_intensity"] - 100) / 50 * (46.42176 - 33.6064)
    assert easy["energy_per_hour"] == pytest.approx(60 * minute)
    assert zones["energy_per_hour"].notna().tolist() == [True, True, False]


def test_lasting_a_stage_longer_is_no_gain_in_efficiency(tmp_path):
    rows = ride(test=1, stages=RIDE[:3]) + ride(test=2)
    tests = result_of(tmp_path, rows).tables["tests"]
    assert tests["gas_intensity"].tolist() == [200, 200]
    assert tests["efficiency"].tolist() == pytest.approx([20.17186] * 2)


@pytest.mark.parametrize(
    ("rows", "code", "cell"),
    [
        (ride(stages=changed(2, vco2=4820)), "gas_rer", "G4"),
        (ride(stages=changed(2, vo2=28000)), "gas_out_of_range", "F4"),
        (ride(stages=changed(2, vo2=1400, vco2=1260)), "gas_unfit_for_load", "F4"),
        (ride(stages=changed(2, vo2=3900, vco2=3500)), "gas_off_line", "F4"),
        (ride(vo2max=45000), "vo2max_out_of_range", "H2"),
        (ride(vo2max=3500), "vo2max_off_stages", "H2"),
    ],
)
def test_an_implausible_value_is_named_and_the_thresholds_stand(tmp_path, rows, code, cell):
    sound = result_of(tmp_path, ride()).tables["tests"].iloc[0]
    result = result_of(tmp_path, rows)
    [finding] = [f for f in result.findings if f.level != "note"]
    assert (finding.code, finding.place.cell) == (code, cell)
    test = result.tables["tests"].iloc[0]
    assert (test["test_status"], test["lt2"]) == ("ok", sound["lt2"])
    if code.startswith("vo2max"):
        assert test[["vo2max", "vo2max_per_kg", "lt2_percent_vo2max"]].isna().all()
    else:
        assert by_load(result).loc[200, ["vo2", "rer", "efficiency"]].isna().all()


def test_a_fault_needs_attention_until_it_is_accepted_and_stays_unused(tmp_path):
    rows = ride(stages=changed(2, vco2=4820))
    keys = KEYS + "accept: [{subject: Ann}]"
    for own, status in [(KEYS, 1), (keys, 0)]:
        run = stagewise.check(lab(tmp_path, rows, own, columns=COLUMNS))
        (message,) = [f.message for f in run.findings if f.code == "gas_rer"]
        assert (run.status, "accept the test" in message) == (status, bool(status))
    assert pd.isna(by_load(result_of(tmp_path, rows, keys)).loc[200, "rer"])


@pytest.mark.parametrize(
    ("unit", "loads"), [("km/h", "10 12 15 16"), ("min/km", "6:00 5:00 4:00 3:45")]
)
def test_running_economy_is_the_same_in_speed_and_in_pace(tmp_path, unit, loads):
    stages = zip(loads.split(), [1, 1.3, 3, 5], [35, 41, 50, 52], strict=True)
    rows = "".join(f"Ann,1,{load},{y},,{vo2}\n" for load, y, vo2 in stages)
    result = analysed(lab(tmp_path, rows, f"unit: {unit}\nvo2: vo2", columns=",vo2")).results[
        "lactate"
    ]
    assert result.tables["samples"]["economy"].tolist() == pytest.approx([210, 205, 200, 195])
    assert "vo2max" not in result.tables["tests"]


def test_a_model_takes_a_gas_result_as_its_outcome(tmp_path):
    rows = "".join(
        ride(name, test, vo2max=4400 + gain * (test - 1))
        for name, gain in [("Ann", 75), ("Bo", 150), ("Cat", 225)]
        for test in (1, 2)
    )
    # Each test gets a lactate of its own, so that none is taken for a copy.
    lines = [line.replace(",6.2,", f",{6 + n / 50},") for n, line in enumerate(rows.splitlines())]
    model = (
        "  gain: {kind: change, data: lactate, outcome: vo2max_per_kg, subject: id, time: test,"
        " before: 1, after: 2}\n"
    )
    study = analysed(lab(tmp_path, "\n".join(lines), KEYS, model, COLUMNS))
    assert study.results["gain"].tables["changes"]["change"].tolist() == pytest.approx([1, 2, 3])


@pytest.mark.parametrize("language", ["en", "de", "nb"])
def test_a_full_report_has_four_pages_and_gas_on_the_last(tmp_path, language):
    rows = "".join(
        ride(test=test, stages=[(load + test, *rest) for load, *rest in RIDE]) for test in range(6)
    )
    spec = lab(tmp_path, rows, KEYS, f"language: {language}\nlab: {{paper: Letter}}\n", COLUMNS)
    pages = look_at(jobs(spec)["athletes/Ann.pdf"]).pages
    assert ["RER (VCO₂/VO₂)" in page for page in pages] == [False] * (len(pages) - 1) + [True]
    assert len(pages) <= 4 and "mL/kg/min" in pages[-1]


def test_the_page_says_why_and_does_not_show_the_fault(tmp_path):
    rows = ride(stages=changed(2, vco2=4820), vo2max=45700)
    text = look_at(jobs(lab(tmp_path, rows, KEYS, columns=COLUMNS))["athletes/Ann.pdf"]).text
    assert "recorded VO₂max is not plausible" in text and "At an RER above 1" in text
    assert not any(fault in text for fault in ("45.7", "609", "1.72", "How big is my engine"))


def test_a_report_without_gas_has_no_such_page(tmp_path):
    text = look_at(jobs(lab(tmp_path, ride(), columns=COLUMNS))["athletes/Ann.pdf"]).text
    assert "Oxygen" not in text


def test_the_cycling_study_has_its_three_faulty_stages_named(tmp_path):
    spec = (
        f"data: {{d: {{file: '{reference('cyclingStudy.xlsx')}'}}}}\n"
        "analyses: {lactate: {kind: lactate, data: d, subject: subject, test: timepoint,"
        " order: [pre, meso1, meso2, meso3], methods: fixed_4, lactate: 'lac.{intensity}',"
        " vo2: 'VO2.{intensity}', vco2: 'VCO2.{intensity}', vo2max: VO2.max, mass: weight.T1}}\n"
    )
    result = analysed(write_files(tmp_path, spec=spec)).results["lactate"]
    named = [(f.subject, f.details["rer"]) for f in result.findings if f.code[:3] in ("gas", "vo2")]
    assert named == [("10", 1.72), ("14", 1.39), ("14", 1.4)]
    samples = result.tables["samples"].dropna(subset="rer")
    assert (samples["efficiency"].isna() == (samples["rer"] > 1)).all()
    assert round(samples["efficiency"].median()) == 19
