"""Sentences and marks that must stay true of the test that they describe."""

from dataclasses import replace

import numpy as np
import pytest
from pages import TEST_A, analysed, lab, stage_rows
from step_tests import lactate_settings, step_test

from stagewise.analyses.lactate.compute.comparability import protocol_changes
from stagewise.analyses.lactate.compute.evaluate import evaluate
from stagewise.analyses.lactate.compute.history import athlete_records
from stagewise.analyses.lactate.figures.athlete import curve_plot
from stagewise.analyses.lactate.wording import athlete, changes, squad
from stagewise.analyses.lactate.wording.decisions import decisions
from stagewise.analyses.lactate.wording.findings import for_review
from stagewise.plots.canvas import RULE
from stagewise.result import Finding
from stagewise.text.language import language
from stagewise.text.loads import Loads

WATTS = Loads("W", language())
LOADS, LACTATE = np.array(list(TEST_A)), np.array(list(TEST_A.values()))


def latest(*tests, **keys):
    settings = lactate_settings(**keys)
    return athlete_records([evaluate(test, settings) for test in tests], settings, {})[-1]


def plain(text):
    return text.replace("\N{NO-BREAK SPACE}", " ")


def test_a_change_that_chance_often_gives_is_not_called_real():
    record = latest(step_test(LOADS, LACTATE), step_test(1.08 * LOADS, LACTATE))
    assert record.previous.main_change.verdict == "likely"
    text = changes.change_sentences(record, WATTS)
    assert "possibly a gain. Chance alone does this in about one pair of tests in four." in text
    cell = changes.history(record, [record.result], 1, WATTS).changes[1].cells[0]
    assert (cell.verdict, cell.notable) == ("Possible gain", False)


@pytest.mark.parametrize(
    ("keys", "ending"),
    [
        ({}, "Donne et al.) and 3.8% for LT2 (Heuberger et al. 2018, in cyclists)."),
        ({"lt1": "baseline_0.5", "lt2": "fixed_3"}, "days: 8.2% for LT1 and 4.6% for LT2 (the R"),
    ],
)
def test_the_day_to_day_figures_share_one_sentence(keys, ending):
    record = latest(step_test(LOADS, LACTATE), step_test(1.08 * LOADS, LACTATE), **keys)
    assert ending in plain(changes.history(record, [record.result], 1, WATTS).variation)


def test_stages_that_were_only_planned_are_no_part_of_the_protocol():
    result = latest(step_test([*LOADS, 350, 400], [*LACTATE, None, None])).result
    text = athlete.protocol(result, lactate_settings(), WATTS)
    assert plain(text) == "5 stages from 100 W to 300 W."


def test_only_a_test_without_thresholds_is_marked_as_waiting(tmp_path):
    rows = stage_rows("Ann", 1, TEST_A | {200: 16}, rest=",4000")
    rows += stage_rows("Bo", 1, TEST_A, 0.9, ",40000")
    spec = lab(tmp_path, rows, "vo2max: most", "", ",most")
    titles = [each.title for each in decisions(analysed(spec).results["lactate"], WATTS)]
    assert titles == ["Ann (1) · awaits review", "Bo (1)"]


def test_the_review_quotes_a_key_without_backticks():
    text = for_review(Finding("too_many_samples", {"count": 60, "most": 50}), WATTS)
    assert text.endswith("under 'test'.")


def test_the_sheet_names_whoever_has_another_method():
    test = step_test(LOADS, LACTATE)
    members = [
        squad.Member("Ann", "", latest(test)),
        squad.Member("Bo", "", latest(replace(test, lt2_method="dmax"))),
    ]
    notes = squad.notes(members, lactate_settings(), WATTS)
    assert notes[-1] == "LT2 by a method that the tester chose: Bo."


def test_the_athletes_curve_has_no_gap_where_lt1_lies():
    record = latest(step_test([125, 250, 275, 300], [1.72, 2.48, 3.54, 8.06]))
    result = record.result
    assert result.curve.unsupported == ((125, 250),) and 125 < result.lt1.intensity < 250
    drawn = result.curve.for_athlete
    assert drawn.unsupported == () and "gap" not in curve_plot(record, WATTS, True).note
    assert drawn.lactate[drawn.intensity <= 250].min() > 1.5


@pytest.mark.parametrize("highest", np.arange(5, 12, 0.5))
def test_the_heading_of_the_lactate_axis_lies_on_no_grid_line(highest):
    record = latest(step_test(LOADS, [*LACTATE[:-1], highest], accepted=""), methods="fixed_4")
    canvas = curve_plot(record, WATTS, True).drawn(WATTS.say, "#1b5e8c")
    (baseline,) = (label.y for label in canvas.labels if label.text == "Lactate (mmol/L)")
    lines = [line[0][1] for shape in canvas.shapes if shape.edge == RULE for line in shape.lines]
    # The letters reach 0.6 mm below the baseline and 2.2 mm above it.
    assert lines and not any(baseline - 0.6 < y < baseline + 2.2 for y in lines)


@pytest.mark.parametrize(
    ("measures", "codes"), [({"ventilation": 76}, []), ({"heart_rate": 150}, ["other_steps"])]
)
def test_a_stray_gas_value_between_two_stages_is_no_other_protocol(measures, codes):
    usual = step_test(LOADS, LACTATE)
    between = [
        replace(sample, intensity=sample.intensity + 25, lactate=None, measures=measures)
        for sample in usual.samples[:-1]
    ]
    samples = sorted([*usual.samples, *between], key=lambda sample: sample.intensity)
    results = [latest(test).result for test in (usual, replace(usual, samples=tuple(samples)))]
    assert [finding.code for finding in protocol_changes(*results)] == codes
