"""Whether groups changed differently: by their change scores, and by ANCOVA on the baseline."""

import math
from collections.abc import Sequence

import numpy as np
import pandas as pd
from scipy import special

from stagewise.analysis.models.least_squares import Fit, compare, fit, t_tests
from stagewise.analysis.result import CannotAnswerError, Finding
from stagewise.data.table import Floats

_TESTS = ["test", "sum_sq", "df", "error_sum_sq", "error_df", "statistic", "p_value"]


def compare_groups(
    subjects: pd.DataFrame, paired: pd.DataFrame, group_column: str
) -> tuple[dict[str, pd.DataFrame], list[Finding]]:
    """`paired` has a row for each group to compare, the reference first."""
    groups = list(paired["group"])
    before, after = subjects["before"].to_numpy(), subjects["after"].to_numpy()
    ones = np.ones((len(subjects), 1))
    dummies = np.column_stack([subjects["group"] == group for group in groups[1:]]).astype(float)
    # Changes that are all alike differ only by rounding, which is no error to test against.
    if not (paired["sd_change"] > 0).any():
        return {}, []
    by_group = fit(np.hstack([ones, dummies]), after - before)
    tests = {
        "change_anova": compare(fit(ones, after - before), by_group),
        "change_welch": _welch_anova(paired),
    }
    differences = {"welch": _welch_differences(paired), "pooled": by_group.coefficients()[1:]}
    tables, findings = {}, []
    terms = ["(Intercept)", "before", *(f"{group_column}{group}" for group in groups[1:])]
    try:
        ancova = fit(np.column_stack([ones, before, dummies]), after, terms)
    except CannotAnswerError:
        findings.append(Finding("no_ancova"))
    else:
        tests["ancova_group"] = compare(fit(np.column_stack([ones, before]), after), ancova)
        tests["equal_slopes"] = _equal_slopes(ancova, before, dummies)
        differences["ancova"] = ancova.coefficients()[2:]
        tables["ancova"] = ancova.coefficients()
        tables["adjusted_means"] = _adjusted_means(ancova, groups, float(before.mean()))
    tables["tests"] = pd.DataFrame(
        [{"test": name, **test} for name, test in tests.items()], columns=_TESTS
    )
    tables["differences"] = pd.DataFrame(
        {"method": method, "group": group, "reference": groups[0], **row}
        for method, table in differences.items()
        for group, row in zip(groups[1:], table.to_dict("records"), strict=True)
    ).drop(columns="term")
    return tables, findings


def _welch_anova(paired: pd.DataFrame) -> dict[str, float]:
    """Welch (1951), as R's oneway.test. A group without spread would have infinite weight."""
    k, n = len(paired), paired["n"]
    weights = 1 / paired["std_error"].where(paired["std_error"] > 0) ** 2
    if weights.isna().any():
        return {}
    centre = (weights * paired["estimate"]).sum() / weights.sum()
    unevenness = ((1 - weights / weights.sum()) ** 2 / (n - 1)).sum() / (k**2 - 1)
    statistic = (weights * (paired["estimate"] - centre) ** 2).sum() / (k - 1)
    statistic /= 1 + 2 * (k - 2) * unevenness
    error_df = 1 / (3 * unevenness)
    p_value = special.fdtrc(k - 1, error_df, statistic)
    return {"df": k - 1, "error_df": error_df, "statistic": statistic, "p_value": p_value}


def _welch_differences(paired: pd.DataFrame) -> pd.DataFrame:
    first, others = paired.iloc[0], paired.iloc[1:]
    variance = others["std_error"] ** 2 + first["std_error"] ** 2
    df = variance**2 / (
        others["std_error"] ** 4 / others["df"] + first["std_error"] ** 4 / first["df"]
    )
    return t_tests(others["estimate"] - first["estimate"], np.sqrt(variance), df.to_numpy())


def _equal_slopes(ancova: Fit, before: Floats, dummies: Floats) -> dict[str, float]:
    centred = (before - before.mean())[:, None]
    design = np.hstack([np.ones_like(centred), centred, dummies, dummies * centred])
    try:
        return compare(ancova, fit(design, ancova.outcome))
    except CannotAnswerError:
        return {"p_value": math.nan}


def _adjusted_means(ancova: Fit, groups: Sequence[str], baseline: float) -> pd.DataFrame:
    count = len(groups)
    weights = np.column_stack([np.ones(count), np.full(count, baseline), np.eye(count)[:, 1:]])
    means = ancova.combinations(weights).drop(columns=["statistic", "p_value"])
    means.insert(0, "group", groups)
    means.insert(1, "at_before", baseline)
    return means.assign(slope=ancova.estimates[1])
