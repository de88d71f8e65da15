"""What a model was adjusted for, and those terms' coefficients."""

from collections.abc import Iterator
from typing import Any

from stagewise.result import Result
from stagewise.spec.model import Model
from stagewise.text.language import NBSP, Language
from stagewise.text.models.names import label, term_name
from stagewise.text.models.scales import interval
from stagewise.text.models.significance import t_cells


def covariate_names(result: Result[Model]) -> list[str]:
    """The labels of the covariates adjusted for, which need not be all that the spec names."""
    columns = (
        result.tables["covariates"]["column"].unique() if "covariates" in result.tables else []
    )
    return [label(result.settings, column) for column in columns]


def adjustment_note(result: Result[Model], say: Language) -> str:
    names = covariate_names(result)
    return say("Adjusted for {covariates}.", covariates=say.join(names)) if names else ""


def adjustment_sentence(result: Result[Model], say: Language) -> Iterator[str]:
    if names := covariate_names(result):
        yield say("The model is adjusted for {covariates}.", covariates=say.join(names))


def adjustment_method(result: Result[Model], say: Language) -> Iterator[str]:
    if names := covariate_names(result):
        yield say(
            "It was adjusted for {covariates}; its means hold at the mean of a numeric covariate, "
            "and count the levels of a categorical one equally.",
            covariates=say.join(names),
        )


def covariates_note(result: Result[Model], say: Language) -> str:
    """The covariates' coefficients as a note, for a paper that may not show their table."""
    if "covariates" not in result.tables:
        return ""
    terms = (
        f"{term_name(row.column, row, result.settings, say)}, B{NBSP}={NBSP}"
        f"{say.estimate(row.estimate)} {interval(row.conf_low, row.conf_high, say)}, "
        + say.p_is(row.p_value)
        for row in result.tables["covariates"].itertuples()
    )
    return say("Covariates, with 95% intervals: {terms}.", terms="; ".join(terms))


def covariate_rows(result: Result[Model], say: Language) -> list[list[str]]:
    rows = result.tables["covariates"].itertuples() if "covariates" in result.tables else ()
    return [
        [term_name(row.column, row, result.settings, say), *term_cells(row, say)] for row in rows
    ]


def term_cells(row: Any, say: Language) -> list[str]:
    """A coefficient's cells under `term_header`."""
    ends = interval(row.conf_low, row.conf_high, say)
    return [say.estimate(row.estimate), say.estimate(row.std_error), ends, *t_cells(row, say)]


def term_header(say: Language) -> list[str]:
    return [say("Term"), "B", "SE", say("95% CI"), "t", "df", "p"]
