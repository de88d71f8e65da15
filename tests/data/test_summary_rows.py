"""Rows of means, medians and sums in a model's own file, under labels that do not say so."""

import random
from statistics import fmean, median

import pytest
from lab_files import data_set, save, spec_from

import stagewise

HEAD = ["id", "group", "pre", "post"]
MODEL = "{kind: polynomial, data: d, outcome: post, predictors: pre}"


def athletes(seed, count=12, named=False):
    chance = random.Random(seed)
    rows = []
    for number in range(count):
        name = "".join(chance.choices("aeioubdklmnrst", k=6)).title() if named else f"P{number:02}"
        pre = chance.gauss(55, 6)
        rows.append([name, "AB"[number % 2], round(pre, 1), round(pre + chance.gauss(2, 2), 1)])
    return rows


def summary(label, rows, statistic=fmean, group=None, decimals=1):
    return [label, group, *(round(statistic([r[at] for r in rows]), decimals) for at in (2, 3))]


def spec(folder, rows, keys=""):
    save(folder / "t.csv", rows)
    text = f"data:\n  d: {{file: t.csv, {keys}}}\nanalyses:\n  a: {MODEL}\nreports: {{}}\n"
    return spec_from(folder, text)


def doubted(folder, rows):
    return [doubt.problem.place.line for doubt in data_set(spec(folder, rows), "d").doubts]


def test_a_model_does_not_count_the_team_as_an_athlete(tmp_path):
    rows = [HEAD, *athletes(1), summary("Team", athletes(1))]
    run = stagewise.check(spec(tmp_path, rows).path)
    (finding,) = [finding for finding in run.findings if finding.level != "note"]
    assert (run.status, finding.code) == (1, "unusable_data")
    assert "means, medians or sums" in finding.message
    assert stagewise.check(spec(tmp_path, rows, "where: {id: {not: Team}}").path).status == 0


@pytest.mark.parametrize("statistic", [fmean, median, sum])
@pytest.mark.parametrize(
    ("label", "named", "decimals"),
    [("Team", True, 1), ("Juniors", False, 1), ("Juniors", True, 2), (None, False, 1)],
)
def test_any_label_is_found_out(tmp_path, statistic, label, named, decimals):
    rows = athletes(2, named=named)
    last = summary(label, rows, statistic, decimals=decimals)
    assert doubted(tmp_path, [HEAD, *rows, last]) == [14]
    assert doubted(tmp_path, [HEAD, last, *rows]) == [2]


def test_one_column_of_numbers_is_enough_among_coded_ids(tmp_path):
    rows = [HEAD, *athletes(3), summary("Squad", athletes(3))]
    assert doubted(tmp_path, [row[:3] for row in rows]) == [14]


def test_each_groups_row_is_found_under_its_block_or_at_the_foot(tmp_path):
    rows = athletes(4)
    a, b = summary("Reds", rows[::2], group="A"), summary("Blues", rows[1::2], group="B")
    assert doubted(tmp_path, [HEAD, *rows[::2], a, *rows[1::2], b]) == [8, 15]
    assert doubted(tmp_path, [HEAD, *rows, a, b]) == [14, 15]


def test_no_athlete_is_taken_for_a_summary(tmp_path):
    for seed in range(60):
        rows = athletes(seed, 4 + seed // 2, named=seed % 2)
        rows[-1][0] = "Guest"
        assert doubted(tmp_path, [HEAD, *rows]) == []
