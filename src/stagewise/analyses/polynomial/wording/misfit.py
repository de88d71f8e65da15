"""Whether a polynomial follows the data, in words."""

from collections.abc import Iterator

from stagewise.analyses.polynomial.wording.readings import Polynomial
from stagewise.stats.significance import ALPHA
from stagewise.text.language import Language
from stagewise.text.models.names import label, quantity
from stagewise.text.models.scales import scale_for
from stagewise.text.models.significance import f_text

_MOST_STRETCHES = 3


def fails(result: Polynomial) -> bool:
    return "fit_check" in result.tables and not result.tables["fit_check"].fits[0]


def stretches(result: Polynomial) -> list[tuple[float, float]]:
    """Where the curve of one predictor misses the data."""
    if (curve := result.tables.get("curve")) is None:
        return []
    runs = curve[curve.misfit].groupby((~curve.misfit).cumsum()).x
    return list(zip(runs.min(), runs.max(), strict=True))


def headline(result: Polynomial, say: Language) -> str:
    settings, tables = result.settings, result.tables
    degree, check = int(tables["model"].degree[0]), tables["fit_check"].iloc[0]
    predictors = (quantity(settings, name).name for name in tables["predictors"].predictor)
    names = {
        "outcome": quantity(settings, settings.outcome).name,
        "predictors": say.join(predictors),
        "test": f", {say.p_is(check.p_value)}" if check.error_sum_sq else "",
    }
    if degree:
        found = say(
            "A polynomial of degree {degree} does not fit how {outcome} varies with "
            "{predictors}{test}.",
            degree=degree,
            **names,
        )
    else:
        found = say(
            "No polynomial was found, yet a flat line does not fit how {outcome} varies with "
            "{predictors}{test}.",
            **names,
        )
    missed = stretches(result)
    if not 0 < len(missed) <= _MOST_STRETCHES:
        return f"{found} " + say("No prediction is given where it misses the data.")
    write = scale_for(
        tables["predictors"].sd[0], say, settings.form_of(tables["predictors"].predictor[0])
    )
    return f"{found} " + say(
        "It misses the data where {predictor} is about {ranges}, and predicts nothing there.",
        predictor=label(settings, tables["predictors"].predictor[0]),
        ranges=say.join(
            say("{low} to {high}", low=write(low), high=write(high)) if low < high else write(low)
            for low, high in missed
        ),
    )


def sentences(result: Polynomial, say: Language) -> Iterator[str]:
    if "fit_check" not in result.tables:
        return
    for check in result.tables["fit_check"].dropna().itertuples():
        test = f_text(check, say)
        if check.p_value < ALPHA:
            yield say("The curve misses part of the pattern: lack of fit, {test}.", test=test)
        else:
            yield say("There was no evidence of lack of fit, {test}.", test=test)


def methods(result: Polynomial, say: Language) -> Iterator[str]:
    if "fit_check" not in result.tables:
        return
    if result.tables["fit_check"].against[0] == "levels":
        yield say("Lack of fit was tested against the scatter at repeated values of the predictor.")
    else:
        yield say("Lack of fit was tested by letting the slope change at evenly spaced values.")
