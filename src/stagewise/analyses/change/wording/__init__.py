"""A change between two times, in words."""

import math
from collections.abc import Iterator
from typing import Any

from stagewise.analyses.change.wording.between import comparison_sentences, verdict
from stagewise.analyses.change.wording.messages import MESSAGES
from stagewise.analyses.change.wording.tables import anova_method, size_method, tables
from stagewise.analyses.change.wording.terms import ChangeResult, adjusted_for, fields, scale, span
from stagewise.text.language import Language
from stagewise.text.models import imputation
from stagewise.text.models.caveats import has_finding, with_caveats
from stagewise.text.models.mean_change import (
    MOST_GROUPS_LISTED,
    in_groups,
    mean_change,
    named_group,
    outcome_in,
)
from stagewise.text.models.names import difference_in
from stagewise.text.models.pairs import pairs_method, several_pairs, size_note
from stagewise.text.models.references import HOLM, LAKENS, VICKERS
from stagewise.text.prose import Prose

__all__ = ["MESSAGES", "describe"]


def describe(result: ChangeResult, say: Language) -> Prose:
    settings, paired = result.settings, result.tables["paired"]
    if "tests" in result.tables:
        headline = verdict(result, say)
        paragraphs = [_each_group(result, say), " ".join(comparison_sentences(result, say))]
    else:
        headline, paragraphs = _within(paired.loc[paired["n"].idxmax()], result, say), []
    if has_finding(result, "no_pair"):
        headline += " " + say("Only subjects measured at both times are counted.")
    beside = imputation.beside_headline(result, scale(result, say), by_group=True)
    headline = with_caveats(" ".join([headline, *beside]), result, say)
    who = say(
        "{n_used} of the {n_subjects} subjects were analysed; the value rose in {n_rose} and fell "
        "in {n_fell}.",
        **result.tables["summary"].iloc[0],
    )
    if len(paired) == 1 or not settings.group:
        who += " " + say(
            "Without a group to compare with, the data cannot say what caused a change."
        )
    return Prose(
        title=settings.title
        or say("Change in {outcome} from {before} to {after}", **fields(result)),
        headline=headline,
        paragraphs=[paragraph for paragraph in [*paragraphs, who] if paragraph],
        tables=list(tables(result, say)),
        methods=" ".join(filter(None, _methods(result, say))),
        references=[
            LAKENS,
            *("ancova" in result.tables) * [VICKERS],
            *several_pairs(result) * [HOLM],
            *imputation.references(result),
        ],
    )


def _each_group(result: ChangeResult, say: Language) -> str:
    """Each group may be too small to show a change that they show together."""
    write, settings = scale(result, say), result.settings
    average = next(result.tables["totals"].itertuples())
    sentences = [
        mean_change(
            average, math.nan, difference_in(settings, settings.outcome, say), write, **span(result)
        ),
        say("The average counts each group equally."),
    ]
    groups = list(result.tables["paired"].dropna(subset="sd_change").itertuples())
    if len(groups) <= MOST_GROUPS_LISTED:
        changes = in_groups(groups, settings, write, intervals=True)
        sentences.insert(
            0,
            say("The groups' changes, with their 95% intervals, were {changes}.", changes=changes),
        )
    return " ".join(sentences)


def _within(row: Any, result: ChangeResult, say: Language) -> str:
    """Where no groups are compared. The sentence names its group if there are others."""
    write = scale(result, say)
    outcome = difference_in(result.settings, result.settings.outcome, say)
    if result.tables["changes"]["group"].nunique() > 1 or len(result.tables["paired"]) > 1:
        outcome = outcome_in(result.settings, [row.group], write)
    return mean_change(row, row.change_percent, outcome, write, **span(result))


def _methods(result: ChangeResult, say: Language) -> Iterator[str]:
    yield say(
        "The change in {outcome} ({after} minus {before}) was analysed in the subjects "
        "measured at both times, with two-sided paired t tests and 95% intervals.",
        **fields(result),
    )
    yield size_method(say)
    if "tests" in result.tables:
        yield say("Changes were compared between groups by Welch's test.")
        yield size_note(say)
        yield anova_method(say)
    if "ancova" in result.tables:
        yield say(
            "The main comparison was an ANCOVA of the later value, adjusted for {terms} (Vickers & "
            "Altman, 2001), with {reference} as the reference; the interaction of baseline and "
            "group tested the equality of slopes.",
            terms=adjusted_for(result, say),
            reference=named_group(
                result.settings, result.tables["adjusted_means"]["group"].iloc[0]
            ),
        )
    yield pairs_method(result, say)
    yield from imputation.methods(result, fields(result)["outcome"], say)
