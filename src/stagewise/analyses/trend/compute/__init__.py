"""The trend of an outcome across ordered levels, between or within subjects."""

from dataclasses import replace

from stagewise.analyses.trend.compute.independent import independent_trend
from stagewise.analyses.trend.compute.repeated import repeated_trend
from stagewise.analyses.trend.compute.scores import score_levels
from stagewise.analyses.trend.compute.subjects import follow
from stagewise.analyses.trend.settings import TrendSettings
from stagewise.data.table import Table
from stagewise.problems import InputError, Problem
from stagewise.result import CannotAnswerError, Result
from stagewise.stats.crossover import check_not_crossover
from stagewise.stats.curves import checks
from stagewise.stats.imputation.cells import with_stand_ins
from stagewise.stats.named_columns import check_reference, require_distinct, subject_column
from stagewise.stats.rows import complete_rows, unreached_left_out
from stagewise.stats.tables import filled


def analyse(table: Table, settings: TrendSettings) -> Result[TrendSettings]:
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
        followed = follow(
            tested, rows, settings, levels, subject=subject, time=predictor, group=group
        )
        result = repeated_trend(followed, settings)
        result = replace(result, findings=(*result.findings, *remarks))
    elif group:
        raise CannotAnswerError("nobody_repeats")
    else:
        result = independent_trend(
            tested, rows, settings, levels, subject=subject, predictor=predictor
        )
    return replace(
        result,
        tables=filled(result.tables),
        findings=(*levels.findings, *result.findings, *unreached_left_out([tested.column])),
    )
