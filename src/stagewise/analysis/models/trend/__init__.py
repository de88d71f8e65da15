"""The trend of an outcome across ordered levels, between or within subjects."""

from stagewise.analysis.models import regression_checks as checks
from stagewise.analysis.models.roles import require_distinct, unnamed_subjects
from stagewise.analysis.models.rows import check_reference, complete_rows, subject_column
from stagewise.analysis.models.trend.independent import independent_trend
from stagewise.analysis.models.trend.repeated import repeated_trend
from stagewise.analysis.models.trend.scores import score_levels
from stagewise.analysis.result import CannotAnswerError, Result
from stagewise.data.table import Table
from stagewise.problems import InputError, Problem
from stagewise.spec.models import TrendSettings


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

    rows = complete_rows(table, [outcome, predictor, *filter(None, [subject])])
    values = rows.numbers(outcome)
    scale = score_levels(predictor, set(rows.labels(predictor)), settings)
    checks.require_variation(outcome, values)
    checks.require_degree(predictor, len(scale.scores), settings.max_degree or 1)

    if subject and len(set(rows.ids(subject))) < len(values):
        tables, findings = repeated_trend(table, settings, predictor, scale, group)
    elif group:
        raise CannotAnswerError("nobody_repeats")
    else:
        tables, findings = independent_trend(rows, settings, predictor, scale, values)
        findings += [] if subject else unnamed_subjects(rows)
    filled = {name: frame for name, frame in tables.items() if len(frame.columns)}
    return Result(settings, filled | {"dropped": rows.dropped}, (*scale.findings, *findings))
