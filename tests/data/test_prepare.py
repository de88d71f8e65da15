import csv
import math

import pytest
from lab_files import LONG, data_set, save, spec_from, spec_text
from support import reference

from stagewise.problems import InputError

ANALYSIS = "analyses: {m: {kind: polynomial, data: d, outcome: y, predictors: x}}\n"
PEOPLE = "id,sex,x,y\n007,F,3,1.4\n7,m,0,1.0\nC,M,NA,2\nD,,15,4\n"


@pytest.fixture
def prepared(tmp_path):
    def prepare(steps, people=PEOPLE, other="id\nA\n"):
        save(tmp_path / "d.csv", people)
        save(tmp_path / "o.csv", other)
        text = f"data:\n  o: {{file: o.csv}}\n  d: {{file: d.csv, {steps}}}\n{ANALYSIS}"
        return data_set(spec_from(tmp_path, text), "d")

    return prepare


@pytest.mark.parametrize(
    ("steps", "ids"),
    [
        ("where: {SEX: m}", ["7", "C"]),
        ("where: {id: [007, D]}", ["007", "D"]),
        ("where: {sex: {not: F}, x: {at_least: 0, below: 15}}", ["7"]),
        ("where: {sex: M}, fill_down: sex", ["7", "C", "D"]),
        ("where: {big: 1}, derive: {big: {cut: x, at: 3}}", ["007", "D"]),
    ],
)
def test_where(prepared, steps, ids):
    assert prepared(steps).columns["id"].ids() == ids


@pytest.mark.parametrize(
    ("step", "values"),
    [
        ("log2: x, plus: 1", [2, 0, None, 4]),
        ("log: y", [math.log(1.4), 0, math.log(2), math.log(4)]),
        ("log10: x, plus: 1", [math.log10(4), 0, None, math.log10(16)]),
        ("power: x, exponent: 2", [9, 0, None, 225]),
        ("ratio: [x, y]", [3 / 1.4, 0, None, 3.75]),
        ("difference: [x, 1]", [2, -1, None, 14]),
        ("cut: x, at: [3, 10], labels: [low, mid, high]", ["mid", "low", None, "high"]),
        ("recode: sex, values: {f: 1, m: 0}", ["1", "0", "0", None]),
    ],
)
def test_derive(prepared, step, values):
    column = prepared(f"derive: {{new: {{{step}}}}}").columns["new"]
    assert column.values == pytest.approx(values)
    assert column.place(3).line == 5


def test_a_cut_off_compares_decimals(prepared):
    table = prepared("derive: {rise: {difference: [y, 1]}, up: {cut: rise, at: 0.4}}")
    assert table.columns["up"].values == [1, 0, 1, 1]


def test_unrecoded_values_are_missing_and_reported(prepared):
    table = prepared("derive: {f: {recode: sex, values: {F: yes}}}")
    assert table.columns["f"].values == ["yes", None, None, None]
    assert "'m' (2)" in table.notes[0].message


@pytest.mark.parametrize(
    ("steps", "message"),
    [
        ("where: {sex: W}", "line 3: 'sex' has no value 'W'"),
        ("where: {sx: F}", "Did you mean 'sex'"),
        ("where: {sex: F, x: 15}", "No row meets"),
        ("derive: {l: {log: x}}", "cell C3: A logarithm needs a value above 0"),
        ("derive: {r: {ratio: [y, x]}}", "cell C3: The divisor is 0"),
        ("derive: {r: {power: x}}", "`power` needs `exponent`"),
        ("join: {data: o, on: id}", "line 3: No key matches"),
        ("stack: {columns: [x, y], values_to: sex}", "already a column 'sex'"),
    ],
)
def test_a_step_that_cannot_be_done_is_named(prepared, steps, message):
    with pytest.raises(InputError, match=message):
        prepared(steps)


def test_join_keeps_every_row_and_reports_the_unmatched(prepared):
    table = prepared("join: {data: o, on: {id: code}}", other="code,x\nc,1\n7,2\nZ,3\nZ,4\n")
    joined = table.columns["o.x"]
    assert (joined.values, str(joined.place(1))) == (
        [None, "2", "1", None],
        "o.csv, line 3, cell B3",
    )
    assert [note.message.rpartition(": ")[2] for note in table.notes] == ["2 (007, D).", "2 (Z)."]


def test_a_join_never_multiplies_rows(prepared):
    with pytest.raises(InputError, match=r"o.csv, line 3, cell A3: The key '7' is also at .*A2"):
        prepared("join: {data: o, on: id}", other="id,z\n7,1\n7,2\n")


@pytest.mark.parametrize(
    "text",
    [
        "a,b\nyes,no\n\nno,no\nno,yes\n",
        "a,b\nmax,1\nmedian,2\nmedian,3\n",
        "a,b\nA,1\nB,2\n\nMax,3\n",
    ],
)
def test_data_is_not_taken_for_a_tables_foot(prepared, text):
    assert prepared("", text).row_count == 3


def test_semicolons_inside_values_are_no_separators(prepared):
    assert prepared("", "id,x,tags\nA,1,a;b\nB,2,c;d\n").columns["tags"].values == ["a;b", "c;d"]


def test_stack(prepared):
    table = prepared("stack: {columns: [y, x], headings_to: trial}")
    assert table.columns["id"].ids()[:3] == ["007", "007", "7"]
    assert table.columns["value"].values[:3] == ["1.4", "3", "1.0"]
    assert table.columns["value"].place(1).cell == "C2"
    assert table.columns["trial"].levels() == ["y", "x"]


def test_a_repeated_name_matters_only_if_it_is_used(prepared):
    genes = "gene,P1,P2\nG1,1,2\nG2,3,4\nG2,5,6\n"
    table = prepared("transpose: true", genes)
    assert (table.columns["id"].values, table.columns["G1"].place(1).cell) == (["P1", "P2"], "C2")
    with pytest.raises(InputError, match="cell A4: 'G2' stands both here and at"):
        prepared("transpose: true, derive: {l: {log: G2}}", genes)


@pytest.mark.parametrize(
    ("text", "steps", "numbers"),
    [
        ("x;y\n1.250;0,5\n1,250;2\n", "", [1250, 1.25]),
        ('x,y\n"1,250",0.5\n1.250,2\n', "", [1250, 1.25]),
        ("x;y\n1,250;1\n-99;2\n", "decimal: comma, missing: -99", [1.25, math.nan]),
    ],
)
def test_the_rest_of_the_file_settles_thousands(prepared, text, steps, numbers):
    found = prepared(steps, text).columns["x"].numbers()
    assert found.tolist() == pytest.approx(numbers, nan_ok=True)


def test_a_gene_joined_to_patients_matches_r(tmp_path):
    case = reference("statistics/01_logit_joined_tables")
    spec = spec_from(
        tmp_path,
        f"""
data:
  gene:
    file: {case / "synthetic_mrna_seq_fpkm.txt"}
    transpose: {{headings_to: PATIENT_ID}}
  d:
    file: {case / "synthetic_clinical_patient.txt"}
    join: {{data: gene, on: PATIENT_ID}}
    derive: {{aldh3a1: {{log2: ALDH3A1, plus: 1}}}}
{ANALYSIS}""",
    )
    rows = csv.DictReader((case / "data.csv").read_text().splitlines())
    expected = [float(row["aldh3a1"]) if row["aldh3a1"] else math.nan for row in rows]
    found = data_set(spec, "d").columns["aldh3a1"].numbers().tolist()
    assert found == pytest.approx(expected, rel=1e-12, nan_ok=True)


def test_a_long_file_is_checked_for_unlisted_values_throughout(tmp_path):
    sports = ["cycling"] * 400 + ["running", "cyclnig"] + ["cycling"] * 100
    save(tmp_path / "t.csv", [["sport", "x"], *([sport, 1] for sport in sports)])
    text = spec_text("t.csv", LONG, "where: {sport: {is: cycling, not: running}}")
    (doubt,) = data_set(spec_from(tmp_path, text), "d").doubts
    assert doubt.problem.place.line == 403
