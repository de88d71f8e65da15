"""What a model was adjusted for, and those terms' coefficients."""

from collections.abc import Callable, Iterator
from typing import Any

from stagewise.result import Result
from stagewise.spec.model import Model
from stagewise.text.language import NBSP, Language
from stagewise.text.models.names import label, term_name
from stagewise.text.models.scales import Times, interval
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
        f"{name}, B{NBSP}={NBSP}{estimate} {ends}, {say.p_is(p)}"
        for (name, estimate, _, ends, *_), p in zip(
            covariate_rows(result, say), result.tables["covariates"]["p_value"], strict=True
        )
    )
    return say("Covariates, with 95% intervals: {terms}.", terms="; ".join(terms))


def covariate_rows(result: Result[Model], say: Language) -> list[list[str]]:
    rows = result.tables["covariates"].itertuples() if "covariates" in result.tables else ()
    return [
        [
            term_name(row.column, row, result.settings, say),
            *term_cells(row, result.settings, row.column, say),
        ]
        for row in rows
    ]


def _writer(settings: Model, column: str, say: Language) -> Callable[[float], str]:
    """A coefficient is a time where the outcome is one, unless it relates two times."""
    outcome, own = map(settings.form_of, (settings.measures()[0], column))
    return Times(say, 2) if outcome == "time" != own else say.estimate


def term_cells(row: Any, settings: Model, column: str, say: Language) -> list[str]:
    """The cells under `term_header`, for a coefficient of this column."""
    write = _writer(settings, column, say)
    ends = interval(row.conf_low, row.conf_high, say, write)
    return [write(row.estimate), write(row.std_error), ends, *t_cells(row, say)]


def term_header(say: Language) -> list[str]:
    return [say("Term"), "B", "SE", say("95% CI"), "t", "df", "p"]
