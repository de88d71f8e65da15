"""Imputed thresholds in words: how many, how, and what the result is without them."""

from collections.abc import Iterator

from stagewise.result import Result
from stagewise.spec.model import OfOutcomes
from stagewise.stats.imputation.chains import IMPUTATIONS
from stagewise.text.language import Language
from stagewise.text.models.mean_change import (
    MOST_GROUPS_LISTED,
    in_groups,
    tested_estimate,
)
from stagewise.text.models.references import BARNARD
from stagewise.text.models.scales import Scale


def count(result: Result[OfOutcomes]) -> int:
    """The number of values that were imputed."""
    return len(result.tables.get("imputations", ())) // IMPUTATIONS


def references(result: Result[OfOutcomes]) -> list[str]:
    return [BARNARD] if count(result) else []


def how_many(result: Result[OfOutcomes], say: Language) -> str:
    return say.plural(
        "Of the thresholds, {n} lay outside the tested range and was imputed from its curve.",
        "Of the thresholds, {n} lay outside the tested range and were imputed from their curves.",
        count(result),
    )


def beside_headline(result: Result[OfOutcomes], write: Scale, *, by_group: bool) -> Iterator[str]:
    """Tells the result without imputation: for each group if `by_group`, else on average."""
    say = write.say
    if not count(result):
        return
    yield how_many(result, say)
    if "without_imputed" not in result.tables:
        yield say("Without imputation, too few values are left for this estimate.")
        return
    rows = list(result.tables["without_imputed"].itertuples())
    average, *groups = (row for row in rows if row.effect == "change")
    if by_group and 1 < len(groups) <= MOST_GROUPS_LISTED:
        changes = in_groups(groups, result.settings, write, intervals=False)
    else:
        changes = tested_estimate(average, result, write)
    if tests := [row for row in rows if row.effect == "groups"]:
        yield say(
            "Without imputation, the mean change was {changes}; between groups, {p}.",
            changes=changes,
            p=say.p_is(tests[0].p_value),
        )
    else:
        yield say("Without imputation, the mean change was {changes}.", changes=changes)


def methods(result: Result[OfOutcomes], outcome: str, say: Language) -> Iterator[str]:
    if not count(result):
        return
    yield say.plural(
        "For {outcome}, {n} value lay outside the tested range and was imputed.",
        "For {outcome}, {n} values lay outside the tested range and were imputed.",
        count(result),
        outcome=outcome,
    )
    yield say(
        "Each such threshold was drawn {times} times from its own test's lactate curve, continued "
        "past the stages and weighted by a regression on the study's other data. The results were "
        "pooled by Rubin's rules, with the degrees of freedom of Barnard and Rubin (1999).",
        times=IMPUTATIONS,
    )


def table_note(result: Result[OfOutcomes], say: Language) -> str:
    if not count(result):
        return ""
    return say.plural(
        "Includes {n} imputed value, pooled by Rubin's rules.",
        "Includes {n} imputed values, pooled by Rubin's rules.",
        count(result),
    )


def figure_note(result: Result[OfOutcomes], say: Language) -> str:
    if not count(result):
        return ""
    return say("Only measured values are drawn, but the means include the imputed ones.")
