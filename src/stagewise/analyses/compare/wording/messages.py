"""A comparison's findings."""

from stagewise.messages import translatable

MESSAGES = {
    "factor_of_one_level": translatable(
        "The factor {column} holds only '{level}', so there is nothing to compare. Remove it from "
        "`factors`, or add data."
    ),
    "rows_without_level": translatable(
        "Rows with a value but no subject, level or period were left out: {n}. The first is at "
        "{source}."
    ),
    "thin_stages": translatable(
        "Levels of {column} that were left out, with fewer than three values in some condition or "
        "group: {levels}."
    ),
    "too_many_cells": translatable(
        "The levels of {columns} make {n} combinations, and at most {most} can be compared. Name a "
        "measurement under `covariates`, or keep fewer levels with `where` in the data set."
    ),
    "two_values_in_a_cell": translatable(
        "Subject {subject} has two values for '{cell}' ({source}). Delete a row that stands twice, "
        "add the column that tells them apart to `factors`, or keep one with `where`."
    ),
    "thin_cell": translatable(
        "Each combination of levels needs two values, and '{cell}' has {n}. Correct a mistyped "
        "level, or leave it out with `where` in the data set."
    ),
    "period_without_crossover": translatable(
        "No factor changes with the period {column} within a person. Name the column that numbers "
        "each person's visits, and not under `covariates` as well, or remove `period`."
    ),
    "too_many_periods": translatable(
        "The period {column} has {n} different values. Number each person's visits 1, 2, 3."
    ),
    "order_decides": translatable(
        "By {period}, people met the levels of {column} in different orders, and adjusting for "
        "that changes the conclusion on {term}. Name a column that numbers each person's visits "
        "as `period`."
    ),
    "period_clash": translatable(
        "A person has one period for two conditions, or two periods for one ({source}). Correct "
        "the period."
    ),
    "period_confounded": translatable(
        "The period {column} cannot be told apart from the factors: everyone had the same order, "
        "or the order is itself a factor. Remove that factor, or `period`."
    ),
    "group_without_spread": translatable(
        "All values of one group are the same, so Welch's test cannot be run. Check that group, "
        "or name the outcome under `categorical` to compare counts."
    ),
    "parallel_courses": translatable(
        "The values leave no error to test against. Check that the outcome was measured in each "
        "condition, and not copied or calculated."
    ),
    "odd_categories": translatable(
        "The outcome {column} is not numeric, and has {n} categories. Counts need 2 to {most}."
    ),
    "counts_need_one_factor": translatable(
        "Counts are compared by one factor, with no period or covariate, and within people only "
        "for two categories. For more, use `kind: logistic`."
    ),
}
