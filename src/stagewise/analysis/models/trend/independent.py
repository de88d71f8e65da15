"""Trend where each row is another subject: the one-way ANOVA, its components, and a curve."""

import math

import numpy as np
import pandas as pd

from stagewise.analysis.models import hierarchy
from stagewise.analysis.models.least_squares import ALPHA, critical_t, f_test, t_tests
from stagewise.analysis.models.power_curve import LevelMeans, PowerCurve, fit_curve, level_means
from stagewise.analysis.models.regression_checks import fit_findings
from stagewise.analysis.models.rows import Rows
from stagewise.analysis.models.trend.scores import Levels
from stagewise.analysis.result import CannotAnswerError, Finding
from stagewise.data.table import Column, Floats
from stagewise.spec.models import TrendSettings

_DEFAULT_MAX_DEGREE = 5
# A deviation from linearity can matter in a small study without being significant.
_SMALL_F = 2


def independent_trend(
    rows: Rows, settings: TrendSettings, predictor: Column, scale: Levels, values: Floats
) -> tuple[dict[str, pd.DataFrame], list[Finding]]:
    scores = pd.Series(scale.scores, scale.labels)[rows.labels(predictor)].to_numpy()
    order = np.lexsort((values, scores))
    x, y = scores[order], values[order]
    levels = level_means(x, y)
    if not levels.within_df:
        raise CannotAnswerError("one_row_per_level", column=predictor.name)
    max_degree = settings.max_degree or min(len(levels.scores) - 1, _DEFAULT_MAX_DEGREE)
    curve = fit_curve(x, y, max_degree)
    observations = hierarchy.observations(curve.model, np.array(rows.sources())[order].tolist())
    observations.insert(1, "x", x)
    tables = {
        "levels": _levels(scale, levels, x, y),
        "anova": _anova(levels, curve),
        **_components(scale, levels),
        **curve.tables(),
        "predictions": curve.predict(levels.scores),
        "equal_spread": _equal_spread(x, y),
        "observations": observations,
    }
    if len(levels.scores) > 2:
        tables["linearity"] = _linearity(tables["anova"], curve)
    tables["model"]["advice"], tables["model"]["advised_degree"] = _advice(tables, curve)
    if not levels.within_ss:
        return tables, [Finding("no_scatter_within_levels")]
    findings = list(fit_findings(curve.model, observations))
    for test in tables["equal_spread"].itertuples():
        if test.p_value < ALPHA:
            findings.append(Finding("unequal_spread", {"p": test.p_value}))
    return tables, findings


def _levels(scale: Levels, levels: LevelMeans, x: Floats, y: Floats) -> pd.DataFrame:
    """The intervals use the ANOVA's error, so a level with one row has one too."""
    error = np.sqrt(levels.within_ss / levels.within_df / levels.counts)
    reach = critical_t(levels.within_df) * error
    return scale.table().assign(
        n=levels.counts.astype(int),
        mean=levels.means,
        sd=pd.Series(y).groupby(x).std().to_numpy(),
        conf_low=levels.means - reach,
        conf_high=levels.means + reach,
    )


def _between_ss(levels: LevelMeans) -> float:
    grand_mean = np.average(levels.means, weights=levels.counts)
    return float(levels.counts @ (levels.means - grand_mean) ** 2)


def _anova(levels: LevelMeans, curve: PowerCurve) -> pd.DataFrame:
    line, count, total = curve.fits[1], len(levels.scores), curve.fits[0].ss
    parts = {"between": (_between_ss(levels), count - 1)}
    if count > 2:
        parts["linear"] = (float(line.effects[1] ** 2), 1)
        parts["deviation"] = (float(np.sum((line.residuals - levels.residuals) ** 2)), count - 2)
    table = pd.DataFrame(
        {"term": term} | f_test(ss, df, levels.within_ss, levels.within_df)
        for term, (ss, df) in parts.items()
    )
    error = levels.within_ss / levels.within_df
    return table.assign(
        mean_sq=table.sum_sq / table.df,
        error_mean_sq=error,
        eta_squared=table.sum_sq / total,
        omega_squared=(table.sum_sq - table.df * error) / (total + error),
    )


def _linearity(anova: pd.DataFrame, curve: PowerCurve) -> pd.DataFrame:
    """The deviation's F test again, as the change in R² from a line to dummy-coded levels."""
    between, _, deviation = anova.itertuples()
    row = {
        "r_squared_continuous": curve.fits[1].r_squared,
        "r_squared_dummy": between.eta_squared,
        "r_squared_change": deviation.eta_squared,
    }
    test = {key: getattr(deviation, key) for key in ("df", "error_df", "statistic", "p_value")}
    return pd.DataFrame([row | test])


def _components(scale: Levels, levels: LevelMeans) -> dict[str, pd.DataFrame]:
    components, weight_tables = {}, {}
    error = levels.within_ss / levels.within_df
    for weighting, counts in [("weighted", levels.counts), ("unweighted", None)]:
        weights = scale.weights(counts)
        variance = weights**2 @ (1 / levels.counts)
        estimates = weights @ (levels.means - levels.means.mean())
        tests = [
            f_test(ss, 1, levels.within_ss, levels.within_df) for ss in estimates**2 / variance
        ]
        contrasts = t_tests(estimates, np.sqrt(error * variance), levels.within_df)
        components[weighting] = _with_f_tests(contrasts, pd.DataFrame(tests))
        weight_tables[weighting] = scale.weights_table(weights)
    return {
        "components": hierarchy.stacked(components, "weighting"),
        "weights": hierarchy.stacked(weight_tables, "weighting"),
    }


def _with_f_tests(contrasts: pd.DataFrame, tests: pd.DataFrame) -> pd.DataFrame:
    table = contrasts.drop(columns=["df", "p_value"]).rename(columns={"statistic": "t"})
    table.insert(0, "degree", table.index + 1)
    return table.join(tests).assign(sum_sq_of_all=tests.sum_sq.sum())


def _advice(tables: dict[str, pd.DataFrame], curve: PowerCurve) -> tuple[str, float]:
    """How a later model should take this predictor: the simplest form that the means bear out."""
    if "linearity" not in tables:
        return "two_levels", 1
    for test in tables["lack_of_fit"].itertuples():
        exact = curve.fits[test.degree].ss == 0
        small = test.degree > 1 or test.statistic < _SMALL_F
        if test.degree >= curve.degree and (exact or (test.p_value >= ALPHA and small)):
            return "linear" if test.degree == 1 else "polynomial", test.degree
    return "dummy", math.nan


def _equal_spread(x: Floats, y: Floats) -> pd.DataFrame:
    """Brown and Forsythe's test: the ANOVA of distances from the level medians."""
    by_level = pd.Series(y).groupby(x)
    # In a level of one or two rows, all lie equally far from the median.
    usable = (by_level.transform("size") > 2).to_numpy()
    if not usable.any():
        return pd.DataFrame()
    distances = np.abs(y - by_level.transform("median").to_numpy())
    levels = level_means(x[usable], distances[usable])
    df = len(levels.scores) - 1
    return pd.DataFrame([f_test(_between_ss(levels), df, levels.within_ss, levels.within_df)])
