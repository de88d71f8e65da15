import pytest
from layouts import more_labs, other_labs
from layouts.drafts import initialised, loads, readings, samples

from stagewise import InputError

LABS = other_labs.LABS | more_labs.LABS
ANSWERS = {
    "polish_code_page": {"encoding": "Windows-1250"},
    "meter_memory": {"loads": "110, 35", "unit": "W", "sport": "cycling"},
    "lactate_before_and_after_each_step": {"lactate": "La post"},
}
REFUSED = {
    "spss_with_both_visits_in_a_row": "No lactate readings were recognised",
    "row_for_each_variable_and_athlete": "No lactate readings were recognised",
    "names_as_subheadings": "cell A2: 'Una Unreal' is no load",
}
HELD = "pre_and_post_side_by_side"


@pytest.mark.parametrize("name", [name for name in LABS if name not in (*REFUSED, HELD)])
def test_each_test_is_read_rightly(tmp_path, name):
    path, expected = LABS[name](tmp_path)
    out = initialised(path, **ANSWERS.get(name, {}))
    assert (out.status, len(out.tests)) == (0, len(expected))
    assert len({test.subject for _, test in out.tests}) == len({right.who for right in expected})
    for right in expected:
        ((analysis, test),) = [
            found for found in out.tests if readings(found[1]) == pytest.approx(right.lactates)
        ]
        assert (right.who or "") in f"{test.subject} {test.name}"
        assert right.sport in analysis.sport
        assert loads(test) == pytest.approx(right.loads)
        assert readings(test, "rest") == ([right.rest] if right.rest else [])
        assert readings(test, "recovery") == right.recovery
        assert not right.pulse or [s.heart_rate for s in samples(test)] == right.pulse


@pytest.mark.parametrize("name", ANSWERS)
def test_without_an_answer_the_build_says_what_to_fill_in(tmp_path, name):
    with pytest.raises(InputError, match=f"Fill in `{next(iter(ANSWERS[name]))}`"):
        initialised(LABS[name](tmp_path)[0])


@pytest.mark.parametrize("name", REFUSED)
def test_a_layout_that_is_not_read_is_refused(tmp_path, name):
    with pytest.raises(InputError, match=REFUSED[name]):
        initialised(LABS[name](tmp_path)[0])


def test_a_second_table_beside_the_first_holds_the_test(tmp_path):
    out = initialised(LABS[HELD](tmp_path)[0])
    assert (out.status, out.held()) == (1, [("Nora Nobody", "")])
    assert out.raised[0].place.endswith("cell F5")
