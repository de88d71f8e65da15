"""The findings of a change between two times."""

from stagewise.messages import translatable

MESSAGES = {
    "too_few_pairs": translatable(
        "A mean change needs at least two usable subjects with a value at both '{before}' and "
        "'{after}', and the data have {n}."
    ),
    "too_many_groups": translatable(
        "The column {column} divides {rows} subjects into {n} groups. Name a `group` with at most "
        "{most} groups of several subjects."
    ),
    "no_pair": translatable(
        "Ids of the subjects left out for a missing value at '{before}' or '{after}': {subjects}."
    ),
    "no_covariate": translatable(
        "Ids of the subjects left out for a missing covariate: {subjects}."
    ),
    "covariates_without_groups": translatable(
        "Covariates adjust the comparison of groups, and no groups are compared here. Name a "
        "`group`, or remove `covariates`."
    ),
    "no_adjustment": translatable(
        "The comparison is adjusted neither for the baseline nor for the covariates: the subjects "
        "are too few for them, or one does not vary within groups. Use fewer `covariates`."
    ),
    "same_change": translatable(
        "All subjects of a group changed by exactly the same amount, so that change has no test. "
        "Check that values were not copied."
    ),
    "group_of_one": translatable(
        "The group '{group}' has only one subject, whose change is neither tested nor compared "
        "with other groups."
    ),
    "one_group": translatable(
        "Only one group of {column}, '{group}', has two or more subjects, so no groups are "
        "compared."
    ),
    "no_ancova": translatable(
        "The baseline does not vary within groups, so the comparison cannot be adjusted for it."
    ),
    "unequal_slopes": translatable(
        "The groups' slopes on the baseline differ ({p}). The difference between groups then "
        "depends on where a subject started, and the adjusted difference is only an average."
    ),
}
