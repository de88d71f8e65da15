"""What a logistic model found, in sentences."""

from collections.abc import Iterator
from typing import Any

from stagewise.analyses.logistic.wording.terms import (
    LogisticResult,
    event_name,
    has_level,
    is_firth,
    odds_ratio,
    plain_terms,
    step_odds_ratios,
    step_size,
)
from stagewise.stats.significance import ALPHA
from stagewise.text.language import NBSP, Language
from stagewise.text.models.caveats import has_finding
from stagewise.text.models.names import higher_or_lower, label, quantity


def headline(result: LogisticResult, say: Language) -> str:
    sentences = [_single(result, say) if _is_single(result) else _several(result, say)]
    if bent := _bent(result):
        text = say(
            "The relation with {predictors} bends, so one odds ratio describes it poorly: see the "
            "figure.",
            predictors=say.join(label(result.settings, name) for name in bent),
        )
        # A U-shape can leave the slope at zero, and "no evidence" would then be wrong.
        flat = _is_single(result) and result.tables["fit"]["p_value"].iloc[0] >= ALPHA
        sentences = [text] if flat else [*sentences, text]
    if is_firth(result):
        text = say(
            "Some rows are predicted without error, so these are Firth's estimates, whose size is "
            "uncertain."
        )
        sentences.append(text)
    elif has_finding(result, "few_events") and result.tables["fit"]["p_value"].iloc[0] < ALPHA:
        text = say(
            "One outcome has few cases for a model of this size, so odds ratios may be exaggerated."
        )
        sentences.append(text)
    return " ".join(sentence for sentence in sentences if sentence)


def _is_single(result: LogisticResult) -> bool:
    return len(result.tables["coefficients"]) == 2


def _bent(result: LogisticResult) -> list[str]:
    return [str(f.details["column"]) for f in result.findings if f.code == "bent_logit"]


def _single(result: LogisticResult, say: Language) -> str:
    (term,) = plain_terms(result)
    if term.p_value < ALPHA:
        return _odds(term, result, say)
    doubt = say(
        "There was no evidence that {predictor} is related to the odds of {event}.",
        predictor=label(result.settings, term.predictor),
        event=event_name(result, say),
    )
    return f"{doubt} {_odds(term, result, say)}"


def _several(result: LogisticResult, say: Language) -> str:
    fit, tests = result.tables["fit"].iloc[0], result.tables["predictor_tests"]
    clear = tests["p_value"] < ALPHA
    everyone, related, others = (
        say.join(label(result.settings, name) for name in names)
        for names in (
            tests["predictor"],
            tests["predictor"][clear],
            tests["predictor"][~clear & ~tests["predictor"].isin(_bent(result))],
        )
    )
    values = {
        "event": event_name(result, say),
        "predictors": everyone,
        "p": say.p_is(fit["p_value"]),
    }
    if fit["p_value"] >= ALPHA:
        return say(
            "Overall, there was no evidence that the odds of {event} are related to "
            "{predictors}, {p}.",
            **values,
        )
    if len(tests) == 1:
        return say("The odds of {event} were related to {predictors}, {p}.", **values)
    if not related:
        return say(
            "The odds of {event} were related to {predictors} taken together, {p}, but the "
            "data cannot say to which of them.",
            **values,
        )
    directions = [_what_raises_odds(name, result, say) for name in tests["predictor"][clear]]
    if all(directions):
        found = say(
            "With the other predictors held equal, the odds of {event} were higher with {values}.",
            event=values["event"],
            values=say.join(directions),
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


def _what_raises_odds(predictor: str, result: LogisticResult, say: Language) -> str:
    """What raises the odds, or nothing if this predictor has no single direction."""
    name = label(result.settings, predictor)
    terms = [term for term in plain_terms(result) if term.predictor == predictor]
    if len(terms) != 1 or predictor in _bent(result):
        return ""
    (term,) = terms
    if has_level(term):
        return f"{name}{NBSP}={NBSP}{term.level if term.estimate > 0 else term.reference}"
    return higher_or_lower(name, term.estimate, say)


def _odds(term: Any, result: LogisticResult, say: Language) -> str:
    ratio, limits = step_odds_ratios(term, say)
    values = {
        "predictor": label(result.settings, term.predictor),
        "event": event_name(result, say),
        "ratio": ratio,
        "interval": limits,
        "p": say.p_is(term.p_value),
    }
    if has_level(term):
        return say(
            "Where {predictor} was “{level}”, the odds of {event} were {ratio} times those where "
            "it was “{reference}”, 95% CI {interval}, {p}.",
            level=term.level,
            reference=term.reference,
            **values,
        )
    predictor = quantity(result.settings, term.predictor)
    values["predictor"] = predictor.name
    return say(
        "Where {predictor} was higher by {step}, the odds of {event} were {ratio} times as high, "
        "95% CI {interval}, {p}.",
        step=predictor.of(step_size(term, result.settings, say)),
        **values,
    )


def effect_sentences(result: LogisticResult, say: Language) -> Iterator[str]:
    """Each clear effect as an odds ratio, then as a probability."""
    tests = result.tables["predictor_tests"]
    clear = set(tests["predictor"][tests["p_value"] < ALPHA]) - set(_bent(result))
    effects = result.tables["marginal_effects"]
    for term in plain_terms(result):
        if term.predictor not in clear or term.p_value >= ALPHA:
            continue
        same = effects[effects["predictor"] == term.predictor]
        effect = same[same["level"] == term.level] if has_level(term) else same
        points = float(effect["step_points"].iloc[0])
        if not _is_single(result):
            yield _odds(term, result, say)
        # A steep slope holds for only a fraction of the step.
        if has_level(term) or abs(term.estimate * term.step) < 2:
            yield say(
                "On average, that difference in {predictor} amounts to {points} percentage points "
                "of probability.",
                predictor=label(result.settings, term.predictor),
                points=say.number(points, 1, signed=True),
            )
        if term.step > 1:
            ratio = odds_ratio(term.odds_ratio, term.std_error, say)
            yield say("For one unit, as in the table, the odds ratio is {ratio}.", ratio=ratio)
    for name in tests["predictor"][tests["with_powers"]]:
        yield say(
            "{predictor} enters with powers or products, so no one odds ratio describes it: "
            "read its curve.",
            predictor=label(result.settings, name),
        )
