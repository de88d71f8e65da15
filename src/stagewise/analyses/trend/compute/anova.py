"""The repeated-measures ANOVA of subjects with every value: type III, as R's car and afex.

statsmodels' AnovaRM has no groups, and no correction for sphericity.
"""

import math

import numpy as np
import pandas as pd
import scipy

from stagewise.data.table import Floats
from stagewise.stats.least_squares import ROUNDING
from stagewise.stats.mixed.grid import SubjectGrid
from stagewise.stats.significance import f_test, t_tests


class _Scores:
    """Each subject's score on some contrasts of the levels, as a one-way layout of groups."""

    def __init__(self, layout: SubjectGrid, contrasts: Floats) -> None:
        complete = layout.complete
        self.groups, group, self.sizes = np.unique(
            layout.group[complete], return_inverse=True, return_counts=True
        )
        values = layout.values[complete]
        scores = values @ contrasts.T
        self.means = pd.DataFrame(scores).groupby(group).mean().to_numpy()
        self.residuals = scores - self.means[group]
        rounding = np.linalg.norm(self.residuals, axis=0) <= ROUNDING * np.linalg.norm(values)
        self.residuals[:, rounding] = 0
        self.error_ss = np.sum(self.residuals**2, axis=0)
        self.error_df = len(values) - len(self.groups)
        self.group_df = len(self.groups) - 1
        # Type III: groups count equally, whatever their size.
        self.estimates = self.means.mean(axis=0)
        self.variance_share = float(np.sum(1 / self.sizes)) / len(self.groups) ** 2
        self.mean_ss = self.estimates**2 / self.variance_share
        self.group_ss = self.sizes @ (self.means - scores.mean(axis=0)) ** 2


def repeated_anova(layout: SubjectGrid, max_degree: int | None) -> dict[str, pd.DataFrame]:
    """The ANOVA's tables, or none where too few subjects are complete to leave an error."""
    complete = layout.group[layout.complete]
    if len(complete) <= len(set(complete)):
        return {}
    count = len(layout.levels.scores)
    between = _Scores(layout, np.full((1, count), 1 / math.sqrt(count)))
    within = _Scores(layout, scipy.linalg.helmert(count))
    weights = layout.levels.weights()[:max_degree]
    tables = {"anova": _effects(between, within)}
    if count > 2:
        sphericity = _sphericity(within)
        tables["sphericity"] = pd.DataFrame([sphericity])
        tables["anova"] = _corrected(tables["anova"], sphericity)
    return tables | _components(layout, _Scores(layout, weights), within)


def _effects(between: _Scores, within: _Scores) -> pd.DataFrame:
    def test(ss: Floats, df: int, scores: _Scores) -> dict[str, float]:
        error_ss = float(scores.error_ss.sum())
        return f_test(float(ss.sum()), df * len(ss), error_ss, scores.error_df * len(ss))

    tests = {
        "group": test(between.group_ss, between.group_df, between),
        "time": test(within.mean_ss, 1, within),
        "group:time": test(within.group_ss, within.group_df, within),
    }
    table = pd.DataFrame({"term": term} | row for term, row in tests.items() if row["df"])
    all_errors = between.error_ss.sum() + within.error_ss.sum()
    return table.assign(
        partial_eta_squared=table.sum_sq / (table.sum_sq + table.error_sum_sq),
        generalised_eta_squared=table.sum_sq / (table.sum_sq + all_errors),
        n=int(between.sizes.sum()),
    )


def _sphericity(within: _Scores) -> dict[str, float]:
    """Mauchly's test, and the epsilons of Greenhouse-Geisser and of Huynh-Feldt-Lecoutre."""
    spread = np.linalg.eigvalsh(within.residuals.T @ within.residuals)
    k, df = len(spread), within.error_df
    row = dict.fromkeys(["mauchly_w", "p_value", "epsilon_gg", "epsilon_hf"], math.nan)
    if not spread.any():
        return row
    row["epsilon_gg"] = gg = float(spread.sum() ** 2 / (k * spread @ spread))
    if df > k * gg + 1e-9:
        row["epsilon_hf"] = ((df + 1) * k * gg - 2) / (k * (df - k * gg))
    if df >= k and spread[0] > ROUNDING * spread[-1]:
        log_w = min(float(np.sum(np.log(spread / spread.mean()))), 0.0)
        # The chi-square series to its second term, in the form that R's mauchly.test uses.
        scale = df - (2 * k**2 + k + 2) / (6 * k)
        second = (k + 2) * (k - 1) * (k - 2) * (2 * k**3 + 6 * k**2 + 3 * (k + 1) + 2)
        first_p, second_p = scipy.special.chdtrc(
            k * (k + 1) / 2 + np.array([-1, 3]), -scale * log_w
        )
        p = first_p + second / (288 * (k * scale) ** 2) * (second_p - first_p)
        row |= {"mauchly_w": math.exp(log_w), "p_value": min(float(p), 1.0)}
    return row


def _corrected(effects: pd.DataFrame, sphericity: dict[str, float]) -> pd.DataFrame:
    for name in ("gg", "hf"):
        capped = np.minimum(sphericity[f"epsilon_{name}"], 1)
        epsilon = np.where(effects.term == "group", np.nan, capped)
        df, error_df = effects.df * epsilon, effects.error_df * epsilon
        effects[f"df_{name}"], effects[f"error_df_{name}"] = df, error_df
        effects[f"p_value_{name}"] = scipy.special.fdtrc(df, error_df, effects.statistic)
    return effects


def _components(layout: SubjectGrid, scores: _Scores, within: _Scores) -> dict[str, pd.DataFrame]:
    """Each against its own error, which needs no sphericity, and against the pooled one."""
    pooled = float(within.error_ss.sum()), within.error_df * len(within.error_ss)
    errors = np.sqrt(scores.error_ss / scores.error_df * scores.variance_share)
    contrasts = t_tests(scores.estimates, errors, scores.error_df)
    contrasts = contrasts[["estimate", "std_error", "conf_low", "conf_high"]].to_dict("records")
    rows, by_group = [], []
    for index, contrast in enumerate(contrasts):
        degree = {"degree": index + 1}
        own = scores.error_ss[index], scores.error_df
        shared = f_test(scores.mean_ss[index], 1, *pooled)
        rows.append(
            degree
            | {"term": "time"}
            | contrast
            | f_test(scores.mean_ss[index], 1, *own)
            | {f"{key}_pooled": shared[key] for key in ("error_df", "statistic", "p_value")}
        )
        if scores.group_df:
            test = f_test(scores.group_ss[index], scores.group_df, *own)
            rows.append(degree | {"term": "group:time"} | test)
        by_group += [
            degree | {"group": layout.names[group], "n": size, "estimate": mean[index]}
            for group, size, mean in zip(scores.groups, scores.sizes, scores.means, strict=True)
        ]
    return {"components": pd.DataFrame(rows), "group_components": pd.DataFrame(by_group)}
