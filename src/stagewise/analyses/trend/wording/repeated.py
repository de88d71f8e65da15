"""Repeated measures in words: was there a change, how large, and did the groups differ?"""

import math
from collections.abc import Iterator

from stagewise.analyses.trend.wording import levels, model, visits
from stagewise.analyses.trend.wording.levels import Trend, last_changes, span_to, total_change_test
from stagewise.analyses.trend.wording.repeated_tables import change_scale, text_tables
from stagewise.stats.significance import ALPHA
from stagewise.text.language import Language
from stagewise.text.models import imputation
from stagewise.text.models.caveats import has_finding, with_caveats
from stagewise.text.models.covariates import adjustment_sentence
from stagewise.text.models.mean_change import (
    MOST_GROUPS_LISTED,
    group_changes,
    in_groups,
    mean_change,
    named_group,
    outcome_in,
    tested_estimate,
)
from stagewise.text.models.names import degree_name, difference_in, label, sorted_ids
from stagewise.text.models.pairs import pairs_that_differ, several_pairs
from stagewise.text.models.significance import f_text
from stagewise.text.prose import Prose


def describe(result: Trend, say: Language) -> Prose:
    if visits.are_the_result(result):
        headline = visits.headline(result, change_scale(result, say))
        paragraphs = [_who(result, say), _between_visits(result, say)]
    else:
        headline = _headline(result, say)
        paragraphs = [_who(result, say), _course(result, say), _shape(result, say)]
    methods = [*model.methods(result, say), visits.method(say) * ("group_tests" in result.tables)]
    return Prose(
        levels.title(result, say),
        with_caveats(" ".join(headline), result, say),
        [text for sentences in paragraphs if (text := " ".join(sentences))],
        list(text_tables(result, say)),
        " ".join(filter(None, methods)),
        model.references(result),
    )


def _between_visits(result: Trend, say: Language) -> Iterator[str]:
    for test in result.tables["mixed_tests"].dropna(subset="p_value").itertuples():
        if test.term == "group":
            yield say(
                "Averaged over the visits, the test of the groups gave {test}.",
                test=f_text(test, say),
            )
        elif test.term == "group:time":
            yield say(
                "The test that their difference varied between these visits gave {test}.",
                test=f_text(test, say),
            )


def _has_middle(result: Trend) -> bool:
    return bool(result.tables["levels"].score.nunique() > 2)


def _headline(result: Trend, say: Language) -> Iterator[str]:
    if _led_by_groups(result):
        value, (overall, groups) = change_scale(result, say), last_changes(result)
        yield group_changes(groups, result.settings, value, **span_to(result, overall.score, say))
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
        if several_pairs(result):
            yield from pairs_that_differ(result, say)
    subjects = result.tables["subjects"]
    if (subjects.n[subjects.in_mixed_model] < result.tables["levels"].score.nunique()).any():
        yield say("These estimates include subjects who missed a visit.")
    yield from adjustment_sentence(result, say)
    value = change_scale(result, say)
    yield from imputation.beside_headline(result, value, by_group=_led_by_groups(result))


def _unconfirmed(result: Trend, term: str, say: Language) -> Iterator[str]:
    """Says where a finding needs a doubtful assumption, since a first page is read alone."""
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
    courses = result.tables["mixed_tests"].set_index("term").p_value
    last = total_change_test(result)
    return courses.get("group:time", math.nan), last.p_value if last else math.nan


def _led_by_groups(result: Trend) -> bool:
    """Whether the headline gives each group's change, as their average describes none."""
    _, groups = last_changes(result)
    return 1 < len(groups) <= MOST_GROUPS_LISTED and any(p < ALPHA for p in _group_tests(result))


def _average(result: Trend, say: Language) -> Iterator[str]:
    value, tests = change_scale(result, say), result.tables["mixed_tests"].set_index("term")
    overall, groups = last_changes(result)
    outcome = difference_in(result.settings, result.settings.outcome, say)
    if groups and overall.groups < result.tables["levels"].group.nunique():
        outcome = outcome_in(result.settings, [row.group for row in groups], value)
    yield mean_change(
        overall, overall.percent, outcome, value, **span_to(result, overall.score, say)
    )
    if overall.p_value >= ALPHA and tests.p_value["time"] < ALPHA and _has_middle(result):
        yield say("It did vary along the way, {p}.", p=say.p_is(tests.p_value["time"]))


def _who(result: Trend, say: Language) -> Iterator[str]:
    fitted, subjects = result.tables["mixed_model"].iloc[0], result.tables["subjects"]
    yield say(
        "The estimates come from a mixed model of {n} values from {subjects} subjects, in which a "
        "missed visit loses no subject.",
        n=int(fitted.n),
        subjects=int(fitted.n_subjects),
    )
    yield from model.why_robust(result, say)
    if len(empty := subjects.subject[subjects.n == 0]):
        yield say(
            "Ids of the subjects with no value at all: {subjects}.",
            subjects=say.join(sorted_ids(empty)),
        )
    lacking = subjects.subject[(subjects.n > 0) & subjects.group.notna() & ~subjects.in_mixed_model]
    if len(lacking):
        yield say(
            "Ids of the subjects left out for a missing covariate: {subjects}.",
            subjects=say.join(sorted_ids(lacking)),
        )


def _course(result: Trend, say: Language) -> Iterator[str]:
    value, (_, groups) = change_scale(result, say), last_changes(result)
    if _led_by_groups(result):
        yield from _average(result, say)
    if 1 < len(groups) <= MOST_GROUPS_LISTED:
        yield say(
            "The groups' changes, with their 95% intervals, were {changes}.",
            changes=in_groups(groups, result.settings, value, intervals=True),
        )
    if len(groups) > 1:
        yield say("The average counts each group equally.")
    if len(result.tables.get("pairs", ())) == 1:
        (pair,) = result.tables["pairs"].itertuples()
        yield say(
            "The change in {group} against that in {other} was {difference}.",
            group=named_group(result.settings, pair.group),
            other=named_group(result.settings, pair.other),
            difference=tested_estimate(pair, result, value),
        )
    time = result.tables["mixed_tests"].set_index("term").loc["time"]
    if _has_middle(result) and time.p_value < ALPHA:
        yield say("Over all levels, the means differed, {test}.", test=f_text(time, say))
    elif _has_middle(result) and time.p_value >= ALPHA:
        yield say(
            "Over all levels, there was no evidence that the means differed, {test}.",
            test=f_text(time, say),
        )
    if not groups:
        yield say("Without a control group, a change does not show what caused it.")


def _shape(result: Trend, say: Language) -> Iterator[str]:
    if "mixed_components" not in result.tables or not _has_middle(result):
        return
    components = result.tables["mixed_components"]

    def found(term: str) -> str:
        rows = components[(components.term == term) & (components.p_value < ALPHA)]
        return "; ".join(
            f"{degree_name(r.degree, say).lower()}, {f_text(r, say)}" for r in rows.itertuples()
        )

    if shapes := found("time"):
        yield say(
            "These components of the average course were significant: {shapes}.", shapes=shapes
        )
    else:
        yield say("No polynomial component of the average course was significant.")
    if shapes := found("group:time"):
        yield say("These components differed between the groups: {shapes}.", shapes=shapes)
    if model.is_checked_by_anova(result):
        time = result.tables["anova"].set_index("term").loc["time"]
        if not math.isnan(time.p_value_gg):
            yield say(
                "As a check that does not assume equal responses, the ANOVA of the {n} subjects "
                "with every value gave {test} for {predictor}, corrected by Greenhouse–Geisser.",
                n=int(time.n),
                test=f_text(time, say, "_gg"),
                predictor=label(result.settings, result.settings.predictor),
            )
