"""Whether the groups changed differently, in sentences."""

from collections.abc import Iterator
from typing import Any

from stagewise.analyses.change.compute.between import main_test
from stagewise.analyses.change.wording.terms import ChangeResult, adjusted_for, fields, scale, span
from stagewise.stats.significance import ALPHA
from stagewise.text.language import Language
from stagewise.text.models.mean_change import (
    MOST_GROUPS_LISTED,
    difference_text,
    group_changes,
)
from stagewise.text.models.pairs import pairs_that_differ
from stagewise.text.models.significance import f_text


def verdict(result: ChangeResult, say: Language) -> str:
    """The headline, led by each group's change: "no difference" would hide that all improved."""
    test, adjusted = main_test(result.tables["tests"]), "ancova" in result.tables
    plain = _test(result, "change_welch") or _test(result, "change_anova")
    first, *others = result.tables["pairs"].itertuples()
    write = scale(result, say)
    evidence = say.p_is(test.p_value)
    if not others:
        evidence = difference_text(first, result.settings, write)
    if adjusted:
        evidence = say(
            "adjusted for {terms}, {test}", terms=adjusted_for(result, say), test=evidence
        )
    sentences = [
        _means(result, say),
        say("The change differed between groups: {test}.", test=evidence)
        if test.p_value < ALPHA
        else say(
            "There was no evidence that the change differed between groups: {test}.", test=evidence
        ),
    ]
    if others and not test.p_value < ALPHA:
        sentences += pairs_that_differ(result, say)
    if (plain.p_value < ALPHA) != (test.p_value < ALPHA):
        p = say.p_is(plain.p_value)
        sentences.append(say("This rests on the adjustment: without it, {p}.", p=p))
    return " ".join(sentences)


def _means(result: ChangeResult, say: Language) -> str:
    write, groups = scale(result, say), result.tables["paired"].dropna(subset="sd_change")
    if len(groups) > MOST_GROUPS_LISTED:
        return say(
            "From {before} to {after}, the groups' mean changes in {outcome} ran from {least} to "
            "{most}.",
            least=write.signed(groups["estimate"].min()),
            most=write.signed(groups["estimate"].max()),
            **fields(result),
        )
    return group_changes(groups.itertuples(), result.settings, write, **span(result))


def comparison_sentences(result: ChangeResult, say: Language) -> Iterator[str]:
    if welch := _test(result, "change_welch"):
        yield say("Comparing the groups' changes as they are gave {test}.", test=f_text(welch, say))
    if adjusted := _test(result, "ancova_group"):
        yield say(
            "Adjusted for {terms}, {test}. That compares subjects who started alike. Unless "
            "groups were allotted at random, neither test shows that the group caused a "
            "difference.",
            terms=adjusted_for(result, say),
            test=f_text(adjusted, say),
        )
        if (slopes := _test(result, "equal_slopes")) is None:
            yield say("The data are too few to test whether the slopes are equal.")
        elif slopes.p_value >= ALPHA:
            yield say(
                "There was no evidence that the groups' slopes on the baseline differ, {test}.",
                test=f_text(slopes, say),
            )


def _test(result: ChangeResult, name: str) -> Any:
    """That test between groups, or None where it could not be made."""
    tests = result.tables["tests"].dropna(subset="p_value")
    return next(tests[tests["test"] == name].itertuples(), None)
