"""The one-way ANOVA of independent rows: means, linear trend and deviation, and components."""

import numpy as np
import pandas as pd

from stagewise.analyses.trend.compute.adjusted import AdjustedMeans, Sample
from stagewise.data.table import Floats
from stagewise.stats.curves.power_curve import PowerCurve
from stagewise.stats.level_means import LevelMeans, level_means
from stagewise.stats.significance import f_test, t_tests
from stagewise.stats.tables import stacked


class PlainMeans:
    """As `AdjustedMeans`, in closed form, so that there may be any number of levels."""

    def __init__(self, levels: LevelMeans, curve: PowerCurve) -> None:
        self.levels, self.curve = levels, curve

    def _test(self, ss: float, df: int) -> dict[str, float]:
        return f_test(ss, df, self.levels.within_ss, self.levels.within_df)

    def _tests(self, estimates: Floats, shares: Floats) -> pd.DataFrame:
        error = self.levels.within_ss / self.levels.within_df
        return t_tests(estimates, np.sqrt(error * shares), self.levels.within_df)

    def each(self) -> pd.DataFrame:
        return self._tests(self.levels.means, 1 / self.levels.counts)

    def _contrasts(self, weights: Floats) -> tuple[Floats, Floats]:
        means = self.levels.means
        return weights @ (means - means.mean()), weights**2 @ (1 / self.levels.counts)

    def t_tests(self, weights: Floats) -> pd.DataFrame:
        return self._tests(*self._contrasts(weights))

    def f_test(self, weights: Floats) -> dict[str, float]:
        """Of a single contrast."""
        (estimate,), (share,) = self._contrasts(weights)
        return self._test(estimate**2 / share, 1)

    def anova(self) -> dict[str, dict[str, float]]:
        line, count = self.curve.fits[1], len(self.levels.scores)
        tests = {"between": self._test(self.levels.between_ss, count - 1)}
        if count > 2:
            off = float(np.sum((line.residuals - self.levels.residuals) ** 2))
            tests["linear"] = self._test(float(line.effects[1] ** 2), 1)
            tests["deviation"] = self._test(off, count - 2)
        return tests


def one_way_tables(sample: Sample, means: PlainMeans | AdjustedMeans) -> dict[str, pd.DataFrame]:
    level = np.searchsorted(sample.levels.scores, sample.scores)
    counts = np.bincount(level)
    variances = pd.DataFrame(sample.outcomes.T).groupby(level).var().mean(axis=1)
    each = means.each()
    # The intervals use the ANOVA's error, so a level with one row has one too.
    levels = sample.levels.table().assign(n=counts, mean=each.estimate, sd=np.sqrt(variances))
    weights = {"weighted": sample.levels.weights(counts.astype(float))}
    weights["unweighted"] = sample.levels.weights()
    components = {key: _components(means, rows) for key, rows in weights.items()}
    by_level = {key: sample.levels.weights_table(rows) for key, rows in weights.items()}
    return {
        "levels": levels.join(each[["conf_low", "conf_high"]]),
        "anova": _anova(means, float(sample.outcomes[0].var()) * len(level)),
        "components": stacked(components, "weighting"),
        "weights": stacked(by_level, "weighting"),
    }


def _anova(means: PlainMeans | AdjustedMeans, total: float) -> pd.DataFrame:
    table = pd.DataFrame({"term": term} | test for term, test in means.anova().items())
    error = table.error_sum_sq / table.error_df
    return table.assign(
        mean_sq=table.sum_sq / table.df,
        error_mean_sq=error,
        eta_squared=table.sum_sq / total,
        omega_squared=(table.sum_sq - table.df * error) / (total + error),
    )


def _components(means: PlainMeans | AdjustedMeans, weights: Floats) -> pd.DataFrame:
    tests = pd.DataFrame([means.f_test(row) for row in weights[:, None]])
    contrasts = means.t_tests(weights)
    table = contrasts.drop(columns=["df", "p_value"]).rename(columns={"statistic": "t"})
    table.insert(0, "degree", table.index + 1)
    return table.join(tests).assign(sum_sq_of_all=tests.sum_sq.sum(min_count=1))


def equal_spread(x: Floats, y: Floats) -> pd.DataFrame:
    """Brown and Forsythe's test: the ANOVA of distances from the level medians."""
    by_level = pd.Series(y).groupby(x)
    # In a level of one or two rows, all lie equally far from the median.
    usable = (by_level.transform("size") > 2).to_numpy()
    if not usable.any():
        return pd.DataFrame()
    distances = np.abs(y - by_level.transform("median").to_numpy())
    levels = level_means(x[usable], distances[usable])
    test = f_test(levels.between_ss, levels.between_df, levels.within_ss, levels.within_df)
    return pd.DataFrame([test])
