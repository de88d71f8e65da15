"""A trend in words."""

from stagewise.analyses.trend.settings import TrendSettings
from stagewise.analyses.trend.wording import independent, repeated
from stagewise.messages import translatable
from stagewise.result import Result
from stagewise.text.language import Language
from stagewise.text.prose import Prose

MESSAGES = {
    "one_level": translatable(
        "All usable rows have the same {column}, '{level}'. A trend needs at least two levels."
    ),
    "one_row_per_level": translatable(
        "No two rows share a value of {column}, so there is no scatter within levels to test "
        "against. For a continuous predictor, use `kind: polynomial`."
    ),
    "equal_spacing_assumed": translatable(
        "The levels of {column} were taken as equally spaced. The tests of linear and curved trend "
        "depend on this. If they were not, give each its week or dose in `levels`."
    ),
    "levels_without_data": translatable("These levels have no data and were left out: {levels}."),
    "no_scatter_within_levels": translatable(
        "All values within each level are the same, so the differences between levels cannot be "
        "tested. Check that the outcome holds single measurements, not means."
    ),
    "unequal_spread": translatable(
        "The scatter differs between levels (Brown–Forsythe test, {p}). The tests and intervals "
        "assume that it is equal, which matters most if the levels differ in size."
    ),
    "baseline_twice": translatable(
        "The covariate {column} holds the outcome at '{level}', which leaves one later visit. "
        "Remove it from `covariates`, or use `kind: change`, which adjusts for the baseline."
    ),
    "baseline_is_covariate": translatable(
        "The values at '{level}' entered as the baseline covariate, and not as outcomes."
    ),
    "nobody_repeats": translatable(
        "No subject has more than one usable row, so there are no courses to compare between "
        "groups. Check `subject`, or remove `group`."
    ),
    "too_many_visits": translatable(
        "The column {column} has {n} levels, and repeated measures take at most {most}. Use a "
        "column of visits that the subjects share, such as the week, in place of each one's date."
    ),
    "too_many_levels_to_adjust": translatable(
        "The column {column} has {n} levels, and with covariates or imputed thresholds a trend "
        "takes at most {most}. For a continuous predictor, use `kind: polynomial`."
    ),
    "too_many_trend_groups": translatable(
        "The column {column} has {n} groups, and a trend takes at most {most}. Check `group`."
    ),
    "level_without_groups": translatable(
        "At one level of {column}, every subject lacks the group or a covariate. Fill them in, or "
        "leave them out of the analysis."
    ),
    "parallel_courses": translatable(
        "All subjects of a group changed by exactly the same amounts, so there is no error to test "
        "against. Check that the outcome was measured at each level, and not copied or calculated."
    ),
    "groups_share_no_levels": translatable(
        "The groups were measured at different levels, so their differences cannot be told from "
        "change. Analyse each group by itself, with `where` in the data set."
    ),
    "too_few_complete": translatable(
        "Too few subjects have a value at every level for the repeated-measures ANOVA. The results "
        "come from the mixed model alone."
    ),
    "not_spherical": translatable(
        "Some levels are more alike within subjects than others (Mauchly's test, {p}). The mixed "
        "model assumes otherwise, so its tests and intervals may be too bold. The ANOVA's "
        "corrected tests need no such assumption, and nor does the default `covariance`."
    ),
    "no_subject_variance": translatable(
        "Subjects differ no more than one subject's values do, so the variance between subjects "
        "is estimated as zero. Check that each id means the same person at every level."
    ),
    "far_from_own_course": translatable(
        "The value {value} of subject {subject} at '{level}' lies unusually far from that "
        "subject's course. It was kept; check it for a typing error."
    ),
    "single_trend_group": translatable(
        "All subjects are in the group '{group}', so no groups were compared."
    ),
    "trend_group_of_one": translatable(
        "These groups have one subject: {groups}. In the averages over groups, that subject counts "
        "as much as a whole group."
    ),
    "empty_cells": translatable(
        "Some groups have no value at some levels: {cells}. Averages and tests cover only the "
        "groups and levels that have data."
    ),
    "groups_not_in_anova": translatable(
        "The ANOVA leaves out these groups, in which no subject has every value: {groups}."
    ),
}


def describe(result: Result[TrendSettings], say: Language) -> Prose:
    design = repeated.describe if "mixed_model" in result.tables else independent.describe
    return design(result, say)
