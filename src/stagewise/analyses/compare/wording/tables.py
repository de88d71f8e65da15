"""A comparison's tables."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from stagewise.analyses.compare.compute.factors import Factor, cells, terms
from stagewise.analyses.compare.wording.headline import (
    clear_interactions,
    factor_and_moderators,
    interactions,
)
from stagewise.analyses.compare.wording.terms import Wording
from stagewise.text.models import imputation
from stagewise.text.models.covariates import adjustment_note, covariates_note
from stagewise.text.models.names import capitalised
from stagewise.text.models.pairs import MOST_PAIRS
from stagewise.text.models.scales import scale_for
from stagewise.text.models.significance import f_cells
from stagewise.text.prose import TextTable

Family = tuple[Factor, Sequence[Factor]]
"""A factor's pairs at each level of these others."""


def tables(words: Wording) -> Iterator[TextTable]:
    yield from [_counts(words)] if words.is_counted else [_means(words), _effects(words)]
    every = [
        (factor, list(held))
        for factor in words.factors
        for held in [(), *terms([other for other in words.factors if other != factor])]
    ]
    # An average over the levels that an effect depends on would mislead.
    found = clear_interactions(words)
    wanted = [(f, [other for other in term if other != f]) for term in found for f in term]
    wanted += [(f, []) for f in words.factors if not any(f in term for term in found)]
    wanted += map(factor_and_moderators, interactions(words))
    if len(words.factors) == 2:
        wanted.append(factor_and_moderators(tuple(words.factors)))
    main = [family for family in every if family in wanted]
    say = words.say
    yield from _pairs(words, main, "pairs", say("Pairs compared: {outcome}", outcome=words.outcome))
    title = say("Further pairs: {outcome}", outcome=words.outcome)
    yield from _pairs(words, [family for family in every if family not in main], "all_pairs", title)


def _means(words: Wording) -> TextTable:
    say, means = words.say, words.result.tables["means"]
    write = scale_for(means["sd"].median(), say, words.result.settings.form)
    named = {
        capitalised(words.column(factor.name)): _said_once(list(cells(words.factors)), index)
        for index, factor in enumerate(words.factors)
    }
    numbers = {
        "n": list(map(say.number, means["n"])),
        "M": list(map(write, means["estimate"])),
        "SD": list(map(write, means["sd"])),
        say("95% CI"): list(map(write.interval, means["conf_low"], means["conf_high"])),
    }
    title = say("Means of {outcome}", outcome=words.outcome)
    table = TextTable.of_columns("means", title, named, numbers, main=len(means) <= 12)
    is_adjusted = "covariates" in words.result.tables or words.model.n_complete < words.model.n
    plain = say("These are the observed means, so the model's differences may depart from theirs.")
    return table.with_notes(plain * is_adjusted, imputation.table_note(words.result, say))


def _said_once(rows: Sequence[tuple[str, ...]], column: int) -> list[str]:
    """A column of levels, blank where a row goes on under the same ones."""
    heads = [row[: column + 1] for row in rows]
    return [head[-1] * (head != last) for head, last in zip(heads, [(), *heads], strict=False)]


def _counts(words: Wording) -> TextTable:
    say, counts, (factor,) = words.say, words.result.tables["counts"], words.factors
    rows = [
        [
            str(category),
            *(f"{say.number(r.n)} ({say.percent(r.percent)})" for r in own.itertuples()),
        ]
        for category, own in counts.groupby("category", sort=False)
    ]
    header = [capitalised(words.outcome), *(words.level(factor, each) for each in factor.levels)]
    title = say("Counts of {outcome}", outcome=words.outcome)
    return TextTable("counts", title, header, rows, main=True)


def _effects(words: Wording) -> TextTable:
    say, result = words.say, words.result
    rows = [
        [capitalised(words.term(term)), *f_cells(row, say), say.bounded(row.partial_eta_squared)]
        for term, row in sorted(words.effects.items(), key=lambda item: len(item[0]))
    ]
    title = say("Tests of effects: {outcome}", outcome=words.outcome)
    header = [say("Effect"), "df", "F", "p", "ηp²"]
    return TextTable("effects", title, header, rows, main=len(rows) > 1).with_notes(
        say("Degrees of freedom are corrected by Greenhouse and Geisser's method.")
        * words.is_corrected,
        say("ηp² is partial eta squared."),
        covariates_note(result, say),
        imputation.table_note(result, say),
    )


def _pairs(words: Wording, families: Sequence[Family], key: str, title: str) -> Iterator[TextTable]:
    say, write = words.say, words.write
    names, places, rows = [], [], list[Any]()
    is_cut = False
    for factor, held in families:
        pairs, named = words.pairs(factor, held), words.places(held)
        # Of many stages, each against the first says enough.
        if len(pairs) > MOST_PAIRS // 4 and len(factor.levels) > 4:
            pairs, is_cut = pairs[pairs["other"] == factor.levels[0]], True
        for row in pairs.itertuples():
            level, other = words.level(factor, row.level), words.level(factor, row.other)
            names.append(f"{level} {'/' if words.is_log else '−'} {other}")
            places.append(named[row.at] or say("overall") * (len(words.factors) > 1))
            rows.append(row)
    if not rows or (words.is_counted and len(rows) == 1):
        return
    is_adjusted = any(row.p_holm != row.p_value for row in rows)
    numbers = {
        say("Ratio") if words.is_log else say("Difference"): [
            write.signed(row.estimate) for row in rows
        ],
        say("95% CI"): [write.interval(row.conf_low, row.conf_high) for row in rows],
        "p": [say.p(row.p_value) for row in rows],
        "p (Holm)": [say.p(row.p_holm) * is_adjusted for row in rows],
        "g": [say.number(row.hedges_g, 2) for row in rows],
    }
    table = TextTable.of_columns(key, title, {say("Pair"): names, say("At"): places}, numbers)
    holm = say(
        "Holm's adjustment is across a factor's pairs: overall, or at all levels of another "
        "factor. The intervals are not adjusted."
    )
    size = say("g is Hedges' g, in units of the pooled SD between subjects.")
    yield replace(table, main=key == "pairs").with_notes(
        holm * is_adjusted,
        say("Differences are in percentage points.") if words.is_counted else size,
        say("Of many levels, only the pairs with the first are shown.") * is_cut,
        adjustment_note(words.result, say),
        imputation.table_note(words.result, say),
    )
