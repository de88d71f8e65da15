"""The trend of an outcome across ordered levels, between or within subjects."""

from dataclasses import replace

from stagewise.analyses.trend.compute.baseline import baseline_covariate
from stagewise.analyses.trend.compute.independent import independent_trend
from stagewise.analyses.trend.compute.repeated import repeated_trend
from stagewise.analyses.trend.compute.scores import score_levels
from stagewise.analyses.trend.compute.subjects import read_cohort
from stagewise.analyses.trend.settings import TrendSettings
from stagewise.data.table import Column, Table
from stagewise.problems import InputError, Problem
from stagewise.result import CannotAnswerError, Finding, Result
from stagewise.stats.crossover import check_not_crossover
from stagewise.stats.curves import checks
from stagewise.stats.imputation.cells import with_stand_ins
from stagewise.stats.levels import Levels
from stagewise.stats.named_columns import check_reference, require_distinct, subject_column
from stagewise.stats.rows import complete_rows, unreached_left_out
from stagewise.stats.tables import without_empty


def analyse(table: Table, settings: TrendSettings, baseline: str = "") -> Result[TrendSettings]:
    """`baseline` names the covariate that holds the first visit, once that is set aside."""
    outcome = table.column(settings.outcome, settings.place("outcome"))
    predictor = table.column(settings.predictor, settings.place("predictor"))
    subject = subject_column(table, settings)
    group = table.column(settings.group, settings.place("group")) if settings.group else None
    if group and not subject:
        message = "`group` compares subjects' courses. Name their column as `subject`."
        raise InputError(Problem(settings.place("group"), message))
    check_reference(table, [group] if group else [], settings)
    require_distinct(outcome, predictor, subject, group)

    tested = with_stand_ins(table, outcome)
    rows = complete_rows(tested.table, [tested.column, predictor, *filter(None, [subject])])
    values = rows.numbers(tested.column)
    levels = score_levels(predictor, set(rows.labels(predictor)), settings)
    checks.require_variation(outcome, values)
    checks.require_degree(predictor, len(levels.scores), settings.max_degree or 1)

    if subject and len(set(rows.ids(subject))) < len(values):
        remarks = check_not_crossover(table, settings, predictor, levels.labels, group)
        cohort = read_cohort(
            tested, rows, settings, levels, subject=subject, time=predictor, group=group
        )
        baseline, is_first = (baseline, False) if baseline else baseline_covariate(cohort, settings)
        if is_first and group:
            return _after_baseline(table, settings, predictor, levels, baseline)
        result = repeated_trend(cohort, settings, baseline)
        result = replace(result, findings=(*result.findings, *remarks))
    elif group:
        raise CannotAnswerError("nobody_repeats")
    else:
        result = independent_trend(
            tested, rows, settings, levels, subject=subject, predictor=predictor
        )
    return replace(
        result,
        tables=without_empty(result.tables),
        findings=(*levels.findings, *result.findings, *unreached_left_out([tested.column])),
    )


def _after_baseline(
    table: Table, settings: TrendSettings, time: Column, levels: Levels, baseline: str
) -> Result[TrendSettings]:
    """The model of the later visits: a value cannot be both an outcome and its own covariate."""
    first, *later = levels.labels
    if len(later) < 2:
        raise CannotAnswerError("baseline_twice", column=baseline, level=first)
    # Only the outcome is blanked, since that row may be the one with the group or a covariate.
    outcome = table.column(settings.outcome, settings.place("outcome"))
    cells = zip(outcome.values, time.labels(), strict=True)
    blanked = replace(outcome, values=[None if at == first else cell for cell, at in cells])
    scores = dict(zip(levels.labels, levels.scores.tolist(), strict=True))
    result = analyse(
        table.with_column(blanked),
        settings.model_copy(update={"levels": scores}),
        baseline,
    )
    visit = {str(table.row_place(row)) for row, at in enumerate(time.labels()) if at == first}
    tables = dict(result.tables)
    if "dropped" in tables:
        tables["dropped"] = tables["dropped"][~tables["dropped"]["source"].isin(visit)]
    findings = [f for f in result.findings if f.code != "levels_without_data"]
    findings += [*levels.findings, Finding("baseline_is_covariate", {"level": first})]
    return replace(result, settings=settings, tables=tables, findings=tuple(findings))
