"""The tables of a logistic regression."""

import math
from collections.abc import Iterator

from stagewise.analyses.logistic.wording.terms import (
    LogisticResult,
    coefficient,
    effect_name,
    event_name,
    is_firth,
    is_robust,
    odds_ratios,
    step_odds_ratios,
    step_size,
)
from stagewise.messages import translatable
from stagewise.text.language import MISSING, Language
from stagewise.text.models.names import label
from stagewise.text.models.scales import interval, typed
from stagewise.text.models.significance import degrees
from stagewise.text.prose import TextTable

# Beyond this, one unit is so far past the data that its odds ratio reads as 0 or infinity.
_WIDEST_LOG_ODDS = 11


def estimate_tables(result: LogisticResult, say: Language) -> Iterator[TextTable]:
    yield _coefficients(result, say, "profile")
    # Wald's approximation fails where the likelihood has no maximum.
    if not is_firth(result) and not is_robust(result):
        yield _coefficients(result, say, "wald")
    if not is_robust(result):
        yield _fit(result, say)
    yield _marginal_effects(result, say)
    if len(result.tables["predictions"]):
        yield _predictions(result, say)


def _coefficients(result: LogisticResult, say: Language, method: str) -> TextTable:
    wald, robust = method == "wald", is_robust(result)
    rows = []
    for term in result.tables["coefficients"].itertuples():
        name = effect_name(term, result.settings, say)
        ends = [term.or_wald_low, term.or_wald_high] if wald else [term.or_low, term.or_high]
        ratios = odds_ratios([term.odds_ratio, *ends], term.std_error, say)
        if term.step < 1 and abs(term.estimate) + 2 * term.std_error > _WIDEST_LOG_ODDS:
            step = step_size(term, result.settings, say)
            name = say("{predictor} (OR per {step})", predictor=name, step=step)
            ratios = step_odds_ratios(term, say, method)
        rows.append(
            [
                name,
                coefficient(term.estimate, term.std_error, say),
                coefficient(term.std_error, term.std_error, say),
                say.number(term.z if wald or robust else term.lr_chisq, 2),
                *([degrees(term.error_df, say)] if robust else []),
                say.p(term.wald_p if wald else term.p_value),
                *(ratios if term.Index else [MISSING] * 2),
            ]
        )
    event = event_name(result, say)
    title = say("Logistic regression of {event}", event=event)
    if wald:
        title = say("The same estimates with Wald tests and intervals")
        how = say("Intervals and p values are both Wald's, as R's summary() prints its tests.")
    elif robust:
        how = say("Standard errors, intervals and p values allow for subjects' repeated rows.")
    elif is_firth(result):
        title = say("Firth's penalised logistic regression of {event}", event=event)
        how = say("Intervals and p values both come from the profile of the penalised likelihood.")
    else:
        how = say("Intervals and p values both come from the profile likelihood.")
    fit = result.tables["fit"].iloc[0]
    note = say(
        "N = {n}, with {events} events. B is the change in the log-odds of {event} for one unit "
        "more, or against the reference level named after “vs”. OR is the odds ratio, and CI its "
        "confidence interval.",
        n=fit["n_used"],
        events=fit["n_events"],
        event=event,
    )
    test = ["t", "df"] if robust else ["z" if wald else "χ²"]
    header = [say("Term"), "B", "SE", *test, "p", "OR", say("95% CI")]
    key = "wald" if wald else "coefficients"
    return TextTable(key, title, header, rows, f"{note} {how}", main=not wald)


_FIT_ROWS = {
    "null_deviance": translatable("Null deviance"),
    "residual_deviance": translatable("Residual deviance"),
    "log_likelihood": translatable("Log-likelihood"),
    "penalised_log_likelihood": translatable("Penalised log-likelihood"),
    "aic": translatable("AIC"),
    "bic": translatable("BIC"),
    "r2_mcfadden": translatable("McFadden's R²"),
    "r2_nagelkerke": translatable("Nagelkerke's R²"),
    "auc": translatable("Area under the ROC curve (AUC)"),
    "events_per_term": translatable("Rows of the rarer outcome per term"),
}


def _fit(result: LogisticResult, say: Language) -> TextTable:
    fit = result.tables["fit"].iloc[0]
    beside = {
        "null_deviance": f"df = {fit['null_df']}",
        "residual_deviance": f"df = {fit['residual_df']}",
        "auc": interval(fit["auc_low"], fit["auc_high"], say, say.bounded),
    }
    rows = [
        [
            say(name),
            say.bounded(fit[key]) if key.startswith(("r2", "auc")) else say.number(fit[key], 2),
            beside.get(key, ""),
        ]
        for key, name in _FIT_ROWS.items()
        if not math.isnan(fit[key])
    ]
    names = ("min", "q1", "median", "q3", "max")
    note = say(
        "The AUC's interval is DeLong's. Deviance residuals: minimum {min}, lower quartile {q1}, "
        "median {median}, upper quartile {q3}, maximum {max}.",
        **{name: say.number(fit[f"residual_{name}"], 2) for name in names},
    )
    header = [say("Measure"), say("Value"), say("df or 95% CI")]
    return TextTable("fit", say("Fit of the logistic model"), header, rows, note)


def _marginal_effects(result: LogisticResult, say: Language) -> TextTable:
    def points(value: float) -> str:
        return say.number(value, 1, signed=True)

    rows = [
        [
            effect_name(effect, result.settings, say, step=True),
            points(effect.step_points),
            interval(effect.step_points_low, effect.step_points_high, say, points),
        ]
        for effect in result.tables["marginal_effects"].itertuples()
    ]
    return TextTable(
        "marginal_effects",
        say(
            "Average marginal effects on the probability of {event}", event=event_name(result, say)
        ),
        [say("Term"), say("Percentage points"), say("95% CI")],
        rows,
        say(
            "The slope of the fitted probability, or its difference from the reference level, "
            "averaged over all rows. Intervals are by the delta method, which is rough with few "
            "events and fails for a predictor that separates the data; for a test, see the "
            "coefficients."
        ),
    )


def _predictions(result: LogisticResult, say: Language) -> TextTable:
    def value(at: str | float, column: str) -> str:
        return at if isinstance(at, str) else typed(at, say, result.settings.form_of(column))

    table = result.tables["predictions"]
    settings = {
        label(result.settings, name[3:]): [value(at, name[3:]) for at in table[name]]
        for name in table
        if name.startswith("at_")
    }
    varied = {name: at for name, at in settings.items() if len(set(at)) > 1} or settings
    rows = [
        [
            "; ".join(f"{name} = {at[row.Index]}" for name, at in varied.items())
            + (" †" if row.extrapolated else ""),
            say.bounded(row.probability, 3),
            interval(row.conf_low, row.conf_high, say, lambda end: say.bounded(end, 3)),
        ]
        for row in table.itertuples()
    ]
    notes = [
        say("Intervals come from the profile of the penalised likelihood.")
        if is_firth(result)
        else say("Intervals are Wald's, formed on the log-odds.")
    ]
    if held := [f"{name} = {at[0]}" for name, at in settings.items() if name not in varied]:
        notes.append(say("In every row, {values}.", values=say.join(held, most=len(held))))
    if len(result.tables["predictor_tests"]) > 1:
        notes.append(say("The figure's curves differ, as they average over the other predictors."))
    if table["extrapolated"].any():
        notes.append(say("† Outside the observed values, where the data cannot support the model."))
    title = say("Predicted probability of {event}", event=event_name(result, say))
    header = [say("At"), say("Probability"), say("95% CI")]
    return TextTable("predictions", title, header, rows, " ".join(notes), main=True)
