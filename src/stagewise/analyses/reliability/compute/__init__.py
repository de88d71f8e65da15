"""Test-retest reliability: intraclass correlations, typical error and limits of agreement."""

import math
from collections.abc import Iterator
from itertools import combinations, pairwise

import numpy as np
import pandas as pd
import scipy

from stagewise.analyses.reliability.compute.intraclass import intraclass_correlations, mean_squares
from stagewise.analyses.reliability.settings import ReliabilitySettings
from stagewise.data.table import Floats, Table
from stagewise.result import CannotAnswerError, Finding, Headline, Result
from stagewise.stats.courses import courses, time_levels
from stagewise.stats.least_squares import ROUNDING
from stagewise.stats.limits_of_agreement import Z, limits_of_agreement
from stagewise.stats.outliers import is_checked, outlying_subjects, value_details
from stagewise.stats.rows import as_used, unreached_left_out
from stagewise.stats.significance import ALPHA

FEW_SUBJECTS = 10


def analyse(table: Table, settings: ReliabilitySettings) -> Result[ReliabilitySettings]:
    time = table.column(settings.time, settings.place("time"))
    asked = [(trial, settings.place("trials", i)) for i, trial in enumerate(settings.trials)]
    trials = time_levels(time, asked)
    followed = courses(table, settings, time, trials)
    complete = followed.complete()
    subjects, values = followed.subjects[complete], followed.values[complete]
    _check(values, trials)
    squares = mean_squares(values)
    by_trial = dict(zip(trials, values.T, strict=True))
    counts = {"n": len(subjects), "n_left_out": int((~complete).sum()), "trials": len(trials)}
    tables = {
        "summary": pd.DataFrame([counts | _errors(values)]),
        "icc": intraclass_correlations(squares),
        "anova": squares.anova(),
        "trials": pd.DataFrame(
            {"trial": trials, "n": len(values), "mean": values.mean(0), "sd": values.std(0, ddof=1)}
        ),
        "agreement": pd.DataFrame(
            {"first": a, "second": b, **limits_of_agreement(by_trial[a], by_trial[b])}
            for a, b in pairwise(trials)
        ),
        "pairs": pd.DataFrame(
            (who, a, b, x, y, (x + y) / 2, y - x)
            for a, b in pairwise(trials)
            for who, x, y in zip(subjects, by_trial[a], by_trial[b], strict=True)
        ).set_axis(
            ["subject", "first", "second", "first_value", "second_value", "mean", "difference"],
            axis="columns",
        ),
    }
    outcome = table.column(settings.outcome, settings.place("outcome"))
    at_trials = [row for row, when in enumerate(time.labels()) if when in trials]
    gross = _gross_outliers(values, settings)
    findings = [*followed.findings, *unreached_left_out([outcome], at_trials)]
    # A gross outlier would set off every other doubt, and hide among them.
    findings += [] if gross else _doubts(tables)
    if gross:
        rest = np.delete(values, list(gross), axis=0)
        tables["without_outliers"] = _without_outliers(rest)
        for row, trial in gross.items():
            place = outcome.place(int(followed.rows[complete][row, trial]))
            details = value_details(values[row, trial], str(place)) | {"subject": subjects[row]}
            findings.append(
                Finding("gross_outlier", details | {"time": trials[trial]}, "review", place)
            )
    if not complete.all():
        left_out = tuple(followed.subjects[~complete])
        findings.insert(0, Finding("missed_trial", {"subjects": left_out}))
    icc = tables["icc"].set_index("type").loc["ICC(2,1)"]
    headline = Headline("icc", len(values), *icc[["estimate", "conf_low", "conf_high", "p_value"]])
    times = pd.Categorical(trials * len(subjects), trials)
    roles = {"time": (time.name, times), "outcome": (outcome.name, values.ravel())}
    rows = as_used(np.repeat(subjects, len(trials)), roles)
    return Result(settings, tables, tuple(findings), rows=rows, headline=headline)


def _gross_outliers(values: Floats, settings: ReliabilitySettings) -> dict[int, int]:
    """Each such subject's row, with the trial whose value is the likelier slip."""
    found = {}
    for row in outlying_subjects(values):
        own = values[row] - np.median(values, axis=0)
        if not any(is_checked(value, settings.checked) for value in values[row]):
            found[row] = int(np.abs(own - (np.median(own) if len(own) > 2 else 0)).argmax())
    return found


def _without_outliers(rest: Floats) -> pd.DataFrame:
    squares = mean_squares(rest)
    varies = squares.error > ROUNDING * squares.subjects > 0
    icc = intraclass_correlations(squares).set_index("type")["estimate"] if varies else {}
    row = {"n": len(rest), **_errors(rest), "icc": icc.get("ICC(2,1)", math.nan)}
    return pd.DataFrame([row])


def _check(values: Floats, trials: list[str]) -> None:
    if len(values) < 2:
        raise CannotAnswerError("too_few_retested", n=len(values), trials=tuple(trials))
    rounding = ROUNDING * np.abs(values).max()
    # A pasted column would give an error near zero, and so call every later change real.
    for first, second in combinations(range(len(trials)), 2):
        if np.ptp(values[:, second] - values[:, first]) <= rounding:
            raise CannotAnswerError("copied_trial", first=trials[first], second=trials[second])
    if np.ptp(values.mean(axis=1)) <= rounding:
        raise CannotAnswerError("subjects_alike")


def _errors(values: Floats) -> dict[str, float]:
    """The typical error and its relatives, as in Hopkins (2000).

    `cv_percent` comes from logarithms: it is applied to each athlete as a share of their own
    value, and the error over the grand mean would let the strongest athletes set it for all.
    """
    squares = mean_squares(values)
    tails = scipy.special.chdtri(squares.error_df, [ALPHA / 2, 1 - ALPHA / 2])
    scales = np.sqrt(np.append(1, squares.error_df / tails))
    error = math.sqrt(squares.error) * scales
    positive = (values > 0).all()
    log_error = math.sqrt(mean_squares(np.log(values)).error) if positive else math.nan
    means = values.mean(axis=1) if positive else np.full(len(values), np.nan)
    with_intervals = {
        "typical_error": error,
        "smallest_detectable_change": Z * math.sqrt(2) * error,
        "cv_percent": 100 * np.expm1(log_error * scales),
    }
    return {
        "mean": float(values.mean()),
        **{
            name + suffix: value
            for name, three in with_intervals.items()
            for suffix, value in zip(("", "_low", "_high"), three, strict=True)
        },
        "cv_of_mean_percent": 100 * error[0] / means.mean(),
        "mean_subject_cv_percent": 100 * (values.std(axis=1, ddof=1) / means).mean(),
    }


def _doubts(tables: dict[str, pd.DataFrame]) -> Iterator[Finding]:
    summary = tables["summary"].iloc[0]
    if summary["n"] < FEW_SUBJECTS:
        yield Finding("few_retested", {"n": int(summary["n"])})
    if math.isnan(summary["cv_percent"]):
        yield Finding("no_cv")
    if (p := float(tables["anova"].set_index("term")["p_value"]["trials"])) < ALPHA:
        yield Finding("trials_differ", {"p": p})
    for pair in tables["agreement"].itertuples():
        between = {"first": pair.first, "second": pair.second}
        if pair.slope_p < ALPHA:
            yield Finding("proportional_bias", {**between, "p": float(pair.slope_p)})
        if pair.size_slope_p < ALPHA and pair.size_slope > 0:
            yield Finding("error_grows", {**between, "p": float(pair.size_slope_p)})
