"""Repeated measures in words: was there a change, how large, and did the groups differ?"""

import math
from collections.abc import Iterator
from typing import Any

import pandas as pd

from stagewise.analysis.models.least_squares import ALPHA
from stagewise.wording.language import Language
from stagewise.wording.models.changes import (
    MOST_GROUPS_LISTED,
    group_changes,
    in_groups,
    mean_change,
    named_group,
    outcome_in,
)
from stagewise.wording.models.common import has_finding, in_order, label, quantity, time_name
from stagewise.wording.models.regression import degree_name, f_of
from stagewise.wording.models.trend import levels
from stagewise.wording.models.trend.levels import Trend
from stagewise.wording.models.trend.repeated_tables import outcome_scale, text_tables
from stagewise.wording.prose import Prose

_SATTERTHWAITE = (
    "Satterthwaite, F. E. (1946). An approximate distribution of estimates of variance "
    "components. Biometrics Bulletin, 2(6), 110–114."
)
_KUZNETSOVA = (
    "Kuznetsova, A., Brockhoff, P. B., & Christensen, R. H. B. (2017). lmerTest package: Tests in "
    "linear mixed effects models. Journal of Statistical Software, 82(13), 1–26."
)
_GREENHOUSE = (
    "Greenhouse, S. W., & Geisser, S. (1959). On methods in the analysis of profile data. "
    "Psychometrika, 24(2), 95–112."
)


def describe(result: Trend, say: Language) -> Prose:
    paragraphs = [_who(result, say), _course(result, say), _anova(result, say)]
    return Prose(
        levels.title(result, say),
        " ".join(_headline(result, say)),
        [text for sentences in paragraphs if (text := " ".join(sentences))],
        list(text_tables(result, say)),
        " ".join(_methods(result, say)),
        [_SATTERTHWAITE, _KUZNETSOVA, *([_GREENHOUSE] if "sphericity" in result.tables else [])],
    )


def _last_changes(result: Trend) -> tuple[Any, list[Any]]:
    """To the last level that can be compared with the first: on average, and in each group."""
    changes = result.tables["changes"].dropna(subset="estimate")
    overall, *groups = changes[changes.score == changes.score.max()].itertuples()
    return overall, groups


def _span(result: Trend, last: float, say: Language) -> dict[str, str]:
    settings, names = result.settings, levels.level_names(result, say)
    ends = {"before": min(names), "after": last}
    return {key: time_name(settings, settings.predictor, names[at]) for key, at in ends.items()}


def _headline(result: Trend, say: Language) -> Iterator[str]:
    if _led_by_groups(result):
        value, (overall, groups) = outcome_scale(result, say), _last_changes(result)
        yield group_changes(groups, result.settings, value, **_span(result, overall.score, say))
    else:
        yield from _average(result, say)
        yield from _unconfirmed(result, "time", say)
    courses, ends = _group_tests(result)
    if courses < ALPHA:
        yield say("The groups' courses differed, {p}.", p=say.p_is(courses))
        yield from _unconfirmed(result, "group:time", say)
    elif ends < ALPHA:
        # "No evidence" alone would contradict the changes that the reader has just seen.
        yield say(
            "The evidence is mixed: the groups' total changes differed, {ends}, but there was no "
            "evidence that their whole courses did, {courses}.",
            ends=say.p_is(ends),
            courses=say.p_is(courses),
        )
    elif courses >= ALPHA:
        yield say(
            "There was no evidence that the groups' courses differed, {p}.", p=say.p_is(courses)
        )
    subjects = result.tables["subjects"]
    if (subjects.n[subjects.in_mixed_model] < result.tables["levels"].score.nunique()).any():
        yield say("These estimates include subjects who missed a visit.")


def _unconfirmed(result: Trend, term: str, say: Language) -> Iterator[str]:
    """A first page is read alone, so it says where a finding needs a doubtful assumption."""
    if not has_finding(result, "not_spherical"):
        return
    mixed = result.tables["mixed_tests"].set_index("term").p_value.get(term, math.nan)
    corrected = result.tables["anova"].set_index("term").p_value_gg.get(term, math.nan)
    if mixed < ALPHA <= corrected:
        yield say(
            "This is uncertain: the data do not meet the mixed model's assumptions, and the "
            "ANOVA's corrected test over all levels gave {p}.",
            p=say.p_is(corrected),
        )


def _group_tests(result: Trend) -> tuple[float, float]:
    """The p for the groups' whole courses, and for their last changes. NaN where there is none."""
    overall, _ = _last_changes(result)
    courses = result.tables["mixed_tests"].set_index("term").p_value
    ends = result.tables.get("change_tests", pd.DataFrame(columns=["score", "p_value"]))
    last = ends.set_index("score").p_value.get(overall.score, math.nan)
    return courses.get("group:time", math.nan), last


def _led_by_groups(result: Trend) -> bool:
    """Where groups changed differently, their average describes none of them."""
    _, groups = _last_changes(result)
    return 1 < len(groups) <= MOST_GROUPS_LISTED and any(p < ALPHA for p in _group_tests(result))


def _average(result: Trend, say: Language) -> Iterator[str]:
    value, tests = outcome_scale(result, say), result.tables["mixed_tests"].set_index("term")
    overall, groups = _last_changes(result)
    outcome = quantity(result.settings, result.settings.outcome)
    if 0 < len(groups) < result.tables["levels"].group.nunique():
        outcome = outcome_in(result.settings, [row.group for row in groups], value)
    yield mean_change(overall, overall.percent, outcome, value, **_span(result, overall.score, say))
    if overall.p_value >= ALPHA and tests.p_value["time"] < ALPHA and tests.df["time"] > 1:
        yield say("It did vary along the way, {p}.", p=say.p_is(tests.p_value["time"]))


def _who(result: Trend, say: Language) -> Iterator[str]:
    model, subjects = result.tables["mixed_model"].iloc[0], result.tables["subjects"]
    yield say(
        "The changes come from a mixed model of {n} values from {subjects} subjects, in which a "
        "missed visit loses no subject.",
        n=int(model.n),
        subjects=int(model.n_subjects),
    )
    if len(empty := subjects.subject[subjects.n == 0]):
        yield say(
            "These subjects have no value at all: {subjects}.", subjects=say.join(in_order(empty))
        )
    if "anova" not in result.tables:
        return
    if len(incomplete := subjects.subject[subjects.in_mixed_model & ~subjects.in_anova]):
        yield say(
            "The ANOVA uses the {n} subjects with a value at every level, and leaves out "
            "{subjects}.",
            n=int(result.tables["anova"].n[0]),
            subjects=say.join(in_order(incomplete)),
        )
    else:
        yield say("All of them have a value at every level, so the ANOVA uses the same subjects.")


def _course(result: Trend, say: Language) -> Iterator[str]:
    value, (overall, groups) = outcome_scale(result, say), _last_changes(result)
    if _led_by_groups(result):
        yield from _average(result, say)
    if 1 < len(groups) <= MOST_GROUPS_LISTED:
        yield say(
            "The groups' changes, with their 95% intervals, were {changes}.",
            changes=in_groups(groups, result.settings, value, intervals=True),
        )
    if len(groups) > 1:
        yield say("The average counts each group equally.")
    terms = result.tables["mixed_coefficients"]
    gaps = terms[(terms.term == "group:time") & (terms.score == overall.score)].dropna()
    if 0 < len(gaps) < MOST_GROUPS_LISTED:
        yield say(
            "The change differed from that in {reference} by {differences}.",
            reference=named_group(result.settings, terms.group[0]),
            differences=in_groups(gaps.itertuples(), result.settings, value, intervals=True),
        )
    time = result.tables["mixed_tests"].set_index("term").loc["time"]
    if time.df > 1 and time.p_value < ALPHA:
        yield say("Over all levels, the means differed, {test}.", test=f_of(time, say))
    elif time.df > 1:
        yield say(
            "Over all levels, there was no evidence that the means differed, {test}.",
            test=f_of(time, say),
        )
    if not groups:
        yield say("Without a control group, a change does not show what caused it.")


def _anova(result: Trend, say: Language) -> Iterator[str]:
    if "sphericity" not in result.tables:
        return
    effects = result.tables["anova"].set_index("term")
    if math.isnan(effects.p_value_gg["time"]):
        return
    yield say(
        "In the ANOVA, the Greenhouse–Geisser corrected test of {predictor} gave {test}.",
        predictor=label(result.settings, result.settings.predictor),
        test=f_of(effects.loc["time"], say, "_gg"),
    )
    components = result.tables["components"]

    def found(term: str) -> str:
        rows = components[(components.term == term) & (components.p_value < ALPHA)]
        return "; ".join(
            f"{degree_name(r.degree, say).lower()}, {f_of(r, say)}" for r in rows.itertuples()
        )

    if shapes := found("time"):
        yield say(
            "These components of the average course were significant: {shapes}.", shapes=shapes
        )
    else:
        yield say("No polynomial component of the average course was significant.")
    if shapes := found("group:time"):
        yield say("These components differed between the groups: {shapes}.", shapes=shapes)


def _methods(result: Trend, say: Language) -> Iterator[str]:
    settings, tables = result.settings, result.tables
    names = {
        "outcome": label(settings, settings.outcome),
        "predictor": label(settings, settings.predictor),
    }
    if tables["levels"].group.nunique() > 1:
        yield say(
            "A linear mixed model of {outcome} had fixed effects of {predictor} (as categories), "
            "{group} and their interaction, and a random intercept for each subject.",
            group=label(settings, str(settings.group)),
            **names,
        )
    else:
        yield say(
            "A linear mixed model of {outcome} had a fixed effect of {predictor} (as categories) "
            "and a random intercept for each subject.",
            **names,
        )
    yield say(
        "It was fitted by REML to all available values, taking missed visits as missing at random. "
        "Type III tests and 95% intervals use Satterthwaite's (1946) degrees of freedom, as "
        "described by Kuznetsova et al. (2017), and are not adjusted for multiple comparisons."
    )
    if "anova" in tables:
        yield say(
            "Subjects with all values also entered a repeated-measures ANOVA with type III sums "
            "of squares."
        )
    if "sphericity" in tables:
        yield say(
            "Sphericity was assessed with Mauchly's test, and the text gives the correction of "
            "Greenhouse and Geisser (1959). Each orthogonal polynomial component was tested "
            "against its own error."
        )
    yield levels.scores_method(result, say)
