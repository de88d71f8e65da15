"""A heart rate limit and a stop reason, set on the page."""

from club import LACTATE, write_test

from stagewise.build import analyse

LATER = [1.0, 1.1, 1.4, 2.1, 3.6, 7.9]


def records(tab):
    return analyse(tab.spec).study.results["lactate"].athletes["A1"]


def test_a_symptom_holds_the_test_until_a_limit_is_set(tab):
    assert not tab.open_test("A1").press("stop_reason", text="Chest pain")
    assert records(tab)[0].result.status == "review"
    assert "from 50 to 230" in tab.press("heart_rate_limit", text="15")
    assert not tab.press("heart_rate_limit", text="138")
    assert records(tab)[0].zoning.limit.intensity == 180


def test_a_limit_outlasts_a_change_to_its_test_and_its_removal(tab):
    assert not tab.open_test("A1").press("heart_rate_limit", text="138")
    write_test(tab.spec, "A1", "2026-09-25", LATER)
    path = write_test(tab.spec, "A1", lactate=[1.0, *LACTATE["A1"][1:]])
    first, later = records(tab)
    assert first.result.status == "review" and later.zoning.limit.heart_rate == 138
    path.unlink()
    assert records(tab)[0].zoning.limit.heart_rate == 138
