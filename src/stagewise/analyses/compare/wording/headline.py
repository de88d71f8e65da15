"""Which condition differed, and by how much. An interaction comes first."""

import math
from collections.abc import Iterator, Sequence
from typing import Any

from stagewise.analyses.compare.compute.factors import Factor, Term, term_key
from stagewise.analyses.compare.wording.terms import Wording
from stagewise.stats.significance import ALPHA
from stagewise.text.models import imputation
from stagewise.text.models.caveats import with_caveats
from stagewise.text.models.names import capitalised

_MOST_PAIRS = 3


def interactions(words: Wording) -> list[Term]:
    """Those that are significant by themselves, less any that a larger one contains."""
    return _largest([t for t, row in words.effects.items() if len(t) > 1 and row.p_value < ALPHA])


def clear_interactions(words: Wording) -> list[Term]:
    return _largest([term for term in words.effects if len(term) > 1 and words.is_clear(term)])


def _largest(found: Sequence[Term]) -> list[Term]:
    return [term for term in found if not any(set(term) < set(other) for other in found)]


def factor_and_moderators(term: Term) -> tuple[Factor, list[Factor]]:
    """The factor of an interaction whose levels are compared, and those that they depend on."""
    factor = min(term, key=lambda each: (each.is_ordered, not each.within, len(each.levels)))
    return factor, [other for other in term if other != factor]


def headline(words: Wording) -> str:
    say, found = words.say, clear_interactions(words)
    possible = [term for term in interactions(words) if words.is_possible(term)]
    said = [sentence for term in found for sentence in _interaction(words, term)]
    said += [sentence for term in possible for sentence in _possible(words, term)]
    for factor in sorted(words.factors, key=lambda each: each.is_ordered):
        if not any(factor in term for term in found):
            said += _main_effect(words, factor)
    if len(words.factors) > 1 and not found and not possible:
        said.append(say("There was no evidence of an interaction."))
    if imputation.count(words.result):
        said += [imputation.how_many(words.result, say), _without_imputed(words, found + possible)]
    return with_caveats(" ".join(said), words.result, say)


def _interaction(words: Wording, term: Term) -> Iterator[str]:
    factor, held = factor_and_moderators(term)
    values = {"outcome": words.difference.name, "others": words.names(held)}
    values["test"] = words.test(words.effects[term])
    if len(factor.levels) == 2:
        other, level = (words.level(factor, each) for each in factor.levels)
        yield words.say(
            "The difference in {outcome} between {level} and {other} depended on {others}, {test}.",
            level=level,
            other=other,
            **values,
        )
    else:
        yield words.say(
            "The differences in {outcome} by {factor} depended on {others}, {test}.",
            factor=words.name(factor),
            **values,
        )
    yield from _difference_of_differences(words, term)
    yield from _clear_pairs(words, factor, held)
    # Without this, a condition that differs throughout would seem to differ nowhere.
    if words.is_clear((factor,)) and not (words.pairs(factor, held)["p_holm"] < ALPHA).any():
        average = " ".join(_main_effect(words, factor))
        yield words.say("Averaged over {others}: {text}", others=values["others"], text=average)


def _possible(words: Wording, term: Term) -> Iterator[str]:
    """An effect that is significant by itself alone, and why that is not enough."""
    say, row, claim = words.say, words.effects[term], words.claims[term]
    factor, held = factor_and_moderators(term)
    values = {"outcome": words.difference.name, "factor": words.name(factor)}
    values["test"] = words.test(row)
    if held:
        yield say(
            "The differences in {outcome} by {factor} may depend on {others}, {test}.",
            others=words.names(held),
            **values,
        )
        yield from _difference_of_differences(words, term)
    else:
        yield capitalised(say("{outcome} may differ by {factor}, {test}.", **values))
        if len(factor.levels) == 2:
            for pair in words.pairs(factor).itertuples():
                ends = words.write.interval(pair.conf_low, pair.conf_high)
                names = _levels(words, factor, pair)
                yield say(
                    "For {level} against {other}: {estimate}, {interval}.",
                    estimate=_signed(words, pair),
                    interval=f"{say('95% CI')} {ends}",
                    **names,
                )
    if claim.p_value >= ALPHA:
        yield say(
            "That could be chance: allowing for the groups' unequal scatter, {p}.",
            p=say.p_is(claim.p_value),
        )
    else:
        yield say(
            "That could be chance: adjusted for the {n} effects tested (Holm), {p}.",
            n=len(words.effects),
            p=say.p_is(claim.p_holm),
        )


def _difference_of_differences(words: Wording, term: Term) -> Iterator[str]:
    _, held = factor_and_moderators(term)
    if "interactions" in words.result.tables:
        table = words.result.tables["interactions"]
        for row in table[table["term"] == term_key(term)].itertuples():
            first, second = words.places(held).values()
            ends = words.write.interval(row.conf_low, row.conf_high)
            yield words.say(
                "That difference at {second} against that at {first}: {estimate}, {interval}.",
                first=first,
                second=second,
                estimate=_signed(words, row),
                interval=f"{words.say('95% CI')} {ends}",
            )


def _main_effect(words: Wording, factor: Factor) -> Iterator[str]:
    say, row, pairs = words.say, words.effects[(factor,)], words.pairs(factor)
    values = {"outcome": words.difference.name, "factor": words.name(factor)}
    if math.isnan(row.p_value):
        yield say("There is no test of {factor}: its differences do not vary.", **values)
    elif words.is_possible((factor,)):
        yield from _possible(words, (factor,))
    elif len(factor.levels) == 2 and pairs["estimate"].notna().all():
        (pair,) = pairs.itertuples()
        if pair.p_value < ALPHA:
            yield capitalised(f"{_difference(words, factor, pair)}.")
        else:
            yield say(
                "There was no evidence of a difference in {outcome} between {level} and {other}: "
                "{estimate}, {interval}.",
                outcome=_subject(words),
                estimate=_signed(words, pair),
                interval=_interval(words, pair),
                **_levels(words, factor, pair),
            )
    elif row.p_value < ALPHA:
        yield capitalised(
            say("{outcome} differed by {factor}, {test}.", test=words.test(row), **values)
        )
        yield from _clear_pairs(words, factor, []) if len(factor.levels) > 2 else ()
    else:
        yield say(
            "There was no evidence that {outcome} differed by {factor}, {test}.",
            test=words.test(row),
            **values,
        )
        if (pairs["p_holm"] < ALPHA).any():
            yield say(
                "Some pairs did reach significance, which this overall test does not support."
            )


def _clear_pairs(words: Wording, factor: Factor, held: Sequence[Factor]) -> Iterator[str]:
    """The pairs with evidence after Holm's adjustment: all of a few, or else the largest."""
    say, pairs, places = words.say, words.pairs(factor, held), words.places(held)
    clear = pairs[pairs["p_holm"] < ALPHA]
    if clear.empty:
        yield say(
            "No single pair of {factor} differed after Holm's adjustment.",
            factor=words.name(factor),
        )
        return
    texts = {
        pair.Index: _difference(words, factor, pair, is_adjusted=True)
        for pair in clear.itertuples()
    }
    if held:
        texts = {
            i: say("at {at}, {text}", at=places[clear["at"][i]], text=t) for i, t in texts.items()
        }
    if len(clear) > _MOST_PAIRS:
        sizes = clear["estimate" if words.is_counted else "hedges_g"].abs().fillna(0)
        yield say(
            "Of {n} pairs, {clear} differed, and this one most: {text}.",
            n=len(pairs),
            clear=len(clear),
            text=texts[sizes.idxmax()],
        )
        return
    yield from (capitalised(f"{text}.") for text in texts.values())
    if len(clear) < len(pairs):
        rest = [places[at] for at in pairs["at"].drop(clear.index)]
        if held and len(factor.levels) == 2:
            yield say(
                "There was no evidence of a difference at {places}.", places=say.join(rest, 5)
            )
        else:
            yield say("There was no evidence of a difference in any other pair.")


def _difference(words: Wording, factor: Factor, pair: Any, is_adjusted: bool = False) -> str:
    say, named = words.say, _levels(words, factor, pair) | {"outcome": _subject(words)}
    if math.isnan(pair.estimate):
        p = say.p_is(pair.p_holm)
        return say("{level} differed from {other} ({p}, Holm)", p=p, **named)
    if words.is_log:
        named["interval"] = _interval(words, pair, is_adjusted)
        return say(
            "{outcome} for {level} was {ratio} times that for {other} ({interval})",
            ratio=words.write(pair.estimate),
            **named,
        )
    named["size"] = _with_unit(words, words.write(abs(pair.estimate)))
    named["interval"] = _interval(words, pair, is_adjusted, turned=pair.estimate < 0)
    if pair.estimate < 0:
        return say("{outcome} was {size} lower for {level} than for {other} ({interval})", **named)
    return say("{outcome} was {size} higher for {level} than for {other} ({interval})", **named)


def _subject(words: Wording) -> str:
    """What a difference is in."""
    if not words.is_counted or words.result.tables["counts"]["category"].nunique() > 2:
        return words.difference.name
    event = words.result.tables["counts"]["category"].iloc[-1]
    return words.say("the share with {outcome} '{event}'", outcome=words.outcome, event=event)


def _levels(words: Wording, factor: Factor, pair: Any) -> dict[str, str]:
    return {"level": words.level(factor, pair.level), "other": words.level(factor, pair.other)}


def _with_unit(words: Wording, number: str) -> str:
    if words.is_counted:
        return f"{number} {words.say('percentage points')}"
    return words.difference.of(number)


def _signed(words: Wording, pair: Any) -> str:
    return _with_unit(words, words.write.signed(pair.estimate))


def _interval(words: Wording, pair: Any, is_adjusted: bool = False, turned: bool = False) -> str:
    """`turned` gives the interval of how much lower it was."""
    say = words.say
    ends = (-pair.conf_high, -pair.conf_low) if turned else (pair.conf_low, pair.conf_high)
    text = f"{say('95% CI')} {words.write.interval(*ends)}, {say.p_is(pair.p_holm)}"
    return f"{text}, Holm" if is_adjusted else text


def _without_imputed(words: Wording, found: Sequence[Term]) -> str:
    if "without_imputed" not in words.result.tables:
        return words.say("Without imputation, too few values are left for this estimate.")
    rows = words.result.tables["without_imputed"].itertuples()
    tests = [
        f"{words.term(term)}, {words.say.p_is(row.p_value)}"
        for term, row in zip(words.effects, rows, strict=True)
        if term in found or len(term) == 1
    ]
    return words.say("Without imputation: {tests}.", tests="; ".join(tests))
