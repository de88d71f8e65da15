"""What a comparison's headline may claim, and when an ignored period holds it."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import scipy
from appendices import drafted
from model_runs import analysed, check_presentable, findings, prose, say
from studies import spec_for

from stagewise.data.table import Column, Table
from stagewise.kinds import kind_of
from stagewise.models.outcomes.compute import combine
from stagewise.problems import Place
from stagewise.stats.orders import are_conditions

AB = pd.read_csv(Path(__file__).parent / "faults" / "crossover-period" / "ab.csv")
POWER = {"outcome": "power", "subject": "rider", "factors": "condition"}


def headline(result):
    return prose(result).headline.replace("\xa0", " ")


def groups(t_of_a, t_of_interaction=0, sizes=(10, 10), spreads=(1, 1)):
    """Two by two groups. With the default sizes and spreads, the effects have these t values."""
    rows = []
    for a, b in np.ndindex(2, 2):
        noise = scipy.stats.zscore(np.arange(sizes[a]), ddof=1) * spreads[a]
        mean = (t_of_a * a + t_of_interaction * (a == b)) / 10**0.5
        rows += [("xy"[a], "uv"[b], mean + each) for each in noise]
    rows = pd.DataFrame(rows, columns=["a", "b", "score"])
    return analysed("compare", rows, outcome="score", factors=["a", "b"])


def test_one_of_three_effects_at_p_03_is_only_possible():
    result = groups(2.25)
    p = 2 * scipy.stats.t.sf(2.25, 36)
    assert result.tables["effects"]["p_value"][0] == pytest.approx(p)
    assert result.tables["claims"]["p_holm"][0] == pytest.approx(3 * p)
    assert headline(result).startswith("Score may differ by a")
    assert "adjusted for the 3 effects tested (Holm), p = .092" in headline(result)
    assert "higher for y than for x" in headline(groups(2.6))
    check_presentable(result)


def test_a_possible_interaction_leads_and_hides_no_clear_effect():
    said = headline(groups(6, 2.1))
    assert said.startswith("The differences in score by a may depend on b")
    assert "higher for y than for x" in said and "no evidence of an interaction" not in said


def test_a_list_of_outcomes_claims_no_more():
    one = groups(2.5)
    settings = one.settings.model_copy(update={"outcomes": ("score", "other")})
    both = combine(settings, {"score": one, "other": groups(0.1)})
    said = kind_of(settings).section("a", both, say).prose.headline
    assert "Possible effect of a" in said and "Effect of" not in said
    assert "score (y − x: +0.79" in said


def test_small_groups_that_scatter_more_get_their_own_variance():
    result = groups(8.5, sizes=(4, 16), spreads=(4, 1))
    assert result.tables["effects"]["p_value"][0] < 0.001
    # Welch's test of the mean of two groups against that of the other two.
    errors = np.array([16 / 4, 16 / 4, 1 / 16, 1 / 16])
    df = errors.sum() ** 2 / np.sum(errors**2 / [3, 3, 15, 15])
    p = 2 * scipy.stats.t.sf(8.5 / 10**0.5 / np.sqrt(errors.sum() / 4), df)
    assert result.tables["claims"]["p_value"][0] == pytest.approx(p)
    assert "unequal scatter" in headline(result) and "higher" not in headline(result)


def test_the_appendix_gives_no_pair_that_rests_on_two_people(tmp_path):
    rows = {"g": list("aabbbbcccc"), "y": [1, 2, 11, 12, 13, 15, 21, 22, 24, 25]}
    (part,) = drafted(
        spec_for(tmp_path, pd.DataFrame(rows), kind="compare", outcome="y", factors="g")
    ).parts
    assert "higher for c than for b" in part.headline
    assert [row[0] for table in part.tables.values() for row in table.rows] == ["b", "c", "c − b"]


DAYS = AB.index // 2 + 7 * AB["period"]


@pytest.mark.parametrize(
    "order",
    [
        {"period": AB["period"]},
        {"sequence": AB["sequence"]},
        {"date": [f"2025-03-{day:02}" for day in DAYS]},
    ],
)
def test_an_ignored_period_that_changes_the_answer_needs_a_person(order):
    # R gives p = .069 without the period, and .00013 with it.
    result = analysed("compare", AB[["rider", "condition", "power"]].assign(**order), **POWER)
    assert [(f.code, f.level) for f in result.findings] == [("order_decides", "review")]
    assert "`period`" in findings(result)["order_decides"]
    assert headline(result).endswith("Adjusting for it gives another answer.")


def test_an_ignored_period_that_changes_nothing_is_a_note():
    rows = AB.assign(power=AB["power"] + 30 * (AB["condition"] == "caffeine"))
    assert [f.level for f in analysed("compare", rows, **POWER).findings] == ["note"]


@pytest.mark.parametrize(
    ("tests", "visits", "expected"),
    [
        (["placebo", "gel"], [1, 2, 1, 2], True),
        (["hot", "cool"], [1, 2, 2, 1], True),
        (["pre", "post"], [1, 2, 1, 2], False),
    ],
)
def test_which_step_tests_are_conditions(tests, visits, expected):
    def place(row):
        return Place("steps.csv", line=row + 2)

    values = {"id": list("aabbccdd"), "test": tests * 4, "visit": [*map(float, visits)] * 2}
    table = Table({name: Column(name, own, place) for name, own in values.items()}, 8, place)
    assert are_conditions(table, "id", "test", tests) is expected
