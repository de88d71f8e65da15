"""Several outcomes in words: one overview, one set of tables, and the methods said once."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from stagewise.messages import translatable
from stagewise.models.outcomes import by_term
from stagewise.models.outcomes.compute import OutcomesResult
from stagewise.result import AnyResult
from stagewise.stats.significance import ALPHA
from stagewise.text.language import MISSING, Language
from stagewise.text.models.caveats import with_caveats
from stagewise.text.models.names import capitalised, difference_in, label, time_name
from stagewise.text.models.references import HOLM
from stagewise.text.models.scales import scale_for
from stagewise.text.prose import Prose, TextTable, sentences

MOST_IN_DETAIL = 6
"""With more outcomes than this, the overview stands for them unless more is asked for."""
ANY_OUTCOME = "\ue000"
"""Stands for the outcome's name in text that may hold for several outcomes. No font has it."""
_EFFECTS = {
    "change": translatable("Change"),
    "difference": translatable("Difference in change"),
    "adjusted": translatable("Adjusted difference at the last visit"),
    "slope": translatable("Linear trend"),
    "icc": translatable("ICC"),
}
_FOUND = {
    "change": translatable("There was evidence of a change in {outcomes}."),
    "difference": translatable("The change differed between the groups ({groups}) in {outcomes}."),
    "adjusted": translatable(
        "Adjusted for the baseline, the groups ({groups}) differed at the last visit in {outcomes}."
    ),
    "slope": translatable("There was evidence of a linear trend in {outcomes}."),
}
_NOT_FOUND = {
    "change": translatable("There was no evidence of a change in {outcomes}."),
    "difference": translatable(
        "There was no evidence that the change differed between the groups ({groups}) in "
        "{outcomes}."
    ),
    "adjusted": translatable(
        "Adjusted for the baseline, there was no evidence that the groups ({groups}) differed at "
        "the last visit in {outcomes}."
    ),
    "slope": translatable("There was no evidence of a linear trend in {outcomes}."),
}


@dataclass(frozen=True)
class OverviewRow:
    """An outcome's row of the overview, with its numbers as they are printed."""

    name: str
    row: Any
    groups: str
    estimate: str
    interval: str
    sd: float


def overview_lines(result: OutcomesResult, say: Language) -> list[OverviewRow]:
    lines = []
    for row in () if by_term.has_terms(result.parts) else result.tables["overview"].itertuples():
        name, found = label(result.settings, row.outcome), result.parts[row.outcome].headline
        if found is None:
            lines.append(OverviewRow(name, row, "", MISSING, MISSING, math.nan))
            continue
        if math.isnan(found.estimate) and found.effect == "adjusted":
            lines.append(OverviewRow(name, row, ", ".join(found.groups), "", "", math.nan))
            continue
        if found.effect == "icc":
            estimate = say.bounded(found.estimate)
            interval = say.interval(say.bounded(found.conf_low), say.bounded(found.conf_high))
        else:
            write = scale_for(
                (found.conf_high - found.conf_low) / 2, say, result.settings.form_of(row.outcome)
            )
            estimate = write.signed(found.estimate)
            interval = write.interval(found.conf_low, found.conf_high)
        sign = " / " if result.settings.forms.get(row.outcome) == "log" else " − "
        lines.append(OverviewRow(name, row, sign.join(found.groups), estimate, interval, found.sd))
    return lines


def effect_name(lines: Sequence[OverviewRow], say: Language) -> str:
    effects = {line.row.effect for line in lines} & _EFFECTS.keys()
    return say(_EFFECTS[effects.pop()]) if len(effects) == 1 else say("Estimate")


def outcome_names(result: OutcomesResult, say: Language) -> str:
    """For a title: their names where they are few, else their number."""
    outcomes = result.settings.outcomes
    if len(outcomes) > 4:
        return say("{n} outcomes", n=len(outcomes))
    return say.join(short_name(result, outcome, say) for outcome in outcomes)


def short_name(result: OutcomesResult, outcome: str, say: Language) -> str:
    return difference_in(result.settings, outcome, say).name


def unnamed(result: AnyResult) -> AnyResult:
    """The result of one outcome, which its wording will call `ANY_OUTCOME`."""
    labels = result.settings.labels | {result.settings.outcome: ANY_OUTCOME}
    return replace(result, settings=result.settings.model_copy(update={"labels": labels}))


def describe(
    result: OutcomesResult, describe_one: Callable[[AnyResult, Language], Prose], say: Language
) -> Prose:
    lines = overview_lines(result, say)
    parts = {label(result.settings, name): part for name, part in result.answered.items()}
    general = {name: describe_one(unnamed(part), say) for name, part in parts.items()}
    names = outcome_names(result, say)
    paragraphs = []
    if len(parts) <= MOST_IN_DETAIL:
        paragraphs = _each_by_itself([describe_one(p, say).headline for p in parts.values()], say)
    methods = [
        say("Each outcome Y was analysed by itself: {outcomes}.", outcomes=say.join(parts, 100))
        + " "
        + said_once({name: told.methods for name, told in general.items()}, say, "\n"),
        say(
            "In the overview, the p values were adjusted across the outcomes by Holm's (1979) "
            "method, and the intervals were not."
        ),
    ]
    references = [reference for told in general.values() for reference in told.references]
    if lines:
        headline, overview = _headline(result, lines, say), _overview(result, lines, say)
    else:
        title = say("Overview of {outcomes}", outcomes=names)
        headline, overview = by_term.headline(result, say), by_term.text_table(result, title, say)
    return Prose(
        result.settings.title
        or capitalised(next(iter(general.values())).title.replace(ANY_OUTCOME, names)),
        " ".join([*headline, *_caveats(result, say)]),
        paragraphs,
        [overview, *_stacked_tables(general, names, say)],
        "\n".join(methods).replace(ANY_OUTCOME, "Y"),
        [*dict.fromkeys(references), HOLM],
    )


def _each_by_itself(headlines: Sequence[str], say: Language) -> list[str]:
    """Each outcome's headline as a paragraph, with the remarks that all share said once."""
    split = [sentences(headline) for headline in headlines]
    shared = [text for text in split[0][1:] if all(text in own for own in split)]
    first, *others = (" ".join(text for text in own if text not in shared) for own in split)
    lead = say("Each outcome by itself, with no adjustment for their number:")
    last = [say("For every outcome: {text}", text=" ".join(shared))] if shared else []
    return [f"{lead} {first}", *others, *last]


def _headline(result: OutcomesResult, lines: Sequence[OverviewRow], say: Language) -> Iterator[str]:
    def names(chosen: Sequence[OverviewRow]) -> str:
        return say.join([short_name(result, line.row.outcome, say) for line in chosen], 6)

    def with_estimate(line: OverviewRow) -> str:
        outcome, p = difference_in(result.settings, line.row.outcome, say), line.row.p_holm
        estimate = f"{outcome.of(line.estimate)} {line.interval}, " if line.estimate else ""
        return f"{outcome.name} ({estimate}{say.p_is(p)})"

    estimated = [line for line in lines if line.estimate != MISSING]
    tested = [line for line in estimated if line.row.p_holm >= 0 and line.row.effect != "icc"]
    for effect, groups in dict.fromkeys((line.row.effect, line.groups) for line in tested):
        alike = [line for line in tested if (line.row.effect, line.groups) == (effect, groups)]
        if found := [with_estimate(line) for line in alike if line.row.p_holm < ALPHA]:
            yield say(_FOUND[effect], outcomes=say.join(found, 4), groups=groups)
        if others := [line for line in alike if line.row.p_holm >= ALPHA]:
            yield say(_NOT_FOUND[effect], outcomes=names(others), groups=groups)
    if differed := [line for line in lines if line.row.groups_p_holm < ALPHA]:
        yield say(
            "The groups changed differently in {outcomes}, so the average there may describe "
            "none of them.",
            outcomes=names(differed),
        )
    elif any(line.row.groups_p_holm >= ALPHA for line in lines) and not any(
        line.row.effect == "adjusted" for line in lines
    ):
        yield say("In no outcome was there evidence that the groups changed differently.")
    if tested:
        yield say("These p values are adjusted for {n} outcomes (Holm).", n=len(tested))
    if reliable := [line for line in estimated if line.row.effect == "icc"]:
        ranked = sorted(reliable, key=lambda line: line.row.estimate)
        ends = {line.name: line for line in (ranked[0], ranked[-1])}.values()
        iccs = [f"{line.name}: {line.estimate} {line.interval}" for line in ends]
        yield say("Lowest and highest ICC, with 95% intervals: {iccs}.", iccs="; ".join(iccs))
    if failed := [line for line in lines if line.estimate == MISSING]:
        yield say("There is no estimate for {outcomes}.", outcomes=names(failed))


def _caveats(result: OutcomesResult, say: Language) -> Iterator[str]:
    if imputed := [name for name, part in result.parts.items() if "imputations" in part.tables]:
        names = say.join([short_name(result, outcome, say) for outcome in imputed], 6)
        yield say("Some values of {outcomes} were imputed.", outcomes=names)
    doubts = {
        short_name(result, outcome, say): with_caveats("", part, say).strip()
        for outcome, part in result.answered.items()
    }
    if any(doubts.values()):
        yield said_once(doubts, say)


def _overview(result: OutcomesResult, lines: Sequence[OverviewRow], say: Language) -> TextTable:
    table = result.tables["overview"]
    effects = [say(_EFFECTS[line.row.effect]) if line.estimate != MISSING else "" for line in lines]
    words = {say("Outcome"): [capitalised(line.name) for line in lines]}
    if len(set(effects) - {""}) > 1:
        words[say("Effect")] = effects
    words[say("Groups")] = [line.groups for line in lines]
    numbers = {
        "n": [say.number(n) for n in table["n"].astype(float)],
        effect_name(lines, say): [line.estimate for line in lines],
        say("95% CI"): [line.interval for line in lines],
        "p": list(map(say.p, table["p_value"])),
        "p (Holm)": list(map(say.p, table["p_holm"])),
        say("Groups, p"): list(map(say.p, table["groups_p_value"])),
        say("Groups, p (Holm)"): list(map(say.p, table["groups_p_holm"])),
    }
    notes = [
        _span(result, say) if set(table["effect"]) & {"change", "difference"} else "",
        say("n counts subjects. Holm's adjustment is across the rows, in each column of p values."),
    ]
    if table["groups_p_value"].notna().any():
        notes.append(
            say(
                "The change is the average over the groups, and the last two columns test whether "
                "the groups changed differently."
            )
        )
    title = say("Overview of {outcomes}", outcomes=outcome_names(result, say))
    return TextTable.of_columns("overview", title, words, numbers, main=True).with_notes(*notes)


def _span(result: OutcomesResult, say: Language) -> str:
    spans = {}
    for outcome, part in result.answered.items():
        if part.rows:
            before, *_, after = (
                time_name(part.settings, part.rows.headings["time"], level)
                for level in part.rows.frame["time"].cat.categories
            )
            text = say("Changes are from {before} to {after}.", before=before, after=after)
            spans[label(result.settings, outcome)] = text
    return said_once(spans, say)


def _stacked_tables(general: Mapping[str, Prose], names: str, say: Language) -> list[TextTable]:
    """The outcomes' tables of one form as one table, with a heading over each outcome's rows."""
    alike: dict[tuple[str, ...], dict[str, TextTable]] = {}
    for name, told in general.items():
        for table in told.tables:
            alike.setdefault((table.key, table.title, *table.header), {})[name] = table
    stacked = []
    for tables in alike.values():
        first = next(iter(tables.values()))
        rows: list[Sequence[str]] = []
        spanners = []
        for name, table in tables.items():
            spanners.append(len(rows))
            rows.append([capitalised(name), *[""] * (len(table.header) - 1)])
            rows += ([cell.replace(ANY_OUTCOME, name) for cell in row] for row in table.rows)
        about = names if len(tables) == len(general) else say.join(tables, 4)
        note = said_once({name: table.note for name, table in tables.items()}, say)
        stacked.append(
            replace(
                first,
                title=capitalised(first.title.replace(ANY_OUTCOME, about)),
                header=[heading.replace(ANY_OUTCOME, say("Outcome")) for heading in first.header],
                rows=rows,
                note=note.replace(ANY_OUTCOME, "Y"),
                main=first.main and len(general) <= MOST_IN_DETAIL,
                spanners=frozenset(spanners),
            )
        )
    return stacked


def said_once(texts: Mapping[str, str], say: Language, between: str = " ") -> str:
    """What holds for all outcomes, then what holds for some, under their names."""
    holders: dict[str, list[str]] = {}
    for name, text in texts.items():
        for sentence in dict.fromkeys(sentences(text)):
            holders.setdefault(sentence, []).append(name)
    shared: dict[tuple[str, ...], list[str]] = {tuple(texts): []}
    for sentence, names in holders.items():
        shared.setdefault(tuple(names), []).append(sentence)
    parts = [" ".join(shared.pop(tuple(texts)))]
    for some, said in shared.items():
        own = " ".join(said).replace(ANY_OUTCOME, some[0] if len(some) == 1 else ANY_OUTCOME)
        is_named = ANY_OUTCOME in said[0] and len(some) == 1
        parts.append(
            own if is_named else say("For {outcomes}: {text}", outcomes=say.join(some), text=own)
        )
    return between.join(filter(None, parts))
