"""A categorical outcome by one factor: counts, an overall test, and every pair."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import combinations

import numpy as np
import pandas as pd
import scipy

from stagewise.analyses.compare.compute.design import Design
from stagewise.result import CannotAnswerError
from stagewise.stats.rows import Indices
from stagewise.stats.significance import ALPHA, Z_95, holm

MOST_CATEGORIES = 12
# Cochran's rule for the chi-squared approximation.
_LEAST_EXPECTED = 5
_MOST_STEPS = 200_000
_SIMULATED_TABLES = 100_000
# Tables this close in probability count as equally likely, as in R.
_TIE = 1e-7

Row = dict[str, object]


def count_tables(
    design: Design, codes: Indices, categories: Sequence[str]
) -> dict[str, pd.DataFrame]:
    """`codes` are people by cells: the place in `categories`, or -1. The last is the event."""
    factor, *others = design.factors
    if others or design.covariates.factors or (factor.within and len(categories) > 2):
        raise CannotAnswerError("counts_need_one_factor")
    if factor.within:
        samples = list(codes.T)
    else:
        samples = [codes[design.group == group, 0] for group in range(len(factor.levels))]
    counts = np.array([np.bincount(own[own >= 0], minlength=len(categories)) for own in samples])
    test = _paired if factor.within else _independent
    pairs = pd.DataFrame(
        {"factor": factor.name, "at": "", "level": factor.levels[b], "other": factor.levels[a]}
        | _difference(samples[a], samples[b], factor.within, len(categories))
        | {"p_value": test([samples[a], samples[b]])["p_value"]}
        for a, b in combinations(range(len(samples)), 2)
    )
    overall = {"term": factor.name, "error_df": math.nan, "partial_eta_squared": math.nan}
    effects = pd.DataFrame([overall | test(samples)])
    columns = ["term", "statistic", "df", "error_df", "p_value", "partial_eta_squared"]
    return {
        "model": effects[["method", "n"]],
        "counts": pd.DataFrame(
            {"level": level, "category": category, "n": n, "percent": 100 * n / own.sum()}
            for level, own in zip(factor.levels, counts, strict=True)
            for category, n in zip(categories, own, strict=True)
        ),
        "effects": effects.reindex(columns=columns),
        "pairs": pairs.assign(p_holm=holm(pairs["p_value"]), hedges_g=math.nan, at_factor=""),
    }


def _independent(samples: Sequence[Indices]) -> Row:
    width = max(own.max() for own in samples) + 1
    table = np.array([np.bincount(own, minlength=width) for own in samples])
    table = table[:, table.any(axis=0)]
    row: Row = {"n": int(table.sum())}
    expected = scipy.stats.contingency.expected_freq(table)
    if table.shape == (2, 2):
        return row | {"method": "fisher", "p_value": scipy.stats.fisher_exact(table).pvalue}
    if table.shape[1] > 1 and expected.min() >= _LEAST_EXPECTED:
        test = scipy.stats.chi2_contingency(table, correction=False)
        found = {"statistic": test.statistic, "df": test.dof, "p_value": test.pvalue}
        return row | {"method": "chi_squared"} | found
    if (p := _fisher(table)) is not None:
        return row | {"method": "fisher", "p_value": p}
    random = np.random.RandomState(0)
    tables = scipy.stats.random_table(table.sum(axis=1), table.sum(axis=0), seed=random)
    as_rare = sum(
        np.sum(tables.logpmf(tables.rvs(_SIMULATED_TABLES // 20)) <= tables.logpmf(table) + _TIE)
        for _ in range(20)
    )
    return row | {"method": "fisher_simulated", "p_value": (1 + as_rare) / (1 + _SIMULATED_TABLES)}


def _fisher(table: Indices) -> float | None:
    """Fisher's exact test of a table of any shape, or None if it would take too long.

    Rows are filled one by one. Ways that leave the same totals and are equally likely are merged.
    """
    table = table if len(table) >= table.shape[1] else table.T
    states, steps = {(tuple(sorted(table.sum(axis=0).tolist())), 0.0): 1.0}, 0
    for total in table.sum(axis=1).tolist():
        later: dict[tuple[tuple[int, ...], float], float] = defaultdict(float)
        for (left, rarity), chance in states.items():
            for row in _rows(total, left):
                if (steps := steps + 1) > _MOST_STEPS:
                    return None
                ways = math.prod(map(math.comb, left, row))
                rest = tuple(sorted(a - b for a, b in zip(left, row, strict=True)))
                own = round(rarity + sum(math.lgamma(n + 1) for n in row), 9)
                later[rest, own] += chance * (ways / math.comb(sum(left), total))
        states = later
    seen = scipy.special.gammaln(table + 1).sum()
    return min(sum(chance for (_, rarity), chance in states.items() if rarity >= seen - _TIE), 1.0)


def _rows(total: int, left: tuple[int, ...]) -> Iterator[tuple[int, ...]]:
    """Every way to take `total` from these totals."""
    if len(left) == 1:
        yield (total,)
        return
    for first in range(max(0, total - sum(left[1:])), min(total, left[0]) + 1):
        yield from ((first, *rest) for rest in _rows(total - first, left[1:]))


def _paired(samples: Sequence[Indices]) -> Row:
    """McNemar's exact test of two levels, or Cochran's Q of more, of those who have them all."""
    events = np.column_stack(samples)
    events = events[(events >= 0).all(axis=1)]
    if len(events) < 2:
        raise CannotAnswerError("too_few_repeats")
    k, by_level, by_person = len(samples), events.sum(axis=0), events.sum(axis=1)
    changing = int(np.sum(by_person * (k - by_person)))
    if k == 2:
        gained = int(np.sum(events[:, 1] > events[:, 0]))
        p = scipy.stats.binomtest(gained, changing).pvalue if changing else 1.0
        return {"method": "mcnemar", "n": len(events), "p_value": p}
    q = k * (k - 1) * np.sum((by_level - by_level.mean()) ** 2) / max(changing, 1)
    found = {"statistic": q, "df": k - 1, "p_value": scipy.special.chdtrc(k - 1, q)}
    return {"method": "cochran", "n": len(events)} | found


def _difference(first: Indices, second: Indices, within: bool, categories: int) -> Row:
    """The second sample's share of events less the first's, in percentage points."""
    if categories > 2:
        return dict.fromkeys(["estimate", "conf_low", "conf_high"], math.nan)
    if within:
        change = (second - first)[(first >= 0) & (second >= 0)]
        # Bonett and Price (2012): Wald's interval, with one person added who changed each way.
        padded = np.append(change, [-1, 1])
        reach = Z_95 * padded.std() / math.sqrt(len(padded))
        found = change.mean(), max(padded.mean() - reach, -1), min(padded.mean() + reach, 1)
    else:
        from statsmodels.stats.proportion import confint_proportions_2indep

        counts = second.sum(), len(second), first.sum(), len(first)
        ends = confint_proportions_2indep(*counts, method="newcomb", alpha=ALPHA)
        found = second.mean() - first.mean(), *ends
    return dict(zip(["estimate", "conf_low", "conf_high"], 100 * np.array(found), strict=True))
