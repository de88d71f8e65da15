"""The questions put to the mixed model, each as weights on the means of groups by levels."""

import math
from functools import partial

import numpy as np
import pandas as pd

from stagewise.data.table import Floats
from stagewise.result import CannotAnswerError
from stagewise.stats.covariates import covariates_table
from stagewise.stats.effect_sizes import hedges_g
from stagewise.stats.mixed import MixedModel, crossed_weights, subjects_needed
from stagewise.stats.mixed.grid import SubjectGrid
from stagewise.stats.over_time import pairs_table, total_changes
from stagewise.stats.rows import Indices


def main_tables(model: MixedModel, *, adjusted: bool) -> dict[str, pd.DataFrame]:
    """The tables that the headline draws on. `adjusted` says that the baseline is a covariate."""
    tests = type_iii_weights(model.layout)
    tables = {
        "mixed_tests": pd.DataFrame({"term": t} | model.f_test(w) for t, w in tests.items()),
        "changes": _changes(model),
        "change_tests": _change_tests(model),
    }
    # The last level that can be compared with the first.
    known = tables["changes"].dropna(subset="estimate")
    if known.empty:
        raise CannotAnswerError("groups_share_no_levels")
    last = known[known.score == known.score.max()]
    tables |= _pairs(model, last) | _at_each_visit(model)
    if adjusted and "group_tests" in tables:
        test, pairs = tables["group_tests"].iloc[-1], tables["group_differences"]
        at_last = pairs[pairs.time == test.time]
        return tables | {"totals": total_changes(last, at_last, test.p_value)}
    courses = tables["mixed_tests"].set_index("term").p_value.get("group:time", math.nan)
    return tables | {"totals": total_changes(last, tables.get("pairs"), courses)}


def further_tables(model: MixedModel, max_degree: int | None) -> dict[str, pd.DataFrame]:
    layout = model.layout
    groups, levels = layout.counts.shape
    means = model.t_tests(crossed_weights(np.eye(groups), np.eye(levels)))
    weights = layout.levels.weights()[:max_degree]
    return {
        "mixed_model": pd.DataFrame([_summary(model)]),
        "mixed_coefficients": _coefficients(model),
        "mixed_means": layout.cells().join(means.drop(columns=["statistic", "p_value"])),
        "mixed_components": _components(model, weights),
        **covariates_table(layout.formula, layout.covariates, model.coefficient_tests),
        "covariance": _covariance(model),
        "weights": layout.levels.weights_table(weights),
        "observations": _observations(model),
    }


def _against_first(count: int) -> Floats:
    """Treatment coding: the first itself, then each other one less the first."""
    weights = np.eye(count)
    weights[1:, 0] = -1
    return weights


def _variances(within: Floats) -> tuple[float, float]:
    """Between and within subjects: the mean covariance of two levels, and the rest."""
    shared = float(within[np.triu_indices(len(within), 1)].mean())
    return shared, float(within.diagonal().mean()) - shared


def _summary(model: MixedModel) -> dict[str, float | str]:
    layout, (between, within) = model.layout, _variances(model.within)
    criterion = model.fits[0].fit.criterion if len(model.fits) == 1 else math.nan
    if model.covariance != "random_intercept":
        # The criterion moves with the coding. This is mmrm's with sum contrasts.
        groups, levels = layout.counts.shape
        criterion += 2 * (levels * math.log(groups) + groups * math.log(levels))
    return {
        "n": int(layout.counts.sum()),
        "n_subjects": len(layout.values),
        "subject_variance": between,
        "residual_variance": within,
        "subject_sd": math.sqrt(between) if between >= 0 else math.nan,
        "residual_sd": math.sqrt(within),
        "icc": between / (between + within),
        "reml_criterion": criterion,
        "covariance": model.covariance,
        "n_complete": int(layout.present.all(axis=1).sum()),
        "n_needed": subjects_needed(layout),
        "n_imputed": int(np.sum(layout.present & np.isnan(layout.values))),
    }


def _covariance(model: MixedModel) -> pd.DataFrame:
    within, labels = model.within, np.array(model.layout.levels.labels, dtype=object)
    first, second = np.triu_indices(len(within))
    sds = np.sqrt(within.diagonal())
    return pd.DataFrame(
        {
            "level": labels[first],
            "other": labels[second],
            "covariance": within[first, second],
            "correlation": (within / np.outer(sds, sds))[first, second],
        }
    )


def _pairs(model: MixedModel, last: pd.DataFrame) -> dict[str, pd.DataFrame]:
    names, scores = model.layout.names, model.layout.levels.scores
    compared = [name for name in names if name and name in set(last.group)]
    if len(compared) < 2:
        return {}
    change = _against_first(len(scores))[scores == last.score.iloc[0]]
    groups = np.eye(len(names))[[names.index(name) for name in compared]]
    pairs = pairs_table(compared, lambda w: model.t_tests(crossed_weights(w @ groups, change)))
    sd = math.sqrt(change[0] @ model.within @ change[0])
    df = int(model.layout.present[:, change[0] != 0].all(axis=1).sum()) - len(compared)
    return {"pairs": pairs.assign(hedges_g=[hedges_g(each, sd, df) for each in pairs.estimate])}


def _at_each_visit(model: MixedModel) -> dict[str, pd.DataFrame]:
    """Every pair of the groups that were seen at a visit, and the test that they differ there."""
    layout, pairs, tests = model.layout, [], []
    for level, time in enumerate(layout.levels.labels):
        seen = np.flatnonzero(layout.counts[:, level])
        if len(seen) < 2:
            continue
        means = crossed_weights(
            np.eye(len(layout.names))[seen], np.eye(layout.counts.shape[1])[[level]]
        )
        names = [layout.names[group] for group in seen]
        own = pairs_table(names, partial(_of_means, model, means))
        sd, df = math.sqrt(model.within[level, level]), layout.counts[:, level].sum() - len(seen)
        own.insert(0, "time", time)
        pairs.append(own.assign(hedges_g=[hedges_g(each, sd, df) for each in own.estimate]))
        tests.append({"time": time} | model.f_test(means[1:] - means[0]))
    if not pairs:
        return {}
    differences = pd.concat(pairs, ignore_index=True)
    return {"group_differences": differences, "group_tests": pd.DataFrame(tests)}


def _of_means(model: MixedModel, means: Floats, weights: Floats) -> pd.DataFrame:
    return model.t_tests(np.tensordot(weights, means, 1))


def type_iii_weights(layout: SubjectGrid) -> dict[str, Floats]:
    """The type III hypotheses in lmerTest's forms, on which Satterthwaite's df depend."""
    groups, levels = layout.counts.shape
    if groups == 1:
        design = np.linalg.inv(_against_first(levels))
        root = np.linalg.cholesky(design.T * layout.counts[0] @ design).T
        sequential = (root / np.diag(root)[:, None])[1:]
        return {"time": (sequential @ _against_first(levels))[:, None, :]}

    # A main effect is that of the additive model in which each filled cell counts once.
    group, level = np.nonzero(layout.counts)
    additive = np.column_stack([np.eye(groups)[group], np.eye(levels)[level]])
    additive = np.delete(additive, groups, axis=1)
    if np.linalg.matrix_rank(additive) < additive.shape[1]:
        raise CannotAnswerError("groups_share_no_levels")
    effects = np.linalg.pinv(additive)
    # Each cell beyond those that fix the additive model has an interaction: its gap to that model.
    fixing = _fixing_cells(additive, group, level)
    gaps = np.eye(len(group))
    gaps[:, fixing] -= additive @ np.linalg.inv(additive[fixing])
    hypotheses = {
        "group": effects[1:groups] - effects[0],
        "time": effects[groups:],
        "group:time": np.delete(gaps, fixing, axis=0),
    }
    weights = {term: np.zeros((len(rows), groups, levels)) for term, rows in hypotheses.items()}
    for term, rows in hypotheses.items():
        weights[term][:, group, level] = rows
    return weights


def _fixing_cells(additive: Floats, group: Indices, level: Indices) -> list[int]:
    """The reference group's and first level's cells; for empty ones, the last that can serve."""
    fixing: list[int] = []
    for cell in np.lexsort((-group, -level, (group > 0) & (level > 0))).tolist():
        wanted = len(fixing) < additive.shape[1]
        if wanted and np.linalg.matrix_rank(additive[[*fixing, cell]]) > len(fixing):
            fixing.append(cell)
    return fixing


def _coefficients(model: MixedModel) -> pd.DataFrame:
    layout = model.layout
    groups, levels = layout.counts.shape
    cells = layout.cells()
    is_group, is_level = np.divmod(cells.index.to_numpy(), levels)
    kind = (is_group > 0) + 2 * (is_level > 0)
    cells.insert(0, "term", np.array(["intercept", "group", "time", "group:time"])[kind])
    table = cells.join(
        model.t_tests(crossed_weights(_against_first(groups), _against_first(levels)))
    )
    return table.iloc[np.lexsort((is_group, is_level, kind))].reset_index(drop=True)


def _components(model: MixedModel, weights: Floats) -> pd.DataFrame:
    """The polynomial components, of the groups with a value at every level."""
    layout = model.layout
    whole = np.eye(len(layout.names))[layout.counts.all(axis=1)]
    rows = []
    for degree, contrast in enumerate(weights[:, None] if len(whole) else [], 1):
        average = crossed_weights(whole.mean(axis=0, keepdims=True), contrast)
        estimate = model.t_tests(average).iloc[0].drop(["statistic", "df", "p_value"])
        rows.append({"degree": degree, "term": "time", **estimate, **model.f_test(average)})
        if len(whole) > 1:
            test = model.f_test(crossed_weights(whole[1:] - whole[0], contrast))
            rows.append({"degree": degree, "term": "group:time", **test})
    return pd.DataFrame(rows)


def _changes(model: MixedModel) -> pd.DataFrame:
    """From the first level to each later one: averaged over the groups, then in each."""
    layout = model.layout
    each_group, each_level = np.eye(len(layout.names)), np.eye(len(layout.levels.labels))
    rows, weights = [], []
    for level, cell in enumerate(layout.levels.table().to_dict("records")[1:], 1):
        both = layout.counts[:, [0, level]].all(axis=1)
        # Where no group has both levels, any weights meet an empty cell and give NaN.
        averaged = each_group[both if both.any() else ~both].mean(axis=0)
        shares = [("", int(both.sum()), averaged)]
        if len(layout.names) > 1:
            shares += zip(layout.names, both.astype(int), each_group, strict=True)
        for name, count, share in shares:
            start = share @ layout.means[:, 0] @ model.coefficients if count else math.nan
            rows.append({"group": name, **cell, "groups": count, "start": start})
            weights.append(np.outer(share, each_level[level] - each_level[0]))
    table = pd.DataFrame(rows).join(model.t_tests(np.array(weights)))
    # A percentage means something only on a scale that starts at zero.
    positive = np.nanmin(layout.completed) > 0
    return table.assign(percent=100 * table.estimate / table.start if positive else math.nan)


def _change_tests(model: MixedModel) -> pd.DataFrame:
    """Whether the change up to each later level differs between the groups that have both."""
    layout = model.layout
    changes, rows = _against_first(len(layout.levels.labels)), []
    for level, cell in enumerate(layout.levels.table().to_dict("records")[1:], 1):
        groups = np.eye(len(layout.names))[layout.counts[:, [0, level]].all(axis=1)]
        if len(groups) > 1:
            rows.append(
                cell | model.f_test(crossed_weights(groups[1:] - groups[0], changes[[level]]))
            )
    return pd.DataFrame(rows)


def _observations(model: MixedModel) -> pd.DataFrame:
    """Of the measured values. `fitted` includes the subject's own intercept, as in lme4."""
    layout, (between, within) = model.layout, _variances(model.within)
    off, between = layout.values - layout.design @ model.coefficients, max(between, 0)
    measured = ~np.isnan(off)
    intercepts = between * np.nansum(off, axis=1) / (within + measured.sum(axis=1) * between)
    subject, level = np.nonzero(measured)
    cell = layout.group[subject] * layout.values.shape[1] + level
    observed, residual = layout.values[subject, level], off[subject, level] - intercepts[subject]
    table = layout.cells().iloc[cell].reset_index(drop=True)
    return table.assign(observed=observed, fitted=observed - residual, residual=residual)
