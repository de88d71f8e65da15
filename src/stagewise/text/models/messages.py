"""The findings that any model may give."""

from dataclasses import replace

from stagewise.messages import translatable
from stagewise.result import Finding
from stagewise.spec.model import Model
from stagewise.text.models.names import label

MESSAGES = {
    "no_complete_rows": translatable(
        "No row has a value in every column of the model ({columns}). "
        "Fill in the data, or leave out a column."
    ),
    "too_few_subjects": translatable(
        "Some subjects have several rows, and there are only {n} subjects. Allowing for that "
        "takes at least {least}. Analyse one subject at a time, with `where` in the data set."
    ),
    "too_few_subjects_for_terms": translatable(
        "Some subjects have several rows, so the evidence lies in the {n} subjects, and they are "
        "too few to test a model of {terms} terms. Use fewer terms, or add subjects."
    ),
    "aliased_predictors": translatable(
        "The predictors {columns} duplicate each other: one can be calculated from the rest, so "
        "their effects cannot be told apart. Remove one of them from `predictors`."
    ),
    "wild_value": translatable(
        "The value {value} of {column} lies far beyond all others, and would decide the "
        "result. Correct it or, if it is right, add `checked: [{typed}]`."
    ),
    "missing_code": translatable(
        "Cells of {column} with {value}, which looks like a code for a missing value: "
        "{n} ({source}). If it is a code, add `missing: [{typed}]` to the "
        "data set. If it was measured, add `checked: [{typed}]` to the analysis."
    ),
    "looks_coded": translatable(
        "The column {column} holds only {values}, which may be codes. For categories, add "
        "`categorical: [{column}]`. For a straight line, add `numeric: [{column}]`."
    ),
    "coded_predictor": translatable(
        "The column {column} holds only {values}, which may be codes. For categories, move it to "
        "`covariates` and add `categorical: [{column}]`. For a curve, add `numeric: [{column}]`."
    ),
    "skewed": translatable(
        "The values of {column} are skewed, so the highest few weigh heavily in its means. For "
        "ratios, add `scale: log`. To keep the differences, add `scale: linear`."
    ),
    "skew_decides": translatable(
        "The values of {column} are skewed, and their logarithms lead to another conclusion "
        "({p}). For ratios, add `scale: log`. To keep the differences, add `scale: linear`."
    ),
    "covariate_unused": translatable(
        "These data allow no comparison that is adjusted for {column}. Remove it from `covariates`."
    ),
    "small_groups": translatable(
        "No values are shown for a group or cell of fewer than three people."
    ),
    "ids_hold_visits": translatable(
        "The values of the column {column} look like a person's id with a visit after it. Give the "
        "ids a column of their own and name it as `subject` or, if each row is a separate case, "
        "add `independent: true`."
    ),
    "rows_look_repeated": translatable(
        "The rows look like repeated measurements: values of the column {column} recur as people's "
        "ids would. Taken as independent, they would overstate the evidence. Add "
        "`subject: {column}` or, if each row is a separate case, `independent: true`."
    ),
    "rows_recur": translatable(
        "Rows agree in {columns} far more often than different people's would: {n} rows, such as "
        "{source}. Remove a row that stands twice. If people were measured repeatedly, add a "
        "column of ids and name it as `subject`. If each row is a separate case, add "
        "`independent: true`."
    ),
    "visits_without_ids": translatable(
        "The rows look like the same people at each level of {column}, and no column says who is "
        "who. Add a column of ids and name it as `subject` or, if each row is a separate case, "
        "add `independent: true`."
    ),
    "derived_predictor": translatable(
        "The predictor {column} is calculated from {columns}, so it has no effect or curve of its "
        "own."
    ),
    "rows_were_stacked": translatable(
        "`stack` made several values of each row. If a row is one person, add "
        "`subject: {column}`, and compare conditions with `kind: compare`. If the columns are "
        "separate groups of people, add `independent: true`."
    ),
    "is_crossover": translatable(
        "This is a crossover: by {period}, people met the levels of {column} in different orders, "
        "so these are not times. Use `kind: compare` with `factors: {column}`, and name the column "
        "that numbers the visits as `period`."
    ),
    "conditions_as_trend": translatable(
        "The levels of {column} are conditions with no order, so they have no trend. Use "
        "`kind: compare` with `factors: {column}`. If they are doses, write them as numbers."
    ),
    "order_not_adjusted": translatable(
        "People met the levels of {column} in different orders. `period` in `kind: compare` "
        "adjusts for that."
    ),
    "conditions_as_times": translatable(
        "The levels of {column} are conditions, and not a before and an after. Use `kind: compare` "
        "with `factors: {column}`, and name any column that numbers the visits as `period`."
    ),
    "groups_share_people": translatable(
        "By {ids}, the same people stand in several levels of {column}, so these are not groups. "
        "Use `kind: compare` with `subject: {ids}` and {column} among its `factors`. If they are "
        "different people, give each an id of their own."
    ),
    "row_without_subject": translatable(
        "Some subjects have several rows, and {column} is empty at {source}, so that row could be "
        "anyone's. Fill in the id on every row."
    ),
    "unreached_left_out": translatable(
        "Tests with no value of {columns}, as the threshold lay outside the tested range: {n}."
    ),
    "not_positive": translatable(
        "`scale: log` needs values above 0, and {column} is {value} at {source}. Correct the "
        "cell, or remove `scale`."
    ),
    "column_used_twice": translatable(
        "The column {column} is named twice in this analysis. Give each column one role."
    ),
    "covariate_has_role": translatable(
        "The covariate {column} already has another role in this analysis, so it was not adjusted "
        "for. Remove it from `covariates`."
    ),
    "covariate_constant": translatable(
        "The covariate {column} is constant: it has the same value in every row, so it was not "
        "adjusted for. Remove it from `covariates`."
    ),
    "covariate_mostly_missing": translatable(
        "The covariate {column} is missing in {n} of {rows} rows, so it was not adjusted for. "
        "Fill it in, remove it from `covariates`, or keep only the rows that have it, with "
        "`where` in the data set."
    ),
    "covariate_many_levels": translatable(
        "The covariate {column} has {n} different labels, too many for these data, so it was not "
        "adjusted for. Merge labels, or remove it from `covariates`."
    ),
    "covariate_repeats": translatable(
        "The covariate {column} says the same as {columns}, so their effects cannot be told apart "
        "and it was not adjusted for. Remove it from `covariates`."
    ),
    "covariate_gaps": translatable("Rows left out for a missing covariate ({columns}): {n}."),
    "no_group": translatable("Left out, with no group: {subjects}."),
    "reference_unused": translatable(
        "No usable row has the reference level '{level}' of {column}. Choose another `reference`."
    ),
    "duplicated_time": translatable(
        "Subject {subject} has two values at '{time}' ({source}). If they are from different "
        "conditions, use `kind: compare`. Otherwise remove one of them."
    ),
    "two_groups": translatable(
        "Subject {subject} stands in two groups of {column}: {groups}. Give each subject one group."
    ),
    "one_time": translatable(
        "The column {column} holds only '{time}', so there is no second time to compare it with."
    ),
    "too_few_rows": translatable(
        "The model has {terms} terms but only {rows} usable rows. It needs more rows than terms: "
        "add data, or use fewer terms."
    ),
    "redundant_term": translatable(
        "The term {term} adds nothing to the terms before it: it is constant, a copy of one, or a "
        "sum of several. Leave it out."
    ),
    "values_too_close": translatable(
        "The predictor's values lie too close together, beside a few distant ones, to fit degree "
        "{degree}. Check the distant values, or ask for a lower degree."
    ),
    "too_many_unreached": translatable(
        "No estimate is given: at '{level}', {n} of the {tested} thresholds lie outside the tested "
        "range, {far} of them far outside. That is too many to impute, and leaving them out would "
        "bias the result. Choose a threshold that the tests reached, or leave out that time with "
        "`where` in the data set."
    ),
    "no_variation": translatable(
        "Every usable row has the same value of {column}, {value}, so there is nothing to relate. "
        "Check the column and any `where`."
    ),
    "degree_beyond_levels": translatable(
        "A polynomial of degree {degree} needs more different values of {column} than the "
        "{levels} in the data. Ask for a degree of {most} at most."
    ),
    "perfect_curve": translatable(
        "The curve passes through every point, so there is no error to test it against. Check "
        "that the outcome was measured, and not calculated from the predictors."
    ),
    "dominates_curve": translatable(
        "The value {value} at {source} lies so far from the fitted {fitted} that it would decide "
        "the result. Correct it or, if it is right, add `checked: [{typed}]`."
    ),
    "far_from_curve": translatable(
        "The value {value} at {source} lies unusually far from the fitted {fitted}. It was kept; "
        "check it for a typing error."
    ),
    "too_few_repeats": translatable(
        "Too few subjects were measured at the same levels to tell change from chance. At least "
        "two subjects of one group need values at the same two levels."
    ),
    "unusable_data": translatable("Some of the data cannot be read. {problem}"),
    "unplaced_rows": translatable(
        "Rows with a value but no subject or no time were left out: {n}. The first is at {source}."
    ),
}


def labelled(finding: Finding, settings: Model) -> Finding:
    """The finding with its columns' labels, unless the reader has to find them in the spec."""
    if finding.level == "failed":
        return finding
    details = dict(finding.details)
    if isinstance(column := details.get("column"), str):
        details["column"] = label(settings, column)
    if isinstance(columns := details.get("columns"), tuple):
        details["columns"] = tuple(label(settings, name) for name in columns)
    return replace(finding, details=details)
