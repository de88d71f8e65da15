"""The tables that `change` and `trend` share: every pair of groups, and the covariates."""

from collections.abc import Iterator, Sequence
from typing import Any

from stagewise.analysis.result import Result
from stagewise.wording.language import NBSP, Language
from stagewise.wording.models.changes import Grouped, named_group
from stagewise.wording.models.common import Scale, degrees, interval, label, term_name
from stagewise.wording.prose import TextTable

HOLM = (
    "Holm, S. (1979). A simple sequentially rejective multiple test procedure. Scandinavian "
    "Journal of Statistics, 6(2), 65–70."
)
# Ten groups have this many. More are of more use as their CSV file.
MOST_PAIRS = 45


def covariate_names(result: Result[Grouped]) -> list[str]:
    """Those that were adjusted for, which need not be all that the spec names."""
    columns = (
        result.tables["covariates"]["column"].unique() if "covariates" in result.tables else []
    )
    return [label(result.settings, column) for column in columns]


def adjustment_note(result: Result[Grouped], say: Language) -> str:
    names = covariate_names(result)
    return say("Adjusted for {covariates}.", covariates=say.join(names)) if names else ""


def adjustment_sentence(result: Result[Grouped], say: Language) -> Iterator[str]:
    if names := covariate_names(result):
        yield say("The model is adjusted for {covariates}.", covariates=say.join(names))


def adjustment_method(result: Result[Grouped], say: Language) -> Iterator[str]:
    if names := covariate_names(result):
        yield say(
            "It was adjusted for {covariates}; its means hold at the mean of a numeric covariate, "
            "and count the levels of a categorical one equally.",
            covariates=say.join(names),
        )


def several_pairs(result: Result[Grouped]) -> bool:
    return len(result.tables.get("pairs", ())) > 1


def pairs_method(result: Result[Grouped], say: Language) -> str:
    if not several_pairs(result):
        return ""
    return say("Every pair of groups was compared, with the adjustment of Holm (1979).")


def t_cells(row: Any, say: Language) -> list[str]:
    """Under the headings t, df and p."""
    return [say.number(row.statistic, 2), degrees(row.df, say), say.p(row.p_value)]


def pair_name(settings: Grouped, group: str, other: str) -> str:
    return f"{named_group(settings, group)} − {named_group(settings, other)}"


def pairs_table(
    result: Result[Grouped], write: Scale, span: dict[str, str], notes: Sequence[str], *, main: bool
) -> TextTable:
    say, settings, holm = write.say, result.settings, several_pairs(result)
    rows = [
        [
            pair_name(settings, row.group, row.other),
            write.signed(row.estimate),
            write.interval(row.conf_low, row.conf_high),
            *t_cells(row, say),
            *holm * [say.p(row.p_holm)],
        ]
        for row in result.tables["pairs"].itertuples()
    ]
    title = say(
        "Differences between groups in the change in {outcome} from {before} to {after}",
        outcome=label(settings, settings.outcome),
        **span,
    )
    header = [say("Groups"), say("Difference"), say("95% CI"), "t", "df", "p", *holm * ["p (Holm)"]]
    adjusted = say("Only the last column is adjusted for the number of pairs.") if holm else ""
    return TextTable("pairs", title, header, rows, main=main).with_notes(*notes, adjusted)


def coefficient_cells(row: Any, say: Language) -> list[str]:
    """Under `coefficient_header`."""
    ends = interval(row.conf_low, row.conf_high, say)
    return [say.estimate(row.estimate), say.estimate(row.std_error), ends, *t_cells(row, say)]


def coefficient_header(say: Language) -> list[str]:
    return [say("Term"), "B", "SE", say("95% CI"), "t", "df", "p"]


def covariates_note(result: Result[Grouped], say: Language) -> str:
    """For a table that a paper shows, as it may not show the coefficients'."""
    if "covariates" not in result.tables:
        return ""
    terms = (
        f"{term_name(row.column, row, result.settings, say)}, B{NBSP}={NBSP}"
        f"{say.estimate(row.estimate)} {interval(row.conf_low, row.conf_high, say)}, "
        + say.p_is(row.p_value)
        for row in result.tables["covariates"].itertuples()
    )
    return say("Covariates, with 95% intervals: {terms}.", terms="; ".join(terms))


def covariate_rows(result: Result[Grouped], say: Language) -> list[list[str]]:
    rows = result.tables["covariates"].itertuples() if "covariates" in result.tables else ()
    return [
        [term_name(row.column, row, result.settings, say), *coefficient_cells(row, say)]
        for row in rows
    ]
