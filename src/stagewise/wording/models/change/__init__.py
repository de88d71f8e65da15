"""A change between two times, in words."""

import math
from typing import Any

from stagewise.analysis.models.least_squares import ALPHA
from stagewise.wording.language import Language
from stagewise.wording.models.change.messages import MESSAGES
from stagewise.wording.models.change.tables import ChangeResult, scale, tables
from stagewise.wording.models.common import f_test, label, t_test
from stagewise.wording.prose import Prose

__all__ = ["MESSAGES", "describe"]

_LAKENS = (
    "Lakens, D. (2013). Calculating and reporting effect sizes to facilitate cumulative science: "
    "A practical primer for t-tests and ANOVAs. Frontiers in Psychology, 4, 863."
)
_VICKERS = (
    "Vickers, A. J., & Altman, D. G. (2001). Analysing controlled trials with baseline and follow "
    "up measurements. BMJ, 323(7321), 1123–1124."
)
_MOST_GROUPS_IN_PROSE = 6


def describe(result: ChangeResult, say: Language) -> Prose:
    settings, paired = result.settings, list(result.tables["paired"].itertuples())
    names = _names(result)
    within = [_within(row, result, say) for row in paired[:_MOST_GROUPS_IN_PROSE]]
    if "tests" in result.tables:
        headline = _between(result, say)
        paragraphs = [" ".join(within), _comparison_paragraph(result, say)]
    else:
        largest = max(paired, key=lambda row: row.n)
        headline = _within(largest, result, say)
        paragraphs = [" ".join(text for text in within if text != headline)]
    used = sum(row.n for row in paired)
    who = say(
        "{used} of the {n} subjects were analysed; the value rose in {rose} and fell in {fell}.",
        used=used,
        n=len(result.tables["changes"]),
        rose=sum(row.n_rose for row in paired),
        fell=sum(row.n_fell for row in paired),
    )
    if "tests" not in result.tables:
        who += " " + say(
            "Without a group to compare with, the data cannot say what caused a change."
        )
    return Prose(
        title=settings.title or say("Change in {outcome} from {before} to {after}", **names),
        headline=headline,
        paragraphs=[paragraph for paragraph in [*paragraphs, who] if paragraph],
        tables=list(tables(result, say)),
        methods=_methods(result, say),
        references=[_LAKENS, _VICKERS] if "ancova" in result.tables else [_LAKENS],
    )


def _names(result: ChangeResult) -> dict[str, str]:
    settings = result.settings
    outcome = label(settings, settings.outcome)
    return {"outcome": outcome, "before": settings.before, "after": settings.after}


def _within(row: Any, result: ChangeResult, say: Language) -> str:
    write = scale(result, say)
    who = say.plural("{n} subject", "{n} subjects", row.n)
    if isinstance(row.group, str):
        who = say("group {group} ({subjects})", group=row.group, subjects=who)
    values = {**_names(result), "who": who, "change": write.signed(row.estimate)}
    if math.isnan(row.p_value):
        return say("In {who}, {outcome} changed by {change} from {before} to {after}.", **values)
    values |= {
        "interval": write.interval(row.conf_low, row.conf_high),
        "test": t_test(row.statistic, row.df, row.p_value, say),
    }
    if row.p_value >= ALPHA:
        return say(
            "In {who}, there was no evidence of a change in {outcome} from {before} to {after}: "
            "mean change {change}, 95% CI {interval}, {test}.",
            **values,
        )
    if row.estimate > 0:
        return say(
            "In {who}, {outcome} rose from {before} to {after}: mean change {change}, "
            "95% CI {interval}, {test}.",
            **values,
        )
    return say(
        "In {who}, {outcome} fell from {before} to {after}: mean change {change}, "
        "95% CI {interval}, {test}.",
        **values,
    )


def _test(result: ChangeResult, name: str) -> Any:
    """That test between groups, or None where it could not be made."""
    tests = result.tables["tests"].dropna(subset="p_value")
    return next(tests[tests["test"] == name].itertuples(), None)


def _between(result: ChangeResult, say: Language) -> str:
    adjusted = _test(result, "ancova_group")
    plain = _test(result, "change_welch") or _test(result, "change_anova")
    test = adjusted or plain
    differences = result.tables["differences"]
    method = "ancova" if adjusted else "welch" if test.test == "change_welch" else "pooled"
    first, *others = differences[differences["method"] == method].itertuples()
    names, write = _names(result), scale(result, say)
    sentences = [
        say("The change in {outcome} from {before} to {after} differed between groups.", **names)
        if test.p_value < ALPHA
        else say(
            "There was no evidence that the change in {outcome} from {before} to {after} differed "
            "between groups.",
            **names,
        )
    ]
    if others:
        means = result.tables["paired"].dropna(subset="sd_change")["estimate"]
        values = {"least": write.signed(means.min()), "most": write.signed(means.max())}
        values["test"] = _f(test, say)
        sentences.append(
            say(
                "Mean changes ran from {least} to {most}; adjusted for the baseline, {test}.",
                **values,
            )
            if adjusted
            else say("Mean changes ran from {least} to {most}, {test}.", **values)
        )
    else:
        values = {
            "groups": say(
                "{group} minus {reference}", group=first.group, reference=first.reference
            ),
            "difference": write.signed(first.estimate),
            "interval": write.interval(first.conf_low, first.conf_high),
            "p": say.p_is(first.p_value),
        }
        sentences.append(
            say(
                "Adjusted for the baseline, the difference ({groups}) was {difference}, "
                "95% CI {interval}, {p}.",
                **values,
            )
            if adjusted
            else say(
                "The difference ({groups}) was {difference}, 95% CI {interval}, {p}.", **values
            )
        )
    if (plain.p_value < ALPHA) != (test.p_value < ALPHA):
        p = say.p_is(plain.p_value)
        sentences.append(say("This rests on the adjustment: without it, {p}.", p=p))
    return " ".join(sentences)


def _f(test: Any, say: Language) -> str:
    return f_test(test.statistic, test.df, test.error_df, test.p_value, say)


def _comparison_paragraph(result: ChangeResult, say: Language) -> str:
    sentences = []
    if welch := _test(result, "change_welch"):
        text = say("Comparing the groups' changes as they are gave {test}.", test=_f(welch, say))
        sentences.append(text)
    if adjusted := _test(result, "ancova_group"):
        text = say(
            "Adjusted for the baseline, {test}. That compares subjects who started alike, and is "
            "the test to use where groups were allotted at random. Where they were not, neither "
            "test shows that the group caused a difference.",
            test=_f(adjusted, say),
        )
        sentences.append(text)
        if (slopes := _test(result, "equal_slopes")) is None:
            sentences.append(say("The data are too few to test whether the slopes are equal."))
        elif slopes.p_value >= ALPHA:
            text = say(
                "There was no evidence that the groups' slopes on the baseline differ, {test}.",
                test=_f(slopes, say),
            )
            sentences.append(text)
    return " ".join(sentences)


def _methods(result: ChangeResult, say: Language) -> str:
    sentences = [
        say(
            "The change in {outcome} ({after} minus {before}) was analysed in the subjects "
            "measured at both times, with two-sided paired t tests and 95% intervals. The effect "
            "size is the mean change over the SD of the changes (Lakens, 2013), with an interval "
            "from the noncentral t distribution.",
            **_names(result),
        )
    ]
    if "tests" in result.tables:
        text = say("Changes were compared between groups by Welch's test and by one-way ANOVA.")
        sentences.append(text)
    if "ancova" in result.tables:
        text = say(
            "The main comparison was an ANCOVA of the later value on the baseline and group "
            "(Vickers & Altman, 2001), with {reference} as the reference; adding their "
            "interaction tested the equality of slopes.",
            reference=result.tables["adjusted_means"]["group"].iloc[0],
        )
        sentences.append(text)
    return " ".join(sentences)
