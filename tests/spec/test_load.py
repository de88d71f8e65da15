import runpy

import pytest
from lab_files import save, spec_from
from support import ROOT

from stagewise.kinds import load_spec, spec_schema
from stagewise.problems import InputError

SPEC = """\
data:
  study:
    file: study.csv
analyses:
  lactate:
    kind: lactate
    data: study
    subject: subject
    lactate: lac.{intensity}
"""
ALIAS_BOMB = "a0: &a0 [x, x, x, x, x]\n" + "".join(
    f"a{n + 1}: &a{n + 1} [{', '.join([f'*a{n}'] * 9)}]\n" for n in range(9)
)

MISTAKES = [
    (
        SPEC + "    heartrate: HF\n",
        "line 10: There is no key 'heartrate' here. Did you mean 'heart_rate'?",
    ),
    (
        SPEC.replace("subject:", "subjcet:"),
        "line 8: There is no key 'subjcet' here. Did you mean 'subject'?",
    ),
    (SPEC.replace("    subject: subject\n", ""), "line 5: The key `subject` is missing"),
    (
        SPEC.replace("kind: lactate", "kind: laktat"),
        "line 6: There is no kind 'laktat'. Did you mean 'lactate'?",
    ),
    (SPEC.replace("    kind: lactate\n", ""), "line 5: `lactate` needs a `kind`"),
    (SPEC.replace("data: study", "data: stduy"), "line 7: There is no data set 'stduy'"),
    (SPEC + "    unit: kmh\n", "line 10: `unit` cannot be 'kmh'. Did you mean 'km/h'?"),
    (SPEC + "    unit: min/100m\n    sport: cycling\n", "line 5: min/100m is no unit for cycling"),
    (SPEC + "    floor: 0,5\n", "line 10: `floor` must be a number, with a point"),
    (SPEC + "    floor: -1\n", "line 10: `floor` must be above 0"),
    (SPEC + "    order: pre, post\n", "line 10: `order` must be a list"),
    (
        SPEC + "    exclude:\n      - {subject: 7, reason: x, tset: a}\n",
        "line 11: There is no key 'tset' here. Did you mean 'test'?",
    ),
    (
        SPEC + "    zones:\n      - {nmae: a}\n",
        "line 11: There is no key 'nmae' here. Did you mean 'name'?",
    ),
    (
        SPEC.replace("csv\n", "csv\n    join:\n      data: study\n      onn: id\n"),
        "line 6: There is no key 'onn' here. Did you mean 'on'?",
    ),
    (SPEC + "    subject: id\n", "line 10: `subject` is already on line 8"),
    (SPEC + "    mass:\n", "line 10: `mass` has no value"),
    (SPEC.replace(": subject", ": ~"), "line 8: `subject` has no value"),
    (SPEC + "reports:\n", "write `reports: {}`"),
    (
        SPEC + "lab:\n  colour: #aa0000\n",
        'line 11: # starts a comment. Put the value in quotes: colour: "#aa0000"',
    ),
    (SPEC + "lab: {colour: red}\n", "line 10: `colour` cannot be 'red'"),
    (SPEC + "\tmass: kg\n", "line 10: YAML does not allow a tab"),
    (SPEC + "    rpe: {intensity}W\n", "line 10: A pattern needs quotes"),
    (SPEC.replace("study.csv", "*.csv"), "line 3: Text that starts with *"),
    (SPEC.replace("study.csv", '"C:\\Users\\study.csv"'), "line 3: Between double quotes"),
    (SPEC + "    order: [a, b\n    mass: kg\n", "line 10: A bracket opens here"),
    (SPEC + "title: Study: part 2\n", "line 10: This line cannot be read"),
    (SPEC + "title: !!python/name:os.getcwd x\n", "line 10: Tags"),
    (SPEC + "lab: My lab\n", "line 10: `lab` must be a mapping, as in {key: value}"),
    ("", "needs the keys `data` and `analyses`"),
    ("a: " + "[" * 5000, "more than 20 levels"),
    ("a: &a [*a]", "values, with its aliases"),
    ("a: &a x\nb: [" + "*a, " * 201 + "]", "more than 200 aliases"),
    (ALIAS_BOMB, "more than 30,000 values"),
    ("#" * 250_001, "limit of 250 kB"),
]


@pytest.mark.parametrize(("text", "message"), MISTAKES, ids=[message for _, message in MISTAKES])
def test_a_mistake_gets_one_message(tmp_path, text, message):
    with pytest.raises(InputError) as error:
        spec_from(tmp_path, text)
    (problem,) = error.value.problems
    assert message in str(problem)


def test_all_mistakes_are_reported_at_once(tmp_path):
    with pytest.raises(InputError) as error:
        spec_from(tmp_path, "titel: x\n" + SPEC + "    mass:\n    unit: V\n")
    assert [problem.place.line for problem in error.value.problems] == [1, 11, 12]


def test_a_missing_spec(tmp_path):
    save(tmp_path / "stagewise.yaml", SPEC)
    with pytest.raises(InputError, match=r"Did you mean 'stagewise.yaml'"):
        load_spec(tmp_path / "stagewise.yml")


def test_values_stay_as_typed(tmp_path):
    text = SPEC.replace("lac.{", "{") + "    test: no\n    order: [007, 1.10, 4:30, 2026-03-25]\n"
    settings = spec_from(tmp_path, text).analyses["lactate"]
    assert (settings.lactate, settings.test) == ("{intensity}", "no")
    assert settings.order == ("007", "1.10", "4:30", "2026-03-25")
    assert settings.place("order", 1).line == 11


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_spec_saved_on_windows(tmp_path, encoding):
    text = ("title: Bjørn Müller\n" + SPEC).replace("\n", "\r\n")
    assert spec_from(tmp_path, text.encode(encoding)).title == "Bjørn Müller"


def test_analyses_can_share_keys_through_an_anchor(tmp_path):
    text = SPEC.replace("  lactate:\n", "  lactate: &shared\n") + "  b: {unit: km/h, <<: *shared}\n"
    settings = spec_from(tmp_path, text).analyses["b"]
    assert (settings.subject, settings.sport, settings.place("unit").line) == (
        "subject",
        "running",
        10,
    )


def test_every_key_is_described():
    schema = spec_schema()
    for definition in [schema, *schema["$defs"].values()]:
        for key, about in definition["properties"].items():
            assert key == "kind" or about["description"]


def test_the_reference_is_up_to_date():
    """If this fails, run `python docs/write_spec_reference.py`."""
    reference = runpy.run_path(str(ROOT / "docs" / "write_spec_reference.py"))["reference"]
    assert (ROOT / "docs/reference/spec.md").read_text(encoding="utf-8") == reference(spec_schema())
