import json
import shutil

import numpy as np
import pytest
import simulated_carts as sim
from support import ROOT, reference

import stagewise
from stagewise.analyses.lactate.carts import makers
from stagewise.analyses.lactate.draft.spec import draft_spec
from stagewise.build import analyse
from stagewise.problems import InputError

STEADY = [sim.steady_vo2(load) for load in sim.LOADS]
WHO = {"A": ("Orrel", "Tam", "1990-05-17"), "B": ("Quill", "Bo", "1988-11-23")}


def export(folder, subject, maker=sim.cosmed, made=None, **header):
    last, first, born = WHO[subject]
    header = {"last": last, "first": first, "born": born, "day": "03/04/2026"} | header
    made = made or sim.breaths(seed=ord(subject), every=5)
    return sim.write(folder / "carts" / f"{subject}.txt", maker(made, **header))


def lab(folder, keys="cart: 'carts/{subject}.txt'", file="tests.csv", typed="", reports=""):
    rows = [["id", "name", "born", "day", "kg", "load", "la", "o2", "file"]]
    for at, (subject, (last, first, born)) in enumerate(WHO.items()):
        rows += [
            [
                subject,
                f"{first} {last}",
                born,
                "2026-04-03",
                70,
                load,
                lactate + at / 10,
                typed if load == 140 else "",
                f"carts/{subject}",
            ]
            for load, lactate in zip(sim.LOADS, sim.LACTATE, strict=True)
        ]
        export(folder, subject)
    sim.write(folder / "tests.csv", rows, ",")
    return spec(folder, f"name: name, date: day, mass: kg, {keys}", file, reports)


def spec(folder, keys, file="tests.csv", reports=""):
    analysis = f"kind: lactate, data: t, subject: id, intensity: load, lactate: la, {keys}"
    text = f"data: {{t: {{file: '{file}'}}}}\nanalyses: {{l: {{{analysis}}}}}\n{reports}"
    (folder / "stagewise.yaml").write_text(text)
    return folder / "stagewise.yaml"


def outcome(path, subject="A", measure="vo2"):
    """The stages' values, the test's result, and the codes of its findings that need a person."""
    result = analyse(path).study.results["l"].athletes[subject][0].result
    values = [sample.measures.get(measure) for sample in result.test.samples]
    return values, result, [f.code for f in result.findings if f.level != "note"]


@pytest.mark.parametrize(
    ("name", "keys", "loads", "which"),
    [
        ("zan-steps", "unit: m/s", [2 + 0.4 * n for n in range(9)], "stage_vo2"),
        (
            "zan-steps",
            "unit: km/h, cart_window: 120",
            [7.2 + 1.44 * n for n in range(9)],
            "stage_vo2_last_120_s_by_spiro",
        ),
        (
            "cortex-steps.xlsx",
            "cart_start: 2:00, stage_duration: 3:00",
            range(50, 251, 25),
            "stage_vo2",
        ),
        (
            "parvo-steps-and-ramp.CSV",
            "cart_start: 5:43, stage_duration: 5",
            [100, 150, 200],
            "stage_vo2",
        ),
    ],
)
def test_real_stages(tmp_path, name, keys, loads, which):
    expected = json.loads(reference("carts/expected.json").read_text())["files"][name]
    rows = [["A", load, 1 + 0.012 * at**3] for at, load in enumerate(loads)]
    sim.write(tmp_path / "tests.csv", [["id", "load", "la"], *rows], ",")
    path = spec(tmp_path, f"cart: '{reference('carts') / name}', {keys}")
    values, result, open_codes = outcome(path)
    assert values == pytest.approx(expected[which], abs=1)
    assert result.test.vo2peak == pytest.approx(expected["peak_vo2"], abs=1)
    assert (result.status, open_codes) == ("ok", [])
    # Parvo's strap had lost contact, and ZAN had none.
    assert bool(result.peak_heart_rate) == name.startswith("cortex")


@pytest.mark.parametrize(
    "keys", ["cart: file", "cart: 'carts/{subject}.*'", "cart: 'carts/{id}.TXT'"]
)
def test_stages_peak_and_heart_rate(tmp_path, keys):
    path = lab(tmp_path, keys)
    values, result, open_codes = outcome(path)
    assert values == pytest.approx(STEADY, abs=1)
    assert result.test.vo2peak == pytest.approx(STEADY[-1], abs=1)
    assert (result.peak_heart_rate, result.gas.vo2max, open_codes) == (185, None, [])


def test_a_real_belt_s_jitter(tmp_path):
    """The file begins with a minute at 3 mph and five at 7, which the belt shows as 6.6 to 7.0."""
    sim.write(tmp_path / "tests.csv", [["id", "load", "la"], ["A", 3, 1.0], ["A", 7, 1.9]], ",")
    path = spec(tmp_path, f"unit: mph, cart: '{reference('carts/mgc-ramp.txt')}'")
    ((cart,),) = analyse(path).study.results["l"].carts.values()
    assert [stage.end for stage in cart.stages] == pytest.approx([95, 395], abs=10)


def test_a_typed_value_wins(tmp_path):
    values, _, _ = outcome(lab(tmp_path, "cart: file, vo2: o2", typed=2000))
    assert values == pytest.approx([STEADY[0], 2000, *STEADY[2:]], abs=1)


def test_a_warm_up_and_a_cool_down_at_a_stage_s_load_are_passed_over(tmp_path):
    path = lab(tmp_path)
    made = sim.breaths([140, 140, 0, *sim.LOADS, 100, 100], every=5)
    made.vo2[(made.time < 600) | (made.time > 2225)] = 999
    export(tmp_path, "A", made=made)
    assert outcome(path)[0] == pytest.approx(STEADY, abs=1)


@pytest.mark.parametrize("seed", range(8))
def test_measured_loads_with_pauses_at_any_interval(tmp_path, seed):
    path, rng = lab(tmp_path), np.random.default_rng(seed)
    protocol = [each for load in sim.LOADS for each in [*[load] * 8, *[0] * (seed % 2)]]
    made = sim.breaths(
        protocol, 30, int(rng.integers(0, 200)), seed, every=[2, 5, 10, 30][seed // 2]
    )
    made.load = (made.load * (1 + 0.015 * rng.normal(size=len(made.load)))).round()
    export(tmp_path, "A", made=made)
    assert outcome(path)[0] == pytest.approx(STEADY, rel=0.005)


def test_a_file_without_loads_needs_a_start(tmp_path):
    path = lab(tmp_path, "cart: file, stage_duration: 4")
    export(tmp_path, "A", loads=False)
    values, result, open_codes = outcome(path)
    assert (set(values), open_codes) == ({None}, ["cart_stages"])
    assert result.test.vo2peak == pytest.approx(STEADY[-1], abs=1)
    path = spec(tmp_path, "cart: file, stage_duration: 4, cart_start: '1:00'")
    # By the clock, a stage's last seconds are interpolated towards the next load's first breath.
    assert outcome(path)[0] == pytest.approx(STEADY, rel=0.005)


def cut(path, share, at_row=False):
    content = path.read_bytes()
    content = content[: int(share * len(content))]
    path.write_bytes(content[: content.rindex(b"\n") + 1] if at_row else content)


SPOILT = {
    "name": ("cart_wrong", lambda f: export(f, "A", first="Pim")),
    "birth": ("cart_wrong", lambda f: export(f, "A", sim.zan, born="18.05.1990")),
    "day": ("cart_wrong", lambda f: export(f, "A", sim.cortex, day="04.04.2026 10:15")),
    "loads": ("cart_wrong", lambda f: export(f, "A", made=sim.breaths(range(100, 301, 25)))),
    "between": ("cart_wrong", lambda f: export(f, "A", made=sim.breaths(range(100, 301, 20)))),
    "fewer": ("cart_wrong", lambda f: export(f, "A", made=sim.breaths(sim.LOADS[:-1]))),
    "ramp": ("cart_wrong", lambda f: export(f, "A", made=sim.breaths(range(80, 330), 3))),
    "other's": ("cart_wrong", lambda f: shutil.copy(f / "carts/B.txt", f / "carts/A.txt")),
    "missing": ("cart_missing", lambda f: (f / "carts/A.txt").unlink()),
    "empty": ("cart_unreadable", lambda f: (f / "carts/A.txt").write_bytes(b"")),
    "unknown": ("cart_unreadable", lambda f: (f / "carts/A.txt").write_text("a,b\n1,2\n")),
    "cut": ("cart_unreadable", lambda f: cut(f / "carts/A.txt", 0.6)),
    "cut at a row": ("cart_unreadable", lambda f: cut(f / "carts/A.txt", 0.6, at_row=True)),
    "cut at the top": ("cart_unreadable", lambda f: cut(f / "carts/A.txt", 0.87, at_row=True)),
    "cut ZAN": ("cart_unreadable", lambda f: cut(export(f, "A", sim.zan), 0.99, at_row=True)),
}


@pytest.mark.parametrize("fault", SPOILT)
def test_a_file_in_doubt_costs_only_its_test_s_gas_values(tmp_path, fault):
    path, (code, spoil) = lab(tmp_path), SPOILT[fault]
    spoil(tmp_path)
    values, result, open_codes = outcome(path)
    assert (set(values), result.test.vo2peak, open_codes) == ({None}, None, [code])
    assert result.lt2.intensity
    assert outcome(path, "B")[0] == pytest.approx(STEADY, abs=1)
    (notice,) = [each for each in stagewise.check(path).findings if each.level != "note"]
    assert notice.place == "carts/A.txt"
    assert "Pim" not in notice.message


def test_one_recording_serves_no_two_tests(tmp_path):
    path = lab(tmp_path)
    for subject, maker in [("A", sim.mgc), ("B", sim.vyntus)]:
        sim.write(tmp_path / f"carts/{subject}.txt", maker(sim.breaths()))
    assert [outcome(path, subject)[2] for subject in WHO] == [["cart_shared"]] * 2


def test_nor_two_sports(tmp_path):
    path = lab(tmp_path, "cart: file")
    text = path.read_text().rstrip()
    for other, codes in [("curve: quadratic", []), ("sport: rowing", ["cart_shared"])]:
        keys = f"kind: lactate, data: t, subject: id, intensity: load, lactate: la, {other}"
        path.write_text(
            f"{text[:-1]}, other: {{{keys}, cart: file}}}}\nreports: {{s: {{kind: summary}}}}"
        )
        assert outcome(path)[2] == codes


def test_a_row_for_each_minute_needs_no_times(tmp_path):
    rows = [
        ["A", load, load / 4 + 70 + minute, lactate if minute == 5 else ""]
        for load, lactate in zip(sim.LOADS, sim.LACTATE, strict=True)
        for minute in range(1, 6)
    ]
    sim.write(tmp_path / "tests.csv", [["id", "load", "hr", "la"], *rows], ",")
    rates, _, open_codes = outcome(spec(tmp_path, "heart_rate: hr"), measure="heart_rate")
    assert (rates, open_codes) == ([100, 110, 120, 130, 140, 150], [])


def test_another_athlete_s_id_in_the_header(tmp_path):
    path = lab(tmp_path)
    sim.write(tmp_path / "carts/A.txt", sim.vyntus(sim.breaths(), "B"))
    assert outcome(path)[2] == ["cart_wrong"]


def test_a_failing_strap_gives_no_heart_rate_and_holds_nothing(tmp_path):
    path, made = lab(tmp_path), sim.breaths()
    made.hr[made.time > 1000] = 47
    export(tmp_path, "A", made=made)
    rates, result, open_codes = outcome(path, measure="heart_rate")
    assert (set(rates), result.status, open_codes) == ({None}, "ok", [])


def test_a_maximal_test_gives_vo2max_within_six_weeks(tmp_path):
    path = lab(tmp_path, "max_cart: file")
    export(tmp_path, "A", made=sim.breaths([200, 330]), day="2026-04-20")
    export(tmp_path, "B", day="2025-04-03")
    assert outcome(path)[1].gas.vo2max_per_kg == pytest.approx(sim.steady_vo2(330) / 70, abs=0.1)
    assert outcome(path, "B")[2] == ["cart_wrong"]


def test_ventilatory_thresholds_are_the_tester_s_alone(tmp_path):
    entries = "[{subject: A, vt1: 170, vt2: 250}, {subject: B, vt1: 250, vt2: 170}]"
    path = lab(tmp_path, f"cart: file, tester: {entries}")
    tests = analyse(path).study.results["l"].tables["tests"]
    assert tests[["vt1", "vt2"]].fillna(0).to_numpy().tolist() == [[170, 250], [0, 0]]
    assert outcome(path, "B")[2] == ["vt_unusable"]


def test_a_key_that_names_no_column(tmp_path):
    with pytest.raises(InputError, match="Did you mean 'file'"):
        analyse(lab(tmp_path, "cart: fiel"))


def test_a_build_follows_the_files_and_parses_each_once(tmp_path, monkeypatch):
    path = lab(tmp_path, "cart: file", "**", reports="reports: {athletes: {kind: athlete}}")
    parsed, recognised = [], makers.recognised
    monkeypatch.setattr(makers, "recognised", lambda s: parsed.append(s[0].file) or recognised(s))

    def build():
        parsed.clear()
        run = stagewise.build(path, jobs=1)
        return [each.subject for each in run.documents if each.state == "written"]

    assert build() == ["A", "B"]
    assert (build(), parsed) == ([], [])
    (tmp_path / "carts/A.txt").unlink()
    assert (build(), parsed) == (["A"], ["tests.csv"])
    assert (build(), parsed) == ([], [])
    sim.write(tmp_path / "carts/A", sim.zan(sim.breaths(noise=0.02)), ",")
    assert (build(), parsed) == (["A"], ["tests.csv", "A"])
    written = (each.read_bytes() for each in (tmp_path / "reports").rglob("*") if each.is_file())
    assert not any(b"1988-11-23" in content or b"quill" in content for content in written)


@pytest.mark.parametrize("late", [0, 4])
def test_a_log_with_lactate_typed_into_it_is_one_test(tmp_path, late):
    made = sim.breaths(after=120)
    rows = [["A", sim.clock(t), w, o, hr, 0] for t, w, o, _, _, hr in made.rows()]
    for load, lactate in zip(sim.LOADS, sim.LACTATE, strict=True):
        rows[(made.load == load).nonzero()[0][-1] + late][-1] = lactate
    sim.write(tmp_path / "tests.csv", [["id", "time", "load", "o2", "hr", "la"], *rows], ",")
    values, result, open_codes = outcome(spec(tmp_path, "vo2: o2, heart_rate: hr"))
    assert values == pytest.approx(STEADY, abs=1)
    assert tuple(sample.lactate for sample in result.test.samples) == sim.LACTATE
    assert (result.test.cart_window, open_codes) == (60, [])


def test_init_on_an_export_with_lactate_typed_into_it(tmp_path):
    made = sim.breaths(every=5, noise=0.02)
    rows = sim.cosmed(made, "Orrel", "Tam", day="17/03/2026")
    rows[0][-1:], rows[1][-1:] = ["Load1", "La-", "P(A-a)O2"], ["Watt", "mmol", "Kpa"]
    for at, row in enumerate(rows[2:]):
        row += [0, 13 + at % 7 / 9]
    for load, lactate in zip(sim.LOADS, sim.LACTATE, strict=True):
        rows[(made.load == load).nonzero()[0][-1] + 2][-2] = lactate
    draft = draft_spec(sim.write(tmp_path / "log.csv", rows, ","), tmp_path)
    (tmp_path / "stagewise.yaml").write_text(draft.text)
    (result,) = analyse(tmp_path / "stagewise.yaml").study.results.values()
    samples = result.records[0].result.test.samples
    assert [(s.intensity, s.lactate) for s in samples] == [
        *zip(sim.LOADS, sim.LACTATE, strict=True)
    ]
    assert [s.measures["vo2"] for s in samples] == pytest.approx(STEADY, rel=0.02)


def test_init_finds_the_files(tmp_path):
    shutil.copytree(ROOT / "examples" / "carts", tmp_path, dirs_exist_ok=True)
    for data in ("simulated-tests.csv", "."):
        text = draft_spec(tmp_path / data, tmp_path).text
        assert ' cart: "carts/{subject}_{test}.csv"' in text
        assert ' max_cart: "carts/{subject}_max.csv"' in text
    with pytest.raises(InputError, match="no lactate readings"):
        draft_spec(tmp_path / "carts" / "C1_max.csv", tmp_path)
    lab(tmp_path / "other")
    assert " cart: file\n" in draft_spec(tmp_path / "other/tests.csv", tmp_path / "other").text


@pytest.mark.parametrize("kept", [0, 40])
def test_a_broken_export_among_the_data_is_told_once(tmp_path, kept):
    path = lab(tmp_path, file="**/*")
    broken = tmp_path / "carts" / "A.txt"
    broken.write_bytes(broken.read_bytes()[:kept])
    run = stagewise.check(path)
    told = [f.code for f in run.findings if "A.txt" in (f.place or "")]
    assert (told, run.unreadable, run.status) == (["cart_unreadable"], (), 1)
    broken.rename(tmp_path / "carts" / "nobody.txt")
    assert [file.file for file in stagewise.check(path).unreadable] == ["carts/nobody.txt"]


@pytest.mark.parametrize("rer", [0.96, 1.15])
def test_an_export_may_stop_at_exhaustion(tmp_path, rer):
    path, made = lab(tmp_path, "max_cart: file"), sim.breaths([200, 330], after=0)
    made.vco2[:] = rer * made.vo2
    export(tmp_path, "A", made=made)
    assert outcome(path)[1].gas.vo2max == pytest.approx(sim.steady_vo2(330), abs=1)


@pytest.mark.parametrize(
    "name", ["cosmed-omnia.xlsx", "mgc-ramp.txt", "parvo-steps-and-ramp.CSV", "zan-steps"]
)
def test_real_maximal_tests_are_whole(tmp_path, name):
    rows = [["A", *stage] for stage in zip(sim.LOADS, sim.LACTATE, strict=True)]
    sim.write(tmp_path / "tests.csv", [["id", "load", "la"], *rows], ",")
    assert outcome(spec(tmp_path, f"max_cart: '{reference('carts') / name}'"))[2] == []


@pytest.mark.parametrize("kmh_per_unit", [1, 1.609344])
def test_speeds_without_a_unit_are_in_the_one_that_fits_the_test(tmp_path, kmh_per_unit):
    speeds = [load / 20 + 3 for load in sim.LOADS]
    rows = [["A", *stage] for stage in zip(speeds, sim.LACTATE, strict=True)]
    sim.write(tmp_path / "tests.csv", [["id", "load", "la"], *rows], ",")
    made = sim.breaths(every=5)
    made.load = np.where(made.load, made.load / 20 + 3, 0) / kmh_per_unit
    breaths = sim.mgc(made)
    breaths[0][1] = "Speed"
    sim.write(tmp_path / "a.txt", breaths)
    assert outcome(spec(tmp_path, "unit: km/h, cart: a.txt"))[0] == pytest.approx(STEADY, abs=1)


@pytest.mark.parametrize("beats", [4, 12, -12])
def test_typed_heart_rates_that_differ_cost_no_gas_values(tmp_path, beats):
    stages = zip(sim.LOADS, sim.LACTATE, strict=True)
    rows = [["A", load, lactate, round(70 + 115 * load / 300) + beats] for load, lactate in stages]
    sim.write(tmp_path / "tests.csv", [["id", "load", "la", "hr"], *rows], ",")
    sim.write(tmp_path / "a.txt", sim.mgc(sim.breaths(every=5)))
    assert outcome(spec(tmp_path, "heart_rate: hr, cart: a.txt"))[2] == []
