import pytest
from support import ROOT

from stagewise.problems import InputError
from stagewise.spec.editing import edited
from stagewise.spec.yaml_text import SpecText

TEXT = """\
# Our lab
data:
    steps: {file: x.csv}  # from the meter
analyses:
    lactate: &usual
        test: 007  # why
        # Agreed in May
        order:
        - 1.10
        - True
        stage_duration: 4:30
"""


@pytest.mark.parametrize("spec", sorted(ROOT.glob("examples/*/stagewise.yaml")))
def test_an_edit_changes_only_its_own_line(spec):
    text = spec.read_text("utf-8")
    assert edited(text, {("output",): "out"}, "spec") == text + "output: out\n"


def test_values_stay_as_typed_and_comments_outlive_their_key():
    result = edited(TEXT, {("analyses", "lactate", "test"): None}, "spec")
    kept = ["# Our lab", "# from the meter", "# why", "# Agreed in May", "- 1.10", "- True", "4:30"]
    assert [part for part in kept if part not in result] == []
    assert "test" not in SpecText(result, "spec").value["analyses"]["lactate"]


@pytest.mark.parametrize("text", ["null", "~", "a: b # c", "*x", "{x}", 'it\'s "so"', "Ø\n2", "- "])
def test_any_text_is_read_back_as_it_was_given(text):
    result = edited(TEXT, {("lab", "name"): text, ("data", "steps", "sheet"): [text]}, "spec")
    value = SpecText(result, "spec").value
    assert (value["lab"]["name"], value["data"]["steps"]["sheet"]) == (text, [text])


def test_an_edit_that_would_reach_another_analysis_is_refused():
    with pytest.raises(InputError, match="shared"):
        edited(TEXT + "    second: *usual\n", {("analyses", "lactate", "test"): "day"}, "spec")
