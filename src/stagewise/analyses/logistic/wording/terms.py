"""How the event, the terms and their numbers are written, in sentences, tables and figures."""

import math
from typing import Any

from stagewise.analyses.logistic.settings import LogisticSettings
from stagewise.result import Result
from stagewise.text.language import NBSP, Language
from stagewise.text.models.names import capitalised, label, term_name
from stagewise.text.models.scales import decimals_for

LogisticResult = Result[LogisticSettings]
# Beyond this a ratio has no meaning as a number, and further out it would be set as 0 or ∞.
_LARGEST_RATIO = 1e5


def event_name(result: LogisticResult, say: Language, which: str = "event") -> str:
    fit = result.tables["fit"].iloc[0]
    outcome = label(result.settings, fit["outcome"])
    if fit[which].casefold() in ("yes", "true", "ja", "wahr", "sann"):
        return say("“{text}”", text=outcome)
    return f"{outcome}{NBSP}={NBSP}{fit[which]}"


def is_firth(result: LogisticResult) -> bool:
    return bool(result.tables["fit"]["separation"].iloc[0] != "none")


def is_robust(result: LogisticResult) -> bool:
    """Whether subjects have several rows, so that all tests are cluster-robust."""
    return "n_subjects" in result.tables["fit"]


def has_level(term: Any) -> bool:
    return isinstance(term.level, str)


def effect_name(term: Any, settings: LogisticSettings, say: Language, *, step: bool = False) -> str:
    if not isinstance(term.predictor, str):
        return say("Intercept")
    if step and not has_level(term):
        name, size = capitalised(label(settings, term.predictor)), step_size(term, settings, say)
        return say("{predictor}, per {step}", predictor=name, step=size)
    return term_name(term.predictor, term, settings, say)


def step_size(term: Any, settings: LogisticSettings, say: Language) -> str:
    size = say.number(term.step, max(0, -round(math.log10(term.step))))
    return f"{size}{NBSP}s" if settings.form_of(term.predictor) == "time" else size


def coefficient(value: float, error: float, say: Language) -> str:
    """Writes a coefficient with the decimals that show two digits of its standard error."""
    if error < 1e-8 or abs(value) >= 1e7:
        return say.estimate(value)
    return say.number(value, max(2, decimals_for(error) - 1))


def odds_ratio(value: float, log_error: float, say: Language) -> str:
    """Writes an odds ratio, with more decimals where a small unit would make every one 1.00."""
    if value > _LARGEST_RATIO or value < 1 / _LARGEST_RATIO:
        sign, bound = (">", _LARGEST_RATIO) if value > 1 else ("<", 1 / _LARGEST_RATIO)
        return f"{sign}{NBSP}{say.plain(bound)}"
    if not value >= 0.1:
        return say.estimate(value)
    return say.number(value, 0 if value >= 100 else max(2, decimals_for(log_error) - 2))


def odds_ratios(values: list[float], log_error: float, say: Language) -> tuple[str, str]:
    """An odds ratio, and its interval."""
    ratio, low, high = (odds_ratio(value, log_error, say) for value in values)
    return ratio, say.interval(low, high)


def step_odds_ratios(term: Any, say: Language, method: str = "profile") -> tuple[str, str]:
    ends = "step_or_wald" if method == "wald" else "step_or"
    values = [term.step_odds_ratio, getattr(term, f"{ends}_low"), getattr(term, f"{ends}_high")]
    return odds_ratios(values, term.std_error * term.step, say)


def plain_terms(result: LogisticResult) -> list[Any]:
    """The terms with an odds ratio of their own: neither the intercept, nor x beside x²."""
    tests = result.tables["predictor_tests"]
    terms = result.tables["coefficients"]
    return list(
        terms[terms["predictor"].isin(tests["predictor"][~tests["with_powers"]])].itertuples()
    )
