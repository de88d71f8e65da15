"""What a logistic model found, in sentences."""

from typing import Any

from stagewise.analysis.models.least_squares import ALPHA
from stagewise.wording.language import NBSP, Language
from stagewise.wording.models.common import chi_square_test, label
from stagewise.wording.models.logistic.terms import (
    LogisticResult,
    event_name,
    has_level,
    is_firth,
    plain_terms,
    step_odds_ratios,
    step_size,
)


def headline(result: LogisticResult, say: Language) -> str:
    if _has_repeats(result):
        return say(
            "No conclusion can be drawn about {event}: some subjects have several rows, "
            "which this model counts as separate people.",
            event=event_name(result),
        )
    sentences = [_single(result, say) if _is_single(result) else _several(result, say)]
    if bent := _bent(result):
        text = say(
            "The fitted line does not suit {predictors}, where the log-odds bend: read the "
            "figure, not the odds ratio.",
            predictors=say.join(label(result.settings, name) for name in bent),
        )
        # A U-shape can leave the slope at zero, and "no evidence" would then be wrong.
        sentences = [text] if _is_single(result) else [*sentences, text]
    if is_firth(result):
        sentences.append(say("The data are separated, so these are Firth's penalised estimates."))
    return " ".join(sentence for sentence in sentences if sentence)


def _is_single(result: LogisticResult) -> bool:
    return len(result.tables["coefficients"]) == 2


def _has_repeats(result: LogisticResult) -> bool:
    return any(finding.code == "repeated_subjects" for finding in result.findings)


def _bent(result: LogisticResult) -> list[str]:
    return [str(f.details["column"]) for f in result.findings if f.code == "bent_logit"]


def _single(result: LogisticResult, say: Language) -> str:
    (term,) = plain_terms(result)
    if term.lr_p < ALPHA:
        return _odds(term, result, say)
    doubt = say(
        "There was no evidence that {predictor} is related to the odds of {event}.",
        predictor=label(result.settings, term.predictor),
        event=event_name(result),
    )
    return f"{doubt} {_odds(term, result, say)}"


def _several(result: LogisticResult, say: Language) -> str:
    fit, tests = result.tables["fit"].iloc[0], result.tables["predictor_tests"]
    clear = tests["lr_p"] < ALPHA
    everyone, related, others = (
        say.join(label(result.settings, name) for name in names)
        for names in (
            tests["predictor"],
            tests["predictor"][clear],
            tests["predictor"][~clear & ~tests["predictor"].isin(_bent(result))],
        )
    )
    values = {
        "event": event_name(result),
        "predictors": everyone,
        "test": chi_square_test(fit["lr_chisq"], fit["lr_df"], fit["lr_p"], say),
    }
    if fit["lr_p"] >= ALPHA:
        return say(
            "The model as a whole gave no evidence that the odds of {event} are related to "
            "{predictors}, {test}.",
            **values,
        )
    if len(tests) == 1:
        return say("The odds of {event} were related to {predictors}, {test}.", **values)
    if not related:
        return say(
            "The odds of {event} were related to {predictors} taken together, {test}, but the "
            "data cannot say to which of them.",
            **values,
        )
    raising = [_raising(name, result, say) for name in tests["predictor"][clear]]
    if all(raising):
        found = say(
            "With the other predictors held equal, the odds of {event} were higher with {values}.",
            event=values["event"],
            values=say.join(raising),
        )
    else:
        found = say(
            "With the other predictors held equal, the odds of {event} varied with {predictors}.",
            event=values["event"],
            predictors=related,
        )
    if not others:
        return found
    doubt = say("There was no evidence of a relation with {predictors}.", predictors=others)
    return f"{found} {doubt}"


def _raising(predictor: str, result: LogisticResult, say: Language) -> str:
    """What raises the odds, or nothing if this predictor has no single direction."""
    name = label(result.settings, predictor)
    terms = [term for term in plain_terms(result) if term.predictor == predictor]
    if len(terms) != 1 or predictor in _bent(result):
        return ""
    (term,) = terms
    if has_level(term):
        return f"{name}{NBSP}={NBSP}{term.level if term.estimate > 0 else term.reference}"
    if term.estimate > 0:
        return say("higher {predictor}", predictor=name)
    return say("lower {predictor}", predictor=name)


def _odds(term: Any, result: LogisticResult, say: Language) -> str:
    ratio, limits = step_odds_ratios(term, say)
    values = {
        "predictor": label(result.settings, term.predictor),
        "event": event_name(result),
        "ratio": ratio,
        "interval": limits,
        "p": say.p_is(term.lr_p),
    }
    if has_level(term):
        return say(
            "Where {predictor} was “{level}”, the odds of {event} were {ratio} times those where "
            "it was “{reference}”, 95% CI {interval}, {p}.",
            level=term.level,
            reference=term.reference,
            **values,
        )
    return say(
        "Where {predictor} was higher by {step}, the odds of {event} were {ratio} times as high, "
        "95% CI {interval}, {p}.",
        step=step_size(term.step, say),
        **values,
    )


def effects_paragraph(result: LogisticResult, say: Language) -> str:
    """Each clear effect as an odds ratio, then as a probability."""
    if _has_repeats(result):
        return ""
    tests = result.tables["predictor_tests"]
    clear = set(tests["predictor"][tests["lr_p"] < ALPHA]) - set(_bent(result))
    effects = result.tables["marginal_effects"]
    sentences = []
    for term in plain_terms(result):
        if term.predictor not in clear or term.lr_p >= ALPHA:
            continue
        same = effects[effects["predictor"] == term.predictor]
        effect = same[same["level"] == term.level] if has_level(term) else same
        points = float(effect["step_points"].iloc[0])
        sentences.append("" if _is_single(result) else _odds(term, result, say))
        # A steep slope holds for only a fraction of the step.
        if has_level(term) or abs(term.estimate * term.step) < 2:
            text = say(
                "On average, that difference in {predictor} amounts to {points} percentage points "
                "of probability.",
                predictor=label(result.settings, term.predictor),
                points=say.number(points, 1, signed=True),
            )
            sentences.append(text)
    for name in tests["predictor"][tests["with_powers"]]:
        text = say(
            "{predictor} enters with its powers, which have no odds ratios of their own: "
            "read its curve.",
            predictor=label(result.settings, name),
        )
        sentences.append(text)
    return " ".join(sentence for sentence in sentences if sentence)
