"""The overview of several outcomes whose model has a test for each term, and no one estimate."""

from collections.abc import Iterator, Mapping

import pandas as pd

from stagewise.result import AnyResult
from stagewise.stats.significance import ALPHA, holm
from stagewise.stats.tables import stacked
from stagewise.text.language import Language
from stagewise.text.models.names import capitalised, difference_in, label, quantity
from stagewise.text.models.scales import scale_for
from stagewise.text.prose import TextTable


def has_terms(parts: Mapping[str, AnyResult]) -> bool:
    return any("factors" in part.tables for part in parts.values())


def overview(parts: Mapping[str, AnyResult]) -> pd.DataFrame:
    """Each term's test, with Holm's adjustment across the outcomes."""
    answered = {outcome: part.tables["effects"] for outcome, part in parts.items() if part.tables}
    table = stacked(answered, "outcome")
    return table.assign(p_holm=table.groupby("term")["p_value"].transform(holm))


def headline(result: AnyResult, say: Language) -> Iterator[str]:
    """Interactions come first, since a factor's average effect may hide them."""
    table, settings = result.tables["overview"], result.settings
    names = table["outcome"].map(lambda outcome: difference_in(settings, outcome, say).name)
    # Each term gives chance a try of its own, so a claim must hold across all of them.
    claims = result.tables.get("claims", table).set_index(["outcome", "term"])["p_value"]
    strict = table.join(claims.rename("strict"), on=["outcome", "term"])["strict"]
    is_clear = holm(strict.fillna(table["p_value"])) < ALPHA
    for term in sorted(table["term"].unique(), key=lambda term: -term.count(":")):
        own, named = table[table["term"] == term], _term_name(result, term)
        significant = own["p_holm"][own["p_holm"] < ALPHA]
        found = {
            row: f"{names[row]} ({_estimate(result, own['outcome'][row], term, say)}{say.p_is(p)})"
            for row, p in significant.items()
        }
        if clear := [text for row, text in found.items() if is_clear[row]]:
            yield say("Effect of {term}: {outcomes}.", term=named, outcomes=say.join(clear, 4))
        if others := [text for row, text in found.items() if not is_clear[row]]:
            yield say(
                "Possible effect of {term}, which among so many tests could be chance: {outcomes}.",
                term=named,
                outcomes=say.join(others, 4),
            )
        if not found:
            yield say("There was no evidence of an effect of {term}.", term=named)
    if (count := table["outcome"].nunique()) > 1:
        yield say("These p values are adjusted for {n} outcomes (Holm).", n=count)
    if failed := [name for name in settings.outcomes if name not in set(table["outcome"])]:
        outcomes = say.join(label(settings, name) for name in failed)
        yield say("There is no estimate for {outcomes}.", outcomes=outcomes)


def _estimate(result: AnyResult, outcome: str, term: str, say: Language) -> str:
    """Which of two levels was higher and by how much, to stand before the p value."""
    own = {name: table[table["outcome"] == outcome] for name, table in result.tables.items()}
    pairs = own["pairs"][(own["pairs"]["factor"] == term) & (own["pairs"]["at_factor"] == "")]
    if len(pairs) != 1 or len(own.get("counts", ())):
        return ""
    pair = pairs.iloc[0]
    write = scale_for(
        (pair["conf_high"] - pair["conf_low"]) / 2, say, result.settings.form_of(outcome)
    )
    size = difference_in(result.settings, outcome, say).of(write.signed(pair["estimate"]))
    sign = "/" if result.settings.form_of(outcome) == "log" else "−"
    return f"{pair['level']} {sign} {pair['other']}: {size}, "


def text_table(result: AnyResult, title: str, say: Language) -> TextTable:
    table = result.tables["overview"]
    outcomes = table["outcome"].map(lambda name: capitalised(label(result.settings, name)))
    words = {
        say("Outcome"): outcomes.mask(table["outcome"].duplicated(), "").tolist(),
        say("Effect"): [capitalised(_term_name(result, term)) for term in table["term"]],
    }
    numbers = {
        "ηp²": list(map(say.bounded, table["partial_eta_squared"])),
        "p": list(map(say.p, table["p_value"])),
        "p (Holm)": list(map(say.p, table["p_holm"])),
    }
    note = say("Holm's adjustment is across the outcomes, for each effect.")
    return TextTable.of_columns("overview", title, words, numbers, main=True).with_notes(note)


def _term_name(result: AnyResult, term: str) -> str:
    columns = [term] if term in set(result.tables["factors"]["factor"]) else term.split(":")
    return " × ".join(quantity(result.settings, column).name for column in columns)
