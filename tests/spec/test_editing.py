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


LISTS = """\
analyses:
  lactate:
    exclude: [  # agreed with Kim
      {subject: 7, reason: cramp},  # checked
      # Not sure about this one
      {subject: 9,   reason: cold},  # checked
    ]
    lt2: fixed_4
    order: [pre,  # January
            mid,  # checked
            post]
    zones: five
"""


def test_lists_over_several_lines_stay_as_they_were_typed():
    result = edited(LISTS, {("analyses", "lactate", "zones"): "three"}, "spec")
    assert result == LISTS.replace("five", "three")


@pytest.mark.parametrize("order", [["pre", "mid", "post", "late"], ["post", "pre"], None])
def test_a_list_that_is_changed_keeps_its_comments(order):
    result = edited(LISTS, {("analyses", "lactate", "order"): order}, "spec")
    assert SpecText(result, "spec").value["analyses"]["lactate"].get("order") == order
    assert (result.count("# January"), result.count("# checked")) == (1, 3)
    assert result.startswith(LISTS.partition("    lt2")[0])
