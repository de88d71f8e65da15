"""Whether groups changed differently: by their change scores, and by ANCOVA on the baseline."""

import math
from collections.abc import Callable

import numpy as np
import pandas as pd

from stagewise.analyses.change.compute.subjects import Paired
from stagewise.data.table import Floats
from stagewise.result import CannotAnswerError, Finding
from stagewise.stats.covariates import covariates_table
from stagewise.stats.design import Categorical, Formula, Numeric
from stagewise.stats.effect_sizes import between_groups
from stagewise.stats.imputation.linear import PooledFit, fit_each
from stagewise.stats.over_time import pairs_table, total_changes
from stagewise.stats.significance import ALPHA
from stagewise.stats.welch import Welch

_TESTS = ["test", "sum_sq", "df", "error_sum_sq", "error_df", "statistic", "p_value"]
# No heading ends in a space, so no covariate can be mistaken for the baseline.
_BASELINE = "before "


def compare_groups(
    paired: Paired, values: Floats, within: pd.DataFrame, group_column: str
) -> tuple[dict[str, pd.DataFrame], list[Finding]]:
    """Tests the groups' differences. `within` has each one's change, the reference first."""
    names = list(within["group"])
    group = Categorical(group_column, tuple(names))
    labels = {group_column: paired.people["group"].to_numpy()}
    formula, changes = Formula.of(group), values[..., 1] - values[..., 0]
    means = formula.at({group_column: names})
    by_group = fit_each(formula.matrix(labels), changes, formula.names)
    samples = [changes[:, labels[group_column] == name] for name in names]
    welch = Welch(samples, (within["sd_change"] > 0).tolist())
    against_first = np.eye(len(names))[1:] - np.eye(len(names))[0]
    tests = {"change_anova": by_group.f_test(against_first @ means), "change_welch": welch.f_test()}
    methods: dict[str, Callable[[Floats], pd.DataFrame]] = {
        "welch": welch.t_tests,
        "pooled": lambda weights: by_group.t_tests(weights @ means),
    }
    tables: dict[str, pd.DataFrame] = {}
    findings = []
    try:
        ancova = _Ancova(paired, values, group)
    except CannotAnswerError:
        adjusted = paired.covariates.factors
        findings.append(
            Finding("no_adjustment", level="review") if adjusted else Finding("no_ancova")
        )
    else:
        tests["ancova_group"] = ancova.fit.f_test(against_first @ ancova.means)
        tests["equal_slopes"] = ancova.equal_slopes()
        methods["ancova"] = lambda weights: ancova.fit.t_tests(weights @ ancova.means)
        tables |= ancova.tables()
        if (p := tests["equal_slopes"]["p_value"]) < ALPHA:
            findings.append(Finding("unequal_slopes", {"p": p}))
    tables["tests"] = pd.DataFrame(
        [{"test": name, **test} for name, test in tests.items()], columns=_TESTS
    )
    tables["differences"] = pd.DataFrame(
        {"method": method, "group": name, "reference": names[0], **row}
        for method, t_tests in methods.items()
        for name, row in zip(names[1:], t_tests(against_first).to_dict("records"), strict=True)
    )
    tables["pairs"] = pairs_table(names, methods.get("ancova", welch.t_tests))
    for name, other in [("differences", "reference"), ("pairs", "other")]:
        tables[name]["hedges_g"] = _sizes(tables[name], other, within.set_index("group"))
    average = by_group.t_tests(means.mean(axis=0, keepdims=True))
    totals = pd.concat([average.assign(group="", level=paired.times[1]), within])
    p = float(main_test(tables["tests"])["p_value"])
    return tables | {"totals": total_changes(totals, tables["pairs"], p)}, findings


def _sizes(differences: pd.DataFrame, other: str, groups: pd.DataFrame) -> list[float]:
    """Each difference over the pooled SD of its two groups' changes."""
    rows = differences[["estimate", "group", other]].itertuples(index=False)
    return [
        between_groups(estimate, list(groups["n"][pair]), list(groups["sd_change"][pair]))
        for estimate, *pair in rows
    ]


def main_test(tests: pd.DataFrame) -> pd.Series:
    """The row of `tests` that says whether the groups' changes differ."""
    rows = tests.set_index("test", drop=False).reindex(
        ["ancova_group", "change_welch", "change_anova"]
    )
    return rows.dropna(subset="p_value").iloc[0]


class _Ancova:
    def __init__(self, paired: Paired, values: Floats, group: Categorical) -> None:
        self.before, self.after, self.group = values[..., 0], values[..., 1], group
        self.covariates = paired.covariates.factors
        self.columns = dict(paired.covariates.values.loc[paired.rows[:, 0]].items())
        self.columns[group.name] = paired.people["group"]
        self.baseline = Numeric(_BASELINE, float(self.before.mean()))
        self.formula = Formula.of(self.baseline, group, *self.covariates)
        self.fit = self._fitted(self.formula)
        self.means = self.formula.at({group.name: group.levels})

    def _fitted(self, formula: Formula) -> PooledFit:
        designs = [formula.matrix(self.columns | {_BASELINE: before}) for before in self.before]
        return fit_each(np.array(designs), self.after, formula.names)

    def equal_slopes(self) -> dict[str, float]:
        term = (self.baseline, self.group)
        formula = self.formula.plus(term)
        try:
            return self._fitted(formula).f_test(np.eye(len(formula.names))[formula.columns(term)])
        except CannotAnswerError:
            return {"p_value": math.nan}

    def tables(self) -> dict[str, pd.DataFrame]:
        # R's intercept stands where every number is 0, not at their means.
        weights = np.eye(len(self.formula.names))
        for factor in (self.baseline, *self.covariates):
            if isinstance(factor, Numeric):
                weights[0, self.formula.columns(factor)] = -factor.centre
        coefficients = self.fit.t_tests(weights)
        coefficients.insert(0, "term", [name.rstrip() for name in self.formula.names])
        means = self.fit.t_tests(self.means).drop(columns=["statistic", "p_value"])
        means.insert(0, "group", self.group.levels)
        means.insert(1, "at_before", self.baseline.centre)
        return {
            "ancova": coefficients,
            "adjusted_means": means.assign(slope=coefficients["estimate"][1]),
            **covariates_table(self.formula, self.covariates, self.fit.t_tests),
        }
