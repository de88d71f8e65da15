"""Intervals and the robust curve. benchmarks/validation.py measures them on a larger scale."""

import math
from dataclasses import replace

import numpy as np
from pytest import approx
from step_tests import FAMILIES, lactate_settings, step_test, true_curve, with_noise

from stagewise.analyses.lactate.compute.curves import robust
from stagewise.analyses.lactate.compute.evaluate import evaluate
from stagewise.analyses.lactate.settings import SampleError

LOADS, LACTATE = [100, 150, 200, 250, 300], [1.0, 1.1, 1.6, 3.1, 6.2]


def run(test, **keys):
    return evaluate(test, lactate_settings(methods=["fixed_4"], **keys))


def test_intervals_hold_the_true_crossing_and_are_no_wider_than_the_error():
    random, fine, rows = np.random.default_rng(3), np.linspace(150, 300, 1501), []
    for family, stages in [(f, n) for f in FAMILIES for n in range(3, 11)] * 10:
        truth, loads = true_curve(family, random, 100, 300), np.linspace(100, 300, stages)
        found = run(step_test(loads, with_noise(truth(loads), random), accepted="")).lt2
        true = np.interp(4, truth(fine), fine)
        width, error = found.high - found.low, abs(found.intensity - true)
        rows.append((found.low <= true <= found.high, width / 2, error))
    covered, half_width, error = np.array(rows).T
    assert 0.92 <= covered.mean() <= 0.98
    assert np.median(half_width) <= np.quantile(error, 0.95)


def test_the_model_against_a_plain_sum_over_its_grid():
    t, y, new = np.linspace(0, 1, 5), np.array(LACTATE), np.array([0.6])
    model, both = robust.fit_model(t, y, [], SampleError()), np.append(t, new)
    terms, rises = robust.basis(both)
    weights, means, variances = [], [], []
    for scale, shape in np.ndindex(robust.LOG_PRIOR.shape):
        mean = robust.LEVEL[0] + robust.TILT[0] * both + robust.HEIGHT[0] * rises[shape]
        prior = terms.T * model.term_sd[scale] ** 2 @ terms
        prior += robust.HEIGHT[1] ** 2 * np.outer(rises[shape], rises[shape])
        seen = prior[:5, :5] + np.diag((robust.NOISE[scale] * np.hypot(0.15, 0.05 * y)) ** 2)
        solved = np.linalg.solve(seen, y - mean[:5])
        density = np.exp(-(y - mean[:5]) @ solved / 2) / np.sqrt(np.linalg.det(seen))
        weights.append(np.exp(robust.LOG_PRIOR[scale, shape]) * density)
        means.append(mean[5] + prior[5, :5] @ solved)
        variances.append(prior[5, 5] - prior[5, :5] @ np.linalg.solve(seen, prior[5, :5]))
    mean = np.average(means, weights=weights)
    sd = np.sqrt(np.average(variances + (np.array(means) - mean) ** 2, weights=weights))
    assert model.at(new)[0] == approx(mean)
    assert model.draw(new).mean() == approx(mean, abs=sd / 10)
    assert model.draw(new).std() == approx(sd, rel=0.1)


def test_an_end_past_the_tested_range_is_open():
    result = run(step_test(LOADS, [1.9, 2.0, 2.3, 3.0, 4.05]), lt1="fixed_2")
    assert (result.lt1.low, result.lt2.high) == (-math.inf, math.inf)
    assert 100 < result.lt1.high < 250 < result.lt2.low < 300


def test_the_stated_error_and_the_scatter_both_widen_the_interval():
    def width(lactate, **keys):
        found = run(step_test(loads, lactate), **keys).lt2
        return found.high - found.low

    loads = np.linspace(100, 300, 9)
    smooth = 0.9 + 0.1 * np.exp((loads - 100) / 48)
    assert width(smooth, sample_error={"absolute": 0.3, "relative": 0.1}) > 1.4 * width(smooth)
    assert width(smooth * (1 + 0.12 * (-1) ** np.arange(9))) > 1.4 * width(smooth)


def test_a_reading_at_the_floor_means_at_most():
    test = step_test(LOADS, [0.8, 0.8, 1.3, 3.0, 6.2])
    samples = [replace(s, at_most=s.lactate == 0.8) for s in test.samples]
    plain, floored = run(test, curve="robust"), run(test, curve="robust", floor=0.8)
    marked = run(replace(test, samples=tuple(samples)), curve="robust")
    assert floored.points[0].fitted < plain.points[0].fitted - 0.05
    assert marked.thresholds == floored.thresholds
    assert run(test, floor=0.8).lt2.intensity == run(test).lt2.intensity


def test_a_blank_stage_gets_a_range_inside_the_test_only():
    result = run(step_test([50, *LOADS], [None, 1.0, 1.1, None, 3.1, 6.2]), curve="robust")
    assert result.points[0].fitted is None
    assert 1 < result.points[3].low < 1.6 < result.points[3].high < 2.5
