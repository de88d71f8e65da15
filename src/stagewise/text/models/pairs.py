"""Every pair of groups, as `change` and `trend` both compare them."""

from collections.abc import Sequence
from typing import Any

from stagewise.result import Result
from stagewise.spec.model import OfOutcomes
from stagewise.stats.significance import ALPHA
from stagewise.text.language import Language
from stagewise.text.models.mean_change import named_group
from stagewise.text.models.names import label
from stagewise.text.models.scales import Scale
from stagewise.text.models.significance import t_cells
from stagewise.text.prose import TextTable

# Ten groups have this many. More are of more use as their CSV file.
MOST_PAIRS = 45


def several_pairs(result: Result[OfOutcomes]) -> bool:
    return len(result.tables.get("pairs", ())) > 1


def pairs_method(result: Result[OfOutcomes], say: Language) -> str:
    if not several_pairs(result):
        return ""
    return say("Every pair of groups was compared, with the adjustment of Holm (1979).")


def pair_name(settings: OfOutcomes, group: str, other: str) -> str:
    sign = "/" if settings.form == "log" else "−"
    return f"{named_group(settings, group)} {sign} {named_group(settings, other)}"


def pairs_that_differ(result: Result[OfOutcomes], say: Language) -> list[str]:
    """For a headline that finds nothing overall, above a table in which a pair stands out."""
    found = [
        f"{pair_name(result.settings, row.group, row.other)} ({say.p_is(row.p_holm)})"
        for row in result.tables["pairs"].itertuples()
        if row.p_holm < ALPHA
    ]
    text = say(
        "Even so, these pairs differed after Holm's adjustment: {pairs}.", pairs=say.join(found, 3)
    )
    return [text] if found else []


def difference_cells(row: Any, write: Scale, *, holm: bool) -> list[str]:
    """A pair's cells under `difference_header`."""
    say = write.say
    estimate = [write.signed(row.estimate), write.interval(row.conf_low, row.conf_high)]
    adjusted = [say.p(row.p_holm)] if holm else []
    return [*estimate, *t_cells(row, say), *adjusted, say.number(row.hedges_g, 2)]


def difference_header(say: Language, *, holm: bool) -> list[str]:
    return [say("Difference"), say("95% CI"), "t", "df", "p", *holm * ["p (Holm)"], "g"]


def size_note(say: Language) -> str:
    return say("Hedges' g is the difference over the pooled SD of the changes.")


def pairs_table(
    result: Result[OfOutcomes],
    write: Scale,
    span: dict[str, str],
    notes: Sequence[str],
    *,
    main: bool,
) -> TextTable:
    say, settings, holm = write.say, result.settings, several_pairs(result)
    rows = [
        [pair_name(settings, row.group, row.other), *difference_cells(row, write, holm=holm)]
        for row in result.tables["pairs"].itertuples()
    ]
    title = say(
        "Differences between groups in the change in {outcome} from {before} to {after}",
        outcome=label(settings, settings.outcome),
        **span,
    )
    header = [say("Groups"), *difference_header(say, holm=holm)]
    adjusted = say("Only Holm's p is adjusted for the number of pairs.") if holm else ""
    return TextTable("pairs", title, header, rows, main=main).with_notes(
        *notes, adjusted, size_note(say)
    )
