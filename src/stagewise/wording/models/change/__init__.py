"""A change between two times, in words."""

import math
from typing import Any

from stagewise.analysis.models.least_squares import ALPHA
from stagewise.wording.language import Language
from stagewise.wording.models.change.between import (
    MOST_GROUPS_LISTED,
    comparison_paragraph,
    verdict,
)
from stagewise.wording.models.change.messages import MESSAGES
from stagewise.wording.models.change.tables import ChangeResult, names, scale, tables
from stagewise.wording.models.common import t_test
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


def describe(result: ChangeResult, say: Language) -> Prose:
    settings, paired = result.settings, list(result.tables["paired"].itertuples())

    few = len(paired) <= MOST_GROUPS_LISTED
    within = [_within(row, result, say) for row in paired] if few else []
    if "tests" in result.tables:
        headline = verdict(result, say)
        paragraphs = [" ".join(within), comparison_paragraph(result, say)]
    else:
        largest = max(paired, key=lambda row: row.n)
        headline = _within(largest, result, say)
        paragraphs = [" ".join(text for text in within if text != headline)]
    who = say(
        "{n_used} of the {n_subjects} subjects were analysed; the value rose in {n_rose} and fell "
        "in {n_fell}.",
        **result.tables["summary"].iloc[0],
    )
    if "tests" not in result.tables:
        who += " " + say(
            "Without a group to compare with, the data cannot say what caused a change."
        )
    return Prose(
        title=settings.title
        or say("Change in {outcome} from {before} to {after}", **names(result)),
        headline=headline,
        paragraphs=[paragraph for paragraph in [*paragraphs, who] if paragraph],
        tables=list(tables(result, say)),
        methods=_methods(result, say),
        references=[_LAKENS, _VICKERS] if "ancova" in result.tables else [_LAKENS],
    )


def _within(row: Any, result: ChangeResult, say: Language) -> str:
    write = scale(result, say)
    who = say.plural("{n} subject", "{n} subjects", row.n)
    if isinstance(row.group, str):
        who = say("group {group} ({subjects})", group=row.group, subjects=who)
    values = {**names(result), "who": who, "change": write.signed(row.estimate)}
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


def _methods(result: ChangeResult, say: Language) -> str:
    sentences = [
        say(
            "The change in {outcome} ({after} minus {before}) was analysed in the subjects "
            "measured at both times, with two-sided paired t tests and 95% intervals. The effect "
            "size is the mean change over the SD of the changes (Lakens, 2013), with an interval "
            "from the noncentral t distribution.",
            **names(result),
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
